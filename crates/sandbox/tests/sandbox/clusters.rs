use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use cloider_sandbox::{Config, Sandbox};
use serde_json::{Value, json};

use crate::client::{Client, NONE, PROVISIONING, column, string};

pub fn named(name: &str) -> Value {
    json!({ "cluster_name": name, "cluster_version": "1.34" })
}

pub fn tour(client: &Client) {
    assert_eq!(client.get("/clusters/services"), NONE);
    let id = string(&client.ok("POST /clusters", named("web"))["hashed_id"]);
    let (status, kubeconfig) = (
        format!("/clusters/{id}/status"),
        format!("/clusters/{id}/kubeconfig"),
    );
    assert_eq!(client.get(&kubeconfig), "");
    for expected in ["Creating", "Starting", "Ready"] {
        assert_eq!(client.get(&status), expected);
        client.sandbox.advance(PROVISIONING / 2);
    }
    let first = client.get(&kubeconfig);
    let parsed: Value = serde_saphyr::from_str(&string(&first)).unwrap();
    let authority = BASE64_STANDARD
        .decode(string(
            &parsed["clusters"][0]["cluster"]["certificate-authority-data"],
        ))
        .unwrap();
    assert!(authority.starts_with(b"-----BEGIN CERTIFICATE-----"));
    assert_eq!(
        column(&client.get("/clusters/services")[0]["services"], "service"),
        json!(["web", "gateway"])
    );
    client
        .stranger()
        .refused(&format!("GET {status}"), NONE, 404, "Not Found");

    for (action, during, after) in [
        ("pause", "Pausing", "Paused"),
        ("resume", "Starting", "Ready"),
    ] {
        assert_eq!(
            client.ok(&format!("POST /clusters/{id}/{action}"), NONE)[0]["status"],
            during
        );
        client.sandbox.settle();
        assert_eq!(client.get(&status), after);
        assert_eq!(client.get(&kubeconfig), first);
    }
    client.ready("/clusters", named("web"));
    assert_eq!(
        column(&client.get("/clusters"), "cluster_label"),
        json!(["web-1", "web"])
    );
    assert_eq!(
        client.ok(&format!("DELETE /clusters/{id}"), NONE)[1]["status"],
        "Terminating"
    );
    client.ok(&format!("POST /clusters/{id}/resume"), NONE);
    client.sandbox.settle();
    assert_eq!(client.get(&status), "Terminated");
    assert_eq!(
        column(&client.get("/clusters"), "cluster_label"),
        json!(["web-1"])
    );
}

#[test]
fn one_answer_names_every_broken_rule() {
    let answer = Client::new().refused(
        "POST /clusters",
        json!({ "cluster_name": "1A", "is_ha": true }),
        400,
        "",
    );
    let expected = json!({
        "cluster_name": ["Cluster name can not be upper case", "Cluster name can not start with numbers"],
        "cluster_version": ["Invalid cluster version!"],
        "is_ha": ["HA clusters are not supported at the moment!"],
    });
    assert_eq!(answer, json!({ "errors": expected, "data": null }));
}

#[test]
fn lists_lag_while_single_reads_do_not() {
    let lag = Duration::from_secs(600);
    let client = Client::of(Sandbox::new(Config {
        list_lag: lag,
        provisioning_time: lag / 2,
        ..Config::default()
    }));
    let id = string(&client.ok("POST /clusters", named("web"))["hashed_id"]);
    for listed in [json!([]), json!(["Creating"]), json!(["Ready"])] {
        client.sandbox.advance(lag / 2);
        assert_eq!(client.get(&format!("/clusters/{id}/status")), "Ready");
        assert_eq!(column(&client.get("/clusters"), "status"), listed);
    }
}

#[test]
fn a_failed_cluster_can_stay_failed_for_a_while_after_its_delete() {
    let client = Client::new();
    client.sandbox.configure(|config| {
        config.readings.status_lag = PROVISIONING;
        config.readings.deleted_404 = true;
    });
    client.sandbox.fail_next_create();
    let id = client.ready("/clusters", named("web"));
    assert_eq!(
        client.ok(&format!("DELETE /clusters/{id}"), NONE)[0]["status"],
        "Failed"
    );
    client.sandbox.advance(PROVISIONING);
    assert_eq!(client.get("/clusters")[0]["status"], "Terminating");
    client.sandbox.advance(PROVISIONING);
    client.refused(
        &format!("GET /clusters/{id}/status"),
        NONE,
        404,
        "Not Found",
    );
}

#[test]
fn the_kubeconfig_can_vanish_change_or_be_given() {
    let client = Client::new();
    client.sandbox.configure(|config| {
        config.readings = cloider_sandbox::Readings::choose(|name| name != "text-newline")
    });
    let id = client.ready("/clusters", named("web"));
    let path = format!("/clusters/{id}/kubeconfig");
    let first = client.get(&path);
    client.ok(&format!("POST /clusters/{id}/pause"), NONE);
    client.refused(&format!("GET {path}"), NONE, 404, "Not Found");
    client.refused(&format!("POST /clusters/{id}/resume"), NONE, 409, "busy");
    client.sandbox.settle();
    client.ok(&format!("POST /clusters/{id}/resume"), NONE);
    client.sandbox.settle();
    assert_ne!(client.get(&path), first);
    client
        .sandbox
        .configure(|config| config.kubeconfig = Some("kind: Config".to_owned()));
    assert_eq!(client.get(&path), "kind: Config");
}

#[test]
fn ids_follow_the_seed() {
    let id = |seed| {
        Client::of(Sandbox::new(Config {
            seed,
            ..Config::default()
        }))
        .ready("/clusters", named("web"))
    };
    assert_eq!(id(7), id(7));
    assert_ne!(id(7), id(8));
}

#[test]
fn a_set_status_stays() {
    let sandbox = Client::new().sandbox;
    let id = string(&sandbox.call("POST", "/clusters", named("web")).1["hashed_id"]);
    sandbox.set_status(&id, "Hibernating").unwrap();
    sandbox.settle();
    assert_eq!(
        sandbox.call("GET", &format!("/clusters/{id}/status"), NONE),
        (200, json!("Hibernating"))
    );
    assert!(sandbox.set_status("nothing", "Ready").is_err());
    assert!(sandbox.requests().is_empty());
}
