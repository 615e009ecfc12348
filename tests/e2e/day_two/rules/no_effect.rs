//! An argument that the API ignores where it stands gets a warning, and still applies.

use serde_json::{Value, json};

use super::cases::Said::{Nothing, Warning};
use super::cases::{self, Case};
use crate::e2e::support::*;

#[test]
fn the_plan_warns_of_each_argument_that_has_no_effect() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("app", "cpu = 500", Warning(r#"`cpu` has no effect: Cloider uses `cpu` only when `compute_mode` is "autoscaling" or "fixed". Here `compute_mode` is unset, and so "automatic"."#)),
        ("app", "memory = 512", Warning("`memory` has no effect")),
        ("app", "cpu_threshold = 5", Warning("`cpu_threshold` has no effect")),
        ("app", r#"compute_mode = "fixed"; memory_threshold = 50"#, Warning(r#"Here `compute_mode` is "fixed"."#)),
        ("app", r#"compute_mode = "fixed"; replicas = 4; max_replicas = 3"#, Warning("`max_replicas` has no effect")),
        ("app", r#"compute_mode = "fixed"; cpu = 500; memory = 512"#, Nothing),
        ("app", r#"compute_mode = "fixed"; cpu = 2"#, Warning("For 2 CPU, write 2000")),
        ("app", r#"compute_mode = cloider_bucket.other.id; cpu = 500"#, Nothing),
        ("app", "max_replicas = 4", Nothing),
        ("app", r#"env = { PORT = "3000" }"#, Warning("PORT in `env` has no effect")),
        ("app", r#"env = { PORT = "80" }"#, Nothing),
        ("app", "secret_build_env_wo_version = 1", Warning("`secret_build_env_wo_version` has no effect")),
        ("bucket", r#"index_document = "home.html""#, Warning("only when `website` is true")),
        ("bucket", r#"error_document = "404.html""#, Warning("`error_document` has no effect")),
        ("bucket", r#"index_document = "index.html"; error_document = """#, Nothing),
        ("bucket", r#"public = true; website = true; error_document = "404.html""#, Nothing),
        ("bucket_object", r#"content = ""; source = "case0.tf""#, Warning("`content` has no effect")),
        ("cluster", "is_ha = true", Warning("not offered yet")),
    ];
    let project = project();
    cases::write(&project, cases);
    cases::assert_plan(&project, cases);
}

#[test]
fn a_size_is_warned_of_only_while_the_apps_own_mode_ignores_it() {
    let project = project();
    let arguments = [
        r#"name = "api""#,
        r#"image = "nginx""#,
        "port = 80",
        "cpu = 500",
    ];
    let output = project.applies(resource("cloider_app.main", &arguments));
    output.says("`cpu` has no effect");
    assert_ne!(project.listed("/apps", "cpu"), [500]);
    project.try_plan().succeeds().says("`cpu` has no effect");

    let path = format!("/apps/{}/settings", project.id("cloider_app.main"));
    project.dashboard("PUT", &path, json!({ "port": 80, "compute_mode": "fixed" }));
    project.apply().succeeds().never_says("has no effect");
    assert_eq!(project.listed("/apps", "cpu"), [500]);
}

#[test]
fn build_variables_that_the_apps_builder_does_not_read_are_warned_of() {
    let project = project();
    let connections = project.dashboard("GET", "/git/github/installations", Value::Null);
    let connection = connections["installations"][0]["hashed_id"]
        .as_str()
        .unwrap();
    let path = format!("/git/github/installations/{connection}/repos");
    let repository = &project.dashboard("GET", &path, Value::Null)["repos"][0]["full_name"];
    let arguments = [
        r#"name = "api""#,
        &format!("git_repository = {repository}"),
        r#"git_branch = "main""#,
        "port = 80",
        r#"build_env = { A = "1" }"#,
        r#"build_args = { A = "1" }"#,
    ];
    project.applies(resource("cloider_app.main", &arguments));
    let (used, idle) = match project.listed("/apps", "builder")[0].as_str() {
        Some("dockerfile") => ("build_args", "build_env"),
        _ => ("build_env", "build_args"),
    };
    (project.try_plan().succeeds())
        .says(&format!("`{idle}` has no effect"))
        .never_says(&format!("`{used}` has no effect"));
}
