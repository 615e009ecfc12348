//! Other people write to the account while Terraform is at work.

use super::*;
use crate::simulation::others::{EDITS, Edit};

fn edit(ty: &str, field: &str) -> &'static Edit {
    let mut edits = EDITS.iter();
    edits
        .find(|edit| edit.ty == ty && edit.fields[0] == field)
        .unwrap()
}

async fn app(more: Json) -> World {
    let mut world = world();
    world.declare(
        IT,
        "app",
        json!({ "name": "api", "image": "nginx", "port": 80 }),
    );
    world.edit(more);
    world.succeed().await;
    sleep(A_WHILE).await;
    world
}

#[tokio::test(start_paused = true)]
async fn a_pause_waits_for_a_deploy_that_no_list_shows_yet() {
    let mut world = app(json!({})).await;
    world.set_list_lag(seconds(8));
    assert!(world.edit_by_hand(edit("app", "replicas"), &Object::of(world.it())));
    world.edit(json!({ "paused": true }));
    world.succeed().await;
    assert_eq!(world.sandbox.count("pauseApp"), 2);
    assert_eq!(
        world.sandbox.stored()["apps"][0]["shown"]["status"],
        "Paused"
    );
}

#[tokio::test(start_paused = true)]
async fn the_plan_names_the_secrets_that_a_new_write_only_version_removes() {
    let mut world =
        app(json!({ "secret_env_wo": { "OURS": "hidden-1" }, "secret_env_wo_version": 1 })).await;
    let rotate = async |world: &mut World, version| {
        world.edit(json!({ "secret_env_wo_version": version }));
        let run = world.succeed().await;
        let warnings = run.plan_warnings().iter();
        Vec::from_iter(warnings.map(|(_, said)| said.summary.clone()))
    };
    assert_eq!(rotate(&mut world, 2).await, [""; 0]);
    assert!(world.edit_by_hand(edit("app", "secret_env.THEIRS"), &Object::of(world.it())));
    sleep(A_WHILE).await;
    assert_eq!(
        rotate(&mut world, 3).await,
        ["This change deletes the secret THEIRS"]
    );
}

#[tokio::test(start_paused = true)]
async fn an_object_that_moves_onto_someone_elses_in_another_bucket_warns() {
    let mut world = world();
    for name in ["old", "new"] {
        world.declare(name, "bucket", json!({ "name": format!("{name}-files") }));
    }
    world.declare(
        IT,
        "bucket_object",
        json!({ "bucket_id": "${old.id}", "key": "a.txt", "content": "ours" }),
    );
    world.succeed().await;
    let bucket = Object::of(&world.terraform.state["new"]).id;
    world.after_plan = vec![(
        edit("bucket_object", "content"),
        Object::new("bucket_object", &bucket, "a.txt"),
    )];
    world.edit(json!({ "bucket_id": "${new.id}" }));
    let run = world.succeed().await;
    assert!(run.to_string().contains("Overwriting"), "{run}");
}

#[tokio::test(start_paused = true)]
async fn a_tainted_app_whose_delete_failed_still_hides_an_exposed_secret() {
    let mut world =
        app(json!({ "secret_env_wo": { "OURS": "hidden-1" }, "secret_env_wo_version": 1 })).await;
    world.terraform.state.get_mut(IT).unwrap().is_tainted = true;
    world.inject(Fault::status(403).on("deleteApp"));
    world.fail("403").await;
    assert!(world.edit_by_hand(edit("app", "secret_env"), &Object::of(world.it())));
    sleep(A_WHILE).await;
    let run = world.succeed().await;
    assert!(
        run.to_string()
            .contains("OURS of the app api is no longer secret"),
        "{run}"
    );
}
