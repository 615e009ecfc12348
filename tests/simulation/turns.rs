//! Rare turns of a story. Some seed must take each, or the rules would hold for want of a case.

use super::terraform::{Action, Configuration, Run};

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

pub fn all() -> impl Iterator<Item = &'static str> {
    MAPS.into_iter().chain(REVERTS.map(|(turn, _)| turn))
}

fn updates(run: &Run, address: &str) -> bool {
    run.actions.get(address) == Some(&Action::Update)
}

pub fn removals(before: &Configuration, after: &Configuration, run: &Run) -> Vec<&'static str> {
    let loses_a_key = |map: &&str| {
        let mut updated = before.iter().filter(|(address, _)| updates(run, address));
        updated.any(|(address, old)| {
            let mut entries = old.arguments[map].as_object().into_iter().flatten();
            entries.any(|(key, _)| after[address].arguments[map][key].is_null())
        })
    };
    MAPS.into_iter().filter(loses_a_key).collect()
}

/// The turns that a revert after this run takes.
pub fn reverts(run: &Run) -> impl Iterator<Item = &'static str> {
    REVERTS.into_iter().filter_map(|(turn, words)| {
        run.errors()
            .any(|(address, said)| updates(run, address) && said.detail.contains(words))
            .then_some(turn)
    })
}
