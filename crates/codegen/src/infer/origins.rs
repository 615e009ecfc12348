//! Decides where each attribute's value is read.

use heck::ToShoutySnakeCase;

use super::calls::Site;
use super::declaration::{Phase, other_resource};
use super::drafts::Draft;
use super::inputs::Resolver;
use super::parameters;
use super::scope::Scope;
use crate::api::ApiParameter;
use crate::model::{Endpoint, Input, Joins, Origin, Role};
use crate::overrides;

pub fn origin(scope: &Scope, draft: &Draft) -> Origin {
    if let Some(joins) = &draft.keys.joins {
        return membership(scope, joins, draft).map_or(Origin::Local, Origin::Joins);
    }
    let Some((id, location)) = draft.secondary_read() else {
        return if draft.response.is_some() {
            Origin::Object
        } else {
            Origin::Local
        };
    };
    let first_write = match scope.declaration.role {
        Role::Temporary => Phase::Run,
        _ => Phase::Create,
    };
    if scope
        .declaration
        .steps(first_write)
        .iter()
        .any(|(step, _)| step.operation == id)
    {
        return Origin::CreateAnswer;
    }
    let endpoint = Resolver::new(scope)
        .read_endpoint(id, &location)
        .unwrap_or_default();
    if draft.keys.from.is_some() {
        Origin::Each(endpoint)
    } else {
        Origin::Once(endpoint)
    }
}

fn membership(scope: &Scope, joins: &overrides::Joins, draft: &Draft) -> Option<Joins> {
    let location = draft.location.at("joins");
    let project = scope.declaration.project;
    let other = other_resource(project, &joins.resource, &location.at("resource"))?;
    let write = project
        .api
        .operation(&joins.operation, &location.at("operation"))?;
    let list = other.read.list.as_deref().or_else(|| {
        location
            .at("resource")
            .mistake("that resource needs a `read.list`");
        None
    });
    let (_, _, listed) = project.api.reading(list?, &location.at("resource"))?;
    listed.require(
        &joins.field,
        &format!("`{}`", joins.resource),
        &location.at("field"),
    )?;
    if write
        .request_fields()
        .map(|(name, _)| name)
        .ne([&joins.field])
    {
        location.at("operation").mistake(format!(
            "the request must hold `{}` and nothing else",
            joins.field
        ));
    }
    let (required, optional): (Vec<_>, Vec<_>) =
        (write.parameters.iter()).partition(|one| one.shape.required);
    if required.len() != 1 {
        let cause = "this operation must require one parameter, the other object's id";
        location.at("operation").mistake(cause);
    }
    for parameter in optional.into_iter().filter(|one| !one.in_header) {
        if !parameters::is_left_out(project, write, &parameter.name) {
            location
                .at("operation")
                .mistake(parameters::unaccounted(write, &parameter.name));
        }
    }
    let by_id = |name: &String| (name.clone(), Input::Attribute("id".to_owned()));
    Some(Joins {
        resource: joins.resource.to_shouty_snake_case(),
        field: joins.field.clone(),
        write: Endpoint {
            operation: write.constant(),
            parameters: required
                .iter()
                .map(|parameter| by_id(&parameter.name))
                .collect(),
            ..Endpoint::default()
        },
        entry: Resolver::new(scope).call(&joins.entry, Site::Entry, &location.at("entry"))?,
    })
}

/// The operation for one key of a map, and the query parameter that takes the key.
pub fn reveal(scope: &Scope, draft: &Draft) -> Option<(Endpoint, String)> {
    let location = draft.location.at("reveal");
    let (operation, _, _) = scope
        .declaration
        .project
        .api
        .reading(draft.keys.reveal.as_ref()?, &location)?;
    let mut operation = operation.clone();
    let is_key = |one: &ApiParameter| one.shape.required && !one.in_path && !one.in_header;
    let Some(position) = operation.parameters.iter().rposition(is_key) else {
        location.mistake("this operation needs a required query parameter for the key");
        return None;
    };
    let key = operation.parameters.remove(position);
    Some((
        Resolver::new(scope).endpoint(&operation, None, &location),
        key.name,
    ))
}
