//! Waits that fail or run out of time, and objects that are not well.

use std::time::Duration;

use serde_json::Value;

use crate::e2e::support::*;

#[test]
fn a_create_that_times_out_is_tainted_and_the_next_apply_leaves_one() {
    let project = project_with(|config| config.provisioning_time = FOREVER);
    let output = project
        .write(cluster(&[r#"timeouts = { create = "5s" }"#]))
        .apply();
    let id = project.id(CLUSTER);
    output
        .fails()
        .says("gave up waiting")
        .says(&id)
        .says("Creating");
    output.says("timeouts = { create =");
    assert!(project.is_tainted(CLUSTER));

    project
        .sandbox()
        .configure(|config| config.provisioning_time = Duration::ZERO);
    project.applies(cluster(&[]));
    assert_ne!(project.id(CLUSTER), id);
    assert_eq!(
        project.listed("/clusters", "hashed_id"),
        [project.id(CLUSTER)]
    );
}

#[test]
fn an_update_or_delete_that_times_out_keeps_the_object_untainted() {
    let project = project();
    let limits = r#"timeouts = { update = "3s", delete = "3s" }"#;
    project.applies(database(&[limits]));
    project
        .sandbox()
        .configure(|config| config.provisioning_time = FOREVER);

    let update = project.write(database(&[limits, "paused = true"])).apply();
    update.fails().says("Pausing").says("timeouts = { update =");
    project.sandbox().settle();

    // The block is gone, so the limit can come only from state.
    let delete = project.write("").apply();
    delete
        .fails()
        .says("Terminating")
        .says("timeouts = { delete =");
    assert!(!project.is_tainted(DATABASE));

    project.sandbox().settle();
    project.apply().succeeds();
    assert!(project.addresses().is_empty());
    assert_eq!(
        project.take_writes(),
        ["createDatabase", "pauseDatabase", "deleteDatabase"]
    );
}

#[test]
fn a_limit_that_is_no_duration_is_refused() {
    let project = project();
    let output = project
        .write(cluster(&[r#"timeouts = { create = "20 minutes" }"#]))
        .validate();
    output.fails().says(r#""20 minutes" is not a duration"#);
}

#[test]
fn a_create_that_ends_failed_is_an_error_and_tainted() {
    let project = project();
    let hcl = cluster(&[]) + &database(&[]) + &bucket(&[]) + &registry(&[]);
    project.write(&hcl);
    for address in [CLUSTER, DATABASE, BUCKET, REGISTRY] {
        project.sandbox().fail_next_create();
        let output = project.run(&["apply", "-auto-approve", "-target", address]);
        output.fails().says("Failed").says(&project.id(address));
        assert!(project.is_tainted(address), "{address}");
    }

    project.applies(hcl).says("4 added, 0 changed, 4 destroyed");
    for path in ["/clusters", "/databases", "/buckets", "/registry/projects"] {
        assert_eq!(project.listed(path, "status"), ["Ready"], "{path}");
    }
}

#[test]
fn a_refresh_warns_of_what_has_failed_is_being_deleted_or_has_expired() {
    let project = project();
    project
        .applies(cluster(&[]) + &bucket(&[]) + &registry(&[]) + &token(&["expires_in_days = 1"]));
    let sandbox = project.sandbox();
    sandbox.advance(Duration::from_secs(2 * 24 * 3600));
    sandbox.set_status(&project.id(CLUSTER), "Failed").unwrap();
    sandbox.configure(|config| config.provisioning_time = FOREVER);
    project.dashboard(
        "DELETE",
        &format!("/buckets/{}", project.id(BUCKET)),
        Value::Null,
    );

    let plan = project.plan();
    plan.says("No changes")
        .says("is Failed")
        .says("is Terminating")
        .says("expired");
}
