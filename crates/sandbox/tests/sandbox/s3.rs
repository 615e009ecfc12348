//! The S3 endpoint, as an independent signer uses it.

use std::time::Duration;

use cloider_sandbox::{Algorithm, Config, Fault, Limiter, Sandbox, Server};
use reqwest::Method;
use reqwest::blocking::{RequestBuilder, Response};
use rusty_s3::actions::ObjectIdentifier;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::client::{Client, NONE, column, string};

const HOUR: Duration = Duration::from_secs(3600);

struct Site {
    api: Client,
    server: Server,
    http: reqwest::blocking::Client,
    id: String,
    bucket: Bucket,
    key: Credentials,
}

fn new_key(api: &Client, scope: Value) -> (String, Credentials) {
    let made = api.ok(
        "POST /bucket-keys",
        crate::client::with(scope, json!({ "label": "ci" })),
    );
    let credentials = Credentials::new(
        string(&made["key"]["access_key"]),
        string(&made["secret_key"]),
    );
    (string(&made["key"]["hashed_id"]), credentials)
}

fn bucket(server: &Server, name: &'static str, region: &'static str) -> Bucket {
    Bucket::new(
        server.s3_endpoint().parse().unwrap(),
        UrlStyle::Path,
        name,
        region,
    )
    .unwrap()
}

/// The text of each element of this name.
fn elements(xml: &str, name: &str) -> Vec<String> {
    let open = format!("<{name}>");
    let texts = xml.split(&open).skip(1);
    texts
        .map(|rest| rest.split('<').next().unwrap().to_owned())
        .collect()
}

fn outcome(request: RequestBuilder) -> String {
    let response = request.send().unwrap();
    let status = response.status().as_u16();
    let code = elements(&response.text().unwrap(), "Code").concat();
    format!("{status} {code}").trim().to_owned()
}

fn header<'a>(response: &'a Response, name: &str) -> &'a str {
    response.headers()[name].to_str().unwrap()
}

impl Site {
    /// Its bucket is named `api`, so that its paths look like the API's.
    fn on(api: Client) -> Self {
        let server = api.sandbox.spawn().unwrap();
        Self {
            id: api.ready("/buckets", json!({ "bucket_name": "api" })),
            key: new_key(&api, json!({ "all_buckets": true })).1,
            bucket: bucket(&server, "api", "eu-central-2"),
            http: reqwest::blocking::Client::builder()
                .no_proxy()
                .tls_certs_only([])
                .build()
                .unwrap(),
            server,
            api,
        }
    }

    fn put(&self, key: &str, body: &'static str) -> RequestBuilder {
        self.http
            .put(self.bucket.put_object(Some(&self.key), key).sign(HOUR))
            .body(body)
    }

    fn get(&self, key: &str) -> RequestBuilder {
        self.http
            .get(self.bucket.get_object(Some(&self.key), key).sign(HOUR))
    }

    fn delete(&self, key: &str) -> RequestBuilder {
        self.http
            .delete(self.bucket.delete_object(Some(&self.key), key).sign(HOUR))
    }

    fn pages(&self, query: &[(&'static str, &'static str)]) -> Vec<String> {
        let (mut pages, mut token) = (Vec::new(), None::<String>);
        loop {
            let mut action = self.bucket.list_objects_v2(Some(&self.key));
            for (name, value) in query {
                action.query_mut().insert(*name, *value);
            }
            if let Some(token) = token {
                action.with_continuation_token(token);
            }
            let page = self
                .http
                .get(action.sign(HOUR))
                .send()
                .unwrap()
                .text()
                .unwrap();
            token = elements(&page, "NextContinuationToken").pop();
            pages.push(page);
            if token.is_none() {
                return pages;
            }
        }
    }
}

#[test]
fn s3_and_the_api_share_files_and_their_versions() {
    let site = Site::on(Client::new());
    let (api, id) = (&site.api, &site.id);
    api.ok(
        &format!("PUT /buckets/{id}/versioning"),
        json!({ "enabled": true }),
    );
    let put = site
        .put("a b/ü.html", "hello")
        .header("content-type", "text/html");
    let put = put.header("cache-control", "no-cache").send().unwrap();
    assert_eq!(header(&put, "etag"), "\"5d41402abc4b2a76b9719d911017c592\"");
    assert_eq!(api.sandbox.object(id, "a b/ü.html").unwrap().bytes, "hello");
    assert_eq!(
        api.sandbox.object_headers(id, "a b/ü.html").unwrap()["cache-control"],
        "no-cache"
    );
    let url = site
        .bucket
        .head_object(Some(&site.key), "a b/ü.html")
        .sign(HOUR);
    let head = site.http.request(Method::HEAD, url).send().unwrap();
    assert_eq!(
        ["content-type", "cache-control", "content-length", "etag"].map(|name| header(&head, name)),
        ["text/html", "no-cache", "5", header(&put, "etag")]
    );
    let part = site
        .get("a b/ü.html")
        .header("range", "bytes=1-2")
        .send()
        .unwrap();
    assert_eq!(
        (part.status().as_u16(), part.text().unwrap()),
        (206, "el".into())
    );

    api.sandbox
        .put_object(id, "other", b"elsewhere", "text/plain")
        .unwrap();
    assert_eq!(
        site.get("other").send().unwrap().text().unwrap(),
        "elsewhere"
    );
    assert_eq!(api.get(&format!("/buckets/{id}"))["size_bytes"], 14);
    assert_eq!(outcome(site.delete("other")), "204");
    assert_eq!(outcome(site.get("other")), "404 NoSuchKey");
    let versions = api.get(&format!("/buckets/{id}/objects/versions?key=other"));
    assert_eq!(
        column(&versions["versions"], "delete_marker"),
        json!([true, false])
    );

    let named = ["a b/ü.html", "absent"].map(|key| ObjectIdentifier::new(key.to_owned()));
    let action = site.bucket.delete_objects(Some(&site.key), named.iter());
    let request = site
        .http
        .post(action.sign(HOUR))
        .body(action.body_with_md5().0);
    assert_eq!(
        elements(&request.send().unwrap().text().unwrap(), "Key"),
        ["a b/ü.html", "absent"]
    );
    assert_eq!(api.sandbox.object_keys(id).unwrap(), [""; 0]);
    assert_eq!(api.get(&format!("/buckets/{id}"))["size_bytes"], 0);
    let logged = api
        .sandbox
        .requests()
        .into_iter()
        .map(|exchange| exchange.operation);
    assert_eq!(
        Vec::from_iter(logged.filter(|name| name.starts_with("s3"))).join(" "),
        "s3PutObject s3HeadObject s3GetObject s3GetObject s3DeleteObject s3GetObject s3DeleteObjects"
    );
}

#[test]
fn a_key_reaches_only_what_its_scope_allows() {
    let mut site = Site::on(Client::new());
    assert_eq!(outcome(site.put("file", "one")), "200");
    let other = site
        .api
        .ready("/buckets", json!({ "bucket_name": "other" }));
    let (revoked_id, revoked) = new_key(&site.api, json!({ "all_buckets": true }));
    site.api
        .ok(&format!("DELETE /bucket-keys/{revoked_id}"), NONE);
    let key = |scope| new_key(&site.api, scope).1;
    let denied = "403 AccessDenied";
    for (key, read, write) in [
        (
            key(json!({ "buckets": [site.id], "read_only": true })),
            "200",
            denied,
        ),
        (key(json!({ "buckets": [other] })), denied, denied),
        (
            new_key(&site.api.stranger(), json!({ "all_buckets": true })).1,
            denied,
            denied,
        ),
        (revoked, "403 InvalidAccessKeyId", "403 InvalidAccessKeyId"),
        (
            Credentials::new(site.key.key(), "wrong"),
            "403 SignatureDoesNotMatch",
            "403 SignatureDoesNotMatch",
        ),
    ] {
        site.key = key;
        let requests = [
            site.get("file"),
            site.put("file", "two"),
            site.delete("file"),
        ];
        assert_eq!(requests.map(outcome), [read, write, write]);
    }
    site.key = key(json!({ "buckets": [site.id] }));
    for (name, value, refusal) in [
        ("x-amz-checksum-crc32", "AAAAAA==", "400 InvalidRequest"),
        (
            "x-amz-sdk-checksum-algorithm",
            "CRC64NVME",
            "400 InvalidRequest",
        ),
        ("content-md5", "XUFAKrxLKna5cZ2REBfFkg==", "400 BadDigest"),
    ] {
        assert_eq!(
            outcome(site.put("file", "two").header(name, value)),
            refusal
        );
    }
    site.bucket = bucket(&site.server, "api", "us-east-1");
    assert_eq!(
        outcome(site.put("file", "two")),
        "400 AuthorizationHeaderMalformed"
    );
    site.bucket = bucket(&site.server, "absent", "eu-central-2");
    assert_eq!(outcome(site.put("file", "two")), "404 NoSuchBucket");
    assert_eq!(
        site.api.sandbox.object(&site.id, "file").unwrap().bytes,
        "one"
    );
}

fn hmac(key: &[u8], text: &str) -> Vec<u8> {
    let pad = |mask: u8| {
        (0..64)
            .map(|at| key.get(at).unwrap_or(&0) ^ mask)
            .collect::<Vec<_>>()
    };
    let inner = Sha256::digest([&pad(0x36), text.as_bytes()].concat());
    Sha256::digest([pad(0x5c), inner.to_vec()].concat()).to_vec()
}

#[test]
fn a_signature_in_the_header_covers_the_body() {
    let site = Site::on(Client::new());
    let time = jiff::Timestamp::now()
        .strftime("%Y%m%dT%H%M%SZ")
        .to_string();
    let scope = format!("{}/eu-central-2/s3/aws4_request", &time[..8]);
    let (host, names) = (
        site.server.address(),
        "host;x-amz-content-sha256;x-amz-date",
    );
    let digest = format!("{:x}", Sha256::digest("signed"));
    let canonical = format!(
        "PUT\n/api/file\n\nhost:{host}\nx-amz-content-sha256:{digest}\nx-amz-date:{time}\n\n{names}\n{digest}"
    );
    let text = format!(
        "AWS4-HMAC-SHA256\n{time}\n{scope}\n{:x}",
        Sha256::digest(canonical)
    );
    let secret = format!("AWS4{}", site.key.secret()).into_bytes();
    let signature = scope
        .split('/')
        .chain([&*text])
        .fold(secret, |key, part| hmac(&key, part));
    let signature: String = signature.iter().map(|byte| format!("{byte:02x}")).collect();
    let authorization = format!(
        "AWS4-HMAC-SHA256 Credential={}/{scope}, SignedHeaders={names}, Signature={signature}",
        site.key.key()
    );
    let put = |body: &'static str| {
        let request = site.http.put(format!("http://{host}/api/file")).body(body);
        let request = request
            .header("x-amz-date", &time)
            .header("x-amz-content-sha256", &digest);
        outcome(request.header("authorization", &authorization))
    };
    assert_eq!([put("signed"), put("forged")], ["200", "400 BadDigest"]);
    assert_eq!(
        site.api.sandbox.object(&site.id, "file").unwrap().bytes,
        "signed"
    );
}

#[test]
fn lists_are_paged_grouped_and_encoded() {
    let site = Site::on(Client::new());
    let many: Vec<_> = (0..10_000).map(|n| format!("many/{n:05}")).collect();
    for key in many
        .iter()
        .map(String::as_str)
        .chain(["a b+ü", "docs/1", "docs/2", "z"])
    {
        site.api
            .sandbox
            .put_object(&site.id, key, b"x", "text/plain")
            .unwrap();
    }
    let pages = site.pages(&[("prefix", "many/")]);
    assert_eq!((pages.len(), elements(&pages.concat(), "Key")), (10, many));
    let pages = site.pages(&[("delimiter", "/"), ("max-keys", "1")]);
    let names = pages.iter().map(|page| {
        [elements(page, "Key"), elements(page, "Prefix")]
            .concat()
            .concat()
    });
    assert_eq!(
        Vec::from_iter(names),
        ["a+b%2B%C3%BC", "docs/", "many/", "z"]
    );
}

#[test]
fn s3_is_outside_the_limiter_and_open_to_faults() {
    let site = Site::on(Client::new());
    let sandbox = &site.api.sandbox;
    let algorithm = Algorithm::LeakyBucket {
        per_minute: 1,
        burst: 1,
    };
    sandbox.configure(|config| {
        config.limiter = Some(Limiter {
            algorithm,
            status: 429,
            retry_after: false,
        })
    });
    sandbox
        .inject(Fault::status(503).on("s3PutObject"))
        .unwrap();
    sandbox
        .inject(Fault::status(502).after().on("s3PutObject"))
        .unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|key| outcome(site.put(key, "x"))),
        ["503", "502", "200"]
    );
    assert_eq!(sandbox.object_keys(&site.id).unwrap(), ["b", "c"]);
    assert_eq!(site.api.exchange("GET /buckets", &NONE).status, 200);
}

#[test]
fn keys_and_the_last_of_many_files_survive_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        Client::of(Sandbox::open(Config::default(), &folder.path().join("account.json")).unwrap())
    };
    let first = Site::on(open());
    for n in 0..300 {
        first
            .api
            .sandbox
            .put_object(&first.id, &n.to_string(), b"x", "text/plain")
            .unwrap();
    }
    assert_eq!(
        outcome(first.put("last", "x").header("cache-control", "no-store")),
        "200"
    );
    let (key, http) = (first.key.clone(), first.http.clone());
    drop(first);
    let server = open().sandbox.spawn().unwrap();
    let url = bucket(&server, "api", "eu-central-2")
        .get_object(Some(&key), "last")
        .sign(HOUR);
    assert_eq!(
        header(&http.get(url).send().unwrap(), "cache-control"),
        "no-store"
    );
}
