//! Keeps secrets out of messages, and credentials out of state where the user asks for that.

use tfplugin::{Diagnostic, Value};

use crate::redact;
use crate::spec::{Attribute, Resource, Type};
use crate::values::{condition, response};

/// Remembers the values of the sensitive ones among these attributes of an object.
pub fn remember_all(attributes: &[Attribute], object: &Value) {
    for attribute in attributes {
        remember(attribute, object.get(attribute.name));
    }
}

pub fn remember(attribute: &Attribute, value: &Value) {
    match attribute.ty {
        _ if attribute.sensitive => remember_strings(value),
        Type::Object(nested) => remember_all(nested, value),
        Type::List(Type::Object(nested)) | Type::Set(Type::Object(nested)) => {
            (value.items().iter()).for_each(|item| remember_all(nested, item));
        }
        _ => {}
    }
}

pub fn remember_strings(value: &Value) {
    if let Some(secret) = value.as_str() {
        redact::remember(secret);
    }
    (value.items().iter())
        .chain(value.entries().map(|(_, entry)| entry))
        .for_each(remember_strings);
}

pub fn forget_credentials(resource: &Resource, values: &mut Value) {
    for attribute in resource
        .attributes
        .iter()
        .filter(|attribute| attribute.is_credential())
    {
        values.set(attribute.name, Value::Null);
    }
}

pub fn withheld_warning(
    resource: &'static Resource,
    attribute: &Attribute,
    state: &Value,
) -> Option<Diagnostic> {
    let applies = condition::applies(resource, attribute, state) == Some(true);
    (applies && !condition::is_met(attribute.fetch_when, state)).then(|| {
        let summary = format!(
            "`{}` of {} is not available yet",
            attribute.name,
            resource.mention(state)
        );
        let when = condition::in_words(attribute.fetch_when);
        let detail = format!(
            "Its status is {}. The value stays null until {when}, as after a resume.",
            response::status(state)
        );
        Diagnostic::warning(summary, detail)
    })
}
