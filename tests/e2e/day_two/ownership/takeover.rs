//! A first write to a place that holds something.

use cloider_sandbox::Fault;
use serde_json::{Value, json};

use super::Store;
use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::{Steps, resource};

const OVERWRITING: &str = "Overwriting";
const TEXT: &str = r#"content = "ours""#;

fn denial(action: &str) -> String {
    let statement = json!({
        "Effect": "Deny", "Principal": "*", "Action": action, "Resource": "arn:aws:s3:::files/*",
    });
    json!({ "Version": "2012-10-17", "Statement": [statement] }).to_string()
}

fn settings(bucket: &str, registry: &str) -> String {
    let bucket = format!("bucket_id = {bucket:?}");
    let policy = format!("policy = {:?}", denial("s3:GetObjectTagging"));
    let all = r#"{ match = "matching", patterns = ["**"] }"#;
    let keep = format!("rule {{\nrepositories = {all}\ntags = {all}\nkeep = \"always\"\n}}");
    let expire = "rule {\nid = \"ours\"\nexpire_days = 1\n}";
    let registry = format!("registry_id = {registry:?}");
    resource("cloider_bucket_policy.it", &[&bucket, &policy])
        + &resource("cloider_bucket_lifecycle.it", &[&bucket, expire])
        + &resource("cloider_registry_retention.it", &[&registry, &keep])
}

#[test]
fn the_plan_warns_before_it_overwrites_what_was_made_by_hand() {
    let store = Store::new();
    let (project, bucket) = (&store.project, &store.bucket);
    let dashboard = Dashboard(project);
    let registry = dashboard.registry("images");
    project.write(settings(bucket, &registry) + &store.object("page", &[TEXT]));
    project.try_plan().succeeds().never_says("Warning");

    store.put("page", "theirs");
    let all = json!({ "match": "matching", "patterns": ["**"] });
    let keep = json!({ "repositories": all, "tags": all, "keep": "latest_pushed", "count": 3 });
    let expire = json!({ "id": "theirs", "enabled": true, "expire_days": 9 });
    let theirs: [(String, Value); 3] = [
        (
            format!("/buckets/{bucket}/policy"),
            json!({ "policy": denial("s3:PutObjectTagging") }),
        ),
        (
            format!("/buckets/{bucket}/lifecycle"),
            json!({ "rules": [expire] }),
        ),
        (
            format!("/registry/projects/{registry}/retention/rules"),
            json!({ "rules": [keep] }),
        ),
    ];
    for (path, body) in theirs {
        dashboard.put(&path, body);
    }
    let plan = project.plan();
    for subject in [
        format!("the bucket object page of the bucket {bucket}"),
        format!("the bucket policy of the bucket {bucket}"),
        format!("the bucket lifecycle of the bucket {bucket}"),
        format!("the registry retention of the registry {registry}"),
    ] {
        plan.says(&format!("Warning: Overwriting {subject}"));
    }
    plan.says("(6 bytes, written at")
        .says(&format!("import it first with the id \"{bucket}/page\""));
    assert_eq!(store.stored("page"), "theirs");

    plan.apply().succeeds();
    assert_eq!(store.stored("page"), "ours");
    project
        .run(&["taint", "cloider_bucket_policy.it"])
        .succeeds();
    let replaced = project.run(&["plan", "-replace=cloider_bucket_object.page"]);
    replaced.succeeds().says("2 to add");
    replaced.never_says(OVERWRITING).never_says("Two resources");
}

#[test]
fn a_new_key_a_second_writer_and_a_failed_look_are_warned_of() {
    let store = Store::new();
    let project = &store.project;
    let keyed = |name: &str, key: &str| {
        let object = store.object(name, &[TEXT]);
        object.replace(&format!("key = {name:?}"), &format!("key = {key:?}"))
    };
    project.applies(keyed("renamed", "old") + &keyed("first", "shared"));

    store.put("taken", "theirs");
    project.write(
        keyed("renamed", "taken")
            + &keyed("first", "shared")
            + &keyed("second", "shared")
            + &keyed("hidden", "folder/file"),
    );
    project.sandbox().set_fault_source(|request| {
        (request.query.contains("folder")).then(|| Fault::json(500, "{}"))
    });
    project
        .allow_contract_violations()
        .try_plan()
        .succeeds()
        .says("Overwriting the bucket object taken")
        .says("Two resources write the bucket object shared")
        .says("Can't tell whether the bucket object folder/file");
}

#[test]
fn what_appears_after_the_plan_is_warned_of_by_the_apply() {
    let store = Store::new();
    let project = &store.project;
    project.applies(store.object("old", &[r#"content = "first""#]));
    project.write(store.object("old", &[TEXT]) + &store.object("new", &[TEXT]));
    let plan = project.plan();
    plan.never_says(OVERWRITING);
    for key in ["old", "new"] {
        store.put(key, "someone else's");
    }
    plan.apply()
        .succeeds()
        .says("Overwriting the bucket object old")
        .says("Overwriting the bucket object new");
}
