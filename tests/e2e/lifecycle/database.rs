use std::time::Duration;

use harness::Project;
use serde_json::{Value, json};

use crate::e2e::support::*;

/// Expects state to hold the password and the certificate that the API now gives.
#[track_caller]
pub fn assert_current_secrets(project: &Project, address: &str) {
    let id = project.id(address);
    let get = |what| project.dashboard("GET", &format!("/database/{what}?id={id}"), Value::Null);
    let secrets = json!({ "password": get("password"), "ca_certificate": get("cert") });
    assert_has(&project.resource(address), secrets);
}

#[test]
fn each_engine_is_created_with_its_defaults() {
    let project = project();
    let engines = [
        ("postgresql", "18", true),
        ("mysql", "9", true),
        ("mongodb", "8", true),
        ("redis", "8", false),
    ];
    project.converges(resource(
        DATABASE,
        &[
            &format!("for_each = toset({:?})", engines.map(|(engine, ..)| engine)),
            r#"name = "my-${each.key}""#,
            "engine = each.key",
        ],
    ));
    for (engine, version, ssl) in engines {
        let address = format!("{DATABASE}[{engine:?}]");
        let path = format!("/databases/{}", project.id(&address));
        let shown = project.dashboard("GET", &path, Value::Null);
        let port: u16 = shown["database_port"].as_str().unwrap().parse().unwrap();
        let state = project.resource(&address);
        assert_has(
            &state,
            json!({
                "engine": engine, "version": version, "ssl": ssl, "plan": "hobby",
                "user": format!("my_{engine}_user"), "label": format!("my-{engine}"),
                "trusted_sources": ["*"], "paused": false, "status": "Ready",
                "host": shown["host"], "private_host": shown["private_host"], "port": port,
            }),
        );
        assert!(state["password"].is_string() && state["created_at"].is_string());
        if ssl {
            assert_current_secrets(&project, &address);
        } else {
            assert_eq!(state["ca_certificate"], Value::Null);
        }
    }
}

#[test]
fn changes_come_after_a_resume_and_before_a_pause_and_each_restart_is_awaited() {
    let project = project_with(|config| {
        config.provisioning_time = Duration::from_millis(200);
        config.readings.refuse_in_transition = true;
        config.readings.status_lag = Duration::from_millis(100);
    });
    let settings = |label: &str, source: &str, ssl: bool, plan: &str, paused: bool| {
        let arguments = format!(
            "label = {label:?}\ntrusted_sources = [{source:?}]\nssl = {ssl}\nplan = {plan:?}\npaused = {paused}"
        );
        project.applies(database(&[
            r#"user = "shop""#,
            r#"version = "18""#,
            &arguments,
        ]));
        let status = if paused { "Paused" } else { "Ready" };
        let expected = json!({
            "label": label, "trusted_sources": [source], "ssl": ssl, "plan": plan,
            "status": status, "user": "shop",
        });
        let state = project.resource(DATABASE);
        assert_has(&state, expected);
        assert_eq!(state["ca_certificate"].is_string(), ssl);
        assert_eq!(project.listed("/databases", "status"), [status]);
        project.take_writes()
    };
    let changes = [
        "setDatabaseLabel",
        "setDatabaseTrustedSources",
        "setDatabaseSsl",
        "resizeDatabase",
    ];

    let created = settings("first", "10.1.0.0/16", false, "starter", true);
    assert_eq!(
        created,
        ["createDatabase", "setDatabaseLabel", "pauseDatabase"]
    );
    let resumed = settings("second", "10.2.0.0/16", true, "basic", false);
    assert_eq!(resumed, [&["resumeDatabase"], &changes[..]].concat());
    assert_current_secrets(&project, DATABASE);
    let paused = settings("third", "10.3.0.0/16", false, "pro", true);
    assert_eq!(paused, [&changes[..], &["pauseDatabase"]].concat());

    project.assert_empty_plan().destroy().succeeds();
    assert_eq!(project.take_writes(), ["deleteDatabase"]);
    assert!(project.listed("/databases", "hashed_id").is_empty());
}

#[test]
fn a_database_changed_or_deleted_in_the_dashboard_is_put_back() {
    let project = project();
    project.applies(database(&[r#"label = "orders""#, "ssl = true"]));
    let path = format!("/databases/{}", project.id(DATABASE));
    project.dashboard(
        "PUT",
        &format!("{path}/label"),
        json!({ "database_label": "other" }),
    );
    project.dashboard("PUT", &format!("{path}/ssl"), json!({ "ssl": false }));
    project.dashboard("POST", &format!("{path}/pause"), Value::Null);

    project.apply().succeeds();
    let expected = json!({ "database_label": "orders", "ssl": true, "status": "Ready" });
    assert_has(&project.dashboard("GET", &path, Value::Null), expected);
    assert_current_secrets(&project, DATABASE);

    project.dashboard("DELETE", &path, Value::Null);
    project.plan().says("1 to add, 0 to change, 0 to destroy");
}

#[test]
fn rotated_secrets_are_refetched_after_an_update_or_on_request() {
    let project = project();
    project.applies(database(&[]));
    let rotate = || {
        let id = project.id(DATABASE);
        project.sandbox().rotate_database_password(&id).unwrap();
        project.sandbox().rotate_database_ca(&id).unwrap();
    };

    rotate();
    let renamed = database(&[r#"label = "renamed""#]);
    project.applies(&renamed);
    project.refresh().succeeds();
    assert_current_secrets(&project, DATABASE);

    rotate();
    project.write(renamed + "provider \"cloider\" { refresh_credentials = true }");
    project.refresh().succeeds();
    assert_current_secrets(&project, DATABASE);
}
