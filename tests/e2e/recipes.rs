//! The recipes of the day-two guide, applied from its own text.

use std::time::Duration;

use harness::{Feature, Project};
use serde_json::{Value, json};

use super::apps::{APP, deploys};
use super::dashboard::{Dashboard, column, text};
use super::support::{Steps, project};

const GUIDE: &str = include_str!("../../docs/guides/day-two.md");

/// The configuration under a heading.
fn recipe(heading: &str) -> &'static str {
    let (_, section) = GUIDE
        .split_once(&format!("\n## {heading}\n"))
        .expect(heading);
    let (_, code) = section.split_once("```terraform\n").unwrap();
    code.split_once("```").unwrap().0
}

fn following(heading: &str) -> Project {
    let project = project();
    project.write(recipe(heading));
    project
}

fn set(project: &Project, variables: Value) -> &Project {
    project.file("terraform.tfvars.json", variables.to_string())
}

/// Since the last look at the writes, these operations were first sent in this order.
#[track_caller]
fn assert_order(project: &Project, operations: &[&str]) {
    let writes = project.take_writes();
    let place = |operation: &&str| writes.iter().position(|one| one == operation);
    let places: Option<Vec<_>> = operations.iter().map(place).collect();
    assert!(
        places.is_some_and(|places| places.is_sorted()),
        "{writes:?}"
    );
}

fn variable(project: &Project, name: &str) -> Value {
    Dashboard(project).variables(&project.id(APP), "env")[name].clone()
}

fn routed_apps(project: &Project, domain: &str) -> Vec<String> {
    let targets = Dashboard(project).get(&format!("/domains/{domain}"));
    column(&targets["targets"], "app_id")
}

#[test]
fn a_release_is_rolled_out_and_back() {
    let project = following("Roll out and roll back");
    let release = |tag: &str| set(&project, json!({ "release": tag })).apply();
    let serving = || {
        let builds = Dashboard(&project).get(&format!("/apps/{}/builds", project.id(APP)));
        let mut builds = builds.as_array().unwrap().iter();
        text(&builds.find(|build| build["status"] == "Ready").unwrap()["source_image"])
    };
    release("1.4.1").succeeds();
    project
        .sandbox()
        .fail_next_build("The health check at /health failed", "");
    release("1.4.2")
        .fails()
        .says("The health check at /health failed");
    assert!(serving().contains(":1.4.1"), "{}", serving());

    for tag in ["1.4.3", "1.4.1"] {
        release(tag).succeeds();
        assert!(serving().contains(&format!(":{tag}")), "{}", serving());
    }
    project.assert_empty_plan();
}

#[test]
fn each_secret_is_in_use_before_the_old_one_is_revoked() {
    let project = following("Rotate secrets");
    if !project.cli().has(Feature::WriteOnlyAttributes) {
        return;
    }
    let payment = |key: &str, version: u8| {
        set(
            &project,
            json!({"payment_key": key, "payment_key_version": version}),
        );
        project.apply().succeeds();
        assert_eq!(variable(&project, "PAYMENT_KEY"), key);
    };
    let replace = |address: &str| {
        let (old, _) = (project.id(address), project.take_writes());
        project
            .run(&["apply", "-auto-approve", "-replace", address])
            .succeeds();
        assert_ne!(project.id(address), old);
        project.resource(address)
    };
    payment("first-payment-key", 1);

    let key = replace("cloider_bucket_key.api");
    assert_order(
        &project,
        &["createBucketKey", "setAppEnv", "deleteBucketKey"],
    );
    assert_eq!(variable(&project, "S3_SECRET_KEY"), key["secret_key"]);
    assert_eq!(
        project.listed("/bucket-keys", "access_key"),
        [variable(&project, "S3_ACCESS_KEY")]
    );

    let token = replace("cloider_registry_token.api");
    assert_order(
        &project,
        &["createRegistryToken", "setAppImage", "deleteRegistryToken"],
    );
    let password = project.sandbox().registry_password(&project.id(APP));
    assert_eq!(password.unwrap(), token["secret"]);

    payment("second-payment-key", 2);
    project.env("CLOIDER_TOKEN", project.sandbox().read_token());
    project.assert_empty_plan();
}

#[test]
fn an_app_is_cut_over_to_a_restored_database() {
    const HEADING: &str = "Restore a database and cut over";
    let project = following(HEADING);
    project.apply().succeeds();
    project.sandbox().advance(Duration::from_secs(3600));
    let (dashboard, original) = (Dashboard(&project), project.id("cloider_database.orders"));
    let window = dashboard.get(&format!("/databases/{original}/pitr-window"));
    let restore = json!({"database_id": original, "point_in_time": window["earliest"]});
    let is_in_use = |id: &str| {
        let database = dashboard.get(&format!("/databases/{id}"));
        assert_eq!(
            column(&database["trusted_sources"], "code"),
            [project.id(APP)]
        );
        text(&variable(&project, "DATABASE_URL")).contains(&text(&database["private_host"]))
    };

    set(&project, json!({ "restore": restore }))
        .apply()
        .succeeds();
    let copy = project.id("cloider_database.copy[0]");
    assert!(is_in_use(&original) && !is_in_use(&copy));

    set(&project, json!({"restore": restore, "use_copy": true}))
        .apply()
        .succeeds();
    assert!(is_in_use(&copy) && !is_in_use(&original));

    let (before, rest) = recipe(HEADING)
        .split_once("resource \"cloider_database\" \"orders\"")
        .unwrap();
    let after = rest.split_once("\n}\n").unwrap().1;
    let after = after
        .replace("[cloider_database.orders]", "[]")
        .replace("cloider_database.orders", "null");
    project.converges(format!("{before}{after}"));
    assert_eq!(project.listed("/databases", "hashed_id"), [copy.as_str()]);
    assert!(is_in_use(&copy));
}

#[test]
fn a_route_moves_before_its_old_app_is_deleted() {
    let project = following("Replace an app that has a route");
    set(&project, json!({"name": "web"})).apply().succeeds();
    project.take_writes();

    set(&project, json!({"name": "shop"})).apply().succeeds();
    assert_order(&project, &["createApp", "updateTarget", "deleteApp"]);
    assert_eq!(project.listed("/apps", "app_name"), ["shop"]);
    assert_eq!(
        routed_apps(&project, "acme.cloider.app"),
        [project.id("cloider_app.web")]
    );
    project.assert_empty_plan();
}

#[test]
fn an_environment_is_paused_and_resumed_without_a_deploy() {
    let project = following("Pause an environment overnight");
    project.apply().succeeds();
    let uri = variable(&project, "DATABASE_URL");
    for (paused, status) in [(true, "Paused"), (false, "Ready")] {
        project.take_writes();
        set(&project, json!({ "paused": paused }))
            .apply()
            .succeeds();
        for collection in ["/clusters", "/databases", "/apps"] {
            assert_eq!(
                project.listed(collection, "status"),
                [status],
                "{collection}"
            );
        }
        project.assert_empty_plan();
    }
    assert_order(&project, &["resumeDatabase", "resumeApp"]);
    assert_eq!(
        (variable(&project, "DATABASE_URL"), deploys(&project)[0]),
        (uri, 1)
    );
}

#[test]
fn previews_come_and_go_with_their_pull_requests() {
    let project = following("Preview environments");
    set(&project, json!({"previews": {"1": "main", "2": "main"}}))
        .apply()
        .succeeds();
    let kept = project.id("cloider_app.preview[\"2\"]");

    set(&project, json!({"previews": {"2": "main", "3": "main"}}))
        .apply()
        .succeeds();
    let sorted = |path, field| {
        let mut names: Vec<_> = project.listed(path, field).iter().map(text).collect();
        names.sort();
        names
    };
    assert_eq!(sorted("/apps", "app_name"), ["pr-2", "pr-3"]);
    assert_eq!(
        sorted("/domains", "domain_name"),
        ["acme-pr-2.cloider.app", "acme-pr-3.cloider.app"]
    );
    assert_eq!(routed_apps(&project, "acme-pr-2.cloider.app"), [kept]);
    project.assert_empty_plan();
}

#[test]
fn neither_worker_can_be_reached_from_outside() {
    let project = project();
    project.converges(recipe("A worker that has no port"));
    assert_eq!(project.listed("/apps", "status"), ["Ready", "Ready"]);
    assert_eq!(
        project.listed("/domains", "domain_name"),
        Vec::<Value>::new()
    );
    let mut schedules: Vec<_> = project
        .listed("/apps", "schedule")
        .iter()
        .map(text)
        .collect();
    schedules.sort();
    assert_eq!(schedules, ["", "*/5 * * * *"]);
}
