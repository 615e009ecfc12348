use cloider_sandbox::Fault;
use serde_json::json;

use crate::e2e::support::*;

#[test]
fn each_create_behind_a_502_ends_with_its_own_new_object() {
    let project = project();
    let body = json!({ "cluster_name": "staging", "cluster_version": "1.34" });
    let older = project.dashboard("POST", "/clusters", body)["hashed_id"].clone();
    let creates = [
        ("createCluster", 2),
        ("createDatabase", 1),
        ("createBucket", 1),
        ("createRegistryProject", 1),
        ("createDomain", 2),
        ("createDnsRecord", 1),
        ("createTarget", 1),
    ];
    for (operation, times) in creates {
        project.inject(Fault::status(502).after().on(operation).times(times));
    }
    let blocks = [
        cluster(&[]),
        resource("cloider_cluster.twin", &[r#"name = "staging""#]),
        database(&[r#"label = "orders""#]),
        bucket(&["versioning = true"]),
        registry(&[]),
        domain(&[]),
        record(RECORD, "A", "www", &["192.0.2.1"]),
        target(&[SERVICE, "port = 80"]),
    ];
    project
        .converges(blocks.concat())
        .says("9 added")
        .says("Warning: Adopted")
        .says("502");

    for (operation, times) in creates {
        assert_eq!(
            project.sandbox().count(operation),
            times as usize,
            "{operation}"
        );
    }
    assert_ne!(project.id(CLUSTER), project.id("cloider_cluster.twin"));
    project.destroy().succeeds();
    assert_eq!(project.listed("/clusters", "hashed_id"), [older]);
    for path in ["/databases", "/buckets", "/registry/projects", "/domains"] {
        assert!(project.listed(path, "status").is_empty(), "{path}");
    }
}

#[test]
fn a_key_whose_secret_was_lost_with_the_answer_is_replaced() {
    let project = project();
    project.inject(Fault::status(502).after().on("createBucketKey"));
    project.write(key(&[])).apply().fails().says("secret_key");
    assert!(project.is_tainted(KEY));

    project.apply().succeeds();
    assert!(project.resource(KEY)["secret_key"].is_string());
    assert_eq!(
        project.listed("/bucket-keys", "hashed_id"),
        [project.id(KEY)]
    );
}
