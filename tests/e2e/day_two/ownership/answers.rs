//! Answers that differ from the document, and how messages name their subjects.

use cloider_sandbox::{Fault, FaultBody};
use serde_json::{Value, json};

use crate::e2e::support::*;

#[test]
fn without_an_account_only_the_guard_against_another_is_off() {
    let project = project();
    project.allow_contract_violations().applies(bucket(&[]));
    let mut whoami = project.dashboard("GET", "/whoami", Value::Null);
    whoami.as_object_mut().unwrap().remove("account");
    project.inject(Fault::json(200, whoami).on("whoami").always());
    project.env("TF_LOG_PROVIDER", "DEBUG");
    project
        .applies(bucket(&["public = true"]) + &key(&[]))
        .says("the token comes from CLOIDER_TOKEN")
        .says(&format!("the API URL is {}", project.api_url()))
        .never_says(&project.sandbox().token());
    assert_eq!(project.listed("/buckets", "public"), [true]);

    // The account that was recorded before is not forgotten.
    project.sandbox().clear_faults();
    project.env("CLOIDER_TOKEN", project.sandbox().other_account_token());
    project.try_plan().fails().says("for another account");
}

#[test]
fn a_revoked_token_ends_a_wait_and_the_id_stays_in_state() {
    let project = project_with(|config| config.provisioning_time = FOREVER);
    let mut is_revoked = false;
    project.sandbox().set_fault_source(move |request| {
        let fault = is_revoked.then(|| Fault::answer(401, FaultBody::Envelope));
        is_revoked |= request.operation == "createCluster";
        fault
    });
    let applied = project.write(cluster(&[])).apply();
    applied
        .fails()
        .says("has not been revoked")
        .never_says("timeouts");
    assert_eq!(
        project.listed("/clusters", "hashed_id"),
        [project.id(CLUSTER)]
    );
}

#[test]
fn a_message_names_its_subject_with_the_domain_or_bucket() {
    let project = project();
    let site = bucket(&["public = true", "website = true"]);
    let to_site = target(&["bucket_id = cloider_bucket.main.id"]);
    let mail = record(RECORD, "MX", "", &["10 mail.example.com"]);
    for operation in ["createTarget", "createDnsRecord"] {
        project.inject(objection("_", "Not today").on(operation));
    }
    project.write(site + &to_site + &domain(&[]) + &mail);
    project
        .apply()
        .fails()
        .says("Can't create the target / of shop.cloider.app")
        .says("Can't create the DNS record MX of example.com");
}

#[test]
fn only_a_field_that_is_used_must_have_its_documented_type() {
    let project = project();
    project.allow_contract_violations();
    project.applies(bucket(&[]) + &registry(&[]));
    let answer_with = |operation, path, changes: Value| {
        let mut list = project.dashboard("GET", path, Value::Null);
        for (field, value) in changes.as_object().unwrap() {
            list[0][field] = value.clone();
        }
        project.inject(Fault::json(200, list).on(operation).always());
    };
    let unused = json!({ "size_bytes": 0.5, "size_sampled_at": { "at": 1 } });
    answer_with("listBuckets", "/buckets", unused.clone());
    answer_with("listRegistryProjects", "/registry/projects", unused);
    project.assert_empty_plan();

    project.sandbox().clear_faults();
    let used = json!({ "size_bytes": 0.5, "website": "hunter2" });
    answer_with("listBuckets", "/buckets", used);
    let plan = project.try_plan();
    plan.fails().says("`[0].website`").never_says("hunter2");
}
