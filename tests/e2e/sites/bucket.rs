//! A bucket as another S3 client sees it, in the sandbox or in a real server.

use std::time::Duration;

use harness::{Project, S3Server};
use reqwest::blocking::{Client, RequestBuilder, Response};
use rusty_s3::actions::ListObjectsV2;
use rusty_s3::{Credentials, S3Action, UrlStyle};
use serde_json::json;

use crate::e2e::dashboard::{Dashboard, text};

const MINUTE: Duration = Duration::from_secs(60);

pub struct Bucket {
    /// It has the bucket's id as `local.bucket`, and the key as `local.access_key` and `local.secret_key`.
    pub project: Project,
    pub id: String,
    is_sandbox: bool,
    address: rusty_s3::Bucket,
    key: Credentials,
    client: Client,
}

impl Bucket {
    /// The API is always the sandbox's, and the files are in `server` if there is one.
    pub fn new(name: &str, server: Option<&S3Server>) -> Self {
        let project = Project::new(crate::BIN);
        let id = Dashboard(&project).bucket(name);
        let (endpoint, key) = match server {
            Some(server) => {
                server.add_bucket(name);
                project.env("CLOIDER_S3_ENDPOINT", &server.endpoint);
                let key = &server.credentials;
                let key = Credentials::new(&key.access_key, &key.secret_key);
                (server.endpoint.clone(), key)
            }
            None => {
                let body = json!({ "label": "site", "buckets": [id] });
                let made = Dashboard(&project).post("/bucket-keys", body);
                let key =
                    Credentials::new(text(&made["key"]["access_key"]), text(&made["secret_key"]));
                (project.s3_endpoint(), key)
            }
        };
        let locals = json!({ "bucket": id, "access_key": key.key(), "secret_key": key.secret() });
        project.file("locals.tf.json", json!({ "locals": locals }).to_string());
        let endpoint = endpoint.parse().unwrap();
        let address =
            rusty_s3::Bucket::new(endpoint, UrlStyle::Path, name.to_owned(), "eu-central-2");
        Self {
            project,
            id,
            is_sandbox: server.is_none(),
            address: address.unwrap(),
            key,
            client: Client::builder()
                .no_proxy()
                .tls_certs_only([])
                .build()
                .unwrap(),
        }
    }

    pub fn keys(&self) -> Vec<String> {
        let url = self.address.list_objects_v2(Some(&self.key)).sign(MINUTE);
        let page = ListObjectsV2::parse_response(&send(self.client.get(url)).text().unwrap());
        let mut keys = Vec::from_iter(page.unwrap().contents.into_iter().map(|one| one.key));
        keys.sort();
        keys
    }

    fn get(&self, key: &str) -> Response {
        send((self.client).get(self.address.get_object(Some(&self.key), key).sign(MINUTE)))
    }

    pub fn content(&self, key: &str) -> String {
        self.get(key).text().unwrap()
    }

    /// The content type and the `Cache-Control`.
    pub fn headers(&self, key: &str) -> [String; 2] {
        let answer = self.get(key);
        ["content-type", "cache-control"].map(|name| {
            let value = answer.headers().get(name);
            value.map_or("", |value| value.to_str().unwrap()).to_owned()
        })
    }

    pub fn put(&self, key: &str, content: &str) {
        let url = self.address.put_object(Some(&self.key), key).sign(MINUTE);
        send(self.client.put(url).body(content.to_owned()));
    }

    pub fn delete(&self, key: &str) {
        send(
            (self.client).delete(
                self.address
                    .delete_object(Some(&self.key), key)
                    .sign(MINUTE),
            ),
        );
    }

    /// Runs `work`, and counts its uploads where the storage logs them.
    #[track_caller]
    pub fn uploads(&self, expected: usize, work: impl FnOnce(&Project)) {
        self.project.sandbox().clear_requests();
        work(&self.project);
        let logged = if self.is_sandbox { expected } else { 0 };
        assert_eq!(self.project.sandbox().count("s3PutObject"), logged);
    }
}

#[track_caller]
fn send(request: RequestBuilder) -> Response {
    request.send().unwrap().error_for_status().unwrap()
}
