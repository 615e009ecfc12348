//! A resource that has no entry in the catalog is simulated from its description and its example.

mod arguments;

use std::panic::catch_unwind;

use provider::spec::Resource;

use super::catalog::Type;
use super::on_paused_clock;
use super::seeds::{SEED, SEEDS, setting};
use super::story::Story;
use crate::e2e::examples;

const SEEDS_PER_TYPE: u64 = 60;

/// `None` for what the sandbox's generic store does not keep as an object of its own.
pub fn entry(resource: &'static Resource) -> Option<Type> {
    resource.adopt.as_ref()?;
    let (collection, id) = resource.delete.last()?.write.path().rsplit_once('/')?;
    let blank = |segment: &'static str| {
        if segment.starts_with('{') {
            "{}"
        } else {
            segment
        }
    };
    let segments: Vec<_> = collection.split('/').map(blank).collect();
    (blank(id) == "{}").then(|| Type {
        name: resource.name,
        generate: arguments::generate,
        collection: Some(segments.join("/").leak()),
        vary: None,
    })
}

/// These stories are apart from the others, so that a new resource changes no seed of theirs.
#[test]
fn the_rules_hold_for_each_resource_without_an_entry() {
    for view in examples::resources().filter(|view| examples::is_chosen(view)) {
        let name = view.resource.name;
        match Type::derived().iter().find(|ty| ty.name == name) {
            Some(ty) => play_all(ty, setting(SEEDS).unwrap_or(SEEDS_PER_TYPE)),
            None if Type::all().iter().any(|ty| ty.name == name) => {}
            // Its stories need folders, so `sites.rs` has them.
            None if view.resource.mirror.is_some() => {}
            None => harness::skips::record(&format!(
                "{name} is no object with a DELETE of its own, so it needs an entry in \
                 tests/simulation/catalog.rs"
            )),
        }
    }
}

#[test]
fn what_is_derived_serves_in_place_of_an_entry() {
    for name in ["registry", "bucket_key", "registry_immutability_rule"] {
        let own = Type::named(name);
        let derived = entry(own.resource()).unwrap();
        assert_eq!(derived.collection, own.collection);
        // A rule is told apart by nested patterns, for which only its entry has good values.
        if own.parent().is_none() {
            play_all(Box::leak(Box::new(derived)), 10);
        }
    }
}

fn play_all(subject: &'static Type, count: u64) {
    let traced = setting(SEED);
    let (mut failures, mut was_made) = (Vec::new(), traced.is_some());
    for seed in traced.map_or(0..count, |seed| seed..seed + 1) {
        let play = || {
            on_paused_clock(async {
                let mut story = Story::about(subject, seed);
                story.world.network.traffic().is_traced = traced.is_some();
                story.play().await?;
                let mut held = story.world.terraform.state.values();
                Ok::<_, super::rules::Violation>(held.any(|one| one.ty.name == subject.name))
            })
        };
        match catch_unwind(play) {
            Ok(Ok(is_held)) => was_made |= is_held,
            Ok(Err(broken)) => {
                failures.push(format!(
                    "{SEED}={seed} {:?}: {}",
                    broken.rule, broken.detail
                ));
            }
            Err(_) => failures.push(format!("{SEED}={seed} panicked")),
        }
    }
    let name = subject.name;
    assert!(
        failures.is_empty(),
        "stories about {name} failed:\n{}",
        failures.join("\n")
    );
    assert!(was_made, "no story ended with a {name} in state");
    println!("The rules held in {count} stories about {name}.");
}
