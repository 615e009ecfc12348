//! Waiting. All who wait on a collection share its polls, take only a list requested after
//! their own write, and are never ended by a poll that fails.

use std::time::Duration;

use tfplugin::Value;
use tokio::time::Instant;

use super::Run;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::values::response::status;

const FIRST_INTERVAL: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_secs(5);

/// How long the API may take to show what a write did.
pub const GRACE: Duration = Duration::from_secs(30);

/// Pauses of 1, 2, 4 and then 5 seconds.
#[derive(Default)]
pub struct Backoff(Duration);

impl Backoff {
    pub fn next(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(FIRST_INTERVAL, INTERVAL);
        self.0
    }
}

pub struct Watch {
    started: Instant,
    /// The next answer must be newer than this tick, and is not asked for before this time.
    after: u64,
    due: Instant,
    backoff: Backoff,
    has_seen_it: bool,
    list_lags: bool,
}

impl Watch {
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Waits for the next poll, and gives the answers that it may take.
    pub async fn turn(&mut self, run: &Run<'_>) -> Result<Freshness, Fault> {
        if self.due > Instant::now() {
            run.reader
                .bounded(tokio::time::sleep_until(self.due))
                .await?;
        }
        Ok(Freshness::After(self.after))
    }

    pub fn took(&mut self, tick: u64, received: Instant) {
        (self.after, self.due) = (tick, received + self.backoff.next());
    }
}

impl Run<'_> {
    pub(super) fn watch(&self) -> Watch {
        Watch {
            started: Instant::now(),
            after: self.written,
            due: Instant::now(),
            backoff: Backoff::default(),
            has_seen_it: false,
            list_lags: false,
        }
    }

    /// The next well-formed look at the object.
    pub(super) async fn poll(&mut self, watch: &mut Watch) -> Result<Option<Value>, Fault> {
        loop {
            let freshness = watch.turn(self).await?;
            let sighting = self.reader.look(&self.wanted, freshness).await?;
            watch.took(sighting.tick, sighting.received);
            match sighting.object {
                Ok(object) => {
                    self.last_poll_error = None;
                    self.private.unlisted_since.take_if(|_| object.is_some());
                    self.note(object.as_ref());
                    return Ok(object);
                }
                Err(error) => self.last_poll_error = Some(error),
            }
        }
    }

    pub(super) fn note(&mut self, object: Option<&Value>) {
        let seen = object.map(status).filter(|status| !status.is_empty());
        if let Some(seen) = seen.filter(|seen| self.last_status.as_deref() != Some(seen)) {
            self.say(&format!("The status of {} is {seen}.", self.mention()));
            self.last_status = Some(seen.to_owned());
        }
        self.object = object.cloned();
    }

    /// The next look that shows the object. An id not yet seen in a list is pending, not gone.
    pub(super) async fn poll_present(&mut self, watch: &mut Watch) -> Result<Value, Fault> {
        loop {
            if let Some(object) = self.poll(watch).await? {
                watch.has_seen_it = true;
                return Ok(object);
            }
            let can_tell =
                watch.has_seen_it || self.resource.get.is_some() && watch.elapsed() > INTERVAL;
            if can_tell && matches!(self.reader.peek(&self.wanted).await, Ok(None)) {
                return Err(self.vanished());
            }
        }
    }

    /// The next look, or `None` once the object is gone. A list that has never shown it may lag
    /// behind its creation, so from then on only its own GET counts.
    pub(super) async fn poll_until_gone(
        &mut self,
        watch: &mut Watch,
    ) -> Result<Option<Value>, Fault> {
        loop {
            let object = self.poll(watch).await?;
            watch.has_seen_it |= object.is_some() && !watch.list_lags;
            if watch.has_seen_it || self.resource.get.is_none() {
                return Ok(object);
            }
            watch.list_lags = true;
            match self.reader.peek(&self.wanted).await {
                Err(Fault::Api(error)) => self.last_poll_error = Some(error),
                seen => return seen,
            }
        }
    }

    pub(super) fn vanished(&self) -> Fault {
        let gone = self
            .resource
            .status
            .as_ref()
            .and_then(|words| words.gone)
            .unwrap_or("gone");
        Fault::Because(format!(
            "It is {gone}: something else deleted it. The next plan will offer to create it."
        ))
    }

    /// Waits for a status, and for `is_done` to hold of the object too.
    pub(super) async fn await_status(
        &mut self,
        wanted: &str,
        mut is_done: impl FnMut(&Self, &Value, &Watch) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let Some(words) = &self.resource.status else {
            return Ok(());
        };
        // A status that was already Failed before the write may only be lagging.
        let mut failure_is_old = self.last_status.as_deref() == Some(words.failed);
        let mut watch = self.watch();
        loop {
            let object = self.poll_present(&mut watch).await?;
            let seen = status(&object);
            failure_is_old &= seen == words.failed && watch.elapsed() < GRACE;
            if is_done(self, &object, &watch)? && seen == wanted {
                return Ok(());
            }
            if seen == words.deleting || seen == words.failed && !failure_is_old {
                return Err(Fault::Because(format!(
                    "It is {seen}, expected {wanted}. The dashboard may show why."
                )));
            }
        }
    }

    pub(super) async fn await_ready(&mut self) -> Result<(), Fault> {
        let ready = self
            .resource
            .status
            .as_ref()
            .map_or("", |words| words.ready);
        if self
            .object
            .as_ref()
            .is_some_and(|object| status(object) == ready)
        {
            return Ok(());
        }
        self.await_status(ready, |_, _, _| Ok(true)).await
    }

    pub(super) fn is_settled(&self, object: &Value) -> bool {
        let paused = self.resource.pause.as_ref().map(|pause| pause.paused);
        let seen = status(object);
        self.resource.status.as_ref().is_none_or(|words| {
            [words.ready, words.failed, words.deleting].contains(&seen) || paused == Some(seen)
        })
    }

    /// Waits until no other change is under way, since the API does not refuse a second one.
    pub(super) async fn await_settled(&mut self) -> Result<Value, Fault> {
        let mut watch = self.watch();
        watch.has_seen_it = true;
        loop {
            let object = self.poll_present(&mut watch).await?;
            if self.is_settled(&object) {
                return Ok(object);
            }
        }
    }
}
