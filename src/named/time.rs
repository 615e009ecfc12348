//! Times.

use jiff::Timestamp;

use crate::spec::{Outcome, Pair};

/// Compares RFC 3339 times as instants, whatever their offsets.
pub fn same_time(pair: Pair) -> Outcome<bool> {
    let [ours, theirs] = [pair.ours, pair.theirs].map(|time| time.parse::<Timestamp>().ok());
    Ok(ours.is_some() && ours == theirs)
}
