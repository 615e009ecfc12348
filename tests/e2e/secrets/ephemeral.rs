use harness::{Feature, Project};
use serde_json::json;

use super::{answers, assert_never_saved};
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields, text};

const LOGINS: &str = r#"
    ephemeral "cloider_bucket_key" "run" {
      label       = "run"
      all_buckets = true
      read_only   = true
    }
    ephemeral "cloider_registry_token" "run" {
      label           = "run"
      all_projects    = true
      expires_in_days = 1
    }
    resource "cloider_app" "api" {
      name      = "api"
      image     = "nginx"
      image_tag = "1.0"
      port      = 80
      secret_env_wo = {
        KEY   = ephemeral.cloider_bucket_key.run.secret_key
        TOKEN = ephemeral.cloider_registry_token.run.secret
      }
      secret_env_wo_version = 1
    }
"#;

fn project_with_logins() -> Option<Project> {
    let project = Project::new(BIN);
    Dashboard(&project).bucket("assets");
    Dashboard(&project).registry("images");
    project.write(LOGINS);
    let is_able = project.cli().has(Feature::WriteOnlyAttributes);
    is_able.then_some(project)
}

#[track_caller]
fn assert_all_revoked(project: &Project, made: usize) {
    for (operation, list) in [
        ("createBucketKey", "/bucket-keys"),
        ("createRegistryToken", "/registry/tokens"),
    ] {
        assert_eq!(project.sandbox().count(operation), made, "{operation}");
        assert_eq!(Dashboard(project).get(list), json!([]), "{list}");
    }
}

#[test]
fn credentials_of_a_new_cluster_and_database_reach_their_user_but_no_file() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::WriteOnlyAttributes) {
        return;
    }
    let dashboard = Dashboard(&project);
    let cluster = dashboard.cluster("main");
    project.write(
        r#"
        provider "cloider" { store_credentials = false }
        resource "cloider_database" "orders" {
          name   = "orders"
          engine = "postgresql"
        }
        ephemeral "cloider_cluster" "main" { name = "main" }
        ephemeral "cloider_database" "orders" { id = cloider_database.orders.id }
        resource "cloider_app" "api" {
          name  = "api"
          image = "nginx"
          port  = 80
          secret_env_wo = {
            KUBECONFIG = ephemeral.cloider_cluster.main.kube_config.raw
            CLIENT_KEY = ephemeral.cloider_cluster.main.kube_config.client_key
            PASSWORD   = ephemeral.cloider_database.orders.password
            URI        = ephemeral.cloider_database.orders.private_uri
            CA         = ephemeral.cloider_database.orders.ca_certificate
          }
          secret_env_wo_version = 1
        }
        "#,
    );
    let applied = project.plan().apply();
    applied.succeeds();
    assert!(project.plan().is_empty());

    let database = project.id("cloider_database.orders");
    let password = dashboard.password(&database);
    let received = dashboard.variables(&project.id("cloider_app.api"), "env");
    let kubeconfig = dashboard.get(&format!("/clusters/{cluster}/kubeconfig"));
    let ca = dashboard.get(&format!("/database/cert?id={database}"));
    assert_fields(
        &received,
        json!({ "KUBECONFIG": kubeconfig, "PASSWORD": password, "CA": ca }),
    );
    let key = text(&received["CLIENT_KEY"]);
    assert!(key.contains("PRIVATE KEY"));
    assert!(text(&received["URI"]).contains(&password));
    applied.never_says(&password);
    assert_never_saved(&project, &[&password, &key, &text(&kubeconfig)]);
}

#[test]
fn a_key_and_a_token_are_made_and_revoked_once_per_phase() {
    let Some(project) = project_with_logins() else {
        return;
    };
    let plan = project.plan();
    assert_all_revoked(&project, 1);
    plan.apply().succeeds();
    assert_all_revoked(&project, 2);

    let keys = answers(&project, "createBucketKey");
    let tokens = answers(&project, "createRegistryToken");
    assert_eq!(keys[1]["key"]["read_only"], true);
    assert!(tokens[1]["token"]["expires_at"].is_string());
    assert_eq!(
        Dashboard(&project).variables(&project.id("cloider_app.api"), "env"),
        json!({ "KEY": keys[1]["secret_key"], "TOKEN": tokens[1]["secret"] }),
    );
    for (key, token) in keys.iter().zip(&tokens) {
        assert_never_saved(
            &project,
            &[&text(&key["secret_key"]), &text(&token["secret"])],
        );
    }
}

#[test]
fn a_key_and_a_token_are_revoked_when_the_apply_fails() {
    let Some(project) = project_with_logins() else {
        return;
    };
    project.write(LOGINS.replace("1.0", "missing"));
    project.apply().fails().says("nginx has no tag missing");
    assert_all_revoked(&project, 2);
}

#[test]
fn a_read_token_opens_credentials_but_makes_no_key() {
    let Some(project) = project_with_logins() else {
        return;
    };
    project.env("CLOIDER_TOKEN", project.sandbox().read_token());
    project.try_plan().fails().says("Read & Write");

    Dashboard(&project).cluster("main");
    Dashboard(&project).database("orders", json!([]));
    project.write(
        r#"
        ephemeral "cloider_cluster" "main" { name = "main" }
        ephemeral "cloider_database" "orders" {
          name = "orders"
          lifecycle {
            postcondition {
              condition     = length(self.password) > 0 && length(ephemeral.cloider_cluster.main.kube_config.raw) > 0
              error_message = "A credential is missing."
            }
          }
        }
        "#,
    );
    project.try_plan().succeeds();
    assert_eq!(project.sandbox().count("getDatabasePassword"), 1);
    assert_eq!(project.sandbox().count("getClusterKubeconfig"), 1);
}
