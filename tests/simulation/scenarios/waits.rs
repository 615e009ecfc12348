//! Waiting for a status, while the API fails, lags or changes its mind.

use cloider_sandbox::{Fault, FaultBody, Sandbox};
use serde_json::json;
use tokio::time::Instant;

use super::*;

fn set_database_status(sandbox: &Sandbox, status: &str) {
    let listed = sandbox.call("GET", "/databases", Json::Null).1;
    sandbox
        .set_status(listed[0]["hashed_id"].as_str().unwrap(), status)
        .unwrap();
}

#[tokio::test(start_paused = true)]
async fn failed_polls_never_taint() {
    let faults = [
        Fault::answer(500, FaultBody::Envelope),
        Fault::status(502),
        Fault::status(403),
        Fault::status(404),
        Fault::reset(),
        Fault::empty(),
    ];
    for ty in ["cluster", "database", "bucket", "registry", "app"].map(Type::named) {
        for fault in faults.clone() {
            let mut world = about_to_create(ty).await;
            let poll = ty.resource().list.unwrap().operation().id();
            let create = *world.creating_operations().last().unwrap();
            world.after(create, seconds(0), move |sandbox| {
                sandbox.inject(fault.on(poll).times(9)).unwrap()
            });
            world.succeed().await;
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_label_that_is_taken_is_refused_before_the_create() {
    let mut world = database(json!({ "label": "taken" }));
    world.plant_look_alike(IT).await;
    world.sandbox.clear_requests();
    world.fail("taken").await;
    assert_eq!(world.creates_sent(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_status_that_lags_behind_a_restart_does_not_end_the_wait() {
    let mut world = database(json!({}));
    world.succeed().await;
    world.sandbox.configure(|config| {
        config.readings.status_lag = seconds(3);
        config.readings.refuse_in_transition = true;
    });
    world.edit(json!({ "ssl": false, "plan": "basic" }));
    world.succeed().await;
    let shown = world.inventory().into_values().next().unwrap();
    assert_eq!(
        (&shown["status"], &shown["database_plan"], &shown["ssl"]),
        (&json!("Ready"), &json!("Basic"), &json!(false))
    );
    world.assert_settled().await;
}

#[tokio::test(start_paused = true)]
async fn a_resize_that_ends_on_the_old_plan_is_an_error() {
    let mut world = database(json!({}));
    world.succeed().await;
    world.sandbox.fail_next_resize();
    world.edit(json!({ "plan": "basic" }));
    world.fail("plan").await;
    assert_eq!(world.value("plan"), "hobby");
}

#[tokio::test(start_paused = true)]
async fn a_failed_object_whose_status_lags_can_be_deleted() {
    let mut world = database(json!({}));
    world
        .sandbox
        .configure(|config| config.readings.status_lag = seconds(8));
    world.sandbox.fail_next_create();
    world.fail("Failed").await;
    world.remove();
    world.succeed().await;
    assert_eq!((world.count("database"), world.has_it()), (0, false));
}

#[tokio::test(start_paused = true)]
async fn a_wait_ends_when_the_object_is_terminated() {
    for operation in ["createDatabase", "pauseDatabase"] {
        let (mut world, started) = (database(json!({ "paused": true })), Instant::now());
        world.after(operation, seconds(2), |sandbox| {
            set_database_status(sandbox, "Terminated")
        });
        world.fail("shop").await;
        assert!(
            started.elapsed() < seconds(90),
            "{operation}: {:?}",
            started.elapsed()
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_update_waits_for_a_settled_status() {
    for status in ["Pausing", "Starting", "Upgrading"] {
        let mut world = database(json!({}));
        world.succeed().await;
        set_database_status(&world.sandbox, status);
        world.edit(json!({ "ssl": false }));
        world.after("listDatabases", seconds(40), |sandbox| {
            assert_eq!(sandbox.count("setDatabaseSsl"), 0);
            set_database_status(sandbox, "Ready");
        });
        world.succeed().await;
        assert_eq!(world.sandbox.count("setDatabaseSsl"), 1, "{status}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_that_lags_does_not_drop_what_was_just_created() {
    for ty in adoptable_types() {
        let mut world = about_to_create(ty).await;
        world.set_list_lag(seconds(10));
        world.succeed().await;
        let id = world.id();
        world.succeed().await;
        assert_eq!(world.id(), id, "{}", ty.name);
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_that_never_showed_an_object_does_not_end_the_wait_for_its_deletion() {
    let mut world = world();
    world.set_list_lag(seconds(20));
    world.declare(IT, "bucket", json!({ "name": "files" }));
    world.try_apply(Some(seconds(7))).await.unwrap();
    assert!(world.it().is_tainted);
    let path = format!("/buckets/{}", world.id());
    world.remove();
    world.succeed().await;
    let (status, shown) = world.sandbox.call("GET", &path, Json::Null);
    assert!(status == 404 || shown["status"] == "Terminated", "{shown}");
}

#[tokio::test(start_paused = true)]
async fn a_list_that_lags_does_not_pass_off_an_earlier_restart_as_a_failed_resize() {
    for lag in (0..4000).step_by(250) {
        let mut world = database(json!({}));
        world.succeed().await;
        world.sandbox.configure(|config| {
            config.list_lag = Duration::from_millis(lag);
            config.provisioning_time = seconds(1);
            config.readings.status_lag = seconds(1);
        });
        world.edit(json!({ "ssl": false, "plan": "basic" }));
        world.succeed().await;
    }
}
