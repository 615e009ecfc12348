//! `examples/production`, as it is checked in.

use std::fs;
use std::time::Duration;

use cloider_sandbox::{AppActivity, Readings};
use harness::{Feature, Project};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::e2e::dashboard::{Dashboard, column, project_under, text};
use crate::e2e::secrets::assert_never_saved;

const PAYMENT_KEY: &str = "payment-key-for-the-test";

fn comes_up_plans_empty_and_goes(project: Project) {
    if !project.cli().has(Feature::WriteOnlyAttributes) {
        return;
    }
    project.copy("examples/production", "");
    project.env("TF_VAR_payment_key", PAYMENT_KEY);
    let applied = project.plan().apply();
    applied.succeeds().says("Warning: `secret_key` is stored");
    assert_eq!(applied.stdout.matches("Warning").count(), 1, "{applied}");
    assert_wired(&project);
    an_edit_in_each_folder_gives_one_build_and_one_upload(&project);
    project.assert_empty_plan();

    project.destroy().succeeds();
    let dashboard = Dashboard(&project);
    for list in [
        "/apps",
        "/databases",
        "/domains",
        "/buckets",
        "/registry/tokens",
    ] {
        assert_eq!(dashboard.get(list), json!([]), "{list}");
    }
    let projects = column(&dashboard.get("/registry/projects"), "name");
    assert!(
        projects.iter().all(|name| name.starts_with("cloider-apps")),
        "{projects:?}"
    );
}

fn an_edit_in_each_folder_gives_one_build_and_one_upload(project: &Project) {
    let (sandbox, app) = (project.sandbox(), project.id("cloider_app.api"));
    let (server, page) = ("print('new')\n", "<h1>New</h1>\n");
    project
        .file("api/server.py", server)
        .file("site/index.html", page);
    let before = sandbox.app_activity(&app).unwrap();
    sandbox.clear_requests();
    project
        .apply()
        .succeeds()
        .says("0 added, 2 changed, 0 destroyed");

    let writes = sandbox
        .requests()
        .into_iter()
        .filter(|one| !one.method.is_safe());
    let mut writes: Vec<_> = writes.map(|one| one.operation).collect();
    writes.sort_unstable();
    assert_eq!(
        writes,
        [
            "confirmBuildUpload",
            "s3PutObject",
            "startUploadBuild",
            "storageUpload"
        ]
    );
    let builds = before.builds + 1;
    assert_eq!(
        sandbox.app_activity(&app).unwrap(),
        AppActivity { builds, ..before }
    );
    assert_eq!(
        sandbox.app_files(&app).unwrap()["server.py"].sha256,
        format!("{:x}", Sha256::digest(server))
    );
    let site = project.id("cloider_bucket.site");
    assert_eq!(sandbox.object(&site, "index.html").unwrap().bytes, page);
}

fn assert_wired(project: &Project) {
    let (dashboard, app) = (Dashboard(project), project.id("cloider_app.api"));
    let database = project.id("cloider_database.orders");
    let trusted = &dashboard.get(&format!("/databases/{database}"))["trusted_sources"];
    assert_eq!(column(trusted, "code"), [app.as_str()]);
    let password = dashboard.password(&database);
    let variables = dashboard.variables(&app, "env");
    assert!(text(&variables["DATABASE_URL"]).contains(password.trim()));
    assert_eq!(text(&variables["PAYMENT_KEY"]).trim(), PAYMENT_KEY);
    assert_never_saved(project, &[&password, PAYMENT_KEY]);

    let shown = dashboard.get(&format!("/apps/{app}"));
    assert_eq!(shown["url"], project.output("api_url"));
    let records = dashboard.get("/domains/example.com/dns-records");
    let types = column(&records, "record_type");
    assert_eq!(types, ["ALIAS", "MX", "TXT", "TXT"]);

    let site = project.id("cloider_bucket.site");
    let page = project.sandbox().object(&site, "index.html").unwrap();
    assert_eq!(
        page.bytes,
        fs::read(project.dir().join("site/index.html")).unwrap()
    );
    assert!(dashboard.get(&format!("/buckets/{site}"))["policy"].is_string());
    let registry = project.id("cloider_registry.images");
    let retention = dashboard.get(&format!("/registry/projects/{registry}/retention"));
    assert_eq!(retention["schedule"]["every"], "daily");
}

#[test]
fn the_production_stack_comes_up_in_one_apply_and_goes_in_one_destroy() {
    comes_up_plans_empty_and_goes(project_under(Readings::default()));
}

#[test]
fn the_production_stack_also_suits_a_slow_api_that_respells_everything() {
    let project = project_under(Readings::all());
    project.sandbox().configure(|config| {
        config.provisioning_time = Duration::from_millis(400);
        config.list_lag = Duration::from_millis(200);
        config.busy_time = Duration::from_millis(200);
    });
    comes_up_plans_empty_and_goes(project);
}
