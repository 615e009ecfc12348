//! Tells whether an object that the API shows is the one that a create asks for.

use jiff::{SignedDuration, Timestamp};

use crate::spec::{Context, Duplicates, Object, Origin};
use crate::values::{condition, response, same};

/// An object's times and the `Date` header are cut to seconds, and may come from different machines.
const CLOCK_TOLERANCE: SignedDuration = SignedDuration::from_secs(2);

/// Whether a time that the API shows is surely from before a request was sent.
pub fn predates(time: Option<Timestamp>, sent_at: Timestamp) -> bool {
    time.is_some_and(|time| sent_at.duration_since(time) > CLOCK_TOLERANCE)
}

pub(super) fn was_created_before(object: &Object, time: Option<Timestamp>) -> bool {
    time.is_some_and(|time| predates(object.created_at, time))
}

/// Whether an object is live and has the wanted value of each of these attributes that a list shows.
pub(super) fn agrees(object: &Object, names: &[&str], wanted: Context) -> bool {
    let (resource, values) = (wanted.resource, wanted.values);
    let mut comparable = resource.attributes_named(names).filter(|attribute| {
        matches!(attribute.origin, Origin::Object)
            && values.get(attribute.name).is_wholly_known()
            && condition::is_met(attribute.applies_when, values)
            && condition::applies(resource, attribute, values) == Some(true)
    });
    if !resource.exists(object) || resource.is_deleting(object) {
        return false;
    }
    let shown = object.fields.values(Context::of(resource, values));
    comparable.all(|attribute| {
        let shown = response::normalised(attribute, &shown);
        same(attribute, values.get(attribute.name), &shown, wanted)
    })
}

/// Whether a create's answer shows an earlier object that it overwrote, although no list had shown
/// that. The object's own two times must agree, so that a wrong clock cannot disown a new one.
pub(super) fn was_overwritten(
    object: &Object,
    duplicates: Duplicates,
    sent_at: Option<Timestamp>,
) -> bool {
    duplicates == Duplicates::Refused
        && was_created_before(object, sent_at)
        && was_created_before(object, object.updated_at)
}

/// Whether an object seems to be from between the read that lacked it and the create that answered
/// with it. A time from before that read can only come from a clock that is behind.
pub(super) fn may_have_been_returned(
    object: &Object,
    lacked_at: Timestamp,
    sent_at: Option<Timestamp>,
) -> bool {
    was_created_before(object, sent_at) && !was_created_before(object, Some(lacked_at))
}
