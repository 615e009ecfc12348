use harness::Project;
use serde_json::json;

use super::account::{MADE, populate};
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields, column, text};

#[test]
fn plural_data_sources_list_everything_but_what_the_platform_owns() {
    let project = Project::new(BIN);
    populate(&project);
    let plural = |type_name: &str| match type_name.strip_suffix('y') {
        Some(stem) if !stem.ends_with('e') => format!("{stem}ies"),
        _ => format!("{type_name}s"),
    };
    let all = MADE.map(|(type_name, _)| format!("data {:?} \"all\" {{}}\n", plural(type_name)));
    let one_domain = r#"data "cloider_targets" "org" { domain = "example.org" }"#;
    project.write(all.concat() + one_domain).apply().succeeds();

    for (type_name, count) in MADE {
        let type_name = plural(type_name);
        let data = project.resource(&format!("data.{type_name}.all"));
        let listed = &data[type_name.trim_start_matches("cloider_")];
        assert_eq!(column(listed, "id").len(), count, "{type_name}: {listed:#}");
    }
    let targets = &project.resource("data.cloider_targets.org")["targets"];
    assert_eq!(column(targets, "loadbalancer"), ["ingress/gateway"]);
    // The load balancer's own A record can't be edited.
    let stored = Dashboard(&project).get("/domains/example.org/dns-records");
    assert_eq!(column(&stored, "record_type"), ["A"]);
    let records = &project.resource("data.cloider_dns_records.all")["dns_records"];
    assert!(!column(records, "domain").contains(&"example.org".to_owned()));
}

#[test]
fn an_object_is_read_by_its_name_or_its_id() {
    let project = Project::new(BIN);
    populate(&project);
    project.write(
        r#"
        data "cloider_app" "by_name" { name = "api" }
        data "cloider_app" "by_id" { id = data.cloider_app.by_name.id }
        data "cloider_bucket" "site" { name = "site" }
        data "cloider_bucket_policy" "site" { bucket_id = data.cloider_bucket.site.id }
        data "cloider_registry_token" "ci" { label = "ci" }
        data "cloider_dns_record" "mail" {
          domain = "example.com"
          type   = "MX"
        }
        "#,
    );
    project.apply().succeeds();

    let data = |name: &str| project.resource(&format!("data.cloider_{name}"));
    assert_eq!(data("app.by_id"), data("app.by_name"));
    assert_fields(
        &data("app.by_id"),
        json!({ "image_tag": "v1", "port": 3000, "url": "https://example.com" }),
    );
    assert!(text(&data("bucket_policy.site")["policy"]).contains("s3:GetObject"));
    assert_eq!(data("registry_token.ci")["all_projects"], true);
    assert_eq!(
        data("dns_record.mail")["values"],
        json!(["10 mail.example.com."])
    );
    let state = project.state().to_string();
    assert!(!state.contains("made-in-the-dashboard"), "{state}");
}

#[test]
fn the_account_its_services_and_its_git_connections_can_be_read() {
    let project = Project::new(BIN);
    let dashboard = Dashboard(&project);
    let cluster = dashboard.cluster("main");
    project.env("CLOIDER_TOKEN", project.sandbox().read_token());
    project.write(
        r#"
        data "cloider_account" "it" {}
        data "cloider_cluster_services" "it" {}
        data "cloider_git_connections" "it" { git_provider = "gitlab" }
        "#,
    );
    project.apply().succeeds();

    let data = |name: &str| project.resource(&format!("data.cloider_{name}.it"));
    let email = &dashboard.get("/whoami")["account"]["email"];
    assert_fields(
        &data("account"),
        json!({ "email": email, "read_only": true, "suspended": false }),
    );
    let clusters = &data("cluster_services")["clusters"];
    assert_eq!(column(clusters, "id"), [cluster]);
    assert_eq!(
        column(&clusters[0]["services"], "service"),
        ["gateway", "web"]
    );
    let connections = &dashboard.get("/git/gitlab/installations")["installations"];
    assert_eq!(
        column(&data("git_connections")["connections"], "id"),
        column(connections, "hashed_id"),
    );
}
