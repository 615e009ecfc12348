//! Ctrl-C. The rules check of every run that it stops within two seconds of the last write's answer.

use cloider_sandbox::Fault;
use serde_json::json;
use tokio::time::Instant;

use super::*;

#[tokio::test(start_paused = true)]
async fn a_create_can_be_interrupted_at_any_moment() {
    for ty in Type::all() {
        for moment in [0, 70, 170, 270, 450, 2000] {
            let mut world = about_to_create(ty).await;
            let run = world
                .try_apply(Some(Duration::from_millis(moment)))
                .await
                .unwrap();
            assert!(world.strays.is_empty(), "{} at {moment} ms: {run}", ty.name);
            assert!(
                run.interrupted_at
                    .is_none_or(|at| at.elapsed() <= seconds(2))
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_in_flight_is_waited_for() {
    let (mut world, started) = (database(json!({})), Instant::now());
    world.strike_create(&Fault::delay(seconds(9)));
    world.try_apply(Some(seconds(3))).await.unwrap();
    assert!(world.it().is_tainted);
    assert!((9..11).contains(&started.elapsed().as_secs()));
}

#[tokio::test(start_paused = true)]
async fn a_write_that_waits_for_its_turn_is_given_up() {
    let mut world = database(json!({}));
    world.strike_create(&Fault::status(429).header("retry-after", "60"));
    let run = world.try_apply(Some(seconds(3))).await.unwrap();
    assert!(run.has_failed() && run.interrupted_at.is_some(), "{run}");
    assert_eq!((world.creates_sent(), world.count("database")), (1, 0));
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_search_takes_one_last_look() {
    let mut world = database(json!({}));
    world.strike_create(&Fault::hang().after());
    let run = world.try_apply(Some(seconds(3))).await.unwrap();
    assert!(world.has_it(), "{run}");
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_search_that_finds_nothing_says_what_to_check() {
    let mut world = database(json!({}));
    world.set_list_lag(seconds(15));
    world.strike_create(&Fault::status(502).after());
    let said = world.try_apply(Some(seconds(5))).await.unwrap().to_string();
    assert_eq!(world.strays.len(), 1);
    assert!(said.contains("shop") && said.contains("import"), "{said}");
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_update_records_the_steps_that_happened() {
    let mut world = database(json!({}));
    world.succeed().await;
    world.edit(json!({ "label": "renamed", "ssl": false, "plan": "basic" }));
    world.try_apply(Some(seconds(3))).await.unwrap();
    assert_eq!(
        ["label", "ssl", "plan"].map(|name| world.value(name)),
        [json!("renamed"), json!(false), json!("hobby")]
    );
}

#[tokio::test(start_paused = true)]
async fn what_an_interrupted_create_made_survives_a_lagging_list() {
    for ty in adoptable_types() {
        let mut world = about_to_create(ty).await;
        world.set_list_lag(seconds(15));
        world.try_apply(Some(seconds(3))).await.unwrap();
        assert!(world.has_it(), "{}", ty.name);
        world.succeed().await;
        assert!(world.strays.is_empty());
    }
}

fn ephemeral_key() -> World {
    let mut world = world();
    let arguments = json!({ "label": "deploy", "all_buckets": true });
    world.declare(IT, "bucket_key", arguments);
    world.terraform.options.ephemeral_twins = [IT.to_owned()].into();
    world
}

#[tokio::test(start_paused = true)]
async fn an_ephemeral_key_is_revoked_whenever_the_interrupt_comes() {
    for moment in (0..2000).step_by(50).map(Duration::from_millis) {
        let mut world = ephemeral_key();
        let run = world.try_apply(Some(moment)).await.unwrap();
        assert!(world.strays.is_empty(), "at {moment:?}: {run}");
        assert_eq!(world.count("bucket_key"), world.terraform.state.len());
    }
}

#[tokio::test(start_paused = true)]
async fn a_revocation_that_must_wait_is_given_up_and_names_the_key() {
    let mut world = ephemeral_key();
    let refusal = Fault::status(429).header("retry-after", "60");
    world.inject(refusal.on("deleteBucketKey"));
    let run = world.try_apply(Some(seconds(10))).await.unwrap();
    let left = world.strays.first().expect("the key is still there");
    assert!(run.to_string().contains(&left.id), "{run}");
}
