//! Rare turns of a story. Some seed must take each, or the rules would hold for want of a case.

use super::others::{EDITS, Edit};
use super::terraform::{Action, Configuration, Declaration, Run};
use super::world::World;

pub const BUILD_FAILURE: &str = "The compiler gave up.";

/// A key leaves each of these in an update.
const MAPS: [&str; 9] = [
    "env",
    "secret_env",
    "secret_env_wo",
    "build_env",
    "secret_build_env",
    "secret_build_env_wo",
    "build_args",
    "secret_build_args",
    "secret_build_args_wo",
];

/// Each with the words by which the error of an update is known.
const REVERTS: [(&str, &str); 2] = [
    ("a revert after a failed build", BUILD_FAILURE),
    ("a revert after a build that timed out", "in its build"),
];

/// One resource that was declared before an apply and still is.
struct Edited<'a> {
    address: &'a str,
    old: &'a Declaration,
    new: &'a Declaration,
    world: &'a World,
    run: &'a Run,
}

type Test = fn(&Edited) -> bool;

const CHANGES: [(&str, Test); 6] = [
    ("a reference changes in an update", |it| {
        it.is_updated() && it.has_new_reference()
    }),
    ("a reference changes in a replacement", |it| {
        it.is_replaced(it.address) && it.has_new_reference()
    }),
    ("what a resource refers to is replaced", |it| {
        it.new
            .dependencies()
            .iter()
            .any(|other| it.is_replaced(other))
    }),
    ("three arguments change in one update", |it| {
        it.is_updated() && it.changed_arguments() >= 3
    }),
    ("an update has `ignore_changes`", |it| {
        it.is_updated() && it.new.ignore_changes.is_some()
    }),
    (
        "someone writes between the plan of an update and its apply",
        |it| it.is_updated() && !it.world.late_writes.is_empty(),
    ),
];

impl Edited<'_> {
    fn is_updated(&self) -> bool {
        updates(self.run, self.address)
    }

    fn is_replaced(&self, address: &str) -> bool {
        self.run.actions.get(address) == Some(&Action::Replace)
    }

    fn has_new_reference(&self) -> bool {
        self.old.dependencies() != self.new.dependencies()
    }

    fn changed_arguments(&self) -> usize {
        let arguments = self.new.arguments.as_object().unwrap().iter();
        arguments
            .filter(|(name, value)| self.old.arguments[name] != **value)
            .count()
    }

    fn loses_a_key(&self, map: &str) -> bool {
        let mut entries = self.old.arguments[map].as_object().into_iter().flatten();
        self.is_updated() && entries.any(|(key, _)| self.new.arguments[map][key].is_null())
    }
}

pub fn all() -> impl Iterator<Item = String> {
    let named = MAPS.into_iter().chain(REVERTS.map(|(turn, _)| turn));
    let named = named.chain(CHANGES.map(|(turn, _)| turn));
    named.map(str::to_owned).chain(EDITS.iter().map(Edit::name))
}

fn updates(run: &Run, address: &str) -> bool {
    run.actions.get(address) == Some(&Action::Update)
}

/// The turns that a run took on its way from the `earlier` configuration to the present one.
pub fn changes(earlier: &Configuration, world: &World, run: &Run) -> Vec<String> {
    let mut taken = Vec::new();
    for (address, old) in earlier {
        if let Some(new) = world.terraform.configuration.get(address) {
            let it = Edited {
                address,
                old,
                new,
                world,
                run,
            };
            taken.extend(MAPS.into_iter().filter(|map| it.loses_a_key(map)));
            taken.extend(
                CHANGES
                    .iter()
                    .filter(|(_, test)| test(&it))
                    .map(|(turn, _)| turn),
            );
        }
    }
    taken.into_iter().map(str::to_owned).collect()
}

/// The turns that a revert after this run takes.
pub fn reverts(run: &Run) -> impl Iterator<Item = String> {
    let reached = REVERTS.into_iter().filter(|(_, words)| {
        run.errors()
            .any(|(address, said)| updates(run, address) && said.detail.contains(words))
    });
    reached.map(|(turn, _)| turn.to_owned())
}
