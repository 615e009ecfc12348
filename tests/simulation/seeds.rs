//! Plays many stories, on every core.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::catalog::Type;
use super::on_paused_clock;
use super::rules::Verdict;
use super::story::Story;
use super::world::World;

const SEEDS: &str = "CLOIDER_SIMULATION_SEEDS";
const FIRST: &str = "CLOIDER_SIMULATION_FIRST";
const SEED: &str = "CLOIDER_SIMULATION_SEED";
const DEFAULT_SEEDS: u64 = 2000;

/// Also gives the types that the story left in state, and the rare turns that it took.
pub fn play(seed: u64, prepare: impl FnOnce(&mut World)) -> Verdict<BTreeSet<&'static str>> {
    on_paused_clock(async {
        let mut story = Story::new(seed);
        prepare(&mut story.world);
        story.play().await?;
        Ok(story
            .world
            .terraform
            .state
            .values()
            .map(|instance| instance.ty.name)
            .chain(story.reached)
            .collect())
    })
}

fn setting(name: &str) -> Option<u64> {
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
    let (types, count) = (Type::all(), setting(SEEDS).unwrap_or(DEFAULT_SEEDS));
    let first = setting(FIRST).unwrap_or(0);
    let (next, failures, seen) = (
        AtomicU64::new(0),
        AtomicU64::new(0),
        Mutex::new(BTreeSet::new()),
    );
    let work = || {
        let seeds = std::iter::repeat_with(|| first + next.fetch_add(1, Ordering::Relaxed));
        for seed in seeds.take_while(|seed| seed - first < count) {
            let failure = match catch_unwind(AssertUnwindSafe(|| play(seed, |_| {}))) {
                Ok(Ok(types)) => {
                    seen.lock().unwrap().extend(types);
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
    let missing: Vec<_> = types
        .iter()
        .map(|ty| ty.name)
        .chain(super::turns::all())
        .filter(|name| !seen.contains(name))
        .collect();
    let failures = failures.into_inner();
    assert!(
        failures == 0 && missing.is_empty(),
        "{failures} of {count} seeds failed; set {SEED} to trace one. \
         Types and turns that no passing seed reached: {missing:?}"
    );
}
