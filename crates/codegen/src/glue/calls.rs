//! Calls of named functions, with each input in the type that the signature asks for.

use super::code::{Expr, atom, call, closure, literal};
use super::paths::Typed;
use super::scope::Scope;
use super::{reads, requests};
use crate::functions::{Purpose, Signature};
use crate::model::{Call, Endpoint, Input};
use crate::rust_type::RustType;

/// Whether the context at hand can ask the API.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Offline,
    Fetching,
}

/// The signature of the function itself, or of one direction of a conversion.
pub fn signature<'a>(
    scope: &Scope<'a>,
    named: &Call,
    direction: Option<&str>,
) -> Option<&'a Signature> {
    let mut signatures = scope.functions.0.get(&named.name)?.signatures.iter();
    signatures.find(|one| direction.is_none_or(|name| one.name == name))
}

/// A function of the context that gives a plain value, a comparison or a verdict.
pub fn function(scope: &Scope, named: &Call, reach: Reach) -> Expr {
    match named.purpose {
        Purpose::Comparison => closure(
            "pair, context",
            invoke(scope, named, None, Some(atom("pair")), reach),
        ),
        _ => closure("context", plain_result(scope, named, reach)),
    }
}

pub fn plain_result(scope: &Scope, named: &Call, reach: Reach) -> Expr {
    let outcome = invoke(scope, named, None, None, reach);
    match signature(scope, named, None).and_then(|one| one.result.as_ref()) {
        Some(_) => outcome.method(
            "map",
            [closure("objects", call("to_value", [atom("&objects")]))],
        ),
        None => outcome,
    }
}

pub fn invoke(
    scope: &Scope,
    named: &Call,
    direction: Option<&str>,
    subject: Option<Expr>,
    reach: Reach,
) -> Expr {
    let names = scope
        .functions
        .0
        .get(&named.name)
        .map_or(&[][..], |one| &one.inputs);
    let wanted = signature(scope, named, direction)
        .into_iter()
        .flat_map(|one| &one.inputs);
    let inputs = wanted.filter_map(|(name, objects)| {
        let (_, given) = names
            .iter()
            .zip(&named.inputs)
            .find(|(one, _)| *one == name)?;
        let made = input(scope, given, objects.as_ref(), reach);
        made.map_err(|cause| {
            scope.mistake(
                &named.name,
                format!("the input `{name}` of `{}` {cause}", named.name),
            )
        })
        .ok()
    });
    let path = ["named", &named.module, &named.name]
        .into_iter()
        .chain(direction);
    call(
        path.collect::<Vec<_>>().join("::"),
        subject.into_iter().chain(inputs),
    )
}

/// Reports a function that takes or gives other objects than the document has there.
pub fn check_type(scope: &Scope, named: &Call, own: &RustType, documented: &RustType) {
    if let Err(cause) = agree(own, documented) {
        scope.mistake(&named.name, format!("`{}` {cause}", named.name));
    }
}

fn agree(own: &RustType, documented: &RustType) -> Result<(), String> {
    let (own, documented) = (own.without_option(), documented.without_option());
    (own == documented).then_some(()).ok_or_else(|| {
        format!("has the type `{own}`, and the document has `{documented}` here; change one of them, or choose another function")
    })
}

fn input(
    scope: &Scope,
    given: &Input,
    objects: Option<&RustType>,
    reach: Reach,
) -> Result<Expr, String> {
    match (given, objects) {
        (Input::Attribute(path), None) => Ok(atom("context").method("input", [literal(path)])),
        (Input::Attribute(path), Some(ty)) => {
            let field = requests::attribute(scope, path, ty, reach);
            Ok(call("Api", [field.method("known", [])]))
        }
        (Input::Fact(_), _) if reach == Reach::Offline => {
            Err("is used where nothing can be fetched; give it an attribute".to_owned())
        }
        (Input::Fact(endpoint), None) => {
            let read = reads::plain_value(scope, endpoint);
            Ok(atom("context").method("fetched_input", [literal(&endpoint.path), read]))
        }
        (Input::Fact(endpoint), Some(ty)) => {
            let read = fetched_objects(scope, endpoint, ty)?;
            Ok(call("Api", [atom("context").method("fetched", [read])]))
        }
        _ => Err("must be an attribute or a part of an answer".to_owned()),
    }
}

fn fetched_objects(scope: &Scope, endpoint: &Endpoint, ty: &RustType) -> Result<Expr, String> {
    let answer = Typed::variable("answer", &scope.operation(endpoint).method.answer);
    let part = answer.at(&endpoint.path, scope.types);
    let part = part.ok_or("takes objects, and this path leads into a list of them")?;
    agree(ty, &part.ty)?;
    let mut owned = part.expr.method("clone", []);
    if part.ty.is_optional() {
        owned = owned.method("unwrap_or_default", []);
    }
    Ok(reads::define(
        scope,
        endpoint,
        &format!("typed {}", endpoint.path),
        &ty.to_string(),
        owned,
    ))
}
