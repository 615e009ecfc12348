//! Decides where each attribute's value is read.

use heck::ToShoutySnakeCase;

use super::calls::Site;
use super::declaration::{Phase, other_resource};
use super::drafts::Draft;
use super::inputs::Resolver;
use super::scope::Scope;
use crate::model::{Endpoint, Input, Joins, Origin};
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
    if scope
        .declaration
        .steps(Phase::Create)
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
    let by_id = |name: &String| (name.clone(), Input::Attribute("id".to_owned()));
    Some(Joins {
        resource: joins.resource.to_shouty_snake_case(),
        field: joins.field.clone(),
        write: Endpoint {
            operation: write.constant(),
            parameters: write
                .parameters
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
    let Some(key) = operation.parameters.pop_if(|parameter| !parameter.in_path) else {
        location.mistake("this operation needs a query parameter for the key");
        return None;
    };
    Some((
        Resolver::new(scope).endpoint(&operation, None, &location),
        key.name,
    ))
}
