//! The account in a file.

use std::fs;
use std::path::Path;

use cloider_sandbox::{Config, Sandbox};
use serde_json::json;

use crate::client::{Client, NONE, PROVISIONING, string};
use crate::clusters;

fn open(path: &Path, seed: u64) -> Client {
    Client::of(
        Sandbox::open(
            Config {
                seed,
                provisioning_time: PROVISIONING,
                ..Config::default()
            },
            path,
        )
        .unwrap(),
    )
}

fn error(path: &Path) -> String {
    Sandbox::open(Config::default(), path)
        .err()
        .unwrap()
        .to_string()
}

#[test]
fn the_account_its_token_and_its_transitions_survive_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("account.json");
    let first = open(&path, 1);
    let id = string(&first.ok("POST /clusters", clusters::named("web"))["hashed_id"]);
    assert!(error(&path).contains("another sandbox is using"));
    let token = first.token.clone();
    drop(first);

    let second = open(&path, 2);
    assert_eq!(second.token, token);
    assert_eq!(second.get(&format!("/clusters/{id}/status")), "Creating");
    assert_ne!(second.ready("/clusters", clusters::named("web")), id);
    assert_eq!(second.get(&format!("/clusters/{id}/status")), "Ready");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o777,
        0o600
    );
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("account.json");
    for (content, message) in [
        ("", "is damaged"),
        (r#"{"version": 1, "world": "#, "is damaged"),
        (r#"{"version": 1, "world": "cldr_secret"}"#, "is damaged"),
        (r#"{"version": 2}"#, "upgrade cloider-sandbox"),
    ] {
        fs::write(&path, content).unwrap();
        let error = error(&path);
        assert!(
            error.contains(message) && error.contains("account.json") && !error.contains("cldr_"),
            "{error}"
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
    }
    assert!(
        error(&folder.path().join("missing/account.json")).contains("check that its folder exists")
    );
}

#[test]
fn a_write_that_cannot_be_saved_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("account.json");
    let client = open(&path, 0);
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    client.refused(
        "POST /clusters",
        clusters::named("web"),
        500,
        "cannot use the state file",
    );
}

/// The fixture was written by version 0.1.0 and is never regenerated.
#[test]
fn a_version_1_file_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("account.json");
    fs::write(&path, include_str!("../fixtures/state-v1.json")).unwrap();
    let client = open(&path, 0);
    client.sandbox.settle();
    let first = |list: &str| string(&client.get(list)[0]["hashed_id"]);
    for list in [
        "/clusters",
        "/databases",
        "/buckets",
        "/bucket-keys",
        "/registry/projects",
        "/registry/tokens",
        "/apps",
    ] {
        assert_eq!(client.get(list)[0]["status"], "Ready", "{list}");
    }
    assert_eq!(client.get("/databases")[0]["database_plan"], "Basic");
    assert_eq!(
        client.get("/domains/example.com/dns-records")[1]["record_value"],
        "hello"
    );
    assert_eq!(
        client.get("/apps")[0]["domains"],
        json!([{ "domain_name": "shop.cloider.app", "domain_type": "Subdomain" }])
    );
    assert_eq!(
        client.get(&format!("/apps/{}/env/value?key=KEY", first("/apps"))),
        "value"
    );
    assert_eq!(
        client
            .sandbox
            .object(&first("/buckets"), "index.html")
            .unwrap()
            .bytes,
        "hi"
    );
    client.ok(&format!("DELETE /clusters/{}", first("/clusters")), NONE);
}
