//! What a process has spent its requests on, and the time that the rate limit has cost it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::Limits;

/// A shorter wait is not worth a warning.
const LONG_WAIT: Duration = Duration::from_secs(20);
const OPERATIONS_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Spending {
    requests: BTreeMap<&'static str, usize>,
    waited: Duration,
    is_reported: bool,
}

impl Spending {
    pub fn note_request(&mut self, operation: &'static str) {
        *self.requests.entry(operation).or_default() += 1;
    }

    pub fn note_wait(&mut self, wait: Duration) {
        self.waited += wait;
    }

    /// Words for the user, once, after a long wait.
    pub fn take_report(&mut self, limits: Limits) -> Option<String> {
        if self.is_reported || self.waited < LONG_WAIT {
            return None;
        }
        self.is_reported = true;
        let mut counts: Vec<_> = self.requests.iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(**count));
        let lines = counts.iter().take(OPERATIONS_NAMED);
        let lines = lines.map(|(name, count)| format!("  {count} to {}", name.replace('_', " ")));
        Some(format!(
            "It has lost {} seconds so far. Of its {} requests, it made:\n{}\n\
             The limit of {} a second and {} a minute is shared with other runs and provider aliases, \
             and with other clients on this network. To send fewer, use `-target` or `-refresh=false`, \
             or split the configuration.",
            self.waited.as_secs(),
            self.requests.values().sum::<usize>(),
            lines.collect::<Vec<_>>().join("\n"),
            limits.per_second,
            limits.per_minute,
        ))
    }
}
