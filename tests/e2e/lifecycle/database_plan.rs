//! A smaller plan needs a new database, so nothing but a plain request for one may replace it.

use harness::Project;
use serde_json::json;

use crate::e2e::support::*;

/// A plan that is unknown until the cluster exists.
fn late(plan: &str) -> String {
    cluster(&[])
        + &database(&[&format!(
            r#"plan = cloider_cluster.main.id == "" ? "pro" : {plan:?}"#
        )])
}

fn with_a_basic_database() -> Project {
    let project = project();
    project.applies(database(&[r#"plan = "basic""#]));
    project.take_writes();
    project
}

#[test]
fn an_unknown_plan_that_proves_larger_resizes_in_place() {
    let project = with_a_basic_database();
    let output = project.applies(late("plus"));
    output
        .says("1 to change, 0 to destroy")
        .says("The effect of `plan` is not known until apply");
    assert_eq!(project.take_writes(), ["createCluster", "resizeDatabase"]);
    assert_eq!(project.listed("/databases", "database_plan"), ["Plus"]);
}

#[test]
fn an_unknown_plan_that_proves_smaller_aborts_and_leaves_the_database() {
    let project = with_a_basic_database();
    let before = project.resource(DATABASE);
    let output = project.write(late("hobby")).apply();
    output
        .says("Terraform will abort the apply")
        .says("inconsistent final plan");
    assert_eq!(output.code, Some(1), "{output}");
    assert_eq!(project.take_writes(), ["createCluster"]);
    assert_eq!(project.resource(DATABASE), before);
}

#[test]
fn an_omitted_plan_keeps_the_size_chosen_in_the_dashboard() {
    let project = project();
    project.applies(database(&[]));
    let id = project.id(DATABASE);
    project.dashboard(
        "PUT",
        &format!("/databases/{id}/plan"),
        json!({ "database_plan": "Pro" }),
    );
    project.assert_empty_plan();

    let colleague = project.sibling();
    colleague
        .write(database(&[]))
        .import(DATABASE, &id)
        .succeeds();
    assert_eq!(
        colleague.assert_empty_plan().resource(DATABASE)["plan"],
        "pro"
    );
    super::database::assert_current_secrets(&colleague, DATABASE);
}

#[test]
fn a_smaller_plan_replaces_the_database_with_a_warning() {
    let project = with_a_basic_database();
    let output = project.applies(database(&[r#"plan = "starter""#]));
    output
        .says("its data is lost")
        .says("The change of `plan`")
        .says("all its backups");
    assert_eq!(project.take_writes(), ["deleteDatabase", "createDatabase"]);
    assert_eq!(project.listed("/databases", "database_plan"), ["Starter"]);
}

#[test]
fn a_resize_that_ends_on_the_old_plan_fails_and_is_tried_again() {
    let project = with_a_basic_database();
    project
        .sandbox()
        .configure(|config| config.provisioning_time = FOREVER);
    project.sandbox().fail_next_resize();
    project.write(database(&[r#"plan = "plus""#]));
    let mut apply = project.start(&["apply", "-auto-approve"]);
    apply.wait_until(|| {
        let mut answers = project.sandbox().requests().into_iter();
        answers.any(|answer| answer.method == "GET" && answer.response_body.contains("Upgrading"))
    });
    project.sandbox().settle();
    apply.wait().fails().says("its former `plan`");
    assert_eq!(project.resource(DATABASE)["plan"], "basic");
    assert!(!project.is_tainted(DATABASE));

    project
        .sandbox()
        .configure(|config| config.provisioning_time = Default::default());
    project.apply().succeeds();
    assert_eq!(project.listed("/databases", "database_plan"), ["Plus"]);
}
