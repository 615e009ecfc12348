//! Only proof that an object is gone takes it out of state.

use cloider_sandbox::{Fault, FaultBody};
use harness::{Output, Project};
use serde_json::Value;

use crate::e2e::support::*;

fn with_one_of_each() -> Project {
    let project = project();
    let blocks = [
        cluster(&[]),
        database(&[]),
        bucket(&[]),
        key(&[]),
        registry(&[]),
        token(&[]),
        domain(&[]),
        record(RECORD, "A", "www", &["192.0.2.1"]),
        target(&[SERVICE, "port = 80"]),
    ];
    project.applies(blocks.concat());
    project
}

/// Terraform skips what depends on a failed read, so each object here stands alone.
fn without_dependencies(project: &Project) {
    let hcl = std::fs::read_to_string(project.dir().join("main.tf")).unwrap();
    let mut state = project.state();
    for resource in state["resources"].as_array_mut().unwrap() {
        resource["instances"][0]["dependencies"] = Value::Array(Vec::new());
    }
    let references = [
        (DOMAIN, "name"),
        ("cloider_domain.free", "name"),
        (CLUSTER, "id"),
        (REGISTRY, "id"),
    ];
    let hcl = references
        .into_iter()
        .fold(hcl, |hcl, (address, attribute)| {
            hcl.replace(
                &format!("{address}.{attribute}"),
                &project.resource(address)[attribute].to_string(),
            )
        });
    project.write(hcl).write_state(&state);
}

#[track_caller]
fn failed_refresh(project: &Project) -> Output {
    let before = project.state()["resources"].clone();
    let output = project.refresh().fails().clone();
    assert_eq!(project.state()["resources"], before, "{output}");
    output
}

#[test]
fn no_failed_or_empty_answer_counts_as_a_deletion() {
    let project = with_one_of_each();
    without_dependencies(&project);
    for (fault, cause) in [
        (Fault::answer(500, FaultBody::Envelope), "500"),
        (Fault::answer(403, FaultBody::Envelope), "403"),
        (Fault::status(404), "That page is not the API's"),
        (Fault::empty(), "is empty"),
    ] {
        let strike = move |request: &cloider_sandbox::RequestInfo| {
            (request.operation != "whoami").then(|| fault.clone())
        };
        project.sandbox().set_fault_source(strike);
        let output = failed_refresh(&project);
        output.says(cause);
        for address in project.addresses() {
            output.says(&format!("with {address},"));
        }
    }
    project.sandbox().clear_faults();
    project.assert_empty_plan();
}

#[test]
fn a_read_by_id_that_is_not_the_object_is_an_error() {
    let project = with_one_of_each();
    without_dependencies(&project);
    for body in ["", "null", "{}"] {
        // Lists that lack everything make the provider ask for each object by its id.
        project
            .sandbox()
            .set_fault_source(move |request| match request.operation {
                "listDatabases"
                | "listBuckets"
                | "listRegistryProjects"
                | "listDomains"
                | "listDnsRecords" => Some(Fault::json(200, "[]")),
                "getDatabase" | "getBucket" | "getRegistryProject" | "getDomain"
                | "getDnsRecord" => Some(Fault::json(200, body)),
                _ => None,
            });
        let output = failed_refresh(&project);
        for address in [DATABASE, BUCKET, REGISTRY, DOMAIN, RECORD] {
            output.says(&format!("with {address},"));
        }
    }
}

#[test]
fn a_null_list_is_an_empty_one() {
    let project = project_reading(|readings| readings.null_lists = true);
    project.allow_contract_violations();
    project.applies(registry(&[]) + &token(&[]));
    project.dashboard(
        "DELETE",
        &format!("/registry/tokens/{}", project.id(TOKEN)),
        Value::Null,
    );
    project.refresh().succeeds();
    assert_eq!(project.addresses(), [REGISTRY]);
}

#[test]
fn a_forbidden_target_list_drops_a_target_only_if_its_domain_is_gone() {
    let project = project();
    project.applies(cluster(&[]) + &target(&[SERVICE, "port = 80"]));
    project.inject(
        Fault::answer(403, FaultBody::Envelope)
            .on("listTargets")
            .always(),
    );
    failed_refresh(&project).says("403").says(TARGET);

    project.dashboard("DELETE", "/domains/shop.cloider.app", Value::Null);
    project.refresh().succeeds();
    assert_eq!(project.addresses(), [CLUSTER]);
}

#[test]
fn another_accounts_token_empties_no_state() {
    let project = with_one_of_each();
    without_dependencies(&project);
    project.env("CLOIDER_TOKEN", project.sandbox().other_account_token());
    let output = failed_refresh(&project);
    let refusals = output
        .stderr
        .matches("The API token is for another account")
        .count();
    assert_eq!(refusals, project.addresses().len(), "{output}");

    let before = project.addresses();
    project
        .run(&["destroy", "-auto-approve", "-refresh=false"])
        .fails()
        .says("another account");
    assert_eq!(project.addresses(), before);
}

#[test]
fn state_that_names_no_account_warns_when_its_objects_are_missing() {
    let project = project();
    project.write(cluster(&[])).apply().succeeds();
    let mut state = project.state();
    let instance = state["resources"][0]["instances"][0].as_object_mut();
    assert!(instance.unwrap().remove("private").is_some());
    project.write_state(&state);

    project.env("CLOIDER_TOKEN", project.sandbox().other_account_token());
    project.plan().says("gone, or in another account");
}
