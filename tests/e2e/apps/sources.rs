//! Where an app comes from, how it runs, and how often a change deploys it.

use std::time::Duration;

use cloider_sandbox::Config;
use harness::{Action, Project};
use serde_json::json;

use super::{APP, app, deploys, git_app, image_app, live};
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields};

#[test]
fn an_image_app_deploys_once_per_endpoint_that_a_change_touches() {
    let config = Config {
        provisioning_time: Duration::from_millis(300),
        ..Config::default()
    };
    let project = Project::builder(BIN).sandbox(config).build();
    let first = image_app("image_tag = \"1.0\"\nenv = { A = \"1\" }\nreplicas = 2");
    project.write(first).apply().succeeds();
    assert_eq!(deploys(&project), [1, 0, 0]);
    assert_fields(
        &project.resource(APP),
        json!({ "status": "Ready", "version": "1", "compute_mode": "automatic", "replicas": 2 }),
    );

    project.write(image_app(
        r#"
        image_tag             = "2.0"
        env                   = { A = "2", B = "3" }
        secret_env            = { C = "hidden-value" }
        start_command         = "serve"
        compute_mode          = "autoscaling"
        replicas              = 3
        max_replicas          = 6
        cpu                   = 500
        memory                = 512
        memory_threshold      = 60
        health_check_path     = "/health"
        health_check_interval = 20
        "#,
    ));
    project.apply().succeeds().never_says("hidden-value");
    assert_eq!(deploys(&project), [2, 1, 1]);
    let expected = json!({
        "status": "Ready", "version": "2", "image_tag": "2.0", "start_command": "serve",
        "compute_mode": "autoscaling", "replicas": 3, "max_replicas": 6, "cpu": 500,
        "memory": 512, "cpu_threshold": 80, "memory_threshold": 60,
        "health_check_path": "/health", "health_check_interval": 20, "health_check_timeout": 5,
    });
    assert_fields(&live(&project), expected.clone());
    assert_fields(&project.resource(APP), expected);
    project.assert_empty_plan();

    let fewer = image_app("image_tag = \"2.0\"");
    project.write(fewer).apply().succeeds();
    assert_fields(
        &live(&project),
        json!({ "start_command": "", "health_check_path": "", "replicas": 3, "cpu": 500 }),
    );
}

#[test]
fn each_git_provider_builds_a_web_app_or_a_cron_job() {
    let project = Project::new(BIN);
    project.write(
        r#"
        resource "cloider_app" "github" {
          name           = "api"
          git_repository = "acme/api"
          git_branch     = "main"
          port           = 8080
        }
        resource "cloider_app" "gitlab" {
          name           = "web"
          git_provider   = "gitlab"
          git_repository = "acme/web"
          git_branch     = "release"
          auto_deploy    = false
          port           = 3000
        }
        data "cloider_git_connections" "bitbucket" { git_provider = "bitbucket" }
        resource "cloider_app" "bitbucket" {
          name              = "worker"
          git_provider      = "bitbucket"
          git_connection_id = data.cloider_git_connections.bitbucket.connections[0].id
          git_repository    = "acme/worker"
          git_branch        = "main"
          schedule          = "@daily"
          start_command     = "python sweep.py"
        }
        "#,
    );
    project.apply().succeeds();
    project.assert_empty_plan();

    let expected = json!({
        "github": { "git_provider": "GitHub", "builder": "dockerfile", "auto_deploy": true },
        "gitlab": { "git_provider": "GitLab", "repo_branch": "release", "auto_deploy": false },
        "bitbucket": { "git_provider": "Bitbucket", "schedule": "@daily", "port": 0 },
    });
    for (name, fields) in expected.as_object().unwrap() {
        let id = project.id(&format!("cloider_app.{name}"));
        let shown = Dashboard(&project).get(&format!("/apps/{id}"));
        assert_fields(&shown, fields.clone());
        assert_eq!(project.sandbox().app_activity(&id).unwrap().builds, 1);
    }
    assert_fields(
        &project.resource("cloider_app.bitbucket"),
        json!({ "port": null, "replicas": null, "image": null }),
    );
}

#[test]
fn a_new_branch_builds_once_and_the_push_switch_not_at_all() {
    let project = Project::new(BIN);
    for (branch, auto_deploy, builds) in [("main", true, 1), ("main", false, 1), ("next", false, 2)]
    {
        project.write(git_app(branch, &format!("auto_deploy = {auto_deploy}")));
        project.apply().succeeds();
        assert_eq!(deploys(&project), [builds, 0, 0]);
        assert_fields(
            &live(&project),
            json!({ "repo_branch": branch, "auto_deploy": auto_deploy }),
        );
    }
}

#[test]
fn a_schedule_changes_in_place_but_another_kind_of_app_is_a_replacement() {
    let project = Project::new(BIN);
    let cron = |schedule: &str| app(&format!("image = \"nginx\"\nschedule = {schedule:?}"));
    project.write(cron("@daily")).apply().succeeds();
    (project.write(cron("0 3 * * MON")).apply().succeeds()).says("0 added, 1 changed");
    assert_eq!(live(&project)["schedule"], "0 3 * * MON");

    let from_git = "git_repository = \"acme/api\"\ngit_branch = \"main\"\nschedule = \"@daily\"";
    for other in [image_app(""), app(from_git)] {
        (project.write(other).try_plan().succeeds())
            .says("must be replaced")
            .says("its data is lost");
    }
}

#[test]
fn a_tag_that_ci_moves_is_left_alone_unless_the_configuration_names_one() {
    let project = Project::new(BIN);
    project.write(image_app("").replace("nginx", "nginx:1.0"));
    project.try_plan().fails().says("its tag in `image_tag`");

    project.write(image_app("")).apply().succeeds();
    assert_eq!(live(&project)["image_tag"], "latest");
    let deploy = format!("/apps/{}/builds/image", project.id(APP));
    Dashboard(&project).post(&deploy, json!({ "tag": "sha-1234" }));
    project.assert_empty_plan();

    project.write(image_app("replicas = 3")).apply().succeeds();
    assert_eq!(live(&project)["image_tag"], "sha-1234");
    assert_eq!(deploys(&project), [2, 1, 0]);

    let plan = project.write(image_app("image_tag = \"latest\"")).plan();
    plan.assert_action(APP, Action::Update);
}

#[test]
fn a_paused_app_takes_variables_but_no_change_that_deploys() {
    let project = Project::new(BIN);
    project.write(image_app("paused = true")).apply().succeeds();
    let with_variable = image_app("paused = true\nenv = { A = \"1\" }");
    project.write(with_variable).apply().succeeds();
    assert_eq!(live(&project)["status"], "Paused");
    assert_eq!(super::variables(&project, "env"), json!({ "A": "1" }));

    project.write(image_app("paused = true\nimage_tag = \"2.0\""));
    (project.try_plan().fails())
        .says("Can't change `image_tag` of a paused app")
        .says("paused = false");

    project.write(image_app("paused = false\nimage_tag = \"2.0\""));
    project.apply().succeeds();
    assert_fields(
        &live(&project),
        json!({ "status": "Ready", "image_tag": "2.0" }),
    );
    assert_eq!(deploys(&project), [2, 0, 0]);
}

#[test]
fn a_protected_app_survives_a_destroy() {
    let project = Project::new(BIN);
    project.write(image_app("deletion_protection = true"));
    project.apply().succeeds();
    project.destroy().fails().says("deletion protection");
    assert_eq!(project.sandbox().count("deleteApp"), 0);
    assert_eq!(deploys(&project), [1, 0, 0]);
}

#[test]
fn an_imported_app_is_neither_replaced_nor_deployed_for_what_the_api_does_not_show() {
    let project = Project::new(BIN);
    let made = json!({ "app_name": "api", "port": 80 });
    let id = Dashboard(&project).github_app("acme/api", made);
    let arguments = r#"
        git_provider      = "github"
        git_connection_id = data.cloider_git_connections.github.connections[0].id
    "#;
    let connections = r#"data "cloider_git_connections" "github" { git_provider = "github" }"#;
    project.write(git_app("main", arguments) + connections);
    project.import(APP, "api").succeeds();
    project.apply().succeeds().says("0 destroyed");
    assert_eq!(project.id(APP), id);
    assert_eq!(deploys(&project), [1, 0, 0]);
    project.assert_empty_plan();
}

#[test]
fn arguments_that_do_not_go_together_are_refused_before_any_request() {
    let project = Project::new(BIN);
    let cases = [
        (
            "image = \"nginx\"\nport = 80\nschedule = \"@daily\"",
            "`schedule`",
        ),
        ("git_repository = \"acme/api\"\nport = 80", "`git_branch`"),
        (
            "image = \"nginx\"\nport = 80\nbuild_args = { A = \"1\" }",
            "`build_args`",
        ),
        (
            "image = \"nginx\"\nschedule = \"@daily\"\nreplicas = 2",
            "`replicas`",
        ),
        (
            "image = \"nginx\"\nport = 80\nenv = { \"1ST\" = \"\" }",
            "1ST",
        ),
        (
            "image = \"a\"\nport = 80\nenv = { TWICE = \"1\" }\nsecret_env = { TWICE = \"2\" }",
            "TWICE",
        ),
    ];
    for (index, (arguments, _)) in cases.iter().enumerate() {
        let block = app(arguments).replacen("\"api\"", &format!("\"case_{index}\""), 1);
        project.file(format!("{index}.tf"), block);
    }
    let report = project.run(&["validate", "-json"]).fails().json();
    let diagnostics = report["diagnostics"].as_array().unwrap();
    for (index, (arguments, culprit)) in cases.iter().enumerate() {
        let mut own = (diagnostics.iter())
            .filter(|one| one["range"]["filename"] == format!("{index}.tf"))
            .map(|one| format!("{} {}", one["summary"], one["detail"]));
        assert!(
            own.any(|said| said.contains(culprit)),
            "{arguments}: {report:#}"
        );
    }
    assert!(project.sandbox().requests().is_empty());
}
