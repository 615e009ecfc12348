//! An app from a folder: whatever happens to its upload, the app is left free and state is true.

use std::fs;

use cloider_sandbox::Readings;
use tempfile::TempDir;

use super::*;

const OF_A_CREATE: [&str; 4] = [
    "stageUploadSource",
    "storageUpload",
    "detectStagedSource",
    "createApp",
];
const OF_AN_UPDATE: [&str; 3] = ["startUploadBuild", "storageUpload", "confirmBuildUpload"];

/// The sandbox takes the file `REVISION` as it takes a branch.
struct Source(TempDir);

impl Source {
    fn at(&self, revision: &str) {
        fs::write(self.0.path().join("REVISION"), revision).unwrap();
    }
}

fn declared(revision: &str, more: Json) -> (World, Source) {
    let (mut world, source) = (world(), Source(TempDir::new().unwrap()));
    source.at(revision);
    world.declare(
        IT,
        "app",
        json!({ "name": "api", "source_dir": source.0.path(), "port": 80 }),
    );
    world.edit(more);
    (world, source)
}

async fn deployed(revision: &str, more: Json) -> (World, Source) {
    let (mut world, source) = declared(revision, more);
    world.succeed().await;
    world.sandbox.clear_requests();
    (world, source)
}

fn get(world: &World, part: &str) -> Json {
    let path = format!("/apps/{}{part}", world.id());
    world.sandbox.call("GET", &path, Json::Null).1
}

/// The statuses of the app's builds, oldest first.
fn builds(world: &World) -> Vec<String> {
    let builds = get(world, "/builds");
    let builds = builds.as_array().unwrap().iter().rev();
    builds
        .map(|one| one["status"].as_str().unwrap().to_owned())
        .collect()
}

fn builds_run(world: &World) -> u32 {
    world.sandbox.app_activity(&world.id()).unwrap().builds
}

/// Each kind of unclear answer, both before and after the request has run.
fn mishaps() -> impl Iterator<Item = Fault> {
    let faults = [Fault::status(502), Fault::reset(), Fault::hang()];
    let faults = faults
        .into_iter()
        .flat_map(|fault| [fault.clone().before(), fault.after()]);
    faults.chain([Fault::malformed_json()])
}

#[tokio::test(start_paused = true)]
async fn an_unclear_answer_to_any_call_of_a_create_gives_one_app() {
    for (operation, fault) in OF_A_CREATE
        .into_iter()
        .flat_map(|one| mishaps().map(move |fault| (one, fault)))
    {
        // A create that no list shows is never sent again.
        let fault = if operation == "createApp" {
            fault.after()
        } else {
            fault
        };
        println!("{operation}: {fault:?}");
        let (mut world, _source) = declared("one", json!({}));
        world.inject(fault.on(operation));
        world.succeed().await;
        assert_eq!(
            (world.count("app"), builds(&world)),
            (1, vec!["Ready".to_owned()])
        );
        world.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_unclear_answer_to_any_call_of_an_update_gives_one_build() {
    let (mut world, source) = deployed("one", json!({})).await;
    let cases = OF_AN_UPDATE
        .into_iter()
        .flat_map(|one| mishaps().map(move |fault| (one, fault)));
    for ((operation, fault), count) in cases.zip(2..) {
        println!("{operation}: {fault:?}");
        source.at(&format!("version {count}"));
        world.inject(fault.on(operation));
        let started = tokio::time::Instant::now();
        world.succeed().await;
        assert_eq!(builds_run(&world), count);
        assert!(
            started.elapsed() < seconds(600),
            "it waited for a build to expire"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_answer_does_not_end_the_upload_of_someone_else() {
    let (mut world, source) = deployed("one", json!({ "timeouts": { "update": "2m" } })).await;
    source.at("two");
    world.inject(Fault::status(502).on("startUploadBuild"));
    let path = format!("/apps/{}/builds", world.id());
    world.after("startUploadBuild", seconds(1), move |sandbox| {
        let theirs =
            json!({ "source": { "name": "app.zip", "type": "application/zip", "size": 1 } });
        assert_eq!(sandbox.call("POST", &path, theirs).0, 200);
    });
    world.fail("already building").await;
    assert_eq!(builds(&world), ["Ready", "Pending"]);
}

#[tokio::test(start_paused = true)]
async fn an_upload_that_fails_for_good_frees_the_app_and_the_next_apply_does_it() {
    for (operation, fault, times) in [
        ("storageUpload", Fault::status(403), 1),
        ("storageUpload", Fault::reset(), 4),
        ("confirmBuildUpload", Fault::status(502), 4),
    ] {
        let (mut world, source) = deployed("one", json!({})).await;
        let digest = world.value("source_sha256");
        source.at("two");
        world.inject(fault.on(operation).times(times));
        world.fail("the app api").await;
        assert_eq!(builds(&world), ["Ready", "Failed"]);
        assert_eq!(
            (
                get(&world, "")["status"].clone(),
                world.value("source_sha256")
            ),
            (json!("Ready"), digest)
        );
        world.succeed().await;
        assert_eq!(builds(&world), ["Superseded", "Failed", "Ready"]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_interrupt_at_any_moment_leaves_no_build_waiting() {
    let (mut world, source) = deployed("one", json!({})).await;
    let mut abandoned = 0;
    for moment in (0..900).step_by(60) {
        for fault in [
            Fault::delay(Duration::from_millis(200)),
            Fault::status(502).after(),
        ] {
            source.at(&format!("{moment} {fault:?}"));
            world.inject(fault.on("startUploadBuild"));
            world
                .try_apply(Some(Duration::from_millis(moment)))
                .await
                .unwrap();
            let newest = builds(&world).pop().unwrap();
            assert_ne!(newest, "Pending", "at {moment} ms");
            abandoned += u32::from(newest == "Failed");
            let before = builds_run(&world);
            world.succeed().await;
            // A build that the interrupt left running is not made twice.
            let was_running = !["Ready", "Failed"].contains(&&*newest);
            assert_eq!(builds_run(&world), before + u32::from(!was_running));
        }
    }
    assert!(abandoned > 2, "{abandoned}");
}

#[tokio::test(start_paused = true)]
async fn a_failed_build_is_made_again_unless_the_files_are_put_back() {
    let (mut world, source) = deployed("one", json!({})).await;
    source.at("broken");
    for _ in 0..2 {
        let run = world.fail("this version is broken").await;
        assert!(
            run.to_string().contains("Can't deploy `source_dir`"),
            "{run}"
        );
    }
    source.at("one");
    world.succeed().await;
    assert_eq!(builds(&world), ["Ready", "Failed", "Failed"]);
    world.assert_settled().await;

    source.at("broken");
    world.fail("this version is broken").await;
    world.edit(json!({ "source_dir": null }));
    world.succeed().await;
    let run = world.succeed().await;
    assert!(
        run.actions.is_empty() && run.plan_warnings().is_empty(),
        "{run}"
    );
}

#[tokio::test(start_paused = true)]
async fn changes_that_need_the_new_files_go_in_one_apply() {
    for readings in [Readings::default(), Readings::all()] {
        let (mut world, source) = deployed("port-80", json!({})).await;
        world.sandbox.configure(|config| config.readings = readings);
        source.at("port-90");
        world.edit(json!({ "port": 90, "start_command": "only-on-port-90", "env": { "A": "1" } }));
        world.succeed().await;
        let requests = world.sandbox.requests().into_iter();
        let writes: Vec<_> = requests
            .filter(|one| one.took_effect)
            .map(|one| one.operation)
            .collect();
        assert_eq!(
            writes,
            [&["setAppEnv", "setAppSettings"], &OF_AN_UPDATE[..]].concat()
        );
        assert_eq!(builds(&world), ["Superseded", "Failed", "Ready"]);
        world.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_port_is_put_back_if_the_files_that_listen_on_it_never_arrive() {
    let (mut world, source) = deployed("port-80", json!({})).await;
    world
        .sandbox
        .configure(|config| config.provisioning_time = seconds(300));
    source.at("port-90");
    world.edit(json!({ "port": 90 }));
    world.inject(Fault::status(403).on("storageUpload"));
    world.fail("Put back the former `port`").await;
    assert_eq!(get(&world, "")["port"], 80);
}

#[tokio::test(start_paused = true)]
async fn a_value_that_still_needs_a_build_never_gets_that_of_other_files() {
    let (mut world, source) = deployed("one", json!({})).await;
    source.at("broken");
    world.edit(json!({ "start_command": "serve" }));
    world.sandbox.fail_next_build("Image build failed", "");
    world.fail("this version is broken").await;
    source.at("one");
    world.succeed().await;
    assert_eq!(builds(&world), ["Superseded", "Failed", "Failed", "Ready"]);
}

#[tokio::test(start_paused = true)]
async fn a_paused_app_takes_variables_but_no_new_files() {
    let (mut world, source) = deployed("one", json!({ "paused": true })).await;
    world.edit(json!({ "env": { "A": "1" } }));
    world.succeed().await;
    source.at("two");
    let run = world
        .fail("Can't change `source_dir` of a paused app")
        .await;
    assert!(run.was_refused(), "{run}");
    world.edit(json!({ "paused": false }));
    world.succeed().await;
    source.at("three");
    world.edit(json!({ "paused": true }));
    world.succeed().await;
    assert_eq!(
        (builds_run(&world), &get(&world, "")["status"]),
        (3, &json!("Paused"))
    );
}

#[tokio::test(start_paused = true)]
async fn another_kind_of_source_replaces_the_app() {
    let (mut world, source) = deployed("one", json!({})).await;
    let none =
        json!({ "source_dir": null, "image": null, "git_repository": null, "git_branch": null });
    let folder = json!({ "source_dir": source.0.path() });
    let git = json!({ "git_repository": "acme/web", "git_branch": "main" });
    for next in [git, folder.clone(), json!({ "image": "nginx" }), folder] {
        let before = world.id();
        world.edit(none.clone());
        world.edit(next);
        world.succeed().await;
        assert!(world.id() != before && world.count("app") == 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_folder_over_a_limit_is_refused_by_the_plan() {
    let (mut world, source) = declared("one", json!({}));
    let root = source.0.path();
    fs::File::create(root.join("dump.sql"))
        .unwrap()
        .set_len(500 << 20)
        .unwrap();
    let run = world
        .fail(r#"the limit is 500 MiB. The largest parts are "dump.sql" (500 MiB)"#)
        .await;
    assert!(run.was_refused(), "{run}");
    fs::create_dir(root.join("node_modules")).unwrap();
    for number in 0..2000 {
        fs::File::create(root.join(format!("node_modules/{number}"))).unwrap();
    }
    world
        .fail(r#"the limit is 2000. The largest parts are "node_modules/" (2000 files)"#)
        .await;
    fs::write(root.join(".cloiderignore"), "node_modules\r\n*.sql\r\n").unwrap();
    world.succeed().await;
}
