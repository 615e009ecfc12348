use std::time::Duration;

use cloider_sandbox::Fault;
use harness::{Feature, Project};
use serde_json::json;

use super::{APP, deploys, git_app, image_app, variables};
use crate::BIN;
use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::{FOREVER, Steps};

const LISTS: &str = r#"
    env               = { PLAIN = "run", EMPTY = "" }
    secret_env        = { SECRET = "hidden-run\n" }
    build_env         = { PLAIN = "pack" }
    secret_build_env  = { SECRET = "hidden-pack" }
    build_args        = { PLAIN = "docker" }
    secret_build_args = { SECRET = "hidden-docker" }
"#;

#[test]
fn all_three_lists_go_with_the_first_build_and_later_each_deploys_only_as_it_must() {
    let project = Project::new(BIN);
    project.write(git_app("main", LISTS));
    project.apply().succeeds().never_says("hidden-");
    assert_eq!(deploys(&project), [1, 0, 0]);
    let expected = json!({
        "env": { "PLAIN": "run", "EMPTY": "", "SECRET": "hidden-run\n" },
        "build-env": { "PLAIN": "pack", "SECRET": "hidden-pack" },
        "build-args": { "PLAIN": "docker", "SECRET": "hidden-docker" },
    });
    for (list, values) in expected.as_object().unwrap() {
        assert_eq!(&variables(&project, list), values);
        let shown = Dashboard(&project).get(&format!("/apps/{}/{list}", project.id(APP)));
        assert!(!shown.to_string().contains("hidden-"), "{shown}");
    }
    project.assert_empty_plan();

    let restarted = LISTS.replace("run", "walk");
    project
        .write(git_app("main", &restarted))
        .apply()
        .succeeds();
    assert_eq!(deploys(&project), [1, 0, 1]);

    let rebuilt = restarted.replace("docker", "podman");
    project.write(git_app("main", &rebuilt)).apply().succeeds();
    assert_eq!(deploys(&project), [2, 0, 1]);
    assert_eq!(project.resource(APP)["version"], "2");

    project.write(git_app("main", "")).apply().succeeds();
    for list in ["env", "build-env", "build-args"] {
        assert_eq!(variables(&project, list), json!({}), "{list}");
    }
}

#[test]
fn a_secret_goes_although_its_removal_gets_a_502() {
    let project = Project::new(BIN);
    let both = r#"secret_env = { KEPT = "hidden-a", GONE = "hidden-b" }"#;
    project.write(image_app(both)).apply().succeeds();
    project.inject(Fault::status(502).on("setAppEnv"));
    project.write(image_app(r#"secret_env = { KEPT = "hidden-a" }"#));
    project.apply().succeeds();
    assert_eq!(variables(&project, "env"), json!({ "KEPT": "hidden-a" }));
}

#[test]
fn a_revert_removes_a_secret_whose_build_timed_out() {
    let project = Project::new(BIN);
    project.write(git_app("main", "")).apply().succeeds();
    let sandbox = project.sandbox();
    sandbox.configure(|config| config.provisioning_time = FOREVER);
    let more = "secret_build_args = { NEW = \"hidden\" }\ntimeouts = { update = \"2s\" }";
    project.write(git_app("main", more));
    project.apply().fails().says("time limit");
    assert_eq!(
        variables(&project, "build-args"),
        json!({ "NEW": "hidden" })
    );

    sandbox.configure(|config| config.provisioning_time = Duration::ZERO);
    sandbox.settle();
    project.write(git_app("main", "")).apply().succeeds();
    assert_eq!(variables(&project, "build-args"), json!({}));
    project.assert_empty_plan();
}

#[test]
fn drift_is_undone_but_a_secret_added_in_the_dashboard_is_left_alone() {
    let project = Project::new(BIN);
    project.write(image_app(
        "env = { PLAIN = \"ours\" }\nsecret_env = { SECRET = \"ours\" }",
    ));
    project.apply().succeeds();
    let edit = |secret: &str, extra| {
        let list = json!({ "env_vars": [
            { "key": "PLAIN", "value": "ours" },
            { "key": "SECRET", "value": secret, "secret": true },
            { "key": "THEIRS", "value": "their-secret", "secret": true },
            extra,
        ] });
        Dashboard(&project).put(&format!("/apps/{}/env", project.id(APP)), list);
    };
    edit(
        "ours",
        json!({ "key": "MORE", "value": "x", "secret": true }),
    );
    project.assert_empty_plan();

    edit("changed", json!({ "key": "STRAY", "value": "x" }));
    project.apply().succeeds().says("1 changed");
    assert_eq!(
        variables(&project, "env"),
        json!({ "PLAIN": "ours", "SECRET": "ours", "THEIRS": "their-secret" }),
    );
    assert!(!project.state().to_string().contains("their-secret"));
}

#[test]
fn a_write_only_variable_outlives_other_changes_and_goes_with_the_next_version() {
    let project = Project::new(BIN);
    if !project.cli().has(Feature::WriteOnlyAttributes) {
        return;
    }
    for (plain, secrets, version, expected) in [
        (
            1,
            r#"A = "a", B = "b""#,
            1,
            json!({ "N": "1", "A": "a", "B": "b" }),
        ),
        (
            2,
            r#"A = "a", B = "b""#,
            1,
            json!({ "N": "2", "A": "a", "B": "b" }),
        ),
        (2, r#"A = "new""#, 2, json!({ "N": "2", "A": "new" })),
    ] {
        project.write(image_app(&format!(
            "env = {{ N = {plain} }}\nsecret_env_wo = {{ {secrets} }}\nsecret_env_wo_version = {version}"
        )));
        project.apply().succeeds();
        assert_eq!(variables(&project, "env"), expected);
    }
}
