use harness::{Feature, Project};
use serde_json::json;

use super::account::populate;
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields, column};

#[test]
fn import_takes_the_names_that_people_know() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::GenerateConfig) {
        return;
    }
    populate(&project);
    let cases = [
        ("app", "nightly", json!({ "schedule": "0 3 * * *" })),
        ("bucket", "site", json!({ "website": true })),
        ("bucket_key", "Backup reader", json!({ "read_only": true })),
        (
            "bucket_lifecycle",
            "site",
            json!({ "unsupported_rules": 0 }),
        ),
        ("bucket_object", "site/docs/a b/é.txt", json!({ "size": 5 })),
        ("cluster", "main-1", json!({ "paused": true })),
        ("database", "cache", json!({ "engine": "redis" })),
        (
            "dns_record",
            "example.com/A/www",
            json!({ "values": ["203.0.113.1", "203.0.113.2"] }),
        ),
        ("dns_record", "example.com/mx", json!({ "type": "MX" })),
        ("domain", "Example.org", json!({ "id": "example.org" })),
        ("registry", "images", json!({ "immutable_tags": true })),
        (
            "registry_retention",
            "images",
            json!({ "schedule_hour": 4 }),
        ),
        ("registry_token", "ci", json!({ "expires_in_days": 90 })),
        ("target", "example.com//shop", json!({ "service": "web" })),
    ];
    let address = |index: usize| format!("cloider_{}.case_{index}", cases[index].0);
    let blocks = (cases.iter().enumerate()).map(|(index, (_, id, _))| {
        format!("import {{\nto = {}\nid = {id:?}\n}}\n", address(index))
    });
    project.write(blocks.collect::<String>());
    let generate = ["plan", "-generate-config-out=generated.tf"];
    project.run(&generate).succeeds();
    project.apply().succeeds().says("0 added, 0 changed");
    for (index, (.., expected)) in cases.iter().enumerate() {
        assert_fields(&project.resource(&address(index)), expected.clone());
    }
}

#[test]
fn import_takes_the_identity_that_a_create_stored() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::ResourceIdentity) {
        return;
    }
    Dashboard(&project).verified_domain("example.com");
    let resources = r#"
        resource "cloider_registry" "it" { name = "images" }
        resource "cloider_dns_record" "it" {
          domain = "example.com"
          type   = "A"
          name   = "www"
          ttl    = 300
          values = ["203.0.113.1"]
        }
    "#;
    project.write(resources).apply().succeeds();

    let colleague = project.sibling();
    for resource in project.state()["resources"].as_array().unwrap() {
        let type_name = resource["type"].as_str().unwrap();
        let identity = &resource["instances"][0]["identity"];
        let block = format!("import {{\nto = {type_name}.it\nidentity = {identity}\n}}\n");
        colleague.file(format!("{type_name}.tf"), block);
    }
    (colleague.write(resources).apply().succeeds()).says("2 imported, 0 added, 0 changed");
    for address in project.addresses() {
        assert_eq!(colleague.resource(&address), project.resource(&address));
    }
}

#[test]
fn an_ambiguous_name_lists_the_candidates_with_their_ids() {
    let project = Project::new(BIN);
    let ids = [(); 2].map(|()| Dashboard(&project).cluster("main"));
    let imported = (project.write(r#"resource "cloider_cluster" "main" { name = "main" }"#))
        .import("cloider_cluster.main", "main");
    let read = (project.write(r#"data "cloider_cluster" "main" { name = "main" }"#)).try_plan();
    for refusal in [imported, read] {
        (refusal.fails().says("Several clusters have this name"))
            .says(&ids[0])
            .says(&ids[1])
            .says("main-1");
    }
    assert!(project.addresses().is_empty());
}

#[test]
fn import_refuses_what_is_absent_malformed_or_the_platforms_own() {
    let project = Project::new(BIN);
    let dashboard = Dashboard(&project);
    dashboard.github_app("acme/web", json!({ "app_name": "web", "port": 80 }));
    let apps_project = &column(&dashboard.get("/registry/projects"), "name")[0];
    project.write(
        r#"
        resource "cloider_registry" "it" { name = "images" }
        resource "cloider_target" "it" {
          domain = "example.com"
          app_id = "web"
        }
        "#,
    );
    for (address, id, message) in [
        ("cloider_registry.it", "imagse", "No such registry"),
        ("cloider_registry.it", apps_project, "the apps project"),
        ("cloider_target.it", "example.com", "<domain>/<path>"),
    ] {
        project.import(address, id).fails().says(message);
    }
    assert!(project.addresses().is_empty());
}
