use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{Feature, Project};
use serde_json::{Value, json};

use crate::BIN;
use crate::e2e::dashboard::{assert_fields, text};

#[test]
fn functions_split_a_kubeconfig_and_write_a_pull_secret() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::Functions) {
        return;
    }
    project.write(
        r#"
        resource "cloider_cluster" "main" { name = "main" }
        output "own" {
          value     = provider::cloider::parse_kubeconfig(cloider_cluster.main.kube_config.raw)
          sensitive = true
        }
        output "foreign" {
          value = provider::cloider::parse_kubeconfig(yamlencode({
            current-context = "second"
            contexts = [for n in ["first", "second"] : { name = n, context = { cluster = n, user = n } }]
            clusters = [for n in ["first", "second"] : { name = n, cluster = { server = "https://${n}.example.com" } }]
            users    = [for n in ["first", "second"] : { name = n, user = { token = "${n}-token" } }]
          }))
        }
        output "pull_secret" {
          value = provider::cloider::docker_config("registry.example.com", "ci", "a\"b:c\\é")
        }
        "#,
    );
    project.apply().succeeds();

    let split = &project.resource("cloider_cluster.main")["kube_config"];
    assert_eq!(&project.output("own"), split);
    assert!(text(&split["client_key"]).contains("PRIVATE KEY"));
    assert_fields(
        &project.output("foreign"),
        json!({ "host": "https://second.example.com", "token": "second-token" }),
    );
    let pull_secret: Value = serde_json::from_str(&text(&project.output("pull_secret"))).unwrap();
    let auth = BASE64_STANDARD.encode("ci:a\"b:c\\é");
    let login = json!({ "username": "ci", "password": "a\"b:c\\é", "auth": auth });
    assert_eq!(
        pull_secret,
        json!({ "auths": { "registry.example.com": login } })
    );
}

#[test]
fn a_broken_kubeconfig_is_an_error_that_does_not_quote_it() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::Functions) {
        return;
    }
    project.env("TF_VAR_file", "users: [{ token: do-not-show");
    project.write(
        r#"
        variable "file" { sensitive = true }
        locals { parts = provider::cloider::parse_kubeconfig(var.file) }
        "#,
    );
    (project.try_plan().fails())
        .says("Invalid function argument")
        .never_says("do-not-show");
}
