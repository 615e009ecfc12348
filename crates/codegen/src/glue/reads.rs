//! A typed `Read` for each way in which a resource uses a GET.

use super::code::{Expr, atom, call, closure, literal, structure, with_defaults};
use super::objects::{self, Need};
use super::paths::Typed;
use super::requests;
use super::scope::Scope;
use crate::conventions::STATUS;
use crate::model::{Attribute, Endpoint, Job, Origin, Replicas};
use crate::rust_type::RustType;

/// A reference to a `Read` that gives a `result`, which `map` makes of the variable `answer`.
pub fn define(scope: &Scope, endpoint: &Endpoint, words: &str, result: &str, map: Expr) -> Expr {
    let typed = scope.operation(endpoint);
    let fields = [
        (
            "operation",
            atom(format!("&operations::{}", endpoint.operation)),
        ),
        ("parameters", requests::parameters(scope, endpoint)),
        ("lasting", literal(endpoint.lasting)),
        ("map", closure("answer", map)),
    ];
    scope.define_static(
        &format!("{} {words}", typed.operation.id),
        format!("Read<{}, {result}>", typed.method.answer),
        structure("Read", fields),
    )
}

fn answer(scope: &Scope, endpoint: &Endpoint) -> Typed {
    Typed::variable("answer", &scope.operation(endpoint).method.answer)
}

/// The part of the answer that the endpoint names.
fn wanted(scope: &Scope, endpoint: &Endpoint) -> Typed {
    let part = answer(scope, endpoint).at(&endpoint.path, scope.types);
    part.unwrap_or_else(|| {
        let cause = format!(
            "`{}` leads into a list; name the list itself",
            endpoint.path
        );
        scope.mistake(&endpoint.path, cause);
        answer(scope, endpoint)
    })
}

pub fn plain_value(scope: &Scope, endpoint: &Endpoint) -> Expr {
    let value = answer(scope, endpoint).plain_value_at(&endpoint.path, scope.types);
    define(
        scope,
        endpoint,
        &endpoint.path,
        "Value",
        value.unwrap_or_else(|| atom("Value::Null")),
    )
}

pub fn list(scope: &Scope, endpoint: &Endpoint) -> Expr {
    let folders = scope.resource.folders.as_ref().and_then(|path| {
        Some(call(
            "texts",
            [answer(scope, endpoint).plain_value_at(path, scope.types)?],
        ))
    });
    let parts = [objects::all(scope, wanted(scope, endpoint)), folders];
    let parts = parts.map(|part| part.unwrap_or_else(|| atom("Vec::new()")));
    define(
        scope,
        endpoint,
        "listing",
        "Listing",
        call("Listing::new", parts),
    )
}

pub fn get(scope: &Scope, endpoint: &Endpoint) -> Expr {
    let shown = wanted(scope, endpoint).or_default();
    let object = match shown.ty {
        RustType::Plain(_) => objects::with_one_ready_word(
            scope,
            call("Object::with_status", [shown.through("text_of").borrowed()]),
        ),
        _ => {
            let object = objects::object(scope, &shown.ty, Need::Whole);
            call(
                format!("Object::answered::<{}>", shown.ty),
                [shown.expr.borrowed(), object],
            )
        }
    };
    define(scope, endpoint, "object", "Object", object)
}

/// The read that gives every attribute which comes from this further operation.
pub fn attributes(scope: &Scope, endpoint: &Endpoint) -> Expr {
    let is_shown = |attribute: &&Attribute| match &attribute.origin {
        Origin::Each(own) | Origin::Once(own) => {
            (&own.operation, &own.path) == (&endpoint.operation, &endpoint.path)
        }
        _ => false,
    };
    let shown = scope.resource.attributes.iter().filter(is_shown);
    let words = &scope.operation(endpoint).operation.id;
    let fields = objects::fields(scope, words, wanted(scope, endpoint), shown);
    define(scope, endpoint, "fields", "Fields", fields)
}

fn status_field<'a>(scope: &'a Scope, endpoint: &Endpoint, words: &[String]) -> &'a str {
    let shown = scope
        .operation(endpoint)
        .operation
        .answer
        .find(&endpoint.path);
    shown.map_or(STATUS, |shown| shown.status_field_with(words))
}

pub fn jobs(scope: &Scope, job: &Job) -> Expr {
    let state = |one: Typed| {
        let field =
            |path: &str, function| Some(one.clone().at(path, scope.types)?.through(function));
        let id = job.id.as_ref().and_then(|(_, id)| field(id, "to_value"));
        let reason = job
            .reason
            .as_ref()
            .and_then(|reason| field(reason, "text_of"));
        with_defaults(
            "JobState",
            [
                ("id", id),
                (
                    "status",
                    field(status_field(scope, &job.read, &job.done), "text_of"),
                ),
                ("reason", reason),
                (
                    "exit_code",
                    job.exit_code
                        .as_ref()
                        .and_then(|name| field(name, "to_value")),
                ),
                (
                    "archive",
                    job.archive.as_ref().and_then(|name| field(name, "text_of")),
                ),
            ],
        )
    };
    let shown = wanted(scope, &job.read);
    let states = (shown.clone().each("collect", |one| Some(state(one))))
        .unwrap_or_else(|| call("Vec::from", [Expr::Array(vec![state(shown)])]));
    define(scope, &job.read, "jobs", "Vec<JobState>", states)
}

pub fn stream(scope: &Scope, endpoint: &Endpoint) -> Expr {
    let fields = [
        (
            "operation",
            atom(format!("&operations::{}", endpoint.operation)),
        ),
        ("parameters", requests::parameters(scope, endpoint)),
    ];
    structure("Stream", fields)
}

pub fn replicas(scope: &Scope, replicas: &Replicas) -> Expr {
    let state = |one: Typed| {
        let field =
            |path: &str, function| Some(one.clone().at(path, scope.types)?.through(function));
        let reason = replicas.reason.as_ref();
        let fields = [
            ("id", field(&replicas.id, "to_value")),
            ("ready", field(&replicas.ready, "to_value")),
            (
                "status",
                field(
                    status_field(scope, &replicas.read, &replicas.failed),
                    "text_of",
                ),
            ),
            ("reason", reason.and_then(|name| field(name, "text_of"))),
            ("created_at", field("created_at", "time_of")),
        ];
        Some(with_defaults("ReplicaState", fields))
    };
    let states = wanted(scope, &replicas.read).each("collect", state);
    let states = states.unwrap_or_else(|| atom("Vec::new()"));
    define(scope, &replicas.read, "states", "Vec<ReplicaState>", states)
}
