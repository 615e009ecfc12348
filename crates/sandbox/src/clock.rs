//! Wall-clock time that follows tokio's clock, paused or not.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use tokio::time::Instant;

pub struct Clock {
    started: Instant,
    epoch: Timestamp,
    latest: Timestamp,
}

impl Clock {
    pub fn starting_at(epoch: SystemTime) -> Self {
        let epoch = Timestamp::try_from(epoch)
            .unwrap_or(Timestamp::MAX)
            .max(Timestamp::UNIX_EPOCH);
        Self {
            started: Instant::now(),
            epoch,
            latest: Timestamp::UNIX_EPOCH,
        }
    }

    /// Whole milliseconds. Never goes back, even when read from runtimes whose clocks differ.
    pub fn now(&mut self) -> Timestamp {
        let exact = after(self.epoch, self.started.elapsed());
        let rounded = Timestamp::from_millisecond(exact.as_millisecond()).unwrap_or(exact);
        self.latest = self.latest.max(rounded);
        self.latest
    }

    pub fn system_time(&mut self) -> SystemTime {
        system_time(self.now())
    }

    pub fn advance(&mut self, by: Duration) {
        self.epoch = after(self.epoch, by);
    }
}

pub fn system_time(time: Timestamp) -> SystemTime {
    SystemTime::UNIX_EPOCH + time.as_duration().unsigned_abs()
}

pub fn after(time: Timestamp, by: Duration) -> Timestamp {
    time.checked_add(by).unwrap_or(Timestamp::MAX)
}

pub fn before(time: Timestamp, by: Duration) -> Timestamp {
    time.checked_sub(by).unwrap_or(Timestamp::MIN)
}

pub const fn days(count: u64) -> Duration {
    Duration::from_secs(count * 24 * 3600)
}
