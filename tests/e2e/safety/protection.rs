//! `deletion_protection`, on every resource that holds data.

use std::time::Duration;

use harness::{Output, Project};
use serde_json::Value;

use crate::e2e::support::*;

const ALL: [&str; 5] = [CLUSTER, DATABASE, BUCKET, REGISTRY, DOMAIN];
const ON: &str = "deletion_protection = true";
const OFF: &str = "deletion_protection = false";

fn all_five(protection: &str) -> String {
    [cluster, database, bucket, registry, domain]
        .map(|block| block(&[protection]))
        .concat()
}

fn renamed(hcl: &str) -> String {
    hcl.replace("name = \"", "name = \"new-")
}

fn protected() -> Project {
    let project = project();
    project.applies(all_five(ON));
    project.take_writes();
    project
}

#[track_caller]
fn assert_five_refusals(output: &Output, verb: &str) {
    let text = output.fails().text();
    assert_eq!(
        text.matches(&format!("Error: Can't {verb} ")).count(),
        5,
        "{output}"
    );
    assert_eq!(
        text.matches("it has deletion protection").count(),
        5,
        "{output}"
    );
}

#[test]
fn a_destroy_or_a_replacement_fails_at_plan_until_protection_is_applied_off() {
    let project = protected();
    assert_five_refusals(&project.run(&["plan", "-destroy"]), "destroy");
    let forced = ALL.map(|address| format!("-replace={address}"));
    let forced: Vec<_> = ["plan"]
        .into_iter()
        .chain(forced.iter().map(String::as_str))
        .collect();
    assert_five_refusals(project.run(&forced).says("`-replace`"), "replace");
    assert_five_refusals(&project.refuses(""), "destroy");
    assert_five_refusals(
        project
            .refuses(renamed(&all_five(OFF)))
            .says("The change of `name`"),
        "replace",
    );

    project.applies(all_five(OFF)).says("0 added, 5 changed");
    assert!(project.take_writes().is_empty());
    project.destroy().succeeds().says("5 destroyed");
}

#[test]
fn a_manual_taint_is_refused_with_the_way_out() {
    let project = protected();
    let mut state = project.state();
    for resource in state["resources"].as_array_mut().unwrap() {
        resource["instances"][0]["status"] = "tainted".into();
    }
    // Where names can repeat, the plan can only warn.
    let plan = project.write_state(&state).try_plan();
    let text = plan.fails().says("terraform untaint").text();
    let counts =
        ["Error", "Warning"].map(|lead| text.matches(&format!("{lead}: Can't replace")).count());
    assert_eq!(counts, [3, 2], "{plan}");
    let unrefreshed = project.run(&["apply", "-auto-approve", "-refresh=false"]);
    assert_five_refusals(unrefreshed.says("terraform untaint"), "destroy");
    assert!(project.take_writes().is_empty());
    assert_eq!(project.addresses().len(), 5);

    project.run(&["untaint", DATABASE]).succeeds();
    project
        .run(&["plan", "-target", DATABASE])
        .succeeds()
        .says("No changes");
}

/// A domain has no status, and so no create that fails once it exists.
#[test]
fn a_protected_object_whose_create_failed_can_still_be_replaced() {
    let project = project_with(|config| config.provisioning_time = FOREVER);
    let sandbox = project.sandbox();
    let created = || {
        Vec::from_iter(
            sandbox
                .requests()
                .into_iter()
                .filter_map(|request| request.created),
        )
    };
    let mut apply = project
        .write(all_five(ON))
        .start(&["apply", "-auto-approve"]);
    apply.wait_until(|| created().len() == 5);
    for id in created().iter().filter(|id| *id != "example.com") {
        sandbox.set_status(id, "Failed").unwrap();
    }
    apply.wait().fails();
    for address in [CLUSTER, DATABASE, BUCKET, REGISTRY] {
        assert!(project.is_tainted(address), "{address}");
        assert_eq!(
            project.resource(address)["deletion_protection"],
            Value::Null
        );
    }

    sandbox.configure(|config| config.provisioning_time = Duration::ZERO);
    project
        .apply()
        .succeeds()
        .says("4 added, 0 changed, 4 destroyed");
    for address in ALL {
        assert_eq!(project.resource(address)["deletion_protection"], true);
    }
}

#[test]
fn without_protection_a_replacement_says_what_is_lost_and_why() {
    let project = project();
    project.applies(all_five(""));
    let plan = project.write(renamed(&all_five(""))).plan();
    for lost in [
        "its workloads",
        "all its backups",
        "every object",
        "every image",
        "all its DNS records",
    ] {
        plan.says(lost);
    }
    assert_eq!(
        plan.text().matches("The change of `name`").count(),
        5,
        "{}",
        *plan
    );
}
