//! The API's answers as Terraform's values.

use jiff::Timestamp;
use tfplugin::Value;

use super::{condition, is_empty, is_zero, json, respell, text};
use crate::spec::{Attribute, Context, ID, Mode, Object, Origin, Preset, Resource, STATUS, Type};

/// Go's zero time, which stands for none.
const NO_TIME: &str = "0001-01-01";

/// `previous` with everything that the object shows, in the API's spelling.
pub fn from_object(resource: &'static Resource, object: &Object, previous: &Value) -> Value {
    let shown = object.fields.values(Context::of(resource, previous));
    let mut values = previous.clone();
    for attribute in resource.attributes {
        match (&attribute.origin, &resource.pause) {
            (Origin::Object, _) if attribute.name == ID => {
                values.set(ID, object.id.as_str().into())
            }
            (Origin::Object, _) => values.set(attribute.name, normalised(attribute, &shown)),
            (Origin::Paused, Some(pause)) => values.set(
                attribute.name,
                [pause.pausing, pause.paused]
                    .contains(&object.status.as_str())
                    .into(),
            ),
            _ => {}
        }
    }
    if resource.shows_kind {
        let named = resource.kinds.iter().find(|kind| object.kind == kind.name);
        let kind = named.or(resource.kinds.last());
        let others = resource
            .attributes
            .iter()
            .filter(|one| condition::belongs_to_a_kind(resource, one.name));
        for attribute in others.filter(|one| !kind.is_some_and(|kind| kind.has(one.name))) {
            values.set(attribute.name, Value::Null);
        }
    }
    for attribute in resource.attributes.iter().filter(|one| one.is_readable()) {
        if condition::applies(resource, attribute, &values) == Some(false) {
            values.set(attribute.name, Value::Null);
        }
    }
    values
}

pub fn status(values: &Value) -> &str {
    values.get(STATUS).as_str().unwrap_or_default()
}

/// What was read, as state stores it: in the spelling of `kept`, with the derived values.
pub fn settle(resource: &'static Resource, read: &Value, kept: &Value) -> Value {
    let context = Context::of(resource, read);
    let mut values = read.clone();
    for attribute in resource.attributes.iter().filter(|one| one.is_readable()) {
        let (kept, read) = (kept.get(attribute.name), read.get(attribute.name));
        let value = if is_unstored(attribute, kept, read, context) {
            kept.clone()
        } else {
            respell(attribute, kept, read.clone(), context)
        };
        let value = match &attribute.default {
            Some(Preset::Constant(default))
                if is_empty(&value)
                    && !condition::is_met(attribute.applies_when, context.values) =>
            {
                default.value()
            }
            _ => value,
        };
        values.set(attribute.name, value);
    }
    derive_all(resource, &mut values);
    values
}

/// Whether the API may not have stored a value that has no effect for now.
fn is_unstored(attribute: &Attribute, kept: &Value, read: &Value, context: Context) -> bool {
    let shows_nothing = match &attribute.default {
        Some(Preset::Constant(default)) => is_empty(read) || *read == default.value(),
        _ => true,
    };
    shows_nothing
        && !kept.is_null()
        && kept.is_wholly_known()
        && !condition::is_met(attribute.applies_when, context.values)
        && condition::applies(context.resource, attribute, context.values) == Some(true)
}

/// Computes the derived attributes, and the derived arguments that have no value.
pub fn derive_all(resource: &'static Resource, values: &mut Value) {
    for attribute in resource.attributes {
        let Some(derive) = &attribute.derive else {
            continue;
        };
        if attribute.mode == Mode::Computed || values.get(attribute.name).is_null() {
            let derived = derive(Context::of(resource, values)).unwrap_or(Value::Unknown);
            values.set(attribute.name, derived);
        }
    }
}

/// One attribute's value, from those that generated code has read from an answer.
pub fn normalised(attribute: &Attribute, shown: &Value) -> Value {
    let raw = shown.get(attribute.name);
    if attribute.converted || attribute.nullable {
        return raw.clone();
    }
    if attribute.json {
        let is_unset = attribute.mode == Mode::Optional && is_zero(raw);
        return json::write(if is_unset { &Value::Null } else { raw });
    }
    null_if_unset(attribute, typed(&attribute.ty, raw))
}

/// The API cannot say "unset", so its zero stands for that wherever Terraform allows it.
fn null_if_unset(attribute: &Attribute, value: Value) -> Value {
    let is_unset = match attribute.mode {
        Mode::Required => false,
        Mode::Optional => is_zero(&value) && !attribute.block,
        _ => value.as_str() == Some("") && !matches!(attribute.default, Some(Preset::Constant(_))),
    };
    if is_unset { Value::Null } else { value }
}

fn typed(ty: &Type, raw: &Value) -> Value {
    match (ty, raw) {
        (Type::String, _) => text(raw).into(),
        (Type::Time, _) => time(&text(raw)),
        (Type::Number, Value::Null) => Value::Int(0),
        (Type::Bool, Value::Null) => Value::Bool(false),
        (Type::List(element), _) => raw
            .items()
            .iter()
            .map(|item| typed(element, item))
            .collect(),
        (Type::Set(element), _) => sorted_set(raw.items().iter().map(|item| typed(element, item))),
        (Type::Map(element), _) => raw
            .entries()
            .map(|(key, entry)| (key, typed(element, entry)))
            .collect(),
        (Type::Object(attributes), Value::Map(_)) => {
            let mut object: Value = attributes
                .iter()
                .map(|one| (one.name, normalised(one, raw)))
                .collect();
            for attribute in *attributes {
                if !condition::is_met(attribute.null_unless, &object) {
                    object.set(attribute.name, Value::Null);
                }
            }
            object
        }
        _ => raw.clone(),
    }
}

pub fn sorted_set(elements: impl IntoIterator<Item = Value>) -> Value {
    elements
        .into_iter()
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn time(text: &str) -> Value {
    match text.parse::<Timestamp>() {
        _ if text.is_empty() || text.starts_with(NO_TIME) => Value::Null,
        Ok(time) => format!("{time:.0}").into(),
        Err(_) => text.into(),
    }
}
