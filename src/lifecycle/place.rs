//! A place is what tells an object from others before it has an id: its parent, and its key or its
//! `adopt.by` values. One apply may both fill and empty a place, in either order: under
//! `create_before_destroy`, after a rename without `moved`, or when a `count` index shifts.

use tokio::sync::OwnedMutexGuard;

use super::Run;
use crate::fault::Fault;
use crate::values::parent_id;

/// The id of the object that this process last made in a place.
pub type LastMade = OwnedMutexGuard<Option<String>>;

impl Run<'_> {
    pub(super) fn place(&self) -> String {
        let spell = |name: &&str| {
            self.wanted
                .get(name)
                .to_json()
                .to_string()
                .to_lowercase()
                .replace(".\"", "\"")
        };
        let values = match &self.resource.adopt {
            Some(adopt) => adopt.by.iter().map(spell).collect(),
            None => vec![self.given_id()],
        };
        format!(
            "{} {:?} {values:?}",
            self.resource.name,
            parent_id(self.resource, &self.wanted)
        )
    }

    /// Waits until no other create or delete is at work in this object's place.
    pub(super) async fn occupy_place(&self) -> Result<LastMade, Fault> {
        let places = &self.reader.session.places;
        self.reader.bounded(places.acquire(self.place())).await
    }

    /// Even a create that failed has made its object, if that is in state.
    pub(super) fn note_if_made(&self, last_made: &mut LastMade) {
        if !self.state.is_null() {
            **last_made = Some(self.id());
        }
    }
}
