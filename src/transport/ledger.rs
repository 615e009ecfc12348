//! The arithmetic of pacing. All times are milliseconds on the caller's clock.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Limits;

const SECOND: u64 = 1_000;
pub(super) const MINUTE: u64 = 60 * SECOND;
/// The server counts a request when it arrives, which is after it left and before its answer.
/// So it counts here from its answer, or from this long after it left if the answer is slow.
const LONGEST_TRIP: u64 = SECOND;
/// Covers rounding, and clocks that tick a little differently.
const MARGIN: u64 = 10;
/// How long the spacing after a refusal stays, and how long it then takes to shrink to nothing.
const CAUTION: u64 = 30 * SECOND;
const RECOVERY: u64 = MINUTE;
const WIDEST_SPACING: u64 = 5 * SECOND;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// When each recent request counts, in order.
    counted: VecDeque<u64>,
    not_before: u64,
    refused_at: u64,
    /// The gap between requests that the last refusal called for.
    spacing: u64,
}

impl Ledger {
    /// How long to wait before asking again. Zero means that a request may leave.
    pub fn wait(&self, now: u64, limits: Limits) -> u64 {
        let window = |limit: u32, length: u64| {
            let index = self.counted.len().checked_sub(limit.max(1) as usize)?;
            // A request in flight may be answered at any moment.
            Some(self.counted[index].min(now) + length + MARGIN)
        };
        let windows = window(limits.per_second, SECOND).max(window(limits.per_minute, MINUTE));
        windows
            .unwrap_or(0)
            .max(self.not_before)
            .saturating_sub(now)
    }

    pub fn send(&mut self, now: u64) {
        let expired = self
            .counted
            .partition_point(|at| at + MINUTE + MARGIN <= now);
        self.counted.drain(..expired);
        self.count(now + LONGEST_TRIP);
        self.not_before = now + self.spacing(now);
    }

    pub fn answer(&mut self, sent: u64, now: u64) {
        if now < sent + LONGEST_TRIP
            && let Ok(index) = self.counted.binary_search(&(sent + LONGEST_TRIP))
        {
            self.counted.remove(index);
            self.count(now);
        }
    }

    /// Holds all requests for `hold`, then keeps them at least `spacing` apart for a while.
    pub fn slow_down(&mut self, now: u64, hold: u64, spacing: u64) {
        self.not_before = self.not_before.max(now + hold);
        self.spacing = self.spacing(now).max(spacing).min(WIDEST_SPACING);
        self.refused_at = now;
    }

    pub fn spacing(&self, now: u64) -> u64 {
        let remaining = (self.refused_at + CAUTION + RECOVERY).saturating_sub(now);
        self.spacing * remaining.min(RECOVERY) / RECOVERY
    }

    /// Whether a working process on the same clock could have written this by `now`.
    pub fn is_plausible(&self, now: u64) -> bool {
        let now = now + SECOND;
        self.counted.iter().is_sorted()
            && self
                .counted
                .back()
                .is_none_or(|at| *at <= now + LONGEST_TRIP)
            && self.not_before <= now + MINUTE
            && self.refused_at <= now
            && self.spacing <= WIDEST_SPACING
    }

    pub fn keep_latest(&mut self, count: usize) {
        self.counted
            .drain(..self.counted.len().saturating_sub(count));
    }

    fn count(&mut self, at: u64) {
        let index = self.counted.partition_point(|other| *other <= at);
        self.counted.insert(index, at);
    }
}
