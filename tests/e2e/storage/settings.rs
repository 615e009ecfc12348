use cloider_sandbox::Readings;
use serde_json::{Value, json};

use super::project_with_bucket;
use crate::e2e::dashboard::{Dashboard, assert_fields, column, text};

fn denial(actions: Value) -> Value {
    json!({ "Version": "2012-10-17", "Statement": [{
        "Effect": "Deny", "Principal": "*", "Action": actions, "Resource": "arn:aws:s3:::files/*",
    }] })
}

fn policy(document: &str) -> String {
    format!(
        "resource \"cloider_bucket_policy\" \"it\" {{\nbucket_id = local.bucket\npolicy = {document:?}\n}}"
    )
}

#[test]
fn a_policy_is_compared_by_meaning() {
    let (project, bucket) = project_with_bucket(Readings::all());
    let dashboard = Dashboard(&project);
    let stored = || dashboard.get(&format!("/buckets/{bucket}"))["policy"].take();
    let written = denial(json!(["s3:putobject", "s3:DeleteObject"])).to_string();
    project.write(policy(&written)).apply().succeeds();
    assert_ne!(stored(), written);
    assert_eq!(
        project.resource("cloider_bucket_policy.it")["policy"],
        written
    );

    let mut respelt = denial(json!(["s3:DeleteObject", "s3:PutObject"]));
    respelt["Statement"][0]["Resource"] = json!(["arn:aws:s3:::files/*"]);
    project.write(policy(&format!("{respelt:#}")));
    project.assert_empty_plan();

    let weaker = json!({ "policy": denial(json!("s3:PutObject")).to_string() });
    dashboard.put(&format!("/buckets/{bucket}/policy"), weaker);
    project.apply().succeeds().says("1 changed");
    assert!(text(&stored()).contains("s3:DeleteObject"));

    project.destroy().succeeds();
    assert_eq!(stored(), Value::Null);
}

#[test]
fn a_policy_file_may_have_a_byte_order_mark() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let saved = format!("\u{feff}{:#}\n", denial(json!("s3:PutObject")));
    project.file("policy.json", saved.replace('\n', "\r\n"));
    project.write(policy("FILE").replace("\"FILE\"", "file(\"policy.json\")"));
    project.apply().succeeds();
    let stored = Dashboard(&project).get(&format!("/buckets/{bucket}"));
    assert!(text(&stored["policy"]).contains("s3:PutObject"));
    project.assert_empty_plan();
}

#[test]
fn a_policy_warns_when_it_overwrites_one_and_says_why_it_is_refused() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let earlier = json!({ "policy": denial(json!("s3:PutObject")).to_string() });
    Dashboard(&project).put(&format!("/buckets/{bucket}/policy"), earlier);

    project
        .write(policy("{ not json"))
        .validate()
        .fails()
        .says("JSON");
    project.write(policy(&denial(json!("s3:Fly")).to_string()));
    project.apply().fails().says("matches no action");
    assert!(project.addresses().is_empty());

    project.write(policy(&denial(json!("s3:DeleteObject")).to_string()));
    project.apply().succeeds().says("Warning: Overwriting");
}

fn lifecycle(days: u32, arguments: &str) -> String {
    format!(
        r#"
        resource "cloider_bucket_lifecycle" "it" {{
          bucket_id = local.bucket
          {arguments}
          rule {{
            id          = "logs"
            prefix      = "logs/"
            expire_days = {days}
          }}
          rule {{
            id                   = "uploads"
            enabled              = false
            abort_multipart_days = 1
          }}
        }}
        "#
    )
}

#[test]
fn lifecycle_rules_are_managed_as_a_whole_in_any_order() {
    let (project, bucket) = project_with_bucket(Readings::all());
    let (dashboard, path) = (Dashboard(&project), format!("/buckets/{bucket}/lifecycle"));
    project.write(lifecycle(30, "")).apply().succeeds();
    project.assert_empty_plan();
    assert_fields(
        &dashboard.get(&path)["rules"][1],
        json!({ "id": "logs", "prefix": "logs/", "enabled": true, "expire_days": 30 }),
    );

    let stray = json!({ "id": "stray", "enabled": true, "expire_days": 1 });
    dashboard.put(&path, json!({ "rules": [stray] }));
    project.apply().succeeds().says("1 changed");
    assert_eq!(
        column(&dashboard.get(&path)["rules"], "id"),
        ["logs", "uploads"]
    );

    project.destroy().succeeds();
    assert_eq!(dashboard.get(&path)["rules"], json!([]));
}

#[test]
fn rules_that_the_api_cannot_show_are_erased_only_on_request() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let sandbox = project.sandbox();
    let hide_rules = || sandbox.add_unsupported_lifecycle_rules(&bucket, 2).unwrap();
    let (refusal, consent) = ("erase_unsupported_rules", "erase_unsupported_rules = true");

    hide_rules();
    project
        .write(lifecycle(30, ""))
        .apply()
        .fails()
        .says(refusal);
    assert_eq!(sandbox.count("setBucketLifecycle"), 0);
    project.write(lifecycle(30, consent)).apply().succeeds();

    hide_rules();
    project.write(lifecycle(30, "")).apply().succeeds();
    project
        .write(lifecycle(60, ""))
        .try_plan()
        .fails()
        .says(refusal);
    project.write("").apply().fails().says(refusal);
    assert_eq!(sandbox.count("setBucketLifecycle"), 1);

    project.write(lifecycle(60, consent)).apply().succeeds();
    let shown = Dashboard(&project).get(&format!("/buckets/{bucket}/lifecycle"));
    assert_eq!(shown["unsupported_rules"], 0);
    assert_eq!(shown["rules"][0]["expire_days"], 60);
}
