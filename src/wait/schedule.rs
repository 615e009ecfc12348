//! When the next poll is due, and which answers it may take.

use std::time::Duration;

use tokio::time::Instant;

use crate::api::ApiError;
use crate::deadline::Deadline;
use crate::fault::Fault;
use crate::session::Freshness;

const FIRST_INTERVAL: Duration = Duration::from_secs(1);
pub(super) const INTERVAL: Duration = Duration::from_secs(5);

/// Pauses of 1, 2, 4 and then 5 seconds.
#[derive(Default)]
pub struct Backoff(Duration);

impl Backoff {
    pub fn next(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(FIRST_INTERVAL, INTERVAL);
        self.0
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
}

impl Schedule {
    pub(super) fn after(tick: u64) -> Self {
        Self {
            started: Instant::now(),
            after: tick,
            due: Instant::now(),
            backoff: Backoff::default(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Waits for the next poll, and gives the answers that it may take.
    pub async fn turn(&self, deadline: &Deadline) -> Result<Freshness, Fault> {
        if self.due > Instant::now() {
            deadline.bound(tokio::time::sleep_until(self.due)).await?;
        }
        Ok(Freshness::After(self.after))
    }

    /// Counts from when the answer came, so that those who shared it share the next one too.
    pub fn take<T>(&mut self, seen: Seen<T>) -> Result<T, ApiError> {
        (self.after, self.due) = (seen.tick, seen.received + self.backoff.next());
        seen.answer
    }
}
