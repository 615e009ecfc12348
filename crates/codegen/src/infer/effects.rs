//! What an update step does to attributes that its request does not hold.

use super::declaration::Phase;
use super::describe::listed;
use super::scope::Scope;
use super::steps::Writes;
use crate::model::{Attribute, Input, Origin, Resend, Step};
use crate::shape::Shape;
use crate::yaml::Location;

pub fn infer(scope: &Scope, attributes: &mut [Attribute], writes: &mut Writes) {
    let declaration = scope.declaration;
    for (keys, location) in declaration.steps(Phase::Update) {
        let Some(operation) = declaration.project.api.operations.get(&keys.operation) else {
            continue;
        };
        let steps = writes.update.iter_mut();
        for step in steps.filter(|step| step.endpoint.operation == operation.constant()) {
            renew(step, &operation.answer, attributes, &location);
        }
    }
    for index in 0..writes.update.len() {
        writes.update[index].clears = cleared_by(&writes.update, index);
    }
    send_only_values(&mut writes.update);
    for step in &mut writes.delete {
        let mut updates = writes.update.iter();
        let twin = updates.find(|one| one.endpoint.operation == step.endpoint.operation);
        step.clears = twin.map(|twin| twin.clears.clone()).unwrap_or_default();
    }
}

/// A step whose answer shows a secret that is shown only once has made a new one.
fn renew(step: &mut Step, answer: &Shape, attributes: &mut [Attribute], location: &Location) {
    let is_secret = |one: &Attribute| one.sensitive && matches!(one.origin, Origin::CreateAnswer);
    let is_alone = attributes.iter().filter(|one| is_secret(one)).count() == 1;
    // An ordinary update may share the create's schema, and leave the secret empty.
    let is_ordinary = (attributes.iter())
        .any(|one| step.attributes.contains(&one.name) && !matches!(one.origin, Origin::Local));
    for attribute in attributes.iter_mut().filter(|one| is_secret(one)) {
        let name = attribute.name.clone();
        let kept = step.keep.iter().find(|(kept, _)| *kept == name);
        let shown = field_with(attribute, answer, is_alone).filter(|_| !is_ordinary);
        let Some(field) = kept.map(|(_, field)| field.clone()).or(shown) else {
            continue;
        };
        if step.attributes.is_empty() {
            location.mistake(format!(
                "this step gives a new `{name}`, and nothing runs it; \
                 write `on: [{name}_version]`, and add that argument under `attributes`"
            ));
        } else if attribute.convert.is_some() || step.follow.is_some() || step.replicas.is_some() {
            location.mistake(format!(
                "this step gives a new `{name}`, which works only without `convert`, `follow` and `replicas`"
            ));
        }
        step.keep.retain(|(kept, _)| *kept != name);
        step.keep.push((name.clone(), field));
        step.renews.push(name);
        // A request that the gateway gave up on could overtake a second, and end its secret.
        step.resend = Resend::Never;
        attribute.changes_with.extend(step.attributes.clone());
        let causes = listed(&step.attributes, "or");
        attribute.description += &format!(" A change of {causes} gives a new one.");
    }
}

/// The field that has the secret in the create's answer, or else the only secret one.
fn field_with(attribute: &Attribute, answer: &Shape, is_alone: bool) -> Option<String> {
    let usual = (attribute.fields.first()).filter(|field| answer.find(field).is_some());
    let secrets: Vec<_> = answer.fields().filter(|(_, one)| one.sensitive).collect();
    match secrets[..] {
        [(only, _)] if is_alone => usual.or(Some(only)).cloned(),
        _ => usual.cloned(),
    }
}

/// A step that runs `on` an argument without sending it, as a detach does, unsets it. Another step
/// must set it: a later one, or any if this one runs only for an unset value.
fn cleared_by(steps: &[Step], index: usize) -> Vec<String> {
    let step = &steps[index];
    if step.follow.is_some() || step.upload.is_some() || !step.renews.is_empty() {
        return Vec::new();
    }
    let is_cleared = |name: &&String| {
        let needs_it_unset = (step.when.iter())
            .any(|(other, allowed)| other == *name && allowed.iter().all(|one| one.is_null()));
        let others = &steps[if needs_it_unset { 0 } else { index }..];
        !sends(step, name) && others.iter().any(|other| sends(other, name))
    };
    step.attributes.iter().filter(is_cleared).cloned().collect()
}

/// The step that sets what another one clears has nothing to do for an unset argument.
fn send_only_values(steps: &mut [Step]) {
    let cleared: Vec<_> = steps.iter().flat_map(|step| step.clears.clone()).collect();
    for step in steps {
        if let Some(name) = cleared.iter().find(|name| sends(step, name))
            && step.when.is_empty()
        {
            step.when.push((name.clone(), vec!["*".into()]));
        }
    }
}

fn sends(step: &Step, name: &str) -> bool {
    let mut sources = step.body.iter().flat_map(|field| &field.sources);
    sources.any(|source| is_made_from(source, name))
}

fn is_made_from(input: &Input, name: &str) -> bool {
    match input {
        Input::Attribute(path) => path == name,
        Input::Function(call) => call.inputs.iter().any(|one| is_made_from(one, name)),
        _ => false,
    }
}
