//! Terraform's values: their translation to and from the API's, conditions and comparisons.

pub mod answer;
mod compare;
pub mod condition;
pub mod duration;
pub mod inputs;
pub mod json;
pub mod mirror;
pub mod references;
pub mod request;
pub mod response;

use std::borrow::Cow;

pub use compare::{pair_off, respell, same};
use tfplugin::Value;

use crate::spec::{Context, ID, Resource};

/// Follows a dotted path. Through a list, it gives the list of what each element has there.
pub fn walk<'a>(value: &'a Value, path: &str) -> Cow<'a, Value> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => Cow::Borrowed(value),
        Value::List(items) => Cow::Owned(
            items
                .iter()
                .map(|item| walk(item, path).into_owned())
                .collect(),
        ),
        _ => walk(value.get(name), rest),
    }
}

/// A string or a number as text; anything else is empty.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) | Value::Decimal(text) => text.clone(),
        Value::Int(number) => number.to_string(),
        _ => String::new(),
    }
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
        _ => false,
    }
}

/// What the API reads an omitted field as.
pub fn is_zero(value: &Value) -> bool {
    is_empty(value) || matches!(value, Value::Int(0) | Value::Bool(false))
}

pub fn without_unknowns(value: &Value) -> Value {
    match value {
        Value::Unknown => Value::Null,
        Value::List(items) => items.iter().map(without_unknowns).collect(),
        Value::Map(entries) => entries
            .iter()
            .map(|(key, entry)| (key, without_unknowns(entry)))
            .collect(),
        known => known.clone(),
    }
}

/// The entries of `over` laid on those of `base`.
pub fn merged(base: &Value, over: &Value) -> Value {
    base.entries()
        .chain(over.entries())
        .map(|(key, entry)| (key, entry.clone()))
        .collect()
}

/// The id of an object's parent, in the API's spelling.
pub fn parent_id(resource: &'static Resource, values: &Value) -> Option<String> {
    (resource.parent.as_ref()?.id)(Context::of(resource, values).offline()).ok()
}

/// The id of an object that takes it from an argument, in the API's spelling. Otherwise empty.
pub fn given_id(resource: &'static Resource, values: &Value) -> String {
    let context = Context::of(resource, values).offline();
    let id = resource.given_id.and_then(|id| id(context).ok());
    id.unwrap_or_default()
}

/// The attributes that name the object for good.
pub fn identity(resource: &'static Resource, values: &Value) -> Value {
    let Some(id) = values.get(ID).as_str() else {
        return Value::Null;
    };
    let parent = resource
        .scope()
        .map(|parent| (parent.attribute, parent_id(resource, values).into()));
    [(ID, id.into())].into_iter().chain(parent).collect()
}

/// The id that `terraform import` takes for the object.
pub fn import_id(resource: &'static Resource, values: &Value) -> String {
    let parent = resource.scope().and_then(|_| parent_id(resource, values));
    parent
        .into_iter()
        .chain([text(values.get(ID))])
        .collect::<Vec<_>>()
        .join("/")
}

#[cfg(test)]
mod tests;
