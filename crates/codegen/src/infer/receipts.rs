//! Where the answer to a write holds the object, and that to a create the new id.

use super::declaration::Phase;
use super::first_segment;
use super::scope::Scope;
use crate::api::Operation;
use crate::conventions::STATUS;
use crate::model::{NewId, Role};
use crate::overrides::Step;
use crate::shape::{Form, Shape};
use crate::yaml::Location;

#[derive(Default)]
pub struct Receipt {
    /// The path of the whole object.
    pub object: Option<String>,
    pub new_id: NewId,
    /// A success may lack the id, which the list then gives.
    pub may_lack_id: bool,
}

pub fn read(
    scope: &Scope,
    keys: &Step,
    write: &Operation,
    phase: Phase,
    location: &Location,
) -> Receipt {
    let declaration = scope.declaration;
    let varies = write.other_successes.iter().any(|one| !one.is_alike);
    for key in ["keep", "errors", "upload"] {
        if varies && location.json().get(key).is_some() {
            location.at(key).mistake(format!(
                "the successes of `{}` have different answers, so `{key}` would miss some; \
                 remove it, or give each the same schema in the document",
                write.id
            ));
        }
    }
    let path = keys.object.as_deref().unwrap_or_default();
    let list = declaration.keys.read.list.as_deref();
    let is_listed = phase == Phase::Create && list.is_some_and(|list| first_segment(list) == path);
    let owner = format!("`{}`'s answer", write.id);
    let holder = (!is_listed).then(|| write.answer.require(path, &owner, &location.at("object")));
    let is_whole = |shape: &Shape| {
        let mut fields = scope.drafts.object.fields();
        declaration.role == Role::Resource && fields.all(|(name, _)| shape.field(name).is_some())
    };
    let object = (holder.flatten().is_some_and(is_whole) && !varies).then(|| path.to_owned());
    let adopts = phase == Phase::Create && declaration.keys.adopt.is_some();
    let Some(id) = declaration.id.filter(|_| adopts) else {
        if keys.object.is_some() && object.is_none() && holder.is_none_or(|one| one.is_some()) {
            let cause = format!("`{path}` does not always hold the whole object; remove `object`");
            location.at("object").mistake(cause);
        }
        return Receipt {
            object,
            ..Receipt::default()
        };
    };
    let new_id = match holder {
        None => NewId::Listed,
        Some(Some(holder)) if keys.object.is_some() && object.is_none() => {
            stated(holder, path, id, &location.at("object"))
        }
        Some(Some(holder)) if !is_whole(holder) && scope.drafts.are_complete => {
            inferred(scope, keys, write, id, location)
        }
        Some(_) => NewId::InObject,
    };
    Receipt {
        object,
        may_lack_id: varies || matches!(new_id, NewId::Listed),
        new_id,
    }
}

fn stated(holder: &Shape, path: &str, id: &str, location: &Location) -> NewId {
    match holder.form {
        Form::String | Form::Integer => NewId::At(path.to_owned()),
        _ if holder.field(id).is_some() => NewId::At(format!("{path}.{id}")),
        _ => {
            location.mistake(format!(
                "`{path}` is neither an id nor an object with `{id}`; name the field that is"
            ));
            NewId::InObject
        }
    }
}

/// Takes the answer's own id field only where nothing suggests that it is something else's.
fn inferred(scope: &Scope, keys: &Step, write: &Operation, id: &str, location: &Location) -> NewId {
    let (declaration, answer) = (scope.declaration, &write.answer);
    let list = declaration.keys.read.list.as_deref().unwrap_or_default();
    let (list_id, inner) = list.split_once('.').unwrap_or((list, ""));
    let Some(listing) = declaration.project.api.operations.get(list_id) else {
        return NewId::InObject;
    };
    if matches!(answer.form, Form::Any) {
        return NewId::Listed;
    }
    let is_list = |shape: &Shape| matches!(shape.form, Form::List(_));
    if listing.path == write.path && answer.find(inner).is_some_and(is_list) {
        return NewId::InObject;
    }
    let is_kept = |field: &str| keys.keep.values().any(|kept| first_segment(kept) == field);
    let rival = answer.fields().find_map(|(name, shape)| {
        let is_id = name.ends_with("_id") || name.ends_with("Id") || shape.field(id).is_some();
        let is_own = name == id || scope.drafts.object.field(name).is_some();
        (is_id && !is_own && !is_kept(name)).then_some(name)
    });
    let names = declaration.keys.adopt.iter().flat_map(|adopt| &adopt.by);
    let drafts = names.filter_map(|name| scope.drafts.by_name.get(name));
    let is_named = (drafts.flat_map(|one| &one.fields)).any(|one| answer.field(one).is_some());
    let is_job =
        is_kept(id) && keys.follow.is_some() || answer.field(STATUS).is_some() && !is_named;
    let doubt = match answer.field(id) {
        None => format!("has no `{id}`"),
        Some(_) if rival.is_some() || is_job => format!("has a `{id}` that may be an operation's"),
        Some(_) => return NewId::InObject,
    };
    location.mistake(format!(
        "the answer of `{}` {doubt}; write `object: {}` in this step, with the field that holds \
         the new object or its id, or `object: {list_id}` if only the list shows it",
        write.id,
        rival.map_or("<field>", String::as_str)
    ));
    NewId::InObject
}
