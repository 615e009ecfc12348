//! Who may connect, and the warnings when that becomes everyone.

use serde_json::json;

use crate::e2e::support::*;

#[test]
fn a_trusted_cluster_is_sent_with_the_name_that_the_firewall_matches() {
    let project = project();
    let sources = r#"trusted_sources = ["cluster:${cloider_cluster.main.id}", "10.0.0.0/8"]"#;
    project
        .converges(cluster(&[]) + &database(&[sources]))
        .never_says("Warning");
    let stored = project.listed("/databases", "trusted_sources").remove(0);
    let stored = stored.as_array().unwrap();
    assert_eq!(stored.len(), 2);
    for source in [
        json!({ "type": "Cluster", "code": project.id(CLUSTER), "name": "staging" }),
        json!({ "type": "Custom", "code": "10.0.0.0/8", "name": "10.0.0.0/8" }),
    ] {
        assert!(stored.contains(&source), "{source} in {stored:?}");
    }
}

#[test]
fn a_plan_that_reopens_a_database_to_everyone_warns() {
    let project = project();
    project.applies(database(&[]));
    let office = json!({ "type": "Custom", "code": "10.0.0.0/8", "name": "10.0.0.0/8" });
    let path = format!("/databases/{}/trusted-sources", project.id(DATABASE));
    project.dashboard("PUT", &path, json!({ "trusted_sources": [office] }));
    project
        .plan()
        .says("1 to change")
        .says("Warning")
        .says("This plan opens the database to everyone");
}

#[test]
fn redis_without_tls_warns_only_while_it_is_open_to_everyone() {
    let project = project();
    let redis = |more| {
        resource(
            DATABASE,
            &[r#"name = "cache""#, r#"engine = "redis""#, more],
        )
    };
    project.write(redis("")).plan().says("Warning").says("TLS");
    for remedy in ["ssl = true", r#"trusted_sources = ["10.0.0.0/8"]"#] {
        project.write(redis(remedy)).plan().never_says("TLS");
    }
}
