//! Random, valid arguments for each resource type.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::blueprint::Draft;

/// Each of its tags listens on one port only.
pub const FIXED_PORT_IMAGE: &str = "server";

/// Has a folder for each branch, which the sandbox builds as it does that branch.
const APP_SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/app-sources");

fn paused(draft: &mut Draft) -> bool {
    draft.pick([false, false, true])
}

pub fn merged(mut arguments: Json, more: Json) -> Json {
    for (name, value) in more.as_object().unwrap() {
        arguments[name] = value.clone();
    }
    arguments
}

pub fn cluster(draft: &mut Draft) -> Json {
    json!({ "name": draft.name, "version": draft.settle_on([None, Some("1.33")]), "paused": paused(draft) })
}

pub fn database(draft: &mut Draft) -> Json {
    let colour = draft.pick(["blue", "green"]);
    let label = format!("{}-{colour}", draft.address);
    if draft.settle_on([false, false, false, true]) {
        let closed = |_: &mut Draft| json!({ "name": "shop", "engine": "mysql", "trusted_sources": ["10.0.0.0/8"] });
        let original = draft.refer("original", "database", closed, "id");
        return json!({ "name": "shop", "engine": "mysql", "label": label, "restore_from": { "database_id": original } });
    }
    let trusted = match draft.pick(["*", "10.0.0.0/8", "192.0.2.0/24", "cluster:", "app:"]) {
        "app:" => format!(
            "app:{}",
            draft.refer_to_either("web", "app", bare_app, "id")
        ),
        "cluster:" => format!("cluster:{}", draft.id_of("cluster")),
        other => other.to_owned(),
    };
    json!({
        "name": draft.name,
        "engine": draft.settle_on(["postgresql", "redis"]),
        "label": draft.pick([None, Some(label)]),
        "plan": draft.pick([None, Some("starter"), Some("basic")]),
        "ssl": draft.pick([None, Some(false), Some(true)]),
        "trusted_sources": [trusted],
        "paused": paused(draft),
    })
}

/// The three maps of one list of variables. From one edit to the next, a key may come, go, change
/// its value or move to another map.
fn variables(draft: &mut Draft, list: &str) -> Json {
    let (secret, write_only) = (format!("secret_{list}"), format!("secret_{list}_wo"));
    let (mut maps, mut version) = (json!({}), 0);
    for (key, place) in [("ONE", 1), ("TWO", 10)] {
        let value = draft.pick([1, 1, 1, 2]);
        if let Some(map) = draft.pick([None, None, Some(list), Some(&secret), Some(&write_only)]) {
            // `ONE` keeps its value as it moves, and a value of `TWO` is either plain or secret.
            let is_hidden = key == "TWO" && map != list;
            let word = if is_hidden { "hidden" } else { "value" };
            maps[map][key] = json!(format!("{word}-{value}"));
            version += if map == write_only { place * value } else { 0 };
        }
    }
    maps[format!("{write_only}_version")] = json!((version > 0).then_some(version));
    maps
}

pub fn app(draft: &mut Draft) -> Json {
    let common = json!({ "name": draft.name, "paused": paused(draft) });
    let common = merged(common, variables(draft, "env"));
    let source = match draft.settle_on([
        "git",
        "git",
        "folder",
        "cron",
        "web",
        "web",
        "fixed port",
        "trusted",
    ]) {
        "web" => web_app(draft),
        "fixed port" => {
            let port = draft.pick([80, 8080]);
            json!({ "image": FIXED_PORT_IMAGE, "image_tag": format!("port-{port}"), "port": port })
        }
        kind @ ("git" | "folder") => {
            let (branch, command) = draft.pick([
                ("main", None),
                ("main", Some("npm start")),
                ("next", None),
                ("next", Some("npm run only-on-next")),
            ]);
            let auto_deploy = draft.pick([None, None, Some(false)]);
            let source = match kind {
                "git" => {
                    json!({ "git_repository": "acme/web", "git_branch": branch, "auto_deploy": auto_deploy })
                }
                _ => json!({ "source_dir": format!("{APP_SOURCES}/{branch}") }),
            };
            let source = merged(source, json!({ "start_command": command, "port": 3000 }));
            let lists = merged(
                variables(draft, "build_env"),
                variables(draft, "build_args"),
            );
            merged(source, lists)
        }
        "cron" => {
            json!({ "image": "busybox", "schedule": draft.pick(["0 * * * *", "30 2 * * *"]) })
        }
        _ => {
            let database = |_: &mut Draft| json!({ "name": "private", "engine": "redis", "trusted_sources": ["app-name:trusted"] });
            let id = draft.refer_to_either("private", "database", database, "id");
            json!({ "name": "trusted", "image": "nginx", "port": 80, "trusted_by": [id] })
        }
    };
    merged(common, source)
}

/// Has an app run, and takes a key out of one of its maps of secrets, adds one, or changes the port.
pub fn edit_one_value(app: &mut Json, rng: &mut Rng) {
    let is_built = app["git_repository"].is_string() || app["source_dir"].is_string();
    app["paused"] = json!(false);
    if app["port"].is_number() && rng.u8(..if is_built { 6 } else { 2 }) == 0 {
        app["port"] = json!(rng.u16(1024..));
        return;
    }
    let list = ["env", "build_env", "build_args"][if is_built { rng.usize(..3) } else { 0 }];
    let map = format!("secret_{list}{}", rng.choice(["", "_wo"]).unwrap());
    let mut secrets = app[&map].as_object().cloned().unwrap_or_default();
    match rng.choice(secrets.keys()).cloned() {
        Some(key) if rng.u8(..4) > 0 => secrets.remove(&key),
        _ => secrets.insert(map.to_uppercase(), json!("hidden-3")),
    };
    if map.ends_with("_wo") {
        app[format!("{map}_version")] = json!(rng.u32(100..));
    }
    app[map] = json!((!secrets.is_empty()).then_some(secrets));
}

/// For others to refer to.
fn bare_app(draft: &mut Draft) -> Json {
    json!({ "name": draft.name, "image": "nginx", "port": draft.pick([80, 80, 8080]) })
}

fn web_app(draft: &mut Draft) -> Json {
    let login = draft.pick([None, Some(1), Some(2)]);
    let compute_mode = draft.pick([None, None, Some("fixed"), Some("autoscaling")]);
    json!({
        "name": draft.name,
        "image": "nginx",
        "image_tag": draft.pick([None, None, Some("1.27"), Some("1.28")]),
        "image_username": login.map(|_| "deployer"),
        "image_password_wo": login.map(|version| format!("password-{version}")),
        "image_password_wo_version": login,
        "port": draft.pick([80, 8080]),
        "compute_mode": compute_mode,
        "cpu": compute_mode.and(draft.pick([None, Some(200)])),
        "replicas": draft.pick([None, None, Some(2)]),
        "health_check_path": draft.pick([None, Some("/health")]),
        "health_check_interval": draft.pick([None, None, Some(20)]),
    })
}

pub fn bucket(draft: &mut Draft) -> Json {
    let (public, website) = draft.pick([(false, false), (true, false), (true, true)]);
    let rule = json!({ "allowed_origins": ["https://example.com"], "allowed_methods": ["GET", draft.pick(["PUT", "HEAD"])] });
    json!({
        "name": draft.name,
        "public": public,
        "website": website,
        "versioning": draft.flip(),
        "cors_rule": draft.pick([vec![], vec![rule]]),
    })
}

pub fn bucket_key(draft: &mut Draft) -> Json {
    let buckets = draft.flip().then(|| [draft.id_of("bucket")]);
    json!({ "label": draft.name, "all_buckets": buckets.is_none(), "buckets": buckets, "read_only": draft.flip() })
}

pub fn bucket_policy(draft: &mut Draft) -> Json {
    let bare = |draft: &mut Draft| json!({ "name": draft.name });
    let id = draft.refer_to_either("guarded", "bucket", bare, "id");
    let objects = format!("{}/*", id.replace(".id", ".name"));
    let action = draft.pick(["s3:putobjectacl", "s3:GetObjectAcl"]);
    json!({ "bucket_id": id, "policy": denial(action, &objects) })
}

pub fn denial(action: &str, objects: &str) -> String {
    let statement = json!({ "Effect": "Deny", "Principal": "*", "Action": [action], "Resource": format!("arn:aws:s3:::{objects}") });
    json!({ "Version": "2012-10-17", "Statement": [statement] }).to_string()
}

pub fn bucket_lifecycle(draft: &mut Draft) -> Json {
    let logs = json!({ "id": "logs", "prefix": "logs/", "expire_days": draft.pick([7, 30]) });
    let uploads = json!({ "id": "uploads", "abort_multipart_days": 1 });
    let rules = if draft.flip() {
        vec![logs, uploads]
    } else {
        vec![logs]
    };
    json!({ "bucket_id": draft.id_of("bucket"), "rule": rules })
}

pub fn bucket_object(draft: &mut Draft) -> Json {
    json!({
        "bucket_id": draft.id_of("bucket"),
        "key": format!("{}.txt", draft.name),
        "content": draft.pick(["one", "two", "three"]),
    })
}

pub fn registry(draft: &mut Draft) -> Json {
    json!({ "name": draft.name, "public": draft.flip(), "storage_limit_gi": draft.pick([5, 10]), "immutable_tags": draft.flip() })
}

pub fn registry_token(draft: &mut Draft) -> Json {
    json!({
        "label": draft.name,
        "projects": [draft.id_of("registry")],
        "read_only": draft.flip(),
        "expires_in_days": draft.settle_on([0, 90]),
    })
}

pub fn matching(patterns: &[&str]) -> Json {
    json!({ "match": "matching", "patterns": patterns })
}

pub fn registry_retention(draft: &mut Draft) -> Json {
    let rule = json!({ "repositories": matching(&["**"]), "tags": matching(&["v*", "rc*"]), "keep": "latest_pushed", "count": draft.pick([3, 10]) });
    json!({ "registry_id": draft.id_of("registry"), "rule": [rule], "schedule": draft.pick(["none", "hourly", "daily"]) })
}

pub fn immutability_rule(draft: &mut Draft) -> Json {
    let tags = matching(&[draft.pick(["v*", "release-*"]), "stable"]);
    json!({ "registry_id": draft.id_of("registry"), "repositories": matching(&[&draft.name]), "tags": tags, "disabled": draft.flip() })
}

pub fn domain(draft: &mut Draft) -> Json {
    let subdomain = json!({ "name": format!("{}.cloider.app", draft.name) });
    let custom = custom_domain(draft);
    draft.settle_on([subdomain, custom])
}

fn custom_domain(draft: &mut Draft) -> Json {
    json!({ "name": format!("{}.example.com", draft.name) })
}

/// Verifies a domain of its own.
pub fn domain_verification(draft: &mut Draft) -> Json {
    let address = format!("{}-domain", draft.address);
    json!({ "domain": draft.refer(&address, "domain", custom_domain, "name") })
}

pub fn dns_record(draft: &mut Draft) -> Json {
    let (record_type, values) = draft.settle_on([
        ("A", ["192.0.2.9", "192.0.2.1"]),
        ("AAAA", ["2001:db8:0:0:0:0:0:9", "2001:DB8::1"]),
        ("MX", ["20 MAIL.example.net.", "10 mx.example.net"]),
        ("TXT", ["v=spf1 -all", "Hello"]),
    ]);
    json!({
        "domain": draft.refer_to_either("zone", "domain", custom_domain, "name"),
        "type": record_type,
        "name": draft.name,
        "values": values[..draft.pick([1, 2])],
        "ttl": draft.pick([300, 3600]),
    })
}

pub fn target(draft: &mut Draft) -> Json {
    let takes_whole_domain = draft.settle_on([false, false, true]);
    let verification = if takes_whole_domain {
        format!("{}-proof", draft.address)
    } else {
        draft.either("proof")
    };
    let suffix = draft.pick(["", "/v2"]);
    let path = format!("/{}{suffix}", draft.name);
    let destination = match (takes_whole_domain, draft.flip()) {
        (false, false) => {
            json!({ "path": path, "app_id": draft.refer_to_either("web", "app", bare_app, "id") })
        }
        (false, true) => {
            json!({ "path": path, "cluster_id": draft.id_of("cluster"), "namespace": "default", "service": "web", "port": 80 })
        }
        (true, false) => {
            json!({ "cluster_id": draft.id_of("cluster"), "loadbalancer": "ingress/gateway" })
        }
        (true, true) => {
            let website =
                |draft: &mut Draft| json!({ "name": draft.name, "public": true, "website": true });
            json!({ "bucket_id": draft.refer_to_either("site", "bucket", website, "id") })
        }
    };
    let domain = draft.refer(
        &verification,
        "domain_verification",
        domain_verification,
        "domain",
    );
    merged(destination, json!({ "domain": domain }))
}
