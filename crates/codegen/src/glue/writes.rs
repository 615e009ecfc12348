//! A typed `Write` for each step, with the function that reads its answer.

use std::collections::BTreeSet;

use super::code::{Expr, atom, call, closure, pairs, structure, with_defaults};
use super::objects::{self, Need};
use super::paths::Typed;
use super::requests;
use super::scope::Scope;
use crate::api::Media;
use crate::model::{BodyField, Endpoint, Input, Joins, NewId, Origin, Step};

pub fn step(scope: &Scope, step: &Step, is_create: bool) -> Expr {
    let receipt = receipt(scope, step, is_create);
    define(scope, &step.endpoint, &step.body, receipt)
}

/// The write of another object's whole list, which the runtime gives as `joined.entries`.
pub fn membership(scope: &Scope, joins: &Joins) -> Expr {
    let list = BodyField {
        name: joins.field.clone(),
        envelope: None,
        sources: vec![Input::Attribute("joined.entries".to_owned())],
        unset: None,
        required: true,
    };
    define(scope, &joins.write, &[list], with_defaults("Receipt", []))
}

fn define(scope: &Scope, endpoint: &Endpoint, body: &[BodyField], receipt: Expr) -> Expr {
    let typed = scope.operation(endpoint);
    let fields = [
        (
            "operation",
            atom(format!("&operations::{}", endpoint.operation)),
        ),
        ("parameters", requests::parameters(scope, endpoint)),
        ("body", requests::body(scope, endpoint, body)),
        ("receipt", closure("answer", receipt)),
    ];
    let body = typed
        .method
        .body
        .as_ref()
        .map_or("()".to_owned(), ToString::to_string);
    scope.define_static(
        &typed.operation.id,
        format!("Write<{body}, {}>", typed.method.answer),
        structure("Write", fields),
    )
}

fn receipt(scope: &Scope, step: &Step, is_create: bool) -> Expr {
    let answer = Typed::variable("answer", &scope.operation(&step.endpoint).method.answer);
    let values = |entries: Vec<(&String, &String)>| {
        let found = entries.into_iter().filter_map(|(name, path)| {
            Some((name, answer.clone().plain_value_at(path, scope.types)?))
        });
        Some(found.collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
            .map(pairs)
    };
    let kept = values(step.keep.iter().map(|(name, path)| (name, path)).collect());
    let failures = values(step.errors.iter().map(|path| (path, path)).collect());
    let unless = step.follow.iter().flat_map(|job| &job.unless);
    let unless = unless.chain(step.replicas.iter().flat_map(|replicas| &replicas.unless));
    let unless = BTreeSet::from_iter(unless.map(|(field, _)| (field, field)));
    let job_fields = values(unless.into_iter().collect());
    let upload = step
        .upload
        .as_ref()
        .and_then(|path| answer.clone().at(path, scope.types));
    let streams = scope.operation(&step.endpoint).operation.media == Media::Events;
    let is_first_write = is_create || !scope.resource.run.is_empty();
    with_defaults(
        "Receipt",
        [
            (
                "events",
                streams.then(|| atom("answer").method("clone", [])),
            ),
            ("object", object(scope, step, &answer, is_create)),
            (
                "collection",
                is_create
                    .then(|| collection(scope, step, &answer))
                    .flatten(),
            ),
            (
                "once",
                is_first_write.then(|| once(scope, step, &answer)).flatten(),
            ),
            ("kept", kept.map(|kept| call("object_of", [kept]))),
            (
                "failures",
                failures.map(|failures| call("Vec::from", [failures])),
            ),
            ("upload_url", upload.map(|url| url.through("text_of"))),
            (
                "job_fields",
                job_fields.map(|fields| call("object_of", [fields])),
            ),
        ],
    )
}

fn object(scope: &Scope, step: &Step, answer: &Typed, is_create: bool) -> Option<Expr> {
    let (path, need) = match (&step.object, &step.new_id) {
        (_, NewId::Listed) => return None,
        (_, NewId::At(path)) => {
            let id = answer.clone().at(path, scope.types)?.through("text_of");
            return Some(with_defaults("Object", [("id", Some(id))]));
        }
        (Some(path), _) => (&**path, Need::Whole),
        (None, _) => ("", is_create.then_some(Need::IdAndTimes)?),
    };
    let shown = answer.clone().at(path, scope.types)?.or_default();
    scope.types.fields(&shown.ty).first()?;
    let function = objects::object(scope, &shown.ty, need);
    Some(shown.through(&function.to_string()))
}

/// A create at the path of the list may answer with that list.
fn collection(scope: &Scope, step: &Step, answer: &Typed) -> Option<Expr> {
    let list = scope.resource.list.as_ref()?;
    let path = |endpoint| &scope.operation(endpoint).operation.path;
    (path(list) == path(&step.endpoint)).then_some(())?;
    objects::all(scope, answer.clone().at(&list.path, scope.types)?)
}

fn once(scope: &Scope, step: &Step, answer: &Typed) -> Option<Expr> {
    let attributes = scope.resource.attributes.iter();
    let attributes = attributes.filter(|one| matches!(one.origin, Origin::CreateAnswer));
    attributes.clone().next()?;
    let words = &scope.operation(&step.endpoint).operation.id;
    Some(objects::fields(scope, words, answer.clone(), attributes))
}
