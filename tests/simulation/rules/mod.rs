//! What must hold after every run.

mod losses;
mod objects;
mod one_apply;
mod secrets;
mod settings;

use std::collections::BTreeSet;
use std::time::Duration;

pub use objects::Evidence;
pub use one_apply::{contested, one_apply_is_enough};
pub use secrets::Secrets;
use serde_json::Value as Json;
use tokio::time::Instant;

use super::inventory::Object;
use super::network::Write;
use super::stored::{Account, Inventory};
use super::terraform::{Plan, Run, Terraform};

const STOP_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// What the provider created is in state, or an error says what to look for.
    NothingLost,
    /// No create made two objects, and no two resources share one.
    NothingDuplicated,
    /// Nothing of someone else's was adopted, changed or deleted.
    NothingForeignTouched,
    /// Nothing that still exists left the state.
    NothingForgotten,
    /// What was created is there at the end, and no destroy took what another resource keeps.
    NothingKeptDeleted,
    /// After an apply without errors, the sandbox stores what the configuration says.
    StoredAsConfigured,
    /// Without faults, a plan that gave no warning applies, and the next one is empty.
    OneApplyIsEnough,
    /// A value that the configuration leaves unset or ignores stays as someone else set it.
    UnsetIsLeftAlone,
    /// What is deleted, overwritten or opened to everyone was in the plan or in its warnings.
    LossesAreAnnounced,
    /// A secret is only ever in a sensitive attribute.
    SecretsStayHidden,
    /// Without faults, repeated applies reach an empty plan.
    Converges,
    StopsPromptly,
    /// Terraform would accept every plan and result.
    KeepsToProtocol,
}

#[derive(Debug)]
pub struct Violation {
    pub rule: Rule,
    pub detail: String,
}

pub type Verdict<T = ()> = Result<T, Violation>;

impl Rule {
    pub fn broken<T>(self, detail: String) -> Verdict<T> {
        Err(Violation { rule: self, detail })
    }
}

/// A field that someone else wrote between the plan and the apply.
pub type LateWrite = (Object, &'static str);

/// An apply, between what the sandbox stored as it began and as it ended.
pub struct Outcome<'a> {
    pub run: &'a Run,
    pub plan: &'a Plan,
    /// With the state that the apply left.
    pub terraform: &'a Terraform,
    pub writes: &'a [Write],
    pub before: &'a Account,
    pub after: &'a Account,
    pub existed: &'a Inventory<'a>,
    pub existing: &'a Inventory<'a>,
    pub late_writes: &'a [LateWrite],
    /// The arguments of the apply's `-replace`.
    pub forced: &'a BTreeSet<String>,
    /// As [`Traffic::damaged`](crate::simulation::network::Traffic::damaged).
    pub damaged: &'a [String],
    /// As [`Traffic::misled`](crate::simulation::network::Traffic::misled).
    pub misled: &'a [String],
    /// The plan cannot have read a list from before the last write.
    pub lists_were_current: bool,
}

impl Outcome<'_> {
    pub fn judge(&self) -> Verdict {
        losses::losses_are_announced(self)?;
        settings::unset_is_left_alone(self)?;
        settings::stored_as_configured(self)
    }

    fn was_written_late(&self, object: &Object, field: &str) -> bool {
        let mut writes = self.late_writes.iter();
        writes.any(|(written, name)| written == object && *name == field)
    }

    /// The objects that were there all along, and whose records only this apply can have changed.
    fn changed(&self) -> impl Iterator<Item = &Object> {
        let changed = self.existed.iter().filter(|(object, record)| {
            let differs = |now: &&Json| now != *record;
            self.existing.get(object).is_some_and(differs) && !self.before.is_in_flux(&object.id)
        });
        changed.map(|(object, _)| object)
    }
}

fn deletes_what_another_keeps(run: &Run) -> bool {
    let mut said = run.diagnostics.iter().map(|(_, said)| &said.summary);
    said.any(|summary| summary.ends_with("which another resource keeps"))
}

/// Call as soon as the run has ended.
pub fn stops_promptly(run: &Run, last_write_ended: Option<Instant>) -> Verdict {
    match run
        .interrupted_at
        .map(|at| at.max(last_write_ended.unwrap_or(at)).elapsed())
    {
        Some(taken) if taken > STOP_LIMIT => {
            Rule::StopsPromptly.broken(format!("it went on for {taken:?} after Ctrl-C"))
        }
        _ => Ok(()),
    }
}
