//! The gateway's rate limiter. Its real algorithm is not documented, so there are two.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::Timestamp;

use crate::reply::Reply;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limiter {
    pub algorithm: Algorithm,
    /// The status of a refusal: 429 or 503.
    pub status: u16,
    /// Whether a refusal carries `Retry-After`.
    pub retry_after: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    /// Admits at most so many requests in any second and in any minute.
    SlidingWindow { per_second: u32, per_minute: u32 },
    /// Admits `burst` requests at once, and drains evenly.
    LeakyBucket { per_minute: u32, burst: u32 },
}

impl Limiter {
    /// The documented limits: 10 a second and 100 a minute.
    pub fn sliding_window() -> Self {
        Self::new(Algorithm::SlidingWindow {
            per_second: 10,
            per_minute: 100,
        })
    }

    pub fn leaky_bucket(per_minute: u32, burst: u32) -> Self {
        Self::new(Algorithm::LeakyBucket { per_minute, burst })
    }

    /// Refuses with 429 and no `Retry-After`.
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            status: 429,
            retry_after: false,
        }
    }

    pub fn refusing_with(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn with_retry_after(self) -> Self {
        Self {
            retry_after: true,
            ..self
        }
    }
}

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;

/// What has been spent. Times are in milliseconds; refused requests cost nothing.
#[derive(Default)]
pub struct Budget {
    admitted: VecDeque<i64>,
    drained_at: i64,
}

impl Budget {
    pub fn admit(&mut self, limiter: &Limiter, now: Timestamp) -> Result<(), Reply> {
        let now = now.as_millisecond();
        let wait = match limiter.algorithm {
            Algorithm::SlidingWindow {
                per_second,
                per_minute,
            } => self.slide(now, per_second, per_minute),
            Algorithm::LeakyBucket { per_minute, burst } => self.leak(now, per_minute, burst),
        };
        if wait <= 0 {
            return Ok(());
        }
        let refusal = Reply::html(limiter.status);
        let seconds = Duration::from_millis(wait.unsigned_abs())
            .as_secs_f64()
            .ceil();
        Err(if limiter.retry_after {
            refusal.with_header("retry-after", seconds.to_string())
        } else {
            refusal
        })
    }

    fn slide(&mut self, now: i64, per_second: u32, per_minute: u32) -> i64 {
        while self
            .admitted
            .front()
            .is_some_and(|time| time + MINUTE <= now)
        {
            self.admitted.pop_front();
        }
        let wait_for =
            |limit: u32, window: i64| match self.admitted.len().checked_sub(limit as usize) {
                Some(oldest) => self.admitted.get(oldest).unwrap_or(&now) + window - now,
                None => 0,
            };
        let wait = wait_for(per_second, SECOND).max(wait_for(per_minute, MINUTE));
        if wait <= 0 {
            self.admitted.push_back(now);
        }
        wait
    }

    fn leak(&mut self, now: i64, per_minute: u32, burst: u32) -> i64 {
        let cost = MINUTE / i64::from(per_minute.max(1));
        let drained_at = self.drained_at.max(now) + cost;
        let wait = drained_at - now - cost * i64::from(burst.max(1));
        if wait <= 0 {
            self.drained_at = drained_at;
        }
        wait
    }
}
