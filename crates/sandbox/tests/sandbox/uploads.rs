//! Apps whose source is an uploaded zip.

use std::io::{Cursor, Write};
use std::time::Duration;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::client::{Client, NONE, column, string};

fn zip_of(names: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(b"abc").unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn declared(size: usize) -> Value {
    json!({ "source": { "name": "app.zip", "type": "application/zip", "size": size } })
}

fn put(client: &Client, answer: &Value, zip: &[u8]) -> u16 {
    let request = http::Request::put(string(&answer["presigned_url"]));
    let request = request.header("content-type", "application/zip");
    client
        .raw(request.body(zip.to_vec().into()).unwrap())
        .status()
        .as_u16()
}

fn uploaded_app(client: &Client, names: &[&str]) -> String {
    let zip = zip_of(names);
    let staged = client.ok("POST /apps/source", declared(zip.len()));
    let source = format!("/apps/source/{}", string(&staged["token"]));
    let create = json!({ "app_name": "web", "port": 80, "source_token": staged["token"] });
    assert_eq!(put(client, &staged, &zip[1..]), 403);
    client.refused("POST /apps", create.clone(), 400, "upload it again");
    assert_eq!(put(client, &staged, &zip), 200);
    assert_eq!(client.get(&source)["status"], "Pending");
    client.ok(&format!("POST {source}/detect"), NONE);
    assert_eq!(client.get(&source)["status"], "Detecting");
    client.sandbox.settle();
    assert_eq!(client.get(&source)["status"], "Done");
    client.ready("/apps", create)
}

/// Starts a build that waits for this zip, and gives the answer and the line that confirms it.
fn pending(client: &Client, app: &str, zip: &[u8]) -> (Value, String) {
    let build = client.ok(&format!("POST /apps/{app}/builds"), declared(zip.len()));
    let confirm = format!(
        "POST /apps/{app}/builds/{}/uploaded",
        string(&build["hashed_id"])
    );
    (build, confirm)
}

pub fn tour(client: &Client) {
    let app = uploaded_app(client, &["public/index.html"]);
    let (path, files) = (format!("/apps/{app}"), || {
        client.sandbox.app_files(&app).unwrap()
    });
    assert_eq!(client.get(&path)["builder"], "static");
    assert_eq!(files()["index.html"].size, 3);

    let zip = zip_of(&["package.json", "src/a.js"]);
    let (build, confirm) = pending(client, &app, &zip);
    assert_eq!(put(client, &build, &zip), 200);
    for _ in 0..2 {
        client.ok(&confirm, json!({ "uploaded": true }));
    }
    client.sandbox.settle();
    let variables = json!({ "env_vars": [{ "key": "A", "value": "1" }] });
    client.ok(&format!("PUT {path}/build-env"), variables);
    client.sandbox.settle();
    let shown = client.get(&path);
    let facts = ["version", "builder", "source_filename", "source_size"].map(|name| &shown[name]);
    assert_eq!(
        json!(facts),
        json!(["3", "buildpacks", "app.zip", zip.len()])
    );
    assert_eq!(Vec::from_iter(files().keys()), ["package.json", "src/a.js"]);
    client.refused(
        &format!("POST {path}/builds/git"),
        NONE,
        400,
        "not created from a repository",
    );
}

#[test]
fn a_build_without_its_zip_blocks_the_app_until_it_is_ended_or_expires() {
    let client = Client::new();
    let (app, zip) = (uploaded_app(&client, &["a"]), zip_of(&["b"]));
    let builds = format!("/apps/{app}/builds");
    let start = format!("POST {builds}");
    client.refused(&start, declared(0), 400, "Please select");
    client.refused(&start, declared((100 << 20) + 1), 400, "allowed size");
    for uploaded in [false, true] {
        let (build, confirm) = pending(&client, &app, &zip);
        client.refused(&start, declared(1), 400, "already building");
        client.refused(
            &confirm,
            json!({ "uploaded": uploaded }),
            400,
            "did not upload",
        );
        let retry = format!("{start}/{}/retry", string(&build["hashed_id"]));
        client.refused(&retry, NONE, 400, "never received");
    }
    pending(&client, &app, &zip);
    client.sandbox.advance(Duration::from_mins(14));
    assert_eq!(client.get(&format!("/apps/{app}"))["status"], "Pending");
    client.sandbox.advance(Duration::from_mins(1));
    assert_eq!(
        column(&client.get(&builds), "status"),
        json!(["Failed", "Failed", "Failed", "Ready"])
    );
    assert_eq!(client.get(&format!("/apps/{app}"))["status"], "Ready");
}

#[test]
fn a_zip_that_cannot_be_unpacked_fails_its_build() {
    let client = Client::new();
    let app = uploaded_app(&client, &["a"]);
    for zip in [zip_of(&[]), zip_of(&["../b"]), b"no zip".to_vec()] {
        let (build, confirm) = pending(&client, &app, &zip);
        assert_eq!(put(&client, &build, &zip), 200);
        client.ok(&confirm, json!({ "uploaded": true }));
        client.sandbox.settle();
        let message = string(&client.get(&format!("/apps/{app}/builds"))[0]["message"]);
        assert!(message.contains("could not be unpacked"), "{message}");
    }
    assert!(client.sandbox.app_files(&app).unwrap().contains_key("a"));
}
