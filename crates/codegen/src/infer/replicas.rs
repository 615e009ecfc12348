//! Resolves the `replicas` key for a step that restarts.

use super::inputs::Resolver;
use super::scope::Scope;
use super::{idle, steps};
use crate::conventions::check_status;
use crate::model::{Replicas, Role};
use crate::shape::Form;
use crate::yaml::Location;

/// An action has its parent's, whose mistakes are reported at `step`.
pub fn resolve(scope: &Scope, step: &Location) -> Option<Replicas> {
    let declaration = scope.declaration;
    let (keys, location) = match &declaration.keys.replicas {
        Some(own) => (own, declaration.location.at("replicas")),
        None => (declaration.subject()?.keys.replicas.as_ref()?, step.clone()),
    };
    let api = declaration.project.api;
    let (_, _, shape) = api.reading(&keys.read, &location.at("read"))?;
    if !matches!(shape.form, Form::List(_)) {
        (location.at("read")).mistake(format!("`{}` is not a list", keys.read));
    }
    let owner = format!("`{}`", keys.read);
    let status = shape.require(
        shape.status_field_with(&keys.failed),
        &owner,
        &location.at("read"),
    )?;
    for word in &keys.failed {
        check_status("failed", word, &status.rules.one_of, &location);
    }
    let retry = (keys.retry.as_ref()).filter(|_| declaration.role == Role::Resource);
    Some(Replicas {
        read: Resolver::new(scope).read_endpoint(&keys.read, &location.at("read"))?,
        when: scope.condition(
            &keys.when,
            &scope.visible_names(),
            scope.drafts.all(),
            &location.at("when"),
        ),
        unless: match declaration.keys.replicas {
            Some(_) => {
                let (steps, location) = (declaration.restarting_steps(), location.at("unless"));
                idle::check_unless(declaration.project, &keys.unless, &steps, &location);
                let fields: Vec<_> = keys.unless.keys().map(String::as_str).collect();
                scope.condition(&keys.unless, &fields, &[], &location)
            }
            None => Vec::new(),
        },
        id: keys.id.clone(),
        ready: keys.ready.clone(),
        failed: keys.failed.clone(),
        reason: keys.reason.clone(),
        retry: retry.and_then(|id| steps::retry(scope, id, &location.at("retry"))),
    })
}

/// Reports a key that no step would use.
pub fn check_used(scope: &Scope) {
    let declaration = scope.declaration;
    if declaration.keys.replicas.is_some() && declaration.restarting_steps().is_empty() {
        let location = declaration.location.at("replicas");
        location.mistake("`replicas` needs a step with `restarts: true`");
    }
}
