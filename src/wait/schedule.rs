//! When the next poll is due, and which answers it may take.

use std::time::Duration;

use tokio::time::Instant;

use crate::api::ApiError;
use crate::deadline::Deadline;
use crate::fault::Fault;
use crate::session::Freshness;

const FIRST_INTERVAL: Duration = Duration::from_secs(1);
pub(super) const INTERVAL: Duration = Duration::from_secs(5);

/// How many reads in a row, over how long, must fail for good before a wait ends.
const HOPELESS_READS: u32 = 3;
const HOPELESS_TIME: Duration = Duration::from_secs(10);

/// Pauses of 1, 2, 4 and then 5 seconds.
#[derive(Default)]
pub struct Backoff(Duration);

impl Backoff {
    pub fn next(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(FIRST_INTERVAL, INTERVAL);
        self.0
    }
}

/// A run of reads that all failed in a way that time does not mend.
#[derive(Default)]
pub(super) struct Hopeless {
    /// When the first of them was answered.
    since: Option<Instant>,
    reads: u32,
    verdict: Option<Fault>,
}

impl Hopeless {
    /// Notes how a read ended. A success or an outage ends the run.
    pub fn note(&mut self, error: Option<&ApiError>, received: Instant) {
        let Some(error) = error.filter(|error| error.is_lasting()) else {
            *self = Self::default();
            return;
        };
        let lasted = received - *self.since.get_or_insert(received);
        self.reads += 1;
        if self.reads >= HOPELESS_READS && lasted >= HOPELESS_TIME {
            mark!("reads keep failing in a way that time does not mend");
            self.verdict = Some(Fault::Because(format!(
                "{error}\nThe last {} reads all failed in a way that waiting does not mend, so the wait has ended.",
                self.reads
            )));
        }
    }

    pub fn check(&self) -> Result<(), Fault> {
        self.verdict.clone().map_or(Ok(()), Err)
    }
}

/// The answer to one poll, which others may have shared.
pub struct Seen<T> {
    pub tick: u64,
    pub received: Instant,
    pub answer: Result<T, ApiError>,
}

/// The polls of one wait.
pub struct Schedule {
    started: Instant,
    /// The next answer must be newer than this tick, and is not asked for before this time.
    after: u64,
    due: Instant,
    backoff: Backoff,
    hopeless: Hopeless,
}

impl Schedule {
    pub(super) fn after(tick: u64) -> Self {
        Self {
            started: Instant::now(),
            after: tick,
            due: Instant::now(),
            backoff: Backoff::default(),
            hopeless: Hopeless::default(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Waits for the next poll, and gives the answers that it may take. Fails if polling has
    /// become hopeless.
    pub async fn turn(&self, deadline: &Deadline) -> Result<Freshness, Fault> {
        self.hopeless.check()?;
        if self.due > Instant::now() {
            deadline.bound(tokio::time::sleep_until(self.due)).await?;
        }
        Ok(Freshness::After(self.after))
    }

    /// Counts from when the answer came, so that those who shared it share the next one too.
    pub fn take<T>(&mut self, seen: Seen<T>) -> Result<T, ApiError> {
        (self.after, self.due) = (seen.tick, seen.received + self.backoff.next());
        (self.hopeless).note(seen.answer.as_ref().err(), seen.received);
        seen.answer
    }
}
