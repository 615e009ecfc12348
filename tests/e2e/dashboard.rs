//! Someone who works on the account in the dashboard, behind Terraform's back.

use cloider_sandbox::{Config, Readings};
use harness::Project;
use serde_json::{Value, json};

/// A project whose API takes these readings of what its reference leaves open.
pub fn project_under(readings: Readings) -> Project {
    let config = Config {
        readings,
        ..Config::default()
    };
    let project = Project::builder(crate::BIN).sandbox(config).build();
    if readings.null_lists {
        // The point of that reading is an answer that the document does not allow.
        project.allow_contract_violations();
    }
    project
}

pub struct Dashboard<'a>(pub &'a Project);

impl Dashboard<'_> {
    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.0.sandbox().call(method, path, body);
        assert_eq!(status, 200, "{method} {path}: {answer}");
        self.0.sandbox().settle();
        answer
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, Value::Null)
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: Value) -> Value {
        self.send("PUT", path, body)
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.send("POST", path, body)
    }

    /// Makes an object, and gives its id.
    #[track_caller]
    pub fn make(&self, path: &str, body: Value) -> String {
        text(&self.post(path, body)["hashed_id"])
    }

    pub fn cluster(&self, name: &str) -> String {
        let body = json!({ "cluster_name": name, "cluster_version": "1.33" });
        self.make("/clusters", body)
    }

    pub fn database(&self, name: &str, trusted_sources: Value) -> String {
        let body = json!({
            "database_name": name, "database_user": "owner", "service": "PostgreSQL",
            "database_version": "18", "database_plan": "Starter", "ssl": true,
            "trusted_sources": trusted_sources,
        });
        self.make("/databases", body)
    }

    pub fn bucket(&self, name: &str) -> String {
        self.make("/buckets", json!({ "bucket_name": name }))
    }

    pub fn registry(&self, name: &str) -> String {
        let body = json!({ "name": name, "storage_limit_gi": 10 });
        self.make("/registry/projects", body)
    }

    pub fn verified_domain(&self, name: &str) {
        let body = json!({ "domain_name": name, "domain_type": "CustomDomain" });
        self.post("/domains", body);
        self.post(&format!("/domains/{name}/verify"), Value::Null);
    }

    pub fn record(&self, domain: &str, kind: &str, name: &str, value: &str) {
        let body =
            json!({ "record_type": kind, "record_name": name, "record_value": value, "ttl": 300 });
        self.post(&format!("/domains/{domain}/dns-records"), body);
    }

    pub fn image_app(&self, source: Value, app: Value) -> String {
        self.app("image", source, app)
    }

    pub fn github_app(&self, repository: &str, app: Value) -> String {
        let connection = &self.get("/git/github/installations")["installations"][0]["hashed_id"];
        let source = json!({
            "installation_hashed_id": connection, "repo_full_name": repository, "branch": "main",
        });
        self.app("github", source, app)
    }

    fn app(&self, kind: &str, source: Value, mut app: Value) -> String {
        app["source_token"] = self.post(&format!("/apps/source/{kind}"), source)["token"].take();
        self.make("/apps", app)
    }

    /// One of an app's lists (`env`, `build-env`, `build-args`) as an object, secrets revealed.
    pub fn variables(&self, app: &str, list: &str) -> Value {
        let keys = column(&self.get(&format!("/apps/{app}/{list}")), "key");
        let value = |key: &str| self.get(&format!("/apps/{app}/{list}/value?key={key}"));
        keys.iter().map(|key| (key, value(key))).collect()
    }

    pub fn password(&self, database: &str) -> String {
        text(&self.get(&format!("/database/password?id={database}")))
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.to_owned(),
        None => panic!("expected text, not {value}"),
    }
}

/// One text field of each element of a list, sorted.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().expect("a list");
    let mut column: Vec<_> = items.iter().map(|item| text(&item[field])).collect();
    column.sort();
    column
}

/// Compares the fields that `expected` has.
#[track_caller]
pub fn assert_fields(actual: &Value, expected: Value) {
    let names = expected.as_object().expect("an object").keys();
    let found: Value = names.map(|name| (name, actual[name].clone())).collect();
    assert_eq!(found, expected, "in {actual:#}");
}
