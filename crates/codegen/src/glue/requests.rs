//! The functions that build progenitor's request types, and the parameters beside them.

use serde_json::Value as Json;

use super::calls::{self, Reach};
use super::client_types::Field;
use super::code::{Expr, atom, call, closure, constant, literal, pairs};
use super::scope::Scope;
use crate::functions::TO_API;
use crate::infer::WHOLE_BODY;
use crate::model::{Attribute, BodyField, Endpoint, Input, Type};
use crate::rust_type::RustType;

/// The function that builds the body of a write.
pub fn body(scope: &Scope, endpoint: &Endpoint, fields: &[BodyField]) -> Expr {
    let typed = scope.operation(endpoint);
    let Some(ty) = &typed.method.body else {
        return closure("_", atom("Ok(())"));
    };
    let whole = fields.iter().find(|one| one.name == WHOLE_BODY);
    let built = match ty {
        RustType::Struct(_) => within(scope, ty, fields, None),
        _ => (whole.and_then(|whole| body_field(scope, whole, ty)))
            .unwrap_or_else(|| atom("Default::default()")),
    };
    scope.define_function(
        &format!("{} request", typed.operation.id),
        "context: Fetching".to_owned(),
        format!("Outcome<{ty}>"),
        call("Ok", [built]),
    )
}

/// The struct of the body itself, or of one of its envelopes.
fn within(scope: &Scope, ty: &RustType, fields: &[BodyField], envelope: Option<&String>) -> Expr {
    structure(scope, ty.without_option(), |field| {
        let name = &field.in_api;
        if envelope.is_none() && fields.iter().any(|one| one.envelope.as_ref() == Some(name)) {
            let inner = within(scope, &field.ty, fields, Some(name));
            return Some(as_field(inner, &field.ty));
        }
        let mut planned = fields
            .iter()
            .filter(|one| one.envelope.as_ref() == envelope);
        body_field(scope, planned.find(|one| one.name == *name)?, &field.ty)
    })
}

fn as_field(value: Expr, ty: &RustType) -> Expr {
    match ty {
        RustType::Option(_) => call("Some", [value]),
        _ => value,
    }
}

pub fn parameters(scope: &Scope, endpoint: &Endpoint) -> Expr {
    if endpoint.parameters.is_empty() {
        return closure("_", atom("Ok(Parameters::default())"));
    }
    let each = endpoint.parameters.iter();
    let each = each.map(|(name, input)| (name, text(scope, name, input).tried()));
    closure(
        "context",
        call("Ok", [call("Parameters::from", [pairs(each)])]),
    )
}

/// An attribute as the API spells it in a path.
pub fn id(scope: &Scope, name: &str) -> Expr {
    closure(
        "context",
        text(scope, name, &Input::Attribute(name.to_owned())),
    )
}

fn text(scope: &Scope, name: &str, input: &Input) -> Expr {
    source(scope, name, input, None).method("text", [])
}

/// A field that `fill` has nothing for is left out of the request.
fn structure(scope: &Scope, ty: &RustType, fill: impl Fn(&Field) -> Option<Expr>) -> Expr {
    let fields = scope.types.fields(ty).iter().map(|field| {
        let value = fill(field).unwrap_or_else(|| match field.ty {
            RustType::Option(_) => atom("None"),
            _ => atom("Default::default()"),
        });
        (field.in_rust.clone(), value)
    });
    Expr::Struct(ty.to_string(), fields.collect(), None)
}

fn body_field(scope: &Scope, planned: &BodyField, field: &RustType) -> Option<Expr> {
    let ty = field.without_option();
    if let [Input::Literal(json)] = &planned.sources[..]
        && let Some(value) = rust_literal(json)
    {
        return Some(as_field(value, field));
    }
    let sources = planned.sources.iter();
    let sources = sources.map(|input| source(scope, &planned.name, input, Some(ty)));
    let first_set = sources.reduce(|first, next| first.method("or", [next]))?;
    Some(finished(
        first_set,
        field,
        planned.unset.as_ref(),
        planned.required,
    ))
}

/// Only for those constants whose Rust type is sure to be the field's.
fn rust_literal(json: &Json) -> Option<Expr> {
    match json {
        Json::Bool(flag) => Some(literal(flag).method("into", [])),
        Json::String(text) => Some(literal(text).method("into", [])),
        Json::Array(items) if items.is_empty() => Some(atom("Vec::new().into()")),
        _ => None,
    }
}

/// Says what the request holds while nothing sets the field.
fn finished(field: Expr, ty: &RustType, unset: Option<&Json>, is_required: bool) -> Expr {
    // JSON text has no zero.
    let is_json = matches!(ty.without_option(), RustType::Plain(name) if name.ends_with("Value"));
    let has_zero = !is_json && unset.is_some_and(|unset| !unset.is_null());
    let method = match (ty.is_optional(), has_zero) {
        (true, true) => "or_zero_if_it_applies",
        (true, false) => "optional",
        (false, false) if is_required || ty.struct_name().is_some() => "required",
        (false, _) => "or_zero",
    };
    field.method(method, []).tried()
}

/// A `Field` of the type `ty`, or without one, of a plain value.
fn source(scope: &Scope, name: &str, input: &Input, ty: Option<&RustType>) -> Expr {
    let outcome = match input {
        Input::Attribute(path) => return sent_attribute(scope, path, ty, Reach::Fetching),
        Input::Function(named) => {
            let result = calls::signature(scope, named, None).and_then(|one| one.result.as_ref());
            if let (Some(result), Some(ty)) = (result, ty) {
                calls::check_type(scope, named, result, ty);
                let outcome = calls::invoke(scope, named, None, None, Reach::Fetching);
                return call("request::typed", [literal(name), outcome]);
            }
            calls::plain_result(scope, named, Reach::Fetching)
        }
        Input::Literal(json) => call("Ok", [constant(json).method("value", [])]),
        Input::Fact(endpoint) => {
            atom("context").method("fetched", [super::reads::plain_value(scope, endpoint)])
        }
        Input::Kind => call("request::kind", [atom("context").borrowed()]),
    };
    as_plain(call("request::computed", [literal(name), outcome]), ty)
}

fn as_plain(field: Expr, ty: Option<&RustType>) -> Expr {
    match ty {
        Some(_) => field.method("plain", []),
        None => field,
    }
}

/// A `Field` of the type `ty` from an attribute, or from a part of one.
pub fn attribute(scope: &Scope, path: &str, ty: &RustType, reach: Reach) -> Expr {
    sent_attribute(scope, path, Some(ty), reach)
}

fn sent_attribute(scope: &Scope, path: &str, ty: Option<&RustType>, reach: Reach) -> Expr {
    let (name, part) = path.split_once('.').unwrap_or((path, ""));
    let whole = call(
        "request::attribute",
        [atom("context").borrowed(), literal(name)],
    );
    let attribute = scope.attribute(name);
    if part.is_empty() {
        return converted(scope, whole, attribute, ty, reach);
    }
    let whole = converted(scope, whole, attribute, None, reach);
    let fields = attribute.map_or(&[][..], |one| &one.fields);
    let part = match fields.iter().position(|field| field == part) {
        Some(index) if fields.len() > 1 => whole.method("nth", [literal(index)]),
        _ => whole.method("part", [literal(part)]),
    };
    as_plain(part, ty)
}

/// Takes a `Field` with an attribute's value to the API's form.
fn converted(
    scope: &Scope,
    field: Expr,
    attribute: Option<&Attribute>,
    ty: Option<&RustType>,
    reach: Reach,
) -> Expr {
    let Some(attribute) = attribute else {
        return as_plain(field, ty);
    };
    if attribute.is_json {
        return as_plain(field.method("parse_json", []), ty);
    }
    let Some(named) = &attribute.convert else {
        return match ty.and_then(|ty| nested(scope, &attribute.ty, ty, reach)) {
            Some(build) => field.method("convert", [closure("value", build)]),
            None => as_plain(field, ty),
        };
    };
    let Some(signature) = calls::signature(scope, named, Some(TO_API)) else {
        return as_plain(field, ty);
    };
    let convert = calls::invoke(scope, named, Some(TO_API), Some(atom("value")), reach);
    let convert = closure("value", convert);
    match &signature.result {
        Some(result) => {
            calls::check_type(
                scope,
                named,
                result,
                ty.unwrap_or(&RustType::plain("String")),
            );
            field.method("convert", [convert])
        }
        None => as_plain(field.method("respell", [convert]), ty),
    }
}

/// Builds objects of the type `ty` from the variable `value`, if the attribute has such.
fn nested(scope: &Scope, own: &Type, ty: &RustType, reach: Reach) -> Option<Expr> {
    match (own, ty) {
        (Type::Collection(_, own), RustType::List(element)) => {
            let build = closure("value", nested(scope, own, element, reach)?);
            Some(call("request::each", [atom("value"), build]))
        }
        (Type::Object(attributes), RustType::Struct(_)) => {
            let built = structure(scope, ty, |field| {
                let sends =
                    |one: &&Attribute| *one.fields.first().unwrap_or(&one.name) == field.in_api;
                let attribute = attributes.iter().find(sends)?;
                let value = call("request::nested", [atom("value"), literal(&attribute.name)]);
                let value = converted(
                    scope,
                    value,
                    Some(attribute),
                    Some(field.ty.without_option()),
                    reach,
                );
                Some(finished(value, &field.ty, attribute.unset.as_ref(), false))
            });
            Some(call("Ok", [built]))
        }
        _ => None,
    }
}
