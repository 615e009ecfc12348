//! The one poller: it waits for a status, a restart, a deletion, a job, a command or a written value.
//!
//! All who wait on a collection share its polls, take only a list requested after their own
//! write, and outlast any outage. Only a run of failures that time does not mend ends a wait early.

mod command;
mod company;
#[cfg(test)]
pub mod fakes;
mod fetched;
mod job;
mod log;
mod object;
mod rollout;
mod schedule;
mod status;
#[cfg(test)]
mod tests;
mod transcript;
mod written;

use std::time::Duration;

pub use command::until_exit;
pub use company::until_others_have_written;
pub use fetched::until_fetched;
use jiff::Timestamp;
pub use job::{JobEnd, JobProbe, newest_job, until_job_ends, until_job_is_listed};
pub use log::{Log, LogProbe};
pub use object::{Probe, Subject, is_gone_or_going, until_gone, until_present};
pub use rollout::{ReplicaProbe, RolloutEnd, until_rolled_out};
pub use schedule::{Backoff, Schedule, Seen};
pub use status::{
    is_settled, until_ready, until_restarted, until_settled, until_settled_now, until_status,
};
use tfplugin::Progress;
pub use written::{Comparison, Expectation, shows_write, until_shown};

use crate::api::ApiError;
use crate::deadline::Deadline;
use crate::spec::{Object, Resource};

/// How long the API may take to show what a write did.
const GRACE: Duration = Duration::from_secs(30);

/// How long a list may go without an object or a job that the API has said is there.
const LISTING_LIMIT: Duration = Duration::from_secs(90);

/// What one operation has seen of its object, and when it last wrote to it.
pub struct Waiter<'a> {
    resource: &'static Resource,
    deadline: Deadline,
    progress: Option<Progress<'a>>,
    /// The object as last seen, if that was after the last write.
    object: Option<Object>,
    last_status: Option<String>,
    last_error: Option<ApiError>,
    was_listed: bool,
    /// The tick of the last write. Only later answers can show what it did.
    written: u64,
    sent_at: Option<Timestamp>,
}

impl<'a> Waiter<'a> {
    /// Takes only answers requested after `tick`.
    pub fn new(resource: &'static Resource, deadline: Deadline, tick: u64) -> Self {
        Self {
            resource,
            deadline,
            progress: None,
            object: None,
            last_status: None,
            last_error: None,
            was_listed: false,
            written: tick,
            sent_at: None,
        }
    }

    pub fn reporting_to(self, progress: Progress<'a>) -> Self {
        Self {
            progress: Some(progress),
            ..self
        }
    }

    /// A waiter for what the last write did to another object.
    pub fn for_other(&self, resource: &'static Resource, deadline: Deadline) -> Self {
        Self {
            progress: self.progress,
            ..Self::new(resource, deadline, self.written)
        }
    }

    pub fn deadline(&self) -> &Deadline {
        &self.deadline
    }

    pub fn object(&self) -> Option<&Object> {
        self.object.as_ref()
    }

    pub fn last_status(&self) -> Option<&str> {
        self.last_status.as_deref()
    }

    pub fn last_error(&self) -> Option<&ApiError> {
        self.last_error.as_ref()
    }

    /// Whether any poll has shown the object.
    pub fn was_listed(&self) -> bool {
        self.was_listed
    }

    /// The server's time when the last write left.
    pub fn sent_at(&self) -> Option<Timestamp> {
        self.sent_at
    }

    pub fn is_paused(&self) -> bool {
        let pause = self.resource.pause.as_ref();
        pause.is_some_and(|pause| self.last_status() == Some(pause.paused))
    }

    /// Whether the object was last seen in the middle of a change.
    pub fn is_busy(&self) -> bool {
        self.object()
            .is_some_and(|object| !status::is_settled(self.resource, object))
    }

    /// The polls of one wait, which begins now.
    pub fn schedule(&self) -> Schedule {
        Schedule::after(self.written)
    }

    pub fn say(&self, line: &str) {
        tracing::debug!("{line}");
        if let Some(progress) = self.progress {
            progress(line);
        }
    }

    /// Outdates all that was seen up to `tick`.
    pub fn note_write(&mut self, tick: u64, sent_at: Option<Timestamp>) {
        (self.written, self.object) = (tick, None);
        self.sent_at = sent_at.or(self.sent_at);
    }

    /// Keeps why a write has to wait, for the message at the time limit.
    pub fn note_refusal(&mut self, error: ApiError) {
        // The API's objection says more than a later failure of the gateway.
        if error.is_objection() || self.last_error.is_none() {
            self.last_error = Some(error);
        }
    }

    pub fn note_object(&mut self, probe: &impl Probe, object: Option<&Object>) {
        let seen = object
            .map(|object| object.status.as_str())
            .filter(|status| !status.is_empty());
        if let Some(seen) = seen.filter(|seen| self.last_status() != Some(seen)) {
            self.say(&format!("The status of {} is {seen}.", probe.mention()));
            self.last_status = Some(seen.to_owned());
        }
        self.object = object.cloned();
    }
}
