//! Checks the keys of an override against one another.

use super::declaration::{Declaration, Phase};
use super::resource::id_from;
use super::scope::Scope;
use super::steps::accepts;
use super::usage::Usage;
use super::{first_segment, parameters};
use crate::model::Role;

pub fn check(scope: &Scope, usage: &Usage) {
    check_role(scope);
    check_read(scope);
    if scope.drafts.are_complete {
        check_send(scope.declaration, usage);
    }
}

/// Each role has keys that it needs.
fn check_role(scope: &Scope) {
    let declaration = scope.declaration;
    let Declaration {
        keys,
        location,
        role,
        ..
    } = declaration;
    let require = |holds: bool, key: &str, cause: &str| {
        if !holds {
            location.at(key).mistake(cause);
        }
    };
    let has = |phase| !declaration.steps(phase).is_empty();
    require(
        !keys.description.is_empty(),
        "description",
        "write a `description`: it opens the reference page",
    );
    require(
        has(Phase::Run) == matches!(role, Role::Action | Role::Temporary),
        "run",
        "an action needs `run`, as does an ephemeral resource, and nothing else has it",
    );
    if *role != Role::Resource || keys.mirror.is_some() {
        return;
    }
    let creates = declaration.steps(Phase::Create);
    let repeats = creates.iter().all(|(step, _)| step.repeat.is_some());

    require(
        has(Phase::Create) || has(Phase::Update) && id_from(scope).is_some(),
        "resource",
        "this resource needs a `create`",
    );
    require(
        keys.adopt.is_some() || repeats,
        "create",
        "a create needs `adopt`, for when its answer is lost",
    );
    require(
        declaration.id.is_none() || keys.read.list.is_some(),
        "read",
        "a resource with an `id` needs `read.list`",
    );
}

fn check_read(scope: &Scope) {
    let Declaration {
        project,
        keys,
        location,
        ..
    } = scope.declaration;
    let location = location.at("read");
    for field in &keys.read.present {
        scope
            .drafts
            .object
            .require(field, "the object", &location.at("present"));
    }
    if let (Some(folders), Some(list)) = (&keys.read.folders, &keys.read.list) {
        let reference = format!("{}.{folders}", first_segment(list));
        project.api.reading(&reference, &location.at("folders"));
    }
}

/// Some request must take each entry of the file's `send`.
fn check_send(declaration: &Declaration, usage: &Usage) {
    let Declaration {
        project,
        keys,
        location,
        ..
    } = declaration;
    let operations = &project.api.operations;
    let used = usage.operations.iter().map(|id| &operations[id]);
    let mut accepted: Vec<_> = used.clone().flat_map(accepts).collect();
    let qualified = used.flat_map(|one| {
        let names = one.own_parameters().map(|parameter| &parameter.name);
        names.map(|name| parameters::qualified(one, name))
    });
    let qualified: Vec<_> = qualified.collect();
    accepted.extend(usage.fields.iter().chain(&qualified));
    // An earlier mistake may have kept the request that takes a field out of the model.
    let is_spoilt = location.is_spoilt();
    let is_excused = |field: &String| {
        let is_qualified = operations.contains_key(first_segment(field));
        let mut names = operations.values().flat_map(accepts);
        is_spoilt && (is_qualified || names.any(|name| name == field))
    };
    for field in keys.send.keys() {
        if !accepted.contains(&field) && !is_excused(field) {
            let location = location.at("send").at(field);
            location.unknown::<(), _>("request field or parameter", field, &accepted);
        }
    }
}
