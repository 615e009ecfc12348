//! A database that is restored from another.

use std::time::Duration;

use harness::Project;
use serde_json::{Value, json};

use super::{apply_replacing, taint};
use crate::e2e::dashboard::{Dashboard, column, text};
use crate::e2e::support::*;

const COPY: &str = "cloider_database.copy";
const OFFICE: &str = r#"trusted_sources = ["203.0.113.0/24"]"#;

fn copy(restore: &str) -> String {
    let restore = format!("restore_from = {{ {restore} }}");
    database(&[&restore]).replace("\"main\"", "\"copy\"")
}

fn sources(project: &Project, address: &str) -> Vec<String> {
    let database = Dashboard(project).get(&format!("/databases/{}", project.id(address)));
    column(&database["trusted_sources"], "code")
}

#[test]
fn a_database_is_never_replaced_by_a_copy_of_itself() {
    let project = project();
    project.applies(database(&[]));
    let id = project.id(DATABASE);
    let from = |id: &str| database(&[&format!("restore_from = {{ database_id = {id:?} }}")]);
    let advice = "Move `restore_from` to a second `cloider_database` resource";

    project.refuses(from(&id)).says(advice);
    apply_replacing(&project, &[DATABASE]).fails().says(advice);
    let other = Dashboard(&project).database("other", json!([]));
    (project.write(from(&other)).plan())
        .says("To get one that is made with it, add a second resource")
        .never_says("Use `-replace`");
    taint(&project, &[DATABASE]);
    project.write(from(&id)).apply().fails().says(advice);
    assert_eq!(project.sandbox().count("deleteDatabase"), 0);
}

#[test]
fn a_copy_keeps_the_firewall_of_its_source_and_outlasts_a_respelled_time() {
    let project = project();
    project.applies(database(&[OFFICE]));
    project.sandbox().advance(Duration::from_secs(3600));
    let window = format!("/databases/{}/pitr-window", project.id(DATABASE));
    let time = text(&Dashboard(&project).get(&window)["latest"]);
    let at = |time: &str| {
        let restore = format!("database_id = cloider_database.main.id, point_in_time = {time:?}");
        database(&[OFFICE]) + &copy(&restore)
    };
    project.take_writes();

    project.converges(at(&time));
    assert_eq!(project.take_writes(), ["restoreDatabase"]);
    assert_eq!(sources(&project, COPY), ["203.0.113.0/24"]);
    project
        .write(at(&time.replace('Z', "+00:00")))
        .assert_empty_plan();

    // As release 0.1.0 left a copy.
    let everyone = json!([{ "type": "Anywhere", "code": "*", "name": "Allow Everything" }]);
    let path = format!("/databases/{}/trusted-sources", project.id(COPY));
    Dashboard(&project).put(&path, json!({ "trusted_sources": everyone }));
    project.refresh().succeeds();
    assert_eq!(project.resource(COPY)["trusted_sources"], json!(["*"]));
    project.assert_empty_plan();
}

#[test]
fn a_copy_warns_if_the_same_plan_deletes_its_source() {
    let project = project();
    project.applies(database(&[]));
    let id: Value = project.id(DATABASE).into();
    let plan = project.write(copy(&format!("database_id = {id}"))).plan();
    plan.says("which another resource is about to use");
}
