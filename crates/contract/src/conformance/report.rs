//! The outcome of a walk.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::Difference;

/// What a walk found. Nothing in it comes from the account's data.
#[derive(Debug, Default)]
pub struct Report {
    pub differences: Vec<Difference>,
    /// The operations that gave at least one successful answer.
    pub reached: BTreeSet<String>,
    /// All other GET operations.
    pub unreached: BTreeMap<String, Unreached>,
    pub requests: usize,
    /// Requests that got no answer, were rate limited, or were refused though they named no object.
    pub failures: usize,
}

/// Why an operation's successful answer was not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreached {
    SideEffects,
    /// Its answer may go on for as long as it is read.
    Stream,
    /// No list gave a value for this parameter.
    NoValue {
        parameter: String,
    },
    Refused {
        status: u16,
    },
    NoAnswer,
}

impl Report {
    /// Whether the API could be read and agrees with the document wherever it was reached.
    pub fn passed(&self) -> bool {
        self.differences.is_empty() && self.failures == 0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reached = self.reached.len();
        writeln!(
            f,
            "Operations checked: {reached} of {}",
            reached + self.unreached.len()
        )?;
        writeln!(
            f,
            "Requests: {}, of which {} failed",
            self.requests, self.failures
        )?;
        writeln!(
            f,
            "Differences from the document: {}",
            self.differences.len()
        )?;
        for difference in &self.differences {
            writeln!(f, "  {difference}")?;
        }
        writeln!(f, "Not reached: {}", self.unreached.len())?;
        for (operation, reason) in &self.unreached {
            writeln!(f, "  {operation}: {reason}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SideEffects => write!(f, "left out, since it can change the account"),
            Self::Stream => write!(f, "left out, since its answer is a stream"),
            Self::NoValue { parameter } => write!(f, "no list gave a value for `{parameter}`"),
            Self::Refused { status } => write!(f, "refused with status {status}"),
            Self::NoAnswer => write!(f, "no answer"),
        }
    }
}
