//! What can be checked from a configuration alone.

use tfplugin::{Diagnostic, Diagnostics, Path, Value};

use super::no_effect::{self, is_given};
use super::{rules, with_defaults};
use crate::spec::{Attribute, Context, Halt, ID, Mode, Resource, Role, TIMEOUTS, View};
use crate::values::{condition, duration, is_empty};

const COMBINATION: &str = "Invalid Attribute Combination";

pub fn validate(view: &View, config: &Value) -> Diagnostics {
    match view.role {
        Role::Lookup | Role::Credentials => id_or_name(view.resource, config).into_iter().collect(),
        Role::Collection | Role::Listing => Diagnostics::default(),
        Role::Resource | Role::Temporary | Role::Query | Role::Action => {
            arguments(view.resource, config, view.role == Role::Resource)
        }
    }
}

fn id_or_name(resource: &Resource, config: &Value) -> Option<Diagnostic> {
    let names = resource.known_as.first().copied().unwrap_or_default();
    let given = [config.get(ID)]
        .into_iter()
        .chain(names.iter().map(|name| config.get(name)));
    if resource.is_setting() || given.clone().any(Value::is_unknown) {
        return None;
    }
    let has_name = given.skip(1).any(|value| !value.is_null());
    let detail = match names {
        [] => "Set `id`.".to_owned(),
        _ => format!("Set exactly one of `id` and `{}`.", names.join("` with `")),
    };
    (has_name != config.get(ID).is_null()).then(|| Diagnostic::error(COMBINATION, detail))
}

/// `has_state` is whether the block can stand for an object that exists already.
fn arguments(resource: &'static Resource, config: &Value, has_state: bool) -> Diagnostics {
    let values = with_defaults(resource, config);
    let context = Context {
        config,
        ..Context::of(resource, &values)
    };
    let diagnostic = resource
        .checks
        .iter()
        .filter_map(|check| match check(context.offline()) {
            Err(Halt::Diagnostic(diagnostic)) => Some(*diagnostic),
            _ => None,
        });
    let mut found: Diagnostics = diagnostic
        .chain(kind(resource, &values))
        .chain(timeouts(config))
        .chain(super::mirror::validate(resource, config))
        .collect();
    let is_sound = !found.has_error();
    for attribute in resource
        .attributes
        .iter()
        .filter(|attribute| attribute.mode != Mode::Computed)
    {
        let configured = config.get(attribute.name);
        found.extend(rules::of_any_value(attribute, configured, has_state));
        found.extend(rules::deprecations(
            attribute,
            configured,
            &Path::attribute(attribute.name),
        ));
        if is_sound {
            found.extend(out_of_place(
                attribute,
                configured,
                &values,
                &Path::attribute(attribute.name),
            ));
        }
    }
    if !found.has_error() {
        found.extend(no_effect::of_configuration(context));
    }
    found
}

fn kind(resource: &'static Resource, values: &Value) -> Option<Diagnostic> {
    let Some(kind) = condition::kind(resource, values).ok()? else {
        let selectors: Vec<_> = resource
            .kinds
            .iter()
            .filter_map(|kind| kind.needs.first().copied())
            .collect();
        let detail = format!("Set one of `{}`.", selectors.join("`, `"));
        return (!selectors.is_empty())
            .then(|| Diagnostic::error("Missing Attribute Configuration", detail));
    };
    let selector = kind.needs.first();
    if selector.is_some_and(|selector| values.get(selector).is_unknown()) {
        return None;
    }
    let with = selector.map_or_else(
        || "on its own".to_owned(),
        |selector| format!("with `{selector}`"),
    );
    let error =
        |name: &str, detail| Diagnostic::error(COMBINATION, detail).at(Path::attribute(name));
    let mut strays = resource
        .attributes
        .iter()
        .map(|one| one.name)
        .filter(|name| condition::belongs_to_a_kind(resource, name) && !kind.has(name));
    let stray = strays
        .find(|name| is_given(values.get(name)))
        .map(|name| error(name, format!("`{name}` cannot be used {with}.")));
    let missing = kind.needs.iter().find(|name| is_empty(values.get(name)));
    stray.or_else(|| {
        Some(error(
            selector?,
            format!("`{}` must be set {with}.", missing?),
        ))
    })
}

fn out_of_place(
    attribute: &Attribute,
    configured: &Value,
    siblings: &Value,
    path: &Path,
) -> Vec<Diagnostic> {
    if is_given(configured) && condition::holds(attribute.null_unless, siblings) == Some(false) {
        let detail = format!(
            "`{}` can be set only when {}.",
            attribute.name,
            condition::in_words(attribute.null_unless)
        );
        return vec![Diagnostic::error(COMBINATION, detail).at(path.clone())];
    }
    let nested = rules::nested(attribute, configured, path).into_iter();
    nested
        .flat_map(|(field, object, path)| {
            out_of_place(field, object.get(field.name), object, &path)
        })
        .collect()
}

fn timeouts(config: &Value) -> impl Iterator<Item = Diagnostic> {
    config.get(TIMEOUTS).entries().filter_map(|(operation, limit)| {
        let text = limit.as_str().filter(|text| duration::parse(text).is_none())?;
        let detail = format!("{text:?} is not a duration. Write numbers with units, such as \"90s\", \"40m\" or \"1h30m\".");
        Some(Diagnostic::error("Invalid Attribute Value Time Duration", detail).at(Path::attribute(TIMEOUTS).child(operation)))
    })
}
