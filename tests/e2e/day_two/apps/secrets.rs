//! Secrets that change, or stop being secret, while an app runs.

use harness::{Feature, Project};
use serde_json::{Value, json};

use crate::e2e::apps::{APP, deploys, git_app, image_app};
use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::{Steps, TOKEN, project, registry, token};

fn with_write_only() -> Option<Project> {
    Some(project()).filter(|one| one.cli().has(Feature::WriteOnlyAttributes))
}

fn variables(project: &Project, list: &str) -> Value {
    Dashboard(project).variables(&project.id(APP), list)
}

#[test]
fn a_trigger_sends_the_secret_of_a_token_that_is_replaced() {
    let Some(project) = with_write_only() else {
        return;
    };
    let app = image_app(
        r#"
        image_username     = "ci"
        image_password_wo  = cloider_registry_token.main.secret
        secret_env_wo      = { TOKEN = cloider_registry_token.main.secret }
        write_only_trigger = cloider_registry_token.main.id
        "#,
    );
    project.applies(registry(&[]) + &token(&[]) + &app);
    let first = project.resource(TOKEN)["secret"].take();

    let replace = format!("-replace={TOKEN}");
    project
        .run(&["apply", "-auto-approve", &replace])
        .succeeds();
    let second = project.resource(TOKEN)["secret"].take();
    assert_ne!(first, second);
    let password = project.sandbox().registry_password(&project.id(APP));
    assert_eq!(second, password.unwrap());
    assert_eq!(variables(&project, "env"), json!({ "TOKEN": second }));
    assert_eq!(deploys(&project), [1, 0, 1]);
    (project.try_plan().succeeds())
        .says("No changes")
        .never_says("secret_env_wo");
}

#[test]
fn a_plan_says_what_to_set_for_a_write_only_change_that_it_cannot_send() {
    let Some(project) = with_write_only() else {
        return;
    };
    project.applies(git_app(
        "main",
        r#"
        secret_build_args_wo        = { A = "1", B = "2" }
        secret_build_env_wo_version = 1
        "#,
    ));
    let changed = r#"
        secret_env_wo               = { TOKEN = "new" }
        secret_build_args_wo        = { A = "1", C = "3" }
        secret_build_env_wo_version = 1
    "#;
    let unsent = format!("{changed}secret_build_env_wo = {{ D = \"4\" }}");
    (project
        .write(git_app("main", &unsent))
        .try_plan()
        .succeeds())
    .says("Set `secret_env_wo_version`")
    .says("Change `secret_build_env_wo_version`")
    .says("It has gained C")
    .says("Set `secret_build_args_wo_version`");

    project.applies(git_app(
        "main",
        &format!("{changed}write_only_trigger = \"1\""),
    ));
    assert_eq!(variables(&project, "env"), json!({ "TOKEN": "new" }));
    assert_eq!(
        variables(&project, "build-args"),
        json!({ "A": "1", "C": "3" })
    );
    assert_eq!(project.sandbox().count("setAppBuildEnv"), 0);

    let fewer = "secret_env_wo = { TOKEN = \"new\" }\nwrite_only_trigger = \"1\"";
    (project.write(git_app("main", fewer)).try_plan().succeeds())
        .says("It no longer has A, C")
        .never_says("secret_env_wo_version");
}

#[test]
fn a_plan_does_not_claim_that_an_ignored_write_only_map_was_emptied() {
    let Some(project) = with_write_only() else {
        return;
    };
    let app = |ignored: &str| {
        image_app(&format!(
            r#"
            secret_env_wo         = {{ TOKEN = "kept" }}
            secret_env_wo_version = 1
            lifecycle {{ ignore_changes = {ignored} }}
            "#
        ))
    };
    project.applies(app("[]"));
    for ignored in ["all", "[secret_env_wo]"] {
        (project.write(app(ignored)).apply().succeeds())
            .says("No changes")
            .says("unless `ignore_changes` covers it")
            .never_says("has left");
    }
    assert_eq!(variables(&project, "env"), json!({ "TOKEN": "kept" }));
}

#[test]
fn a_secret_that_loses_its_flag_is_not_shown_and_gets_it_back() {
    let project = project();
    let mut lists = vec![("env", "secret_env"), ("build-env", "secret_build_env")];
    lists.push(if project.cli().supports(Feature::WriteOnlyAttributes) {
        ("build-args", "secret_build_args_wo")
    } else {
        ("build-args", "secret_build_args")
    });
    let maps = lists.iter();
    let maps = maps.map(|(_, map)| format!("{map} = {{ TOKEN = \"hidden-value\" }}\n"));
    project.applies(git_app("main", &maps.collect::<String>()));
    let path = |list| format!("/apps/{}/{list}", project.id(APP));
    for (list, _) in &lists {
        let exposed = json!([{ "key": "TOKEN", "value": null, "secret": false }]);
        project.dashboard("PUT", &path(list), json!({ "env_vars": exposed }));
    }

    // A refresh that is saved must not make the next one forget whose the variable is.
    (project.refresh().succeeds())
        .says("TOKEN of the app api is no longer secret")
        .never_says("hidden-value");
    assert!(!project.resource(APP).to_string().contains("hidden-value"));
    project.apply().succeeds().never_says("hidden-value");
    for (list, _) in &lists {
        assert_eq!(project.listed(&path(list), "secret"), [true], "{list}");
        assert_eq!(
            variables(&project, list),
            json!({ "TOKEN": "hidden-value" })
        );
    }
    project.assert_empty_plan();
}

#[test]
fn a_plan_says_what_to_set_for_a_write_only_value_on_an_imported_app() {
    let Some(project) = with_write_only() else {
        return;
    };
    let made = json!({ "app_name": "api", "port": 80 });
    Dashboard(&project).image_app(json!({ "image": "nginx" }), made);
    project.write(image_app(r#"secret_env_wo = { TOKEN = "new" }"#));
    project.import(APP, "api").succeeds();
    (project.try_plan().succeeds())
        .says("may not have reached the app api")
        .says("Set `secret_env_wo_version`");
}
