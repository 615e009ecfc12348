//! The actions that restart an app, deploy one and run a retention policy.

use std::time::Duration;

use cloider_sandbox::Fault;
use harness::{Feature, Output, Project};
use serde_json::json;

use crate::BIN;
use crate::e2e::apps::{APP, deploys, git_app, image_app, live};
use crate::e2e::dashboard::{Dashboard, column, text};

fn project() -> Option<Project> {
    let project = Project::new(BIN);
    project.cli().has(Feature::Actions).then_some(project)
}

/// Slow enough that the action has to wait.
fn invoke(project: &Project, action: &str, arguments: &str) -> Output {
    let sandbox = project.sandbox();
    sandbox.configure(|config| config.provisioning_time = Duration::from_millis(500));
    let block = format!("action \"cloider_{action}\" \"it\" {{\nconfig {{\n{arguments}\n}}\n}}");
    let invocation = format!("-invoke=action.cloider_{action}.it");
    project.file("action.tf", block);
    project.run(&["apply", "-auto-approve", &invocation])
}

const ON_APP: &str = "app_id = cloider_app.api.id";

#[test]
fn a_restart_is_followed_to_its_end_and_never_sent_twice() {
    let Some(project) = project() else { return };
    project.write(image_app("")).apply().succeeds();
    invoke(&project, "restart_app", ON_APP)
        .succeeds()
        .says("Ready");
    assert_eq!(live(&project)["status"], "Ready");
    assert_eq!(deploys(&project), [1, 0, 1]);

    let unclear = Fault::status(502).after().on("restartApp");
    project.sandbox().inject(unclear).unwrap();
    invoke(&project, "restart_app", ON_APP).fails().says("502");
    assert_eq!(deploys(&project), [1, 0, 2]);
}

#[test]
fn a_deploy_takes_what_the_tag_points_at_now() {
    let Some(project) = project() else { return };
    project.write(image_app("")).apply().succeeds();
    (invoke(&project, "deploy_app", ON_APP).succeeds()).says("nothing to do");
    assert_eq!(deploys(&project), [1, 0, 0]);

    let digest = project.sandbox().move_image_tag("nginx", "latest");
    invoke(&project, "deploy_app", ON_APP)
        .succeeds()
        .says("Ready");
    assert!(text(&live(&project)["image_ref"]).ends_with(&digest));

    let other_tag = format!("{ON_APP}\ntag = \"broken\"");
    (invoke(&project, "deploy_app", &other_tag).fails())
        .says("The app started and then stopped")
        .says("error: this version is broken");
}

#[test]
fn a_change_to_another_resource_can_deploy_the_head_of_a_branch() {
    let Some(project) = project() else { return };
    let trigger = r#"
        action "cloider_deploy_app" "api" {
          config { app_id = cloider_app.api.id }
        }
        resource "terraform_data" "release" {
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.cloider_deploy_app.api]
            }
          }
        }
    "#;
    project
        .write(git_app("main", "") + trigger)
        .apply()
        .succeeds();
    assert_eq!(deploys(&project), [2, 0, 0]);
    assert_eq!(live(&project)["version"], "2");
    project.assert_empty_plan();
    assert!(!project.is_tainted(APP));

    let with_tag = format!("{ON_APP}\ntag = \"v2\"");
    (invoke(&project, "deploy_app", &with_tag).fails()).says("`tag` applies only where");
    assert_eq!(deploys(&project), [2, 0, 0]);
}

#[test]
fn a_retention_run_deletes_nothing_unless_told_to() {
    let Some(project) = project() else { return };
    let dashboard = Dashboard(&project);
    let id = dashboard.registry("images");
    let (path, on_registry) = (
        format!("/registry/projects/{id}"),
        format!("registry_id = {id:?}"),
    );
    (invoke(&project, "run_retention", &on_registry).fails()).says("Add a retention rule");

    let all = json!({ "match": "matching", "patterns": ["**"] });
    let rule = json!({ "repositories": all, "tags": all, "keep": "latest_pushed", "count": 1 });
    dashboard.put(
        &format!("{path}/retention/rules"),
        json!({ "rules": [rule] }),
    );
    let digests =
        ["v1", "v2"].map(|tag| project.sandbox().push_artifact(&id, "api", &[tag]).unwrap());
    let images = || {
        let listed = dashboard.get(&format!("{path}/artifacts?repository=api"));
        column(&listed["artifacts"], "digest")
    };
    project
        .sandbox()
        .push_artifact(&id, "web", &["v1"])
        .unwrap();
    (invoke(&project, "run_retention", &on_registry).succeeds())
        .says("api: would delete 1 of 2.")
        .says(&format!("would delete api@{} (v1)", digests[0]))
        .never_says(&digests[1])
        .says("web: nothing to delete");
    assert_eq!(project.sandbox().count("listRetentionImages"), 1);
    assert_eq!(project.sandbox().count("startRetentionRun"), 2);
    assert_eq!(images().len(), 2);

    let for_real = format!("{on_registry}\ndry_run = false");
    (invoke(&project, "run_retention", &for_real).succeeds())
        .says(&format!("deleted api@{} (v1)", digests[0]))
        .never_says("would delete");
    assert_eq!(images(), digests[1..]);

    let sandbox = project.sandbox();
    sandbox
        .inject(Fault::status(500).on("listRetentionTasks"))
        .unwrap();
    (invoke(&project, "run_retention", &on_registry).succeeds())
        .says("Can't read what the run has done");
}
