use bytes::Bytes;
use cloider_sandbox::S3Credentials;
use serde_json::{Value, json};

use crate::client::{Client, NONE, PROVISIONING, column, string, with};

fn assets(client: &Client) -> String {
    client.ready("/buckets", json!({ "bucket_name": "assets" }))
}

fn policy(changes: Value) -> Value {
    let statement = json!({ "Effect": "Allow", "Principal": "*", "Action": "s3:getobject", "Resource": "arn:aws:s3:::assets/*" });
    json!({ "policy": json!({ "Version": "2012-10-17", "Statement": [with(statement, changes)] }).to_string() })
}

pub fn tour(client: &Client) {
    assert_eq!(client.get("/buckets/regions")[0]["code"], "eu-central-2");
    let id = assets(client);
    let path = format!("/buckets/{id}");
    let put = |setting: &str| format!("PUT {path}/{setting}");
    client.stranger().refused(
        "POST /buckets",
        json!({ "bucket_name": "assets" }),
        400,
        "already taken",
    );

    client.refused(
        &put("website"),
        json!({ "enabled": true }),
        400,
        "Make the bucket public first",
    );
    client.ok(&put("visibility"), json!({ "public": true }));
    client.ok(
        &put("website"),
        json!({ "enabled": true, "error_document": "404.html" }),
    );
    assert_eq!(
        client.get(&format!("{path}/website"))["index_document"],
        "index.html"
    );
    client.ok(&put("policy"), policy(json!({})));
    assert_eq!(client.get(&path)["policy"], policy(json!({}))["policy"]);
    client.refused(
        &put("visibility"),
        json!({ "public": false }),
        400,
        "policy allows everyone",
    );
    client.ok(&format!("DELETE {path}/policy"), NONE);
    client.refused(
        &put("visibility"),
        json!({ "public": false }),
        400,
        "website needs it public",
    );

    assert_eq!(client.get(&format!("{path}/versioning"))["status"], "");
    assert_eq!(
        client.ok(&put("versioning"), json!({ "enabled": true }))["status"],
        "Enabled"
    );
    client
        .sandbox
        .add_unsupported_lifecycle_rules(&id, 2)
        .unwrap();
    assert_eq!(
        client.get(&format!("{path}/lifecycle"))["unsupported_rules"],
        2
    );
    let saved = client.ok(
        &put("lifecycle"),
        json!({ "rules": [{ "id": "old", "expire_days": 30 }] }),
    );
    assert_eq!(
        (&saved["unsupported_rules"], &saved["rules"][0]["enabled"]),
        (&json!(0), &json!(false))
    );
    client.ok(&put("cors"), json!({ "rules": [{ "allowed_origins": ["https://*.example.com"], "allowed_methods": ["GET"] }] }));
    assert_eq!(
        client.get(&format!("{path}/cors"))["rules"][0]["allowed_origins"][0],
        "https://*.example.com"
    );

    let created = client.ok(
        "POST /bucket-keys",
        json!({ "label": "ci", "all_buckets": true }),
    );
    assert_eq!(string(&created["secret_key"]).len(), 40);
    let key = format!("/bucket-keys/{}", string(&created["key"]["hashed_id"]));
    assert_eq!(
        client.ok(
            &format!("PUT {key}"),
            json!({ "label": "ci", "buckets": [id] })
        )[0]["all_buckets"],
        false
    );
    client.ok(&format!("DELETE {path}"), NONE);
    assert_eq!(client.get(&format!("{path}/status")), "Terminating");
    assert_eq!(client.get("/bucket-keys")[0]["buckets"], json!([]));
    assert_eq!(client.ok(&format!("DELETE {key}"), NONE), json!([]));
    client.sandbox.settle();
    assert_eq!(client.get("/buckets"), json!([]));
    client.refused(&format!("GET {path}/status"), NONE, 404, "Not Found");
}

pub fn objects_tour(client: &Client) {
    let id = assets(client);
    let objects = format!("/buckets/{id}/objects");
    let upload = json!({ "key": "css/site.css", "size": 3, "content_type": "text/css" });
    let url = string(&client.ok(&format!("POST {objects}/upload"), upload)["url"]);
    let put = || http::Request::put(&url).header("content-type", "text/css");
    let status = |request: http::request::Builder, body: &'static str| {
        client.raw(request.body(body.into()).unwrap()).status()
    };
    assert_eq!(
        status(put().header("authorization", "Bearer x"), "a{}"),
        400
    );
    assert_eq!(status(put(), "too long"), 403);
    assert_eq!(status(http::Request::put(&url), "a{}"), 403);
    assert_eq!(status(put(), "a{}"), 200);
    assert_eq!(
        client
            .sandbox
            .object(&id, "css/site.css")
            .unwrap()
            .content_type,
        "text/css"
    );
    assert_eq!(
        client.get(&objects)["folders"],
        json!([{ "prefix": "css/", "name": "css" }])
    );

    let download = string(&client.get(&format!("{objects}/download?key=css%2Fsite.css"))["url"]);
    assert_eq!(
        client
            .raw(http::Request::get(download).body(Bytes::new()).unwrap())
            .body(),
        "a{}"
    );
    client.sandbox.advance(PROVISIONING * 2);
    assert_eq!(status(put(), "a{}"), 403);
    client.ok(
        &format!("POST {objects}/delete"),
        json!({ "prefixes": ["css/"] }),
    );
    assert!(client.sandbox.object(&id, "css/site.css").is_none());

    let folders = format!("POST /buckets/{id}/folders");
    client.refused(
        &folders,
        json!({ "prefix": "/img/" }),
        400,
        "Invalid folder name",
    );
    client.ok(&folders, json!({ "prefix": "img/" }));
    assert_eq!(
        column(&client.get(&objects)["folders"], "name"),
        json!(["img"])
    );
    assert_eq!(
        client.get(&format!("{objects}?prefix=img/"))["objects"],
        json!([])
    );
    versions_tour(client, &id);
}

fn versions_tour(client: &Client, id: &str) {
    let objects = format!("/buckets/{id}/objects");
    let put = |text: &str| {
        client
            .sandbox
            .put_object(id, "a", text.as_bytes(), "text/plain")
            .unwrap()
    };
    let current = || client.sandbox.object(id, "a").map(|object| object.bytes);
    let versions = || client.get(&format!("{objects}/versions?key=a"))["versions"].take();
    let version =
        |index: usize| json!({ "key": "a", "version_id": versions()[index]["version_id"] });
    let restore = format!("POST {objects}/restore");
    put("old");
    client.ok(
        &format!("PUT /buckets/{id}/versioning"),
        json!({ "enabled": true }),
    );
    put("newer");
    client.ok(&format!("POST {objects}/delete"), json!({ "keys": ["a"] }));
    assert_eq!(
        (current(), column(&versions(), "size")),
        (None, json!([0, 5, 3]))
    );
    let deleted = client.get(&format!("{objects}/deleted"));
    assert_eq!(
        deleted["objects"][0]["marker_version_id"],
        version(0)["version_id"]
    );

    client.ok(&restore, version(0));
    assert_eq!(current().unwrap(), "newer");
    client.refused(&restore, version(0), 400, "already the current version");
    client.refused(
        &restore,
        json!({ "key": "a", "version_id": "x" }),
        404,
        "doesn't exist",
    );
    let url = string(&client.get(&format!("{objects}/download?key=a&version_id=null"))["url"]);
    let downloaded = client.raw(http::Request::get(url).body(Bytes::new()).unwrap());
    assert_eq!(downloaded.body(), "old");

    client.ok(&restore, version(1));
    assert_eq!(current().unwrap(), "old");
    let latest = json!({ "key": "a", "version_ids": [version(0)["version_id"]] });
    client.ok(&format!("POST {objects}/versions/delete"), latest);
    assert_eq!(current().unwrap(), "newer");
}

#[test]
fn objects_come_in_pages_of_200() {
    let client = Client::new();
    let id = assets(&client);
    for number in 0..201 {
        client
            .sandbox
            .put_object(&id, &format!("logs/{number:03}"), b"", "text/plain")
            .unwrap();
    }
    let first = client.get(&format!("/buckets/{id}/objects?prefix=logs/"));
    let second = client.get(&format!(
        "/buckets/{id}/objects?prefix=logs/&token={}",
        string(&first["next_token"])
    ));
    assert_eq!(first["objects"].as_array().unwrap().len(), 200);
    assert_eq!(
        (column(&second["objects"], "key"), &second["next_token"]),
        (json!(["logs/200"]), &json!(""))
    );
}

#[test]
fn bad_policies_are_refused() {
    let client = Client::new();
    let id = client.ready(
        "/buckets",
        json!({ "bucket_name": "assets", "public": true }),
    );
    for (changes, message) in [
        (json!({ "NotAction": "s3:GetObject" }), "isn't supported"),
        (json!({ "Sid": 1 }), "must be a string"),
        (json!({ "Principal": "CLDRBARE" }), "isn't an access key id"),
        (
            json!({ "Principal": { "AWS": "*", "Service": "s3" } }),
            "isn't supported",
        ),
        (
            json!({ "Condition": { "StringLike": { "s3:prefix": "${aws:username}" } } }),
            "isn't supported",
        ),
        (
            json!({ "Condition": { "StringLike": { "s3:prefix": {} } } }),
            "numbers or booleans",
        ),
        (
            json!({ "Action": "s3:PutObject" }),
            "can't be allowed to everyone",
        ),
        (
            json!({ "Action": "s3:Get*" }),
            "wildcards are only for Deny",
        ),
        (
            json!({ "Effect": "Deny", "Action": "s3:Put*" }),
            "also covers s3:PutBucketPolicy",
        ),
        (
            json!({ "Principal": { "AWS": ["CLDRGONE"] } }),
            "no ready access key CLDRGONE",
        ),
        (
            json!({ "Resource": "arn:aws:s3:::assets2/*" }),
            "isn't in this bucket",
        ),
        (
            json!({ "Condition": { "Bool": { "aws:SecureTransport": true } } }),
            "Condition key",
        ),
    ] {
        client.refused(
            &format!("PUT /buckets/{id}/policy"),
            policy(changes),
            400,
            message,
        );
    }
}

#[test]
fn a_deny_for_everyone_binds_the_api() {
    let client = Client::reading("respell-policy");
    let id = assets(&client);
    let saved = client.ok(
        &format!("PUT /buckets/{id}/policy"),
        policy(json!({ "Effect": "Deny", "Action": "s3:getbucketcors" })),
    );
    assert!(string(&saved["policy"]).contains("\"Action\": \"s3:GetBucketCors\""));
    client.refused(
        &format!("GET /buckets/{id}/cors"),
        NONE,
        400,
        "policy denies this",
    );
}

#[test]
fn a_bucket_stays_busy_after_a_write() {
    let client = Client::reading("blank-website-index");
    client
        .sandbox
        .configure(|config| config.busy_time = PROVISIONING);
    let change = format!("PUT /buckets/{}/visibility", assets(&client));
    client.ok(&change, json!({ "public": true }));
    client.refused(
        &change,
        json!({ "public": false }),
        400,
        "try again in a moment!",
    );
    client.sandbox.advance(PROVISIONING);
    client.ok(&change, json!({ "public": false }));
    assert_eq!(client.get("/buckets")[0]["website_index"], "");
}

#[test]
fn buckets_and_keys_can_lead_to_a_given_server() {
    let client = Client::new();
    client.sandbox.configure(|config| {
        config.s3_endpoint = Some("http://127.0.0.1:9000".to_owned());
        config.s3_credentials = Some(S3Credentials {
            access_key: "id".to_owned(),
            secret_key: "secret".to_owned(),
        });
    });
    assets(&client);
    assert_eq!(
        client.get("/buckets")[0]["url"],
        "http://127.0.0.1:9000/assets"
    );
    assert_eq!(
        client.ok(
            "POST /bucket-keys",
            json!({ "label": "ci", "all_buckets": true })
        )["secret_key"],
        "secret"
    );
}

#[test]
fn cors_origins_and_methods_are_recased() {
    let client = Client::new();
    let rules = json!({ "rules": [{ "allowed_origins": ["https://Example.com"], "allowed_methods": ["get"] }] });
    let (_, saved) =
        client
            .sandbox
            .call("PUT", &format!("/buckets/{}/cors", assets(&client)), rules);
    assert_eq!(
        saved["rules"][0]["allowed_origins"],
        json!(["https://example.com"])
    );
    assert_eq!(saved["rules"][0]["allowed_methods"], json!(["GET"]));
}
