//! The arguments that the configuration leaves to others. A request leaves them out, or holds
//! them as the API has them when it is sent.

use tfplugin::Value;

use super::{Change, partial};
use crate::fault::Fault;
use crate::planning::with_defaults;
use crate::private::Private;
use crate::reading::{details, drift, find};
use crate::spec::{Attribute, Extent, Mode, Origin, Replace, Step};
use crate::values::{condition, same};

/// Those that are unset, and those that `ignore_changes` names. An apply is given the configuration
/// as it is written, so the latter show in a plan that keeps another value than the configured one.
pub fn arguments(change: &Change) -> Vec<&'static str> {
    let (resource, context) = (change.resource, change.context());
    let configured = with_defaults(resource, change.config);
    let is_left_alone = |one: &&Attribute| {
        let planned = change.wanted.get(one.name);
        let is_kept = !change.is_create()
            && resource.payload.is_none()
            && !context.changes(one)
            // What an earlier apply stored and could not finish is this resource's to take back.
            && change.unfinished.get(one.name).is_null()
            && !same(one, configured.get(one.name), planned, context);
        is_kept || planned.is_unknown()
    };
    (resource.attributes.iter())
        .filter(|one| one.mode != Mode::Computed && !matches!(one.replace, Replace::Always))
        .filter(|one| {
            matches!(one.origin, Origin::Object | Origin::Each(_)) && one.reveal.is_none()
        })
        .filter(is_left_alone)
        .map(|one| one.name)
        .collect()
}

/// The values for one request of a step. Minutes may have passed since the step before it.
pub async fn values_for(
    change: &Change<'_>,
    step: &Step,
    omitted: &[&str],
    private: &Private,
) -> Result<Value, Fault> {
    let (resource, mut values) = (change.resource, change.wanted.clone());
    let is_held = |field: &str| !omitted.iter().any(|path| partial::is_at(field, path));
    let mut to_read = Vec::new();
    for attribute in resource.attributes_named(&change.left_alone) {
        let is_sent = (step.fields.iter())
            .any(|(field, names)| is_held(field) && names.contains(&attribute.name))
            && condition::applies(resource, attribute, &values) == Some(true);
        if step.omissible.contains(&attribute.name) {
            values.set(attribute.name, Value::Unknown);
        } else if is_sent && condition::is_met(attribute.applies_when, &change.wanted) {
            to_read.push(attribute);
        }
    }
    if to_read.is_empty() {
        return Ok(values);
    }
    let mut present = read(change, &to_read).await?;
    // A secret that someone has made plain is still this resource's to hide or remove.
    drift::hide_all_exposed(resource, change.prior, &mut present, &mut private.clone());
    for attribute in to_read {
        let value = present.get(attribute.name);
        // The API shows nothing for it while the object is of another kind.
        if !value.is_null() || attribute.mode == Mode::Optional || attribute.nullable {
            values.set(attribute.name, value.clone());
        }
    }
    Ok(values)
}

/// The wanted values, with these arguments as the API has them now.
pub async fn read(change: &Change<'_>, attributes: &[&Attribute]) -> Result<Value, Fault> {
    let (reader, mut present) = (&change.reader, change.wanted.clone());
    if attributes
        .iter()
        .any(|one| matches!(one.origin, Origin::Object))
    {
        let object = match find::current(reader, &present).await? {
            Some(object) if object.extent != Extent::Whole => {
                find::in_list(reader, &present, reader.fresh())
                    .await?
                    .object?
            }
            whole_or_gone => whole_or_gone,
        };
        present = object.map_or(present, |object| change.shown(&object));
    }
    let is_wanted = |one: &Attribute| attributes.iter().any(|other| other.name == one.name);
    let mut faults = details::complete(reader, &mut present, reader.fresh(), is_wanted).await;
    faults.pop().map_or(Ok(present), |(_, fault)| Err(fault))
}
