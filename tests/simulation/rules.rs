//! What must hold after every run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cloider_sandbox::Sandbox;
use tokio::time::Instant;

use super::catalog::Type;
use super::inventory::{Inventory, Object};
use super::network::Write;
use super::stored;
use super::terraform::{Action, Configuration, Run, State, Terraform, without_remark};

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

/// One run, and the world around it.
pub struct Evidence<'a> {
    pub run: &'a Run,
    pub configuration: &'a Configuration,
    pub before: &'a State,
    pub after: &'a State,
    pub writes: &'a [Write],
    pub existing: &'a Inventory,
    pub foreign: &'a BTreeSet<Object>,
    /// From before the run, if anything was foreign then.
    pub existed: &'a Inventory,
    /// What earlier runs left outside the state, with good reason.
    pub excused: &'a BTreeSet<Object>,
}

impl Evidence<'_> {
    /// Gives the objects that are now outside the state with good reason.
    pub fn judge(&self) -> Verdict<BTreeSet<Object>> {
        self.nothing_foreign_touched()?;
        self.nothing_duplicated()?;
        self.nothing_kept_deleted()?;
        let tracked = Object::all_of(self.after);
        let untracked = self
            .existing
            .keys()
            .filter(|one| !tracked.contains(one) && !self.foreign.contains(one));
        let excused = untracked
            .map(|object| self.excuse(object).map(|()| object.clone()))
            .collect::<Verdict<_>>()?;
        match self.run.breaches.first() {
            Some(breach) => Rule::KeepsToProtocol.broken(breach.clone()),
            None => Ok(excused),
        }
    }

    fn nothing_foreign_touched(&self) -> Verdict {
        let rule = Rule::NothingForeignTouched;
        if let Some(object) = Object::all_of(self.after).intersection(self.foreign).next() {
            return rule.broken(format!("{object} was adopted"));
        }
        for Write {
            operation, path, ..
        } in self.writes
        {
            if let Some(object) = self
                .foreign
                .iter()
                .find(|one| path.split('/').any(|part| part == one.id))
            {
                return rule.broken(format!("{operation} wrote to {object}"));
            }
        }
        // A create that overwrites names no id.
        let is_overwritten = |object: &&Object| {
            let both = self.existed.get(object).zip(self.existing.get(object));
            both.is_some_and(|(before, after)| before["updated_at"] != after["updated_at"])
        };
        match self.foreign.iter().find(is_overwritten) {
            Some(object) => rule.broken(format!("{object} was overwritten")),
            None => Ok(()),
        }
    }

    fn nothing_duplicated(&self) -> Verdict {
        let mut made = BTreeMap::new();
        for Write {
            caller,
            operation,
            created,
            ..
        } in self.writes
        {
            if let Some(second) = created
                .as_ref()
                .filter(|_| caller.ty.is_created_by(operation))
                && let Some(first) = made.insert(&caller.address, second)
            {
                return Rule::NothingDuplicated
                    .broken(format!("{} made both {first} and {second}", caller.address));
            }
        }
        for (address, new) in self.after {
            let old = self.before.get(address);
            let has_new_id = old.is_some_and(|old| Object::of(old) != Object::of(new));
            if !has_new_id && !self.run.created.contains(address) {
                continue;
            }
            // Where the user chooses the id, a successor has that of the object it follows.
            let is_rival = |other: &str| {
                other != address && !(self.is_leaving(other) && new.ty.resource().id_from.is_some())
            };
            let mut holders = holders(self.after, Object::of(new));
            if let Some(other) = holders.find(|other| is_rival(other)) {
                return Rule::NothingDuplicated
                    .broken(format!("{address} and {other} hold one object"));
            }
        }
        Ok(())
    }

    /// Whether the object at this address after the run is still to be destroyed.
    fn is_leaving(&self, address: &str) -> bool {
        !self.configuration.contains_key(address)
            || self.run.actions.get(address) == Some(&Action::Replace)
                && !self.run.created.contains(address)
    }

    fn nothing_kept_deleted(&self) -> Verdict {
        let is_announced = announces_a_loss(self.run);
        for (address, instance) in self.after {
            let object = Object::of(instance);
            if instance.is_tainted
                || self.is_leaving(address)
                || self.existing.contains_key(&object)
            {
                continue;
            }
            let mut holders = holders(self.before, object.clone());
            // A destroy that only forgets cannot be the cause.
            let was_deleted = !instance.ty.resource().delete.is_empty()
                && holders.any(|other| self.run.destroyed.contains(other));
            if self.run.created.contains(address) || was_deleted && !is_announced {
                return Rule::NothingKeptDeleted
                    .broken(format!("{address} holds {object}, which is gone"));
            }
        }
        Ok(())
    }

    /// Why an object may exist outside the state.
    fn excuse(&self, object: &Object) -> Verdict {
        let ty = Type::named(object.ty);
        let made_it = |write: &&Write| {
            let wrote_it = match ty.duplicates() {
                Some(_) => write.created.as_ref() == Some(&object.id),
                None => {
                    write.path.contains(&object.parent)
                        && !self.run.created.contains(&write.caller.address)
                }
            };
            write.caller.is_creating && write.caller.ty.name == ty.name && wrote_it
        };
        let former = holders(self.before, object.clone()).next();
        match (self.writes.iter().find(made_it), former) {
            (Some(write), _) if self.is_reported(&write.caller.address, object) => Ok(()),
            (None, Some(address))
                if ty.resource().delete.is_empty() && self.run.destroyed.contains(address) =>
            {
                Ok(())
            }
            (None, Some(address)) => Rule::NothingForgotten
                .broken(format!("{address} left the state, but {object} exists")),
            (None, None) if self.excused.contains(object) => Ok(()),
            _ => Rule::NothingLost
                .broken(format!("{object} is in no state, and no error leads to it")),
        }
    }

    /// Whether an error gives the object's id, or says to look for the values that tell it apart.
    fn is_reported(&self, address: &str, object: &Object) -> bool {
        let mut errors = self.run.errors().filter(|(about, _)| about == address);
        // What is not whole cannot be in the way, since the next apply overwrites it.
        let Some(adopt) = &Type::named(object.ty).resource().adopt else {
            return errors.next().is_some();
        };
        let arguments = &self.configuration[without_remark(address)].arguments;
        let clue = |name: &&str| {
            format!(
                "{name} = {}",
                arguments[name]
                    .as_str()
                    .map(|text| format!("{text:?}"))
                    .unwrap_or_default()
            )
        };
        errors.any(|(_, said)| {
            let says = |text: &str| said.detail.contains(text);
            says(&object.id)
                || said.summary.contains(&object.id)
                || says("look in the dashboard") && adopt.by.iter().all(|name| says(&clue(name)))
        })
    }
}

fn announces_a_loss(run: &Run) -> bool {
    let mut said = run.diagnostics.iter().map(|(_, said)| &said.summary);
    said.any(|summary| summary.ends_with("which another resource keeps"))
}

fn holders(state: &State, object: Object) -> impl Iterator<Item = &String> {
    let holding = state
        .iter()
        .filter(move |(_, one)| Object::of(one) == object);
    holding.map(|(address, _)| address)
}

/// Call as soon as the run has ended, since later is too late for what depends on it.
pub fn stored_as_configured(
    run: &Run,
    terraform: &Terraform,
    sandbox: &Sandbox,
    lists_were_current: bool,
) -> Verdict {
    if run.has_failed() || run.interrupted_at.is_some() || announces_a_loss(run) {
        return Ok(());
    }
    let (account, state) = (sandbox.stored(), &terraform.state);
    for (address, declaration) in &terraform.configuration {
        let was_missed = !lists_were_current || is_going_unplanned(run, state, address);
        if was_missed && !run.created.contains(address) {
            continue;
        }
        let arguments = declaration.evaluate(|other| &state[other].values).to_json();
        let id = Object::of(&state[address]).id;
        let differences = stored::differences(&account, declaration.ty.name, &id, arguments);
        if !differences.is_empty() {
            return Rule::StoredAsConfigured
                .broken(format!("{address}: {}", differences.join("; ")));
        }
    }
    Ok(())
}

/// Whether the object is lost in a way that only the next plan can mend.
fn is_going_unplanned(run: &Run, state: &State, address: &String) -> bool {
    let needed = &state[address].dependencies;
    // Terraform plans nothing for the parts of a domain that it replaces under the same name.
    let loses_its_domain = needed.iter().any(|other| {
        state
            .get(other)
            .is_some_and(|other| other.ty.name == "domain")
            && run.actions.get(other) == Some(&Action::Replace)
    });
    let is_warned_of = run.diagnostics.iter().any(|(about, said)| {
        (about == address || needed.contains(about)) && said.summary.ends_with("is Terminating")
    });
    loses_its_domain || is_warned_of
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
