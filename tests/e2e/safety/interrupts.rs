//! Ctrl-C. Whatever is awaited here would outlast the test, so an apply that ends has stopped.

use std::time::Duration;

use cloider_sandbox::Fault;
use harness::{Output, Project};
use serde_json::json;

use crate::e2e::support::*;

/// Interrupts an apply once each of `operations` has reached the API.
fn interrupt_after(project: &Project, operations: &[&str]) -> Output {
    let mut apply = project.start(&["apply", "-auto-approve"]);
    apply.wait_until(|| {
        operations
            .iter()
            .all(|operation| project.sandbox().count(operation) > 0)
    });
    apply
        .interrupt()
        .wait()
        .fails()
        .never_says("gave up waiting")
        .clone()
}

#[test]
fn an_interrupted_wait_leaves_what_was_created_in_state() {
    let project = project_with(|config| config.provisioning_time = FOREVER);
    project.write(cluster(&[]) + &database(&["paused = true"]));
    interrupt_after(&project, &["createCluster", "createDatabase"]).says("interrupted");
    assert_eq!(project.take_writes().len(), 2);
    for (address, path) in [(CLUSTER, "/clusters"), (DATABASE, "/databases")] {
        assert_eq!(project.listed(path, "hashed_id"), [project.id(address)]);
        assert!(project.is_tainted(address));
    }

    project.sandbox().settle();
    project
        .sandbox()
        .configure(|config| config.provisioning_time = Duration::ZERO);
    for address in [CLUSTER, DATABASE] {
        project.run(&["untaint", address]).succeeds();
    }
    project.apply().succeeds();
    assert_eq!(project.take_writes(), ["pauseDatabase"]);
    assert!(project.resource(DATABASE)["password"].is_string());
    assert!(project.resource(CLUSTER)["kube_config"]["raw"].is_string());
}

#[test]
fn a_write_in_flight_is_awaited_so_that_its_id_and_secret_are_kept() {
    let project = project_with(|config| config.provisioning_time = FOREVER);
    let creates = ["createCluster", "createBucketKey"];
    for operation in creates {
        project.inject(Fault::delay(Duration::from_secs(4)).after().on(operation));
    }
    project.write(cluster(&[]) + &key(&[]));
    interrupt_after(&project, &creates).says("interrupted");
    assert_eq!(
        project.listed("/clusters", "hashed_id"),
        [project.id(CLUSTER)]
    );
    assert_eq!(
        project.listed("/bucket-keys", "hashed_id"),
        [project.id(KEY)]
    );
    assert!(project.resource(KEY)["secret_key"].is_string());
}

#[test]
fn an_interrupted_update_records_its_steps_and_sends_no_more() {
    let project = project();
    project.applies(database(&[]));
    project.take_writes();
    project
        .sandbox()
        .configure(|config| config.provisioning_time = FOREVER);
    project.write(database(&[
        r#"label = "other""#,
        "ssl = false",
        r#"plan = "pro""#,
    ]));
    interrupt_after(&project, &["setDatabaseSsl"]).says("interrupted");
    assert_eq!(
        project.take_writes(),
        ["setDatabaseLabel", "setDatabaseSsl"]
    );
    assert_has(
        &project.resource(DATABASE),
        json!({ "label": "other", "ssl": false, "plan": "hobby" }),
    );
    assert!(!project.is_tainted(DATABASE));
}
