//! `examples/production`, as it is checked in.

use std::fs;
use std::time::Duration;

use cloider_sandbox::Readings;
use harness::{Feature, Project};
use serde_json::json;

use crate::e2e::dashboard::{Dashboard, column, project_under, text};
use crate::e2e::secrets::assert_never_saved;

const PAYMENT_KEY: &str = "payment-key-for-the-test";

fn comes_up_plans_empty_and_goes(project: Project) {
    if !project.cli().has(Feature::WriteOnlyAttributes) {
        return;
    }
    project.copy("examples/production", "");
    project.env("TF_VAR_payment_key", PAYMENT_KEY);
    project.plan().apply().succeeds().never_says("Warning");
    project.assert_empty_plan();
    assert_wired(&project);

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
