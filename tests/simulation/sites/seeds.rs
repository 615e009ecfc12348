//! Random edits on both sides, with faults and interrupts, and edits between a plan and its apply.

use cloider_sandbox::Fault;
use fastrand::Rng;

use super::*;
use crate::simulation::on_paused_clock;
use crate::simulation::seeds::{SEEDS, setting};

const NAMES: [&str; 6] = ["a.html", "b/c.html", "b/d.css", "e f+.js", "g%20", "h/i/é"];

#[test]
fn whatever_happened_before_an_apply_without_an_error_leaves_the_folder_and_the_files_of_others() {
    for seed in 0..setting(SEEDS).unwrap_or(12) {
        println!("seed {seed}");
        on_paused_clock(play(Rng::with_seed(seed)));
    }
}

async fn play(mut rng: Rng) {
    let mut site = Site::of(&["index.html"]);
    let mut folder = Files::from([("index.html".into(), "index.html".into())]);
    // What others wrote, for as long as the folder has had no file of that name.
    let mut foreign = Files::new();
    for round in 0..6 {
        for _ in 0..3 {
            edit(&site, &mut rng, &mut folder);
        }
        let (name, content) = (NAMES[rng.usize(..NAMES.len())], format!("theirs {round}"));
        site.put_elsewhere(name, &content);
        foreign.insert(name.into(), content);
        if rng.bool() {
            let faults = [Fault::reset(), Fault::reset().after(), Fault::status(403)];
            let operations = [
                "s3PutObject",
                "s3PutObject",
                "s3DeleteObject",
                "s3ListObjectsV2",
            ];
            let rule = rng
                .choice(faults)
                .unwrap()
                .on(rng.choice(operations).unwrap());
            site.inject(rule.skip(rng.u32(..3)).always());
        }
        let (plan, run) = site.terraform.plan().await;
        let is_planned = !run.actions.is_empty();
        if is_planned {
            edit(&site, &mut rng, &mut folder);
        }
        let interrupt = (rng.u8(..3) == 0).then(|| Duration::from_millis(rng.u64(..1200)));
        let run = site
            .terraform
            .apply_saved(plan.as_ref(), run, interrupt)
            .await;
        assert!(run.breaches.is_empty(), "{:?}", run.breaches);
        site.sandbox.clear_faults();

        let stored = site.stored();
        // A replacement that ends between its two halves leaves the files to nobody.
        if run.destroyed.contains(IT) && site.terraform.state.is_empty() {
            foreign.clone_from(&stored);
        }
        foreign.retain(|name, content| {
            !folder.contains_key(name) || stored.get(name) == Some(content)
        });
        if is_planned && !run.has_failed() && run.interrupted_at.is_none() {
            foreign.retain(|name, _| !folder.contains_key(name));
            let expected: Files = folder.clone().into_iter().chain(foreign.clone()).collect();
            assert_eq!(stored, expected, "{run}");
        }
    }
    site.succeed().await;
    site.assert_settled().await;
    site.terraform.configuration.clear();
    site.succeed().await;
    foreign.retain(|name, _| !folder.contains_key(name));
    assert_eq!(site.stored(), foreign);
}

fn edit(site: &Site, rng: &mut Rng, folder: &mut Files) {
    let name = NAMES[rng.usize(..NAMES.len())];
    if rng.bool() && folder.remove(name).is_some() {
        site.remove(name);
    } else {
        let content = rng.u8(..3).to_string();
        site.write(name, &content);
        folder.insert(name.into(), content);
    }
}
