//! The planned values, as a pure function of the configuration and the prior state.

use tfplugin::Value;

use crate::private::Private;
use crate::spec::{ANY, Attribute, Context, Mode, Origin, PAUSED, Preset, Resource, Type};
use crate::values::{condition, response, same};

/// The configuration with its defaults. Whatever else is computed is unknown.
pub fn with_defaults(resource: &'static Resource, config: &Value) -> Value {
    let mut values: Value = (resource.attributes.iter())
        .map(|attribute| match config.get(attribute.name) {
            Value::Null if attribute.is_computed() => (attribute.name, Value::Unknown),
            configured => (attribute.name, nested_defaults(&attribute.ty, configured)),
        })
        .collect();
    let unset = || {
        resource
            .attributes
            .iter()
            .filter(|one| one.is_computed() && config.get(one.name).is_null())
    };
    for attribute in unset() {
        let value = match attribute.default {
            Some(Preset::Constant(default)) => default.value(),
            Some(Preset::Function(default, _)) => {
                default(Context::of(resource, &values)).unwrap_or(Value::Unknown)
            }
            None => continue,
        };
        values.set(attribute.name, value);
    }
    for attribute in unset() {
        match condition::applies(resource, attribute, &values) {
            Some(true) => {}
            Some(false) => values.set(attribute.name, Value::Null),
            None => values.set(attribute.name, Value::Unknown),
        }
    }
    values
}

fn nested_defaults(ty: &Type, configured: &Value) -> Value {
    match (ty, configured) {
        (Type::List(element), Value::List(items)) => items
            .iter()
            .map(|item| nested_defaults(element, item))
            .collect(),
        (Type::Object(attributes), Value::Map(_)) => (attributes.iter())
            .map(
                |attribute| match (configured.get(attribute.name), &attribute.default) {
                    (Value::Null, Some(Preset::Constant(default))) => {
                        (attribute.name, default.value())
                    }
                    (value, _) => (attribute.name, nested_defaults(&attribute.ty, value)),
                },
            )
            .collect(),
        _ => configured.clone(),
    }
}

/// The planned arguments. In an update, computed attributes still have their prior values.
pub fn arguments(resource: &'static Resource, prior: &Value, config: &Value) -> Value {
    let mut planned = with_defaults(resource, config);
    // In order, since whether one attribute applies can depend on an earlier one.
    for attribute in resource.attributes {
        let name = attribute.name;
        if attribute.write_only {
            planned.set(name, Value::Null);
        } else if attribute.is_computed()
            && (attribute.default.is_none() || !takes_initial(resource, attribute, &planned))
            && config.get(name).is_null()
        {
            planned.set(name, unconfigured(resource, attribute, &planned, prior));
        }
    }
    let configured = planned.clone();
    let context = Context::of(resource, &configured).changing(prior, config);
    for attribute in resource
        .attributes
        .iter()
        .filter(|attribute| attribute.mode != Mode::Computed)
    {
        planned.set(
            attribute.name,
            prior_spelling(
                attribute,
                &attribute.ty,
                configured.get(attribute.name),
                prior.get(attribute.name),
                context,
            ),
        );
    }
    planned
}

fn unconfigured(
    resource: &'static Resource,
    attribute: &Attribute,
    planned: &Value,
    prior: &Value,
) -> Value {
    // A value that another kind of object had says nothing about this kind's.
    let kind = |values| Some(condition::kind(resource, values).ok()??.name);
    let has_new_kind =
        condition::belongs_to_a_kind(resource, attribute.name) && kind(prior) != kind(planned);
    let applied_before = !prior.is_null()
        && !has_new_kind
        && condition::applies(resource, attribute, prior) == Some(true);
    match (
        condition::applies(resource, attribute, planned),
        &attribute.initial,
    ) {
        _ if attribute.mode == Mode::Computed && !prior.is_null() => {
            prior.get(attribute.name).clone()
        }
        (Some(false), _) => Value::Null,
        (Some(true), _) if applied_before => prior.get(attribute.name).clone(),
        (Some(true), Some(Preset::Constant(initial)))
            if !prior.is_null() || takes_initial(resource, attribute, planned) =>
        {
            initial.value()
        }
        _ => Value::Unknown,
    }
}

/// Whether the create that will run chooses this value, rather than copying it from elsewhere. A
/// copied value takes no default either.
pub fn takes_initial(resource: &Resource, attribute: &Attribute, values: &Value) -> bool {
    let carries = |step| resource.covered_by(step).contains(&attribute.name);
    !resource.create.iter().any(carries)
        || condition::first_step(resource.create, values).is_some_and(carries)
}

/// Keeps the prior value where the configuration only spells it differently. Terraform allows
/// that for each whole attribute that is set on both sides.
fn prior_spelling(
    attribute: &Attribute,
    ty: &Type,
    planned: &Value,
    prior: &Value,
    context: Context,
) -> Value {
    match (ty, planned, prior) {
        (_, Value::Null, _) | (_, _, Value::Null) => planned.clone(),
        (Type::Object(fields), Value::Map(_), _) => (fields.iter())
            .map(|field| {
                (
                    field.name,
                    prior_spelling(
                        field,
                        &field.ty,
                        planned.get(field.name),
                        prior.get(field.name),
                        context,
                    ),
                )
            })
            .collect(),
        (Type::List(element @ Type::Object(_)), Value::List(items), _) => {
            let priors = prior.items().iter().chain(std::iter::repeat(&Value::Null));
            items
                .iter()
                .zip(priors)
                .map(|(item, prior)| prior_spelling(attribute, element, item, prior, context))
                .collect()
        }
        _ if same(attribute, planned, prior, context) => prior.clone(),
        _ => planned.clone(),
    }
}

/// In an update, makes unknown the computed attributes that the change can move, and no others.
pub fn consequences(
    resource: &'static Resource,
    planned: &mut Value,
    prior: &Value,
    config: &Value,
    private: &Private,
) {
    if prior.is_null() {
        return;
    }
    let context = Context::of(resource, planned).changing(prior, config);
    let changed = resource
        .attributes
        .iter()
        .filter(|one| context.changes(one) || private.unfinished.contains(one.name));
    let changed: Vec<_> = changed.map(|attribute| attribute.name).collect();
    let has_steps = !super::due_steps(context, private).is_empty();
    if !has_steps && !changed.contains(&PAUSED) {
        return;
    }
    let was_paused = prior.get(PAUSED).as_bool() == Some(true);
    for attribute in resource
        .attributes
        .iter()
        .filter(|attribute| attribute.is_computed())
    {
        let applies = condition::applies(resource, attribute, planned);
        let is_missing = planned.get(attribute.name).is_null();
        let may_move = attribute
            .changes_with
            .iter()
            .any(|name| *name == ANY || changed.contains(name))
            || applies != condition::applies(resource, attribute, prior)
            || is_missing
                && was_paused
                && changed.contains(&PAUSED)
                && matches!(attribute.origin, Origin::Once(_));
        match attribute.mode {
            Mode::Computed if applies == Some(false) => planned.set(attribute.name, Value::Null),
            Mode::Computed if may_move => planned.set(attribute.name, Value::Unknown),
            // State from before the attribute existed lacks it; the update must not send a zero.
            Mode::OptionalComputed
                if is_missing && applies == Some(true) && is_sent(resource, attribute) =>
            {
                planned.set(attribute.name, Value::Unknown);
            }
            _ => {}
        }
    }
    response::derive_all(resource, planned);
}

fn is_sent(resource: &Resource, attribute: &Attribute) -> bool {
    resource
        .update
        .iter()
        .any(|step| step.attributes.contains(&attribute.name))
}
