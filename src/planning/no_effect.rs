//! Warnings for arguments that the API ignores where they stand.

use tfplugin::{Diagnostic, Path, Value};

use super::with_defaults;
use crate::spec::{Attribute, Context, Preset};
use crate::values::{condition, is_zero};

/// What the configuration alone shows.
pub fn of_configuration(context: Context) -> Vec<Diagnostic> {
    let attributes = context.resource.attributes.iter();
    let warnings = attributes.filter_map(|attribute| {
        idle(attribute, context, context.values).or_else(|| idle_trigger(attribute, context))
    });
    warnings.collect()
}

/// What follows from the values that unset arguments have, or that the API will give them.
pub fn of_plan(context: Context) -> Vec<Diagnostic> {
    let attributes = context.resource.attributes;
    let configured = with_defaults(context.resource, context.config);
    let expected = |one: &Attribute| context.input(one.name).expected();
    let expected: Value = (attributes.iter())
        .map(|one| (one.name, expected(one).unwrap_or(Value::Unknown)))
        .collect();
    (attributes.iter())
        .filter(|one| idle(one, context, &configured).is_none())
        .filter_map(|one| idle(one, context, &expected))
        .collect()
}

fn idle(attribute: &Attribute, context: Context, values: &Value) -> Option<Diagnostic> {
    let (name, needs) = (attribute.name, attribute.applies_when);
    let configured = context.config.get(name);
    // Generated configurations spell out every default.
    let is_default = matches!(&attribute.default, Some(Preset::Constant(one)) if one.value() == *configured)
        || matches!(&attribute.initial, Some(Preset::Constant(one)) if one.value() == *configured);
    if !is_given(configured) || is_default || condition::holds(needs, values) != Some(false) {
        return None;
    }
    let facts =
        needs.iter().map(
            |(other, _)| match (values.get(other), context.config.get(other)) {
                (Value::Null, _) => format!("`{other}` is unset"),
                (value, Value::Null) => format!("`{other}` is unset, and so {}", value.to_json()),
                (value, _) => format!("`{other}` is {}", value.to_json()),
            },
        );
    let detail = format!(
        "Cloider uses `{name}` only when {}. Here {}. Change that, or leave `{name}` out.",
        condition::in_words(needs),
        facts.collect::<Vec<_>>().join(" and ")
    );
    Some(warning(name, detail))
}

/// The version of a write-only argument that this kind of object does not have.
fn idle_trigger(attribute: &Attribute, context: Context) -> Option<Diagnostic> {
    let (name, trigger, noun) = (attribute.name, attribute.trigger(), context.resource.noun);
    let is_idle = attribute.write_only
        && is_given(context.config.get(&trigger))
        && condition::applies(context.resource, attribute, context.values) == Some(false);
    is_idle.then(|| {
        let detail = format!("It sends `{name}`, which this kind of {noun} lacks. Leave it out.");
        warning(&trigger, detail)
    })
}

/// Whether a value is known to be set.
pub fn is_given(value: &Value) -> bool {
    !value.is_unknown() && !is_zero(value)
}

fn warning(name: &str, detail: String) -> Diagnostic {
    Diagnostic::warning(format!("`{name}` has no effect"), detail).at(Path::attribute(name))
}
