//! Each object has one owner, and none is lost, duplicated or taken from someone else.

use std::collections::{BTreeMap, BTreeSet};

use super::{Rule, Verdict, deletes_what_another_keeps};
use crate::simulation::catalog::Type;
use crate::simulation::inventory::{Object, holders};
use crate::simulation::network::Write;
use crate::simulation::stored::Inventory;
use crate::simulation::terraform::{Action, Configuration, Run, State, without_remark};

/// One run, and the world around it.
pub struct Evidence<'a> {
    pub run: &'a Run,
    pub configuration: &'a Configuration,
    pub before: &'a State,
    pub after: &'a State,
    pub writes: &'a [Write],
    pub existing: &'a Inventory<'a>,
    pub foreign: &'a BTreeSet<Object>,
    pub existed: &'a Inventory<'a>,
    /// As [`Traffic::damaged`](crate::simulation::network::Traffic::damaged).
    pub damaged: &'a [String],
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
                // Someone deleted it before a list showed it.
                && !self.damaged.contains(first)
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
            let object = Object::of(new);
            let mut holders = holders(self.after, &object);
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
        let is_announced = deletes_what_another_keeps(self.run);
        for (address, instance) in self.after {
            let object = Object::of(instance);
            if instance.is_tainted
                || self.is_leaving(address)
                || self.existing.contains_key(&object)
                || self.damaged.contains(&object.id)
            {
                continue;
            }
            let mut holders = holders(self.before, &object);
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
        let former = holders(self.before, object).next();
        match (self.writes.iter().find(made_it), former) {
            (Some(write), _) if self.is_reported(&write.caller.address, object) => Ok(()),
            (None, Some(address))
                if ty.resource().delete.is_empty() && self.run.destroyed.contains(address) =>
            {
                Ok(())
            }
            (None, _) if self.excused.contains(object) => Ok(()),
            (None, Some(address)) => Rule::NothingForgotten
                .broken(format!("{address} left the state, but {object} exists")),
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
