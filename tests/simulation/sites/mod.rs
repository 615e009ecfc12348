//! `cloider_bucket_directory` under faults. Its stories need folders, so they stand apart from the
//! others, with one rule: after an apply without an error, the bucket holds the folder.

mod faults;
mod mistakes;
mod seeds;
mod sharing;

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use cloider_sandbox::{Config, FaultRule, Sandbox};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::catalog::Type;
use super::terraform::{Declaration, Run, Terraform};
use super::world::World;

const IT: &str = "it";

static DIRECTORY: Type = Type {
    name: "bucket_directory",
    generate: |_| unreachable!("no story declares one at random"),
    collection: None,
    vary: None,
};

type Files = BTreeMap<String, String>;

struct Site {
    sandbox: Sandbox,
    terraform: Terraform,
    bucket: String,
    root: TempDir,
}

impl Site {
    /// A bucket and a key that exist already, and a folder of files that hold their own names.
    fn of(names: &[&str]) -> Self {
        let World {
            sandbox,
            mut terraform,
            ..
        } = World::new(Config {
            latency: Duration::from_millis(100),
            ..Config::default()
        });
        sandbox.set_observer(|_| {});
        terraform.environment =
            (terraform.environment).with("CLOIDER_S3_ENDPOINT", "http://127.0.0.1");
        let (_, made) = sandbox.call("POST", "/buckets", json!({ "bucket_name": "site" }));
        sandbox.settle();
        let mut site = Self {
            bucket: made["hashed_id"].as_str().unwrap().to_owned(),
            sandbox,
            terraform,
            root: TempDir::new().unwrap(),
        };
        site.declare(IT, names);
        site
    }

    /// A directory with a key and a folder of its own.
    fn declare(&mut self, address: &str, names: &[&str]) {
        let folder = self.root.path().join(address);
        let arguments = json!({ "bucket_id": self.bucket, "source_dir": folder });
        (self.terraform.configuration)
            .insert(address.into(), Declaration::new(&DIRECTORY, arguments));
        self.set(address, self.new_key(false));
        for name in names {
            self.write_in(address, name, name);
        }
    }

    fn new_key(&self, read_only: bool) -> Json {
        let body = json!({ "label": "site", "all_buckets": true, "read_only": read_only });
        let (_, made) = self.sandbox.call("POST", "/bucket-keys", body);
        json!({ "access_key": made["key"]["access_key"], "secret_key": made["secret_key"] })
    }

    fn set(&mut self, address: &str, changes: Json) {
        let declared = self.terraform.configuration.get_mut(address).unwrap();
        (declared.arguments.as_object_mut().unwrap()).extend(changes.as_object().unwrap().clone());
    }

    fn write_in(&self, address: &str, name: &str, content: &str) {
        let path = self.root.path().join(address).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn write(&self, name: &str, content: &str) {
        self.write_in(IT, name, content);
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.root.path().join(IT).join(name)).unwrap();
    }

    fn put_elsewhere(&self, key: &str, content: &str) {
        self.sandbox.advance(Duration::from_secs(2));
        (self
            .sandbox
            .put_object(&self.bucket, key, content.as_bytes(), "text/plain"))
        .unwrap();
    }

    fn inject(&self, rule: FaultRule) {
        self.sandbox.inject(rule).unwrap();
    }

    fn keys(&self) -> Vec<String> {
        self.sandbox.object_keys(&self.bucket).unwrap()
    }

    fn stored(&self) -> Files {
        let with_content = |key: String| {
            let bytes = self.sandbox.object(&self.bucket, &key).unwrap().bytes;
            (key, String::from_utf8(bytes.to_vec()).unwrap())
        };
        self.keys().into_iter().map(with_content).collect()
    }

    /// The writes that storage has carried out since the last apply began.
    fn writes(&self) -> Vec<String> {
        let requests = self.sandbox.requests().into_iter();
        let writes = requests.filter(|one| one.took_effect && one.operation.starts_with("s3"));
        writes
            .map(|one| format!("{} {}", one.method, one.path))
            .collect()
    }

    async fn apply(&mut self, interrupt: Option<Duration>) -> Run {
        self.sandbox.clear_requests();
        let run = self.terraform.apply(interrupt).await;
        assert!(run.breaches.is_empty(), "{:?}", run.breaches);
        assert!(!run.to_string().contains("X-Amz"), "{run}");
        run
    }

    async fn succeed(&mut self) -> String {
        let run = self.apply(None).await;
        assert!(!run.has_failed(), "{run}");
        run.to_string()
    }

    /// Expects an error with this text.
    async fn fail(&mut self, text: &str) -> Run {
        let run = self.apply(None).await;
        let says = run.errors().any(|(_, error)| error.detail.contains(text));
        assert!(says, "expected {text:?}, but {run}");
        run
    }

    async fn assert_settled(&mut self) {
        let run = self.apply(None).await;
        assert!(
            run.actions.is_empty() && run.diagnostics.is_empty(),
            "{run}"
        );
    }
}
