//! A plan shows what changes, and nothing else.

use harness::Action;
use serde_json::{Value, json};

use crate::e2e::support::*;

const WEBSITE: [&str; 2] = ["public = true", "website = true"];

#[test]
fn unset_and_empty_collections_keep_their_form_whatever_the_api_returns() {
    for null_lists in [false, true] {
        let project = project_reading(|readings| readings.null_lists = null_lists);
        project.allow_contract_violations();
        let rule = r#"cors_rule {
          allowed_origins = ["*"]
          allowed_methods = ["GET"]
          allowed_headers = []
        }"#;
        let empty = [r#"label = "empty""#, "all_buckets = true", "buckets = []"];
        project
            .converges(bucket(&[rule]) + &key(&[]) + &resource("cloider_bucket_key.empty", &empty));
        let expected = json!({ "allowed_headers": [], "expose_headers": null });
        assert_has(&project.resource(BUCKET)["cors_rule"][0], expected);
        assert_eq!(project.resource(KEY)["buckets"], Value::Null);
        assert_eq!(
            project.resource("cloider_bucket_key.empty")["buckets"],
            json!([])
        );
    }
}

#[test]
fn an_update_leaves_known_what_it_cannot_move() {
    let project = project();
    let fixed = cluster(&[]);
    project.applies(
        fixed.clone() + &database(&[]) + &bucket(&WEBSITE) + &target(&[SERVICE, "port = 80"]),
    );
    let versioned = [&WEBSITE[..], &["versioning = true"]].concat();
    project.write(
        fixed
            + &database(&[r#"label = "other""#])
            + &bucket(&versioned)
            + &target(&[SERVICE, "port = 81"]),
    );

    let plan = project.plan();
    for (address, attribute) in [
        (DATABASE, "ca_certificate"),
        (DATABASE, "password"),
        (DATABASE, "host"),
        (BUCKET, "website_url"),
        (TARGET, "loadbalancer_ip"),
    ] {
        plan.assert_action(address, Action::Update);
        assert!(
            !plan.is_unknown(address, attribute),
            "{address}.{attribute}"
        );
    }
    plan.apply().succeeds();
}

#[test]
fn a_targets_protocol_is_kept_when_unset_until_its_kind_changes() {
    let project = project();
    let ends = cluster(&[]) + &bucket(&WEBSITE);
    project.applies(ends.clone() + &target(&[SERVICE, "port = 53", r#"protocol = "UDP""#]));
    project
        .write(ends.clone() + &target(&[SERVICE, "port = 53"]))
        .assert_empty_plan();

    project
        .converges(ends + &target(&["bucket_id = cloider_bucket.main.id"]))
        .says("0 added, 1 changed");
    let expected = json!({ "protocol": "TCP", "service": null, "bucket_id": project.id(BUCKET) });
    assert_has(&project.resource(TARGET), expected);
}

#[test]
fn a_blank_index_document_reads_as_the_default_while_the_website_is_off() {
    let project = project_reading(|readings| readings.blank_website_index = true);
    project.converges(bucket(&[]));
    assert_eq!(project.listed("/buckets", "website_index"), [""]);

    let colleague = project.sibling();
    colleague
        .write(bucket(&[]))
        .import(BUCKET, &project.id(BUCKET))
        .succeeds();
    assert_eq!(
        colleague.assert_empty_plan().resource(BUCKET)["index_document"],
        "index.html"
    );
}
