//! The API gives no secrets of a paused database, and cannot restart it.

use serde_json::Value;

use super::database::assert_current_secrets;
use crate::e2e::support::*;

const PAUSED: &str = "paused = true";

#[test]
fn secrets_are_fetched_before_the_pause_or_else_after_the_next_resume() {
    let project = project();
    project
        .converges(database(&[PAUSED]))
        .never_says("not available");
    let state = project.resource(DATABASE);
    assert!(state["password"].is_string() && state["ca_certificate"].is_string());

    let colleague = project.sibling();
    colleague
        .write(database(&[PAUSED]))
        .import(DATABASE, &project.id(DATABASE))
        .succeeds();
    assert_eq!(colleague.resource(DATABASE)["password"], Value::Null);
    let plan = colleague.plan();
    plan.says("No changes")
        .says("`password` of the database")
        .says("is not available yet")
        .never_says("502");

    colleague.converges(database(&[]));
    assert_current_secrets(&colleague, DATABASE);
}

#[test]
fn a_restart_is_refused_at_plan_while_paused_but_a_replacement_is_not() {
    let project = project();
    project.applies(database(&[PAUSED, r#"plan = "basic""#]));

    let restarting = [PAUSED, r#"plan = "pro""#, "ssl = false"];
    let refusal = project.refuses(database(&restarting));
    refusal.says("Can't change `plan` of a paused database");
    refusal.says("Can't change `ssl` of a paused database");

    let beside_a_new_user = [&restarting[..], &[r#"user = "other""#]].concat();
    for replacing in [&[PAUSED, r#"plan = "hobby""#][..], &beside_a_new_user] {
        let plan = project.write(database(replacing)).plan();
        plan.says("must be replaced").says("its data is lost");
    }
}
