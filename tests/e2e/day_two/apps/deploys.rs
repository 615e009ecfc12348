//! Several changes to an app are one deploy.

use harness::{Feature, Project};
use serde_json::{Value, json};

use crate::e2e::apps::{APP, deploys, git_app, image_app, live};
use crate::e2e::dashboard::{Dashboard, assert_fields};
use crate::e2e::support::{Steps, assert_blames, objection, project};

fn on_port(port: u32, tag: &str, more: &str) -> String {
    image_app(&format!("image_tag = {tag:?}\n{more}"))
        .replace("port = 80", &format!("port = {port}"))
}

fn replicas(project: &Project, field: &str) -> Vec<Value> {
    project.listed(&format!("/apps/{}/replicas", project.id(APP)), field)
}

#[test]
fn an_image_and_its_fixed_port_change_in_one_apply_or_not_at_all() {
    let project = project();
    project.applies(on_port(80, "port-80", ""));
    project.converges(on_port(90, "port-90", ""));
    let healthy = json!({ "status": "Ready", "port": 90, "version": "2" });
    assert_fields(&live(&project), healthy.clone());
    assert_eq!(deploys(&project), [2, 1, 0]);

    (project.write(on_port(70, "missing", "")).apply().fails())
        .says("nginx has no tag missing")
        .says("Put back the former `port`");
    assert_fields(&live(&project), healthy);
    assert_eq!(replicas(&project, "ready"), [true, true]);
}

#[test]
fn a_branch_and_the_start_command_that_only_it_has_change_in_one_apply() {
    let project = project();
    let web = |branch, arguments| git_app(branch, arguments).replace("acme/api", "acme/web");
    project.applies(web("main", ""));
    project.converges(web("next", r#"start_command = "run only-on-next""#));
    let builds = Dashboard(&project).get(&format!("/apps/{}/builds", project.id(APP)));
    assert_fields(
        &builds[0],
        json!({ "status": "Ready", "commit_message": "Work on next" }),
    );
    assert_eq!(builds[1]["status"], "Failed");
}

#[test]
fn a_failed_app_is_mended_by_an_image_with_the_variable_that_it_needs() {
    let project = project();
    project.applies(on_port(80, "port-80", ""));
    let settings = format!("/apps/{}/settings", project.id(APP));
    project.dashboard("PUT", &settings, json!({ "port": 90 }));
    assert_eq!(live(&project)["status"], "Failed");

    project.converges(on_port(90, "needs-TOKEN", r#"env = { TOKEN = "1" }"#));
    assert_fields(
        &live(&project),
        json!({ "status": "Ready", "image_tag": "needs-TOKEN", "version": "2" }),
    );
}

#[test]
fn a_redeploy_whose_replicas_fail_is_an_error_and_is_offered_again() {
    let project = project();
    project.applies(image_app(""));
    let old = replicas(&project, "name");
    project
        .sandbox()
        .fail_next_rollout("The app ran out of memory", true);
    (project
        .write(image_app(r#"start_command = "serve""#))
        .apply()
        .fails())
    .says("Can't set `start_command` of the app api")
    .says("the old ones go on serving")
    .says("The app ran out of memory");

    (project.apply().succeeds())
        .says("did not go live")
        .says("~ resource");
    assert_eq!(replicas(&project, "ready"), [true, true]);
    assert!(
        replicas(&project, "name")
            .iter()
            .all(|name| !old.contains(name))
    );
    project.assert_empty_plan();
}

#[test]
fn an_action_checks_the_replicas_and_takes_a_time_limit() {
    let project = project();
    if !project.cli().has(Feature::Actions) {
        return;
    }
    let actions = r#"
        action "cloider_restart_app" "it" {
          config { app_id = cloider_app.api.id }
        }
        action "cloider_deploy_app" "it" {
          config {
            app_id   = cloider_app.api.id
            timeouts = { invoke = "1s" }
          }
        }
    "#;
    project.applies(git_app("main", "") + actions);
    let invoke = |name| {
        project.run(&[
            "apply",
            "-auto-approve",
            &format!("-invoke=action.{name}.it"),
        ])
    };
    project
        .sandbox()
        .fail_next_rollout("The disk is full", true);
    invoke("cloider_restart_app")
        .fails()
        .says("The disk is full");

    let slow = crate::e2e::support::FOREVER;
    project
        .sandbox()
        .configure(|config| config.provisioning_time = slow);
    (invoke("cloider_deploy_app").fails())
        .says("the app api")
        .says("time limit of 1s")
        .says("timeouts = { invoke =");
}

#[test]
fn a_deploy_with_nothing_to_do_warns_of_an_app_that_is_down() {
    let project = project();
    if !project.cli().has(Feature::Actions) {
        return;
    }
    let id = Dashboard(&project).image_app(
        json!({ "image": "nginx" }),
        json!({ "app_name": "api", "port": 80 }),
    );
    project.sandbox().set_status(&id, "Failed").unwrap();
    project.write(format!(
        "action \"cloider_deploy_app\" \"it\" {{\nconfig {{ app_id = {id:?} }}\n}}"
    ));
    let invoke = [
        "apply",
        "-auto-approve",
        "-invoke=action.cloider_deploy_app.it",
    ];
    project
        .run(&invoke)
        .succeeds()
        .says("the app api is still Failed");
}

#[test]
fn a_refused_setting_is_the_only_one_blamed_and_leaves_nothing_to_do() {
    let project = project();
    project.applies(image_app(""));
    let refusal = objection("memory", "Memory must be between 64 and 128 MB");
    project.inject(refusal.on("setAppSettings"));
    project.write(image_app(
        "compute_mode = \"fixed\"\ncpu = 200\nmemory = 512",
    ));
    let output = project.apply();
    output.fails().says("Can't set `memory` of the app api");
    assert_blames(&output, "memory = 512");

    let forbidden = json!({ "errors": { "_": ["This API token is read only!"] } });
    project.inject(cloider_sandbox::Fault::json(403, forbidden).on("setAppSettings"));
    project.write(image_app("replicas = 3")).apply().fails();
    project.write(image_app("")).assert_empty_plan();
}
