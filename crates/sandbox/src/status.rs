//! Statuses, and the objects that have one.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Pending,
    Queued,
    Building,
    Deploying,
    Creating,
    Starting,
    Ready,
    Upgrading,
    Pausing,
    Paused,
    Terminating,
    Terminated,
    Failed,
    Superseded,
    Canceled,
    Active,
    Suspended,
    /// A word that the reference does not know, set by a test.
    #[serde(untagged)]
    Other(String),
}

impl Status {
    pub fn named(word: &str) -> Self {
        serde_json::from_value(word.into()).unwrap_or_else(|_| Self::Other(word.to_owned()))
    }

    pub fn is_transitional(&self) -> bool {
        use Status::*;
        matches!(
            self,
            Pending
                | Queued
                | Building
                | Deploying
                | Creating
                | Starting
                | Upgrading
                | Pausing
                | Terminating
        )
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// An object with a `hashed_id` and a status.
pub trait Resource {
    fn id(&self) -> &str;
    fn status(&self) -> &Status;
    fn status_mut(&mut self) -> &mut Status;
    /// What lists show of it.
    fn shown(&self) -> serde_json::Value;
    fn show(&mut self, shown: serde_json::Value) -> serde_json::Result<()>;
}

/// Implements [`Resource`] for a type whose `shown` field holds what lists show.
macro_rules! resource {
    ($name:ty) => {
        impl $crate::status::Resource for $name {
            fn id(&self) -> &str {
                &self.shown.hashed_id
            }
            fn status(&self) -> &$crate::status::Status {
                &self.shown.status
            }
            fn status_mut(&mut self) -> &mut $crate::status::Status {
                &mut self.shown.status
            }
            fn shown(&self) -> serde_json::Value {
                serde_json::json!(self.shown)
            }
            fn show(&mut self, shown: serde_json::Value) -> serde_json::Result<()> {
                serde_json::from_value(shown).map(|shown| self.shown = shown)
            }
        }
    };
}
pub(crate) use resource;

/// The objects that are not deleted, newest first.
pub fn live<T: Resource>(objects: &[T]) -> impl Iterator<Item = &T> {
    objects
        .iter()
        .rev()
        .filter(|object| !matches!(object.status(), Status::Terminated))
}

pub fn find<'a, T: Resource>(objects: &'a [T], id: &str) -> Option<&'a T> {
    live(objects).find(|object| object.id() == id)
}

pub fn find_mut<'a, T: Resource>(objects: &'a mut [T], id: &str) -> Option<&'a mut T> {
    objects
        .iter_mut()
        .find(|object| object.id() == id && !matches!(object.status(), Status::Terminated))
}
