//! Tells whether an object that the API shows is the one that a create asks for.

use jiff::{SignedDuration, Timestamp};
use tfplugin::Value;

use crate::spec::{Duplicates, Origin};
use crate::values::inputs::Context;
use crate::values::{condition, response, same, text};

/// An object's times and the `Date` header are cut to seconds, and may come from different machines.
const CLOCK_TOLERANCE: SignedDuration = SignedDuration::from_secs(2);

/// Whether a time that the API shows is surely from before a request was sent.
pub fn predates(time: &Value, sent_at: Timestamp) -> bool {
    let time = time.as_str().and_then(|time| time.parse().ok());
    time.is_some_and(|time| sent_at.duration_since(time) > CLOCK_TOLERANCE)
}

pub(super) fn was_created_before(object: &Value, time: Option<Timestamp>) -> bool {
    time.is_some_and(|time| predates(object.get("created_at"), time))
}

fn updated_at(object: &Value) -> Option<Timestamp> {
    text(object.get("updated_at")).parse().ok()
}

/// Whether an object is live and has the wanted value of each of these attributes that a list shows.
pub(super) fn agrees(object: &Value, names: &[&str], wanted: Context) -> bool {
    let (resource, values) = (wanted.resource, wanted.values);
    let mut comparable = resource.attributes_named(names).filter(|attribute| {
        matches!(attribute.origin, Origin::Object)
            && values.get(attribute.name).is_wholly_known()
            && condition::is_met(attribute.applies_when, values)
            && condition::applies(resource, attribute, values) == Some(true)
    });
    resource.exists(object)
        && !resource.is_deleting(object)
        && comparable.all(|attribute| {
            let shown = response::from_api(attribute, object, Context::of(resource, values));
            same(attribute, values.get(attribute.name), &shown, wanted)
        })
}

/// An object that a create answered with, although it was there before.
#[derive(Debug, PartialEq)]
pub(super) enum Earlier {
    Returned,
    Overwritten,
}

/// The API may answer a duplicate with the object that it had, even if no list showed that yet.
pub(super) fn earlier(
    object: &Value,
    duplicates: Duplicates,
    sent_at: Option<Timestamp>,
) -> Option<Earlier> {
    match duplicates {
        _ if !was_created_before(object, sent_at) => None,
        Duplicates::Returned => Some(Earlier::Returned),
        // Its own two times must agree, so that a wrong clock cannot disown a new object.
        Duplicates::Refused if was_created_before(object, updated_at(object)) => {
            Some(Earlier::Overwritten)
        }
        _ => None,
    }
}
