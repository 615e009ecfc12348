//! The work whose requests the tests count, and which `cargo xtask bench` times.

pub mod apps;
pub mod crowded;
pub mod reference;

use std::collections::HashMap;
use std::time::Duration;

use cloider_sandbox::{Exchange, Limiter};
use serde_json::{Value, json};

use crate::Project;
use crate::project::RAISED_LIMITS;

/// How long the provider shares one answer among its readers.
const LIST_LIFETIME: Duration = Duration::from_secs(30);
const LATENCY: Duration = Duration::from_millis(30);
const ADDRESS: &str = "192.0.2.1";
const DOMAIN: &str = "example.com";

/// Turns on the API's limits and latency, with a fresh budget on both sides and an empty log.
pub fn impose_limits(project: &Project) {
    for (name, _) in RAISED_LIMITS {
        project.env_remove(name);
    }
    // The budget's file is somewhere under the home, wherever the system keeps caches.
    let home = tempfile::tempdir_in(project.home())
        .expect("a temporary folder")
        .keep();
    project.env("HOME", &home).env("LOCALAPPDATA", &home);
    let sandbox = project.sandbox();
    sandbox.configure(|config| {
        config.limiter = Some(Limiter::sliding_window());
        config.latency = LATENCY;
    });
    sandbox.reset_limiter();
    sandbox.clear_requests();
}

/// How many of the logged requests count against the API's limit, as those to storage do not.
pub fn api_requests(project: &Project) -> usize {
    let is_storage = |name: &str| name.starts_with("storage") || name.starts_with("s3");
    let requests = project.sandbox().requests();
    (requests.iter().filter(|one| !is_storage(one.operation))).count()
}

/// The logged requests, less those that repeat a read whose answer had expired.
///
/// How many expire depends on the machine's speed; the rest do not.
pub fn without_renewals(project: &Project) -> Vec<Exchange> {
    let mut last_asked = HashMap::new();
    let mut requests = project.sandbox().requests();
    requests.retain(|request| {
        let key = (
            request.operation,
            request.path.clone(),
            request.query.clone(),
        );
        let earlier = last_asked.insert(key, request.time);
        request.method != "GET" || earlier.is_none_or(|at| request.time < at + LIST_LIFETIME)
    });
    requests
}

/// Configures new records in a domain that was added in the dashboard.
pub fn new_records(project: &Project, count: usize) {
    add_domain(project);
    project.write(records("each", &format!("{DOMAIN:?}"), count));
}

/// Configures new clusters, each of which takes `time` to become ready.
pub fn new_clusters(project: &Project, count: usize, time: Duration) {
    project
        .sandbox()
        .configure(|config| config.provisioning_time = time);
    project.write(format!(
        r#"resource "cloider_cluster" "each" {{
          count = {count}
          name  = "cluster-${{count.index}}"
        }}"#
    ));
}

/// Configures three aliases of the provider, each with its own buckets.
pub fn aliases(project: &Project, buckets_each: usize, public: bool) {
    let alias = |name| {
        format!(
            r#"provider "cloider" {{
              alias = "{name}"
            }}
            resource "cloider_bucket" "{name}" {{
              provider = cloider.{name}
              count    = {buckets_each}
              name     = "{name}-${{count.index}}"
              public   = {public}
            }}
            "#
        )
    };
    project.write(["first", "second", "third"].map(alias).concat());
}

/// Copies the only instance of each resource of a type until it has `count`. An apply would do
/// the same in quadratic time, since it writes the whole state after each instance.
///
/// `differences` gets the first instance's attributes and an index, and returns those of the copy.
pub fn extend_state(
    project: &Project,
    type_name: &str,
    count: usize,
    mut differences: impl FnMut(&Value, usize) -> Value,
) {
    let mut state = project.state();
    let resources = state["resources"].as_array_mut().expect("an applied state");
    for resource in resources.iter_mut().filter(|it| it["type"] == type_name) {
        let instances = resource["instances"].as_array_mut().expect("instances");
        if instances.len() > 1 {
            continue;
        }
        for index in 1..count {
            let mut copy = instances[0].clone();
            let differences = differences(&copy["attributes"], index);
            copy["index_key"] = index.into();
            for (name, value) in differences.as_object().expect("an object") {
                for part in ["attributes", "identity"] {
                    if let Some(old) = copy.pointer_mut(&format!("/{part}/{name}")) {
                        value.clone_into(old);
                    }
                }
            }
            instances.push(copy);
        }
    }
    project.write_state(&state);
}

/// `domain` is an expression.
fn records(name: &str, domain: &str, count: usize) -> String {
    format!(
        r#"resource "cloider_dns_record" "{name}" {{
          count  = {count}
          domain = {domain}
          type   = "A"
          name   = "host${{count.index}}"
          values = ["{ADDRESS}"]
          ttl    = 300
        }}
        "#
    )
}

fn add_domain(project: &Project) {
    let domain = json!({ "domain_name": DOMAIN, "domain_type": "CustomDomain" });
    call(project, "POST", "/domains", domain);
    verify_domains(project);
}

fn verify_domains(project: &Project) {
    let domains = call(project, "GET", "/domains", Value::Null);
    for domain in domains.as_array().expect("a list") {
        let name = domain["domain_name"].as_str().expect("a name");
        call(
            project,
            "POST",
            &format!("/domains/{name}/verify"),
            Value::Null,
        );
    }
}

#[track_caller]
fn call(project: &Project, method: &str, path: &str, body: Value) -> Value {
    let (status, answer) = project.sandbox().call(method, path, body);
    assert_eq!(status, 200, "{method} {path}: {answer}");
    answer
}
