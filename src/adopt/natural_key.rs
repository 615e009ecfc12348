//! A natural key tells an object from others before it has an id: its parent, and its given id or
//! its `adopt.by` values. One apply may both create and delete an object with the same key, in
//! either order: under `create_before_destroy`, after a rename without `moved`, or when a `count`
//! index shifts.

use tokio::sync::OwnedMutexGuard;

use crate::fault::Fault;
use crate::reading::Reader;
use crate::session::Session;
use crate::spec::Context;
use crate::values::references::natural_key;

#[derive(Debug, PartialEq)]
pub struct NaturalKey(String);

/// The turn to create or delete under a key, with the id of the object that this process last made.
pub type LastMade = OwnedMutexGuard<Option<String>>;

impl NaturalKey {
    pub fn of(context: Context) -> Self {
        Self(natural_key(context.resource, context.values))
    }

    /// Waits until no other create or delete is at work under this key.
    pub async fn lock(self, reader: &Reader<'_>) -> Result<LastMade, Fault> {
        let locks = &reader.session.natural_keys;
        reader.bounded(locks.acquire(self.0)).await
    }

    /// Call when a teardown that takes time has ended.
    pub fn note_vacated(self, session: &Session) {
        session.note_vacated(self.0);
    }

    pub(super) fn was_vacated(&self, session: &Session) -> bool {
        session.has_vacated(&self.0)
    }
}
