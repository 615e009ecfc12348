//! Short forms of the configurations and steps that many scenarios share.

use std::ops::Deref;
use std::time::Duration;

use cloider_sandbox::{Config, Fault, FaultRule, Readings};
use harness::{Output, Project};
use serde_json::{Value, json};

pub const BUCKET: &str = "cloider_bucket.main";
pub const CLUSTER: &str = "cloider_cluster.main";
pub const DATABASE: &str = "cloider_database.main";
pub const DOMAIN: &str = "cloider_domain.main";
pub const KEY: &str = "cloider_bucket_key.main";
pub const RECORD: &str = "cloider_dns_record.main";
pub const REGISTRY: &str = "cloider_registry.main";
pub const TARGET: &str = "cloider_target.main";
pub const TOKEN: &str = "cloider_registry_token.main";

/// A provisioning time that no test outlasts. `Sandbox::settle` ends it.
pub const FOREVER: Duration = Duration::from_secs(3600);

pub fn project() -> Project {
    Project::new(crate::BIN)
}

pub fn project_with(choose: impl FnOnce(&mut Config)) -> Project {
    let project = project();
    project.sandbox().configure(choose);
    project
}

pub fn project_reading(choose: impl FnOnce(&mut Readings)) -> Project {
    project_with(|config| choose(&mut config.readings))
}

/// A resource block with one argument on each line.
pub fn resource(address: &str, arguments: &[&str]) -> String {
    let (kind, name) = address.split_once('.').expect("an address");
    let body = arguments.join("\n");
    format!("resource \"{kind}\" \"{name}\" {{\n{body}\n}}\n")
}

fn main_resource(address: &str, required: &[&str], more: &[&str]) -> String {
    resource(address, &[required, more].concat())
}

pub fn cluster(more: &[&str]) -> String {
    main_resource(CLUSTER, &[r#"name = "staging""#], more)
}

pub fn database(more: &[&str]) -> String {
    let required = [r#"name = "orders-db""#, r#"engine = "postgresql""#];
    main_resource(DATABASE, &required, more)
}

pub fn bucket(more: &[&str]) -> String {
    main_resource(BUCKET, &[r#"name = "assets""#], more)
}

pub fn key(more: &[&str]) -> String {
    main_resource(KEY, &[r#"label = "ci""#, "all_buckets = true"], more)
}

pub fn registry(more: &[&str]) -> String {
    main_resource(REGISTRY, &[r#"name = "images""#], more)
}

/// Needs [`registry`].
pub fn token(more: &[&str]) -> String {
    let required = [r#"label = "ci""#, "projects = [cloider_registry.main.id]"];
    main_resource(TOKEN, &required, more)
}

pub fn domain(more: &[&str]) -> String {
    main_resource(DOMAIN, &[r#"name = "example.com""#], more)
}

/// Needs [`domain`].
pub fn record(address: &str, kind: &str, name: &str, values: &[&str]) -> String {
    let arguments = format!("type = {kind:?}\nname = {name:?}\nvalues = {values:?}");
    let shared = ["domain = cloider_domain.main.name", "ttl = 300"];
    main_resource(address, &shared, &[&arguments])
}

/// A target with its own free subdomain.
pub fn target(more: &[&str]) -> String {
    resource("cloider_domain.free", &[r#"name = "shop.cloider.app""#])
        + &main_resource(TARGET, &["domain = cloider_domain.free.name"], more)
}

/// Aims a [`target`] at a Service of [`cluster`], but for the port.
pub const SERVICE: &str = r#"cluster_id = cloider_cluster.main.id
namespace = "default"
service = "web""#;

/// The API's own refusal of a request, about one field or, with `_`, the whole.
pub fn objection(field: &str, message: &str) -> Fault {
    Fault::json(400, json!({ "errors": { field: [message] } }))
}

#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    for (name, value) in expected.as_object().expect("an object") {
        assert_eq!(actual.get(name), Some(value), "`{name}` in {actual:#}");
    }
}

/// Expects an error that points at this line of the configuration.
#[track_caller]
pub fn assert_blames(output: &Output, line: &str) {
    let is_quoted = |shown: &str| shown.ends_with(&format!(": {line}"));
    assert!(
        output.stderr.lines().any(is_quoted),
        "expected an error at `{line}` from {output}"
    );
}

/// The output of a command that ended as expected, which a test is free to ignore.
pub struct Checked(Output);

impl Deref for Checked {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.0
    }
}

pub trait Steps {
    /// Applies a new configuration, which must succeed.
    fn applies(&self, hcl: impl AsRef<str>) -> Checked;
    /// The same, and the next plan must be empty.
    fn converges(&self, hcl: impl AsRef<str>) -> Checked;
    /// Writes a configuration whose plan must fail.
    fn refuses(&self, hcl: impl AsRef<str>) -> Checked;
    fn inject(&self, rule: FaultRule) -> &Self;
    /// The operations of the writes since the last call, oldest first.
    fn take_writes(&self) -> Vec<&'static str>;
    /// Acts as someone in the dashboard, who must succeed.
    fn dashboard(&self, method: &str, path: &str, body: Value) -> Value;
    /// One field of each object that the account has in a collection.
    fn listed(&self, path: &str, field: &str) -> Vec<Value>;
}

impl Steps for Project {
    #[track_caller]
    fn applies(&self, hcl: impl AsRef<str>) -> Checked {
        Checked(self.write(hcl).apply().succeeds().clone())
    }

    #[track_caller]
    fn converges(&self, hcl: impl AsRef<str>) -> Checked {
        let output = self.applies(hcl);
        self.assert_empty_plan();
        output
    }

    #[track_caller]
    fn refuses(&self, hcl: impl AsRef<str>) -> Checked {
        Checked(self.write(hcl).try_plan().fails().clone())
    }

    #[track_caller]
    fn inject(&self, rule: FaultRule) -> &Self {
        self.sandbox().inject(rule).expect("a known operation");
        self
    }

    fn take_writes(&self) -> Vec<&'static str> {
        let requests = self.sandbox().requests();
        self.sandbox().clear_requests();
        let writes = requests.iter().filter(|request| request.method != "GET");
        writes.map(|request| request.operation).collect()
    }

    #[track_caller]
    fn dashboard(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.sandbox().call(method, path, body);
        assert!(status < 300, "{method} {path} gave {status}: {answer}");
        answer
    }

    #[track_caller]
    fn listed(&self, path: &str, field: &str) -> Vec<Value> {
        let list = self.dashboard("GET", path, Value::Null);
        let objects = list.as_array().into_iter().flatten();
        objects.map(|object| object[field].clone()).collect()
    }
}

/// The attributes that the API shows otherwise than state has them, although the plan is empty.
#[track_caller]
pub fn stale_attributes(project: &Project, address: &str) -> Vec<String> {
    let (stored, plan) = (project.resource(address), project.plan());
    assert!(plan.is_empty(), "expected an empty plan from {}", *plan);
    let refreshed = plan.after(address).as_object().expect("an object");
    let stale = refreshed
        .iter()
        .filter(|(name, value)| stored[*name] != **value);
    stale.map(|(name, _)| name.clone()).collect()
}
