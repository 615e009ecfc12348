//! Plays many stories, on every core.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::catalog::Type;
use super::rules::Verdict;
use super::story::Story;
use super::world::World;
use super::{marks, on_paused_clock, turns};

pub const SEEDS: &str = "CLOIDER_SIMULATION_SEEDS";
const FIRST: &str = "CLOIDER_SIMULATION_FIRST";
pub const SEED: &str = "CLOIDER_SIMULATION_SEED";
const DEFAULT_SEEDS: u64 = 1700;

/// Also gives the types that the story left in state, and the rare turns and marks that it reached.
pub fn play(seed: u64, prepare: impl FnOnce(&mut World)) -> Verdict<BTreeSet<String>> {
    marks::take_reached();
    on_paused_clock(async {
        let mut story = Story::new(seed);
        prepare(&mut story.world);
        story.play().await?;
        Ok(story
            .world
            .terraform
            .state
            .values()
            .map(|instance| instance.ty.name.to_owned())
            .chain(story.reached)
            .chain(story.world.edits.clone())
            .chain(marks::take_reached())
            .collect())
    })
}

pub fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(
        text.parse()
            .unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}")),
    )
}

#[test]
fn the_rules_hold_under_every_seed() {
    if let Some(seed) = setting(SEED) {
        play(seed, |world| world.network.traffic().is_traced = true).unwrap();
        return;
    }
    let (marks, count) = (marks::all(), setting(SEEDS).unwrap_or(DEFAULT_SEEDS));
    let first = setting(FIRST).unwrap_or(0);
    let (next, failures, seen) = (
        AtomicU64::new(0),
        AtomicU64::new(0),
        Mutex::new(BTreeMap::<String, u64>::new()),
    );
    let work = || {
        let seeds = std::iter::repeat_with(|| first + next.fetch_add(1, Ordering::Relaxed));
        for seed in seeds.take_while(|seed| seed - first < count) {
            let failure = match catch_unwind(AssertUnwindSafe(|| play(seed, |_| {}))) {
                Ok(Ok(reached)) => {
                    let mut seen = seen.lock().unwrap();
                    for name in reached {
                        *seen.entry(name).or_default() += 1;
                    }
                    continue;
                }
                Ok(Err(violation)) => format!("{:?}: {}", violation.rule, violation.detail),
                Err(_) => "panicked".to_owned(),
            };
            println!("{SEED}={seed} {failure}");
            failures.fetch_add(1, Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let seen = seen.into_inner().unwrap();
    let types = Type::all().into_iter().map(|ty| ty.name.to_owned());
    let mut missing = Vec::new();
    for name in types.chain(turns::all()).chain(marks.keys().cloned()) {
        let (seeds, text) = (seen.get(&name), marks.get(&name).map_or("", String::as_str));
        println!("{:7} seeds: {name} {text}", seeds.unwrap_or(&0));
        // A shorter run cannot be expected to reach all that is rare.
        if seeds.is_none() && count >= DEFAULT_SEEDS {
            missing.push(name);
        }
    }
    let failures = failures.into_inner();
    assert!(
        failures == 0 && missing.is_empty(),
        "{failures} of {count} seeds failed; set {SEED} to trace one. \
         Types, turns and marks that no passing seed reached: {missing:?}"
    );
}
