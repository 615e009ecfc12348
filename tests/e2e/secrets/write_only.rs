use harness::{Feature, Project};
use serde_json::json;

use super::assert_never_saved;
use crate::BIN;
use crate::e2e::dashboard::Dashboard;

/// The secret comes through an ephemeral variable, since a saved plan holds the configuration.
fn apps(version: u32) -> String {
    format!(
        r#"
        variable "secret" {{ ephemeral = true }}
        resource "cloider_app" "image" {{
          name                      = "image"
          image                     = "registry.example.com/private/api"
          port                      = 80
          image_username            = "ci"
          image_password_wo         = var.secret
          image_password_wo_version = {version}
        }}
        resource "cloider_app" "git" {{
          name                         = "git"
          git_repository               = "acme/api"
          git_branch                   = "main"
          port                         = 80
          secret_env_wo                = {{ TOKEN = var.secret }}
          secret_env_wo_version        = {version}
          secret_build_env_wo          = {{ TOKEN = var.secret }}
          secret_build_env_wo_version  = {version}
          secret_build_args_wo         = {{ TOKEN = var.secret }}
          secret_build_args_wo_version = {version}
        }}
        "#
    )
}

#[track_caller]
fn assert_delivered(project: &Project, secret: &str) {
    let image = project.id("cloider_app.image");
    assert_eq!(project.sandbox().registry_password(&image).unwrap(), secret);
    for list in ["env", "build-env", "build-args"] {
        let variables = Dashboard(project).variables(&project.id("cloider_app.git"), list);
        assert_eq!(variables, json!({ "TOKEN": secret }), "{list}");
    }
}

#[test]
fn a_write_only_value_is_sent_when_its_version_changes_and_never_saved() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::WriteOnlyAttributes) {
        return;
    }
    project.write(apps(1)).env("TF_VAR_secret", "first-secret");
    project.plan().apply().succeeds().never_says("first-secret");
    assert_delivered(&project, "first-secret");

    project.env("TF_VAR_secret", "second-secret");
    project.assert_empty_plan();

    project.write(apps(2)).plan().apply().succeeds();
    assert_delivered(&project, "second-secret");
    assert!(project.plan().is_empty());
    assert_never_saved(&project, &["first-secret", "second-secret"]);
}

#[test]
fn a_cli_without_write_only_arguments_refuses_one_rather_than_storing_it() {
    let project = Project::new(BIN);
    project.env("TF_VAR_secret", "never-in-state").write(
        r#"
        variable "secret" { sensitive = true }
        resource "cloider_app" "api" {
          name                  = "api"
          image                 = "nginx"
          port                  = 80
          secret_env_wo         = { TOKEN = var.secret }
          secret_env_wo_version = 1
        }
        "#,
    );
    let applied = project.apply();
    applied.never_says("never-in-state");
    if project.cli().supports(Feature::WriteOnlyAttributes) {
        applied.succeeds();
    } else {
        applied.fails().says("secret_env_wo").says("1.11");
        assert_eq!(project.sandbox().count("createApp"), 0);
    }
    assert!(!project.state().to_string().contains("never-in-state"));
}
