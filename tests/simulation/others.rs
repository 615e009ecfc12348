//! What other people do in the dashboard, past the provider.

use cloider_sandbox::Sandbox;
use serde_json::{Value as Json, json};

use super::catalog::Type;
use super::generators::{denial, matching, merged};
use super::inventory::Object;
use super::stored::{Account, THEIRS};

/// A change to one object.
pub struct Edit {
    pub ty: &'static str,
    /// What it changes, as `stored/` names it.
    pub fields: &'static [&'static str],
    /// Tells whether the API took it.
    write: fn(&Dashboard) -> bool,
}

const fn edit(
    ty: &'static str,
    fields: &'static [&'static str],
    write: fn(&Dashboard) -> bool,
) -> Edit {
    Edit { ty, fields, write }
}

#[rustfmt::skip]
pub static EDITS: &[Edit] = &[
    edit("cluster", &["paused"], |it| it.shown["status"] == "Ready" && it.send("POST", "/pause", Json::Null)),
    edit("database", &["label"], |it| it.put("/label", json!({ "database_label": it.word() }))),
    edit("database", &["ssl"], |it| it.shown["status"] == "Ready" && it.toggle("/ssl", "ssl")),
    edit("database", &["plan"], |it| it.put("/plan", json!({ "database_plan": "Standard" }))),
    edit("database", &["trusted_sources"], narrow_trusted_sources),
    edit("app", &["image_tag"], |it| it.send("POST", "/builds/image", json!({ "tag": it.word() }))),
    edit("app", &["auto_deploy"], toggle_auto_deploy),
    edit("app", &["replicas"], |it| it.amend("/settings", "replicas", json!(2 + it.count % 2))),
    edit("app", &["max_replicas"], |it| it.amend("/settings", "max_replicas", json!(4 + it.count))),
    edit("app", &["health_check_interval"], |it| it.amend("/settings", "health_check_interval", json!(30 + it.count))),
    edit("app", &["health_check_path"], |it| it.amend("/settings", "health_check_path", json!(format!("/{}", it.word())))),
    edit("app", &["env"], |it| add_variable(it, false)),
    edit("app", &["secret_env.THEIRS", "env"], |it| add_variable(it, true)),
    edit("app", &["secret_env", "env"], clear_secret_flag),
    edit("bucket", &["public"], |it| it.toggle("/visibility", "public")),
    edit("bucket", &["versioning"], |it| it.put("/versioning", json!({ "enabled": it.record["versioning"] != "Enabled" }))),
    edit("bucket", &["cors_rule"], |it| it.put("/cors", json!({ "rules": [{ "allowed_origins": ["*"], "allowed_methods": ["GET"], "max_age_seconds": it.count }] }))),
    edit("bucket_key", &["read_only"], |it| it.toggle("", "read_only")),
    edit("bucket_key", &["label"], |it| it.amend("", "label", json!(it.word()))),
    edit("bucket_policy", &["policy"], set_policy),
    edit("bucket_lifecycle", &["rule"], |it| it.put("/lifecycle", json!({ "rules": [{ "id": "theirs", "enabled": true, "expire_days": 100 + it.count }] }))),
    edit("bucket_object", &["content"], |it| it.sandbox.put_object(&it.object.parent, &it.object.id, it.word().as_bytes(), "text/plain").is_ok()),
    edit("registry", &["public"], |it| it.toggle("/settings", "public")),
    edit("registry", &["storage_limit_gi"], |it| it.amend("/settings", "storage_limit_gi", json!(11 + it.count % 10))),
    edit("registry_token", &["read_only"], |it| it.toggle("", "read_only")),
    edit("registry_retention", &["rule"], set_retention),
    edit("registry_immutability_rule", &["disabled"], |it| it.toggle("", "disabled")),
    edit("dns_record", &["ttl"], |it| it.amend("", "ttl", json!(60 + it.count))),
    edit("target", &["target_path"], |it| it.amend("", "target_path", json!(format!("/{}", it.word())))),
];

impl Edit {
    pub fn name(&self) -> String {
        format!("someone changes `{}` of the {}", self.fields[0], self.ty)
    }

    /// Whether the provider can learn of the change only from a list, which may lag.
    pub fn is_only_listed(&self) -> bool {
        [
            "cluster",
            "bucket_key",
            "bucket_policy",
            "registry_token",
            "target",
        ]
        .contains(&self.ty)
    }

    /// A part of a parent need not exist yet. `count` makes the value differ from all earlier ones.
    pub fn make(&self, sandbox: &Sandbox, object: &Object, count: u32) -> bool {
        let account = Account::of(sandbox);
        let (objects, ty) = (account.objects(), Type::named(object.ty));
        let (owner, collection) = match (ty.collection, ty.parent()) {
            (None, Some(parent)) => (
                Object::new(parent.name, "", &object.parent),
                parent.collection,
            ),
            (collection, _) => (object.clone(), collection),
        };
        let Some(record) = objects.get(&owner) else {
            return false;
        };
        let collection = collection.unwrap().replace("{}", &owner.parent);
        (self.write)(&Dashboard {
            sandbox,
            object,
            path: format!("{collection}/{}", owner.id),
            record,
            shown: record.get("shown").unwrap_or(record),
            count,
        })
    }
}

/// The page of an object, or of its parent if it is a mere part.
struct Dashboard<'a> {
    sandbox: &'a Sandbox,
    object: &'a Object,
    path: String,
    record: &'a Json,
    shown: &'a Json,
    count: u32,
}

impl Dashboard<'_> {
    fn word(&self) -> String {
        format!("theirs-{}", self.count)
    }

    fn send(&self, method: &str, subpath: &str, body: Json) -> bool {
        let path = format!("{}{subpath}", self.path);
        self.sandbox.call(method, &path, body).0 == 200
    }

    fn put(&self, subpath: &str, body: Json) -> bool {
        self.send("PUT", subpath, body)
    }

    /// Saves a form with one field changed.
    fn amend(&self, subpath: &str, field: &str, value: Json) -> bool {
        self.put(subpath, merged(self.shown.clone(), json!({ field: value })))
    }

    fn toggle(&self, subpath: &str, field: &str) -> bool {
        self.amend(subpath, field, json!(self.shown[field] != true))
    }

    fn runtime_variables(&self) -> Vec<Json> {
        self.record["variables"][0].as_array().unwrap().clone()
    }
}

fn narrow_trusted_sources(it: &Dashboard) -> bool {
    let mut sources = it.shown["trusted_sources"].as_array().unwrap().clone();
    sources.retain(|source| source["type"] == "App");
    let range = format!("198.51.100.{}/32", it.count);
    sources.push(json!({ "type": "Custom", "code": range, "name": range }));
    it.put("/trusted-sources", json!({ "trusted_sources": sources }))
}

fn toggle_auto_deploy(it: &Dashboard) -> bool {
    let is_on = it.shown["auto_deploy"] == true;
    it.put(
        "/git",
        json!({ "branch": it.shown["repo_branch"], "auto_deploy": !is_on }),
    )
}

fn add_variable(it: &Dashboard, secret: bool) -> bool {
    let mut variables = it.runtime_variables();
    variables.retain(|variable| variable["key"] != THEIRS);
    let value = format!("{}-is-{secret}", it.word());
    variables.push(json!({ "key": THEIRS, "value": value, "secret": secret }));
    it.put("/env", json!({ "env_vars": variables }))
}

fn clear_secret_flag(it: &Dashboard) -> bool {
    let mut variables = it.runtime_variables();
    let mut secrets = variables.iter_mut().filter(|one| one["secret"] == true);
    let Some(variable) = secrets.find(|one| one["key"] != THEIRS) else {
        return false;
    };
    variable["secret"] = json!(false);
    it.put("/env", json!({ "env_vars": variables }))
}

fn set_policy(it: &Dashboard) -> bool {
    let objects = format!(
        "{}/{}/*",
        it.shown["bucket_name"].as_str().unwrap(),
        it.word()
    );
    it.put(
        "/policy",
        json!({ "policy": denial("s3:GetObjectAcl", &objects) }),
    )
}

fn set_retention(it: &Dashboard) -> bool {
    let all = matching(&["**"]);
    let rule =
        json!({ "repositories": all, "tags": all, "keep": "latest_pulled", "count": it.count });
    it.put("/retention/rules", json!({ "rules": [rule] }))
}

/// Adds something of someone else's that the API would delete with this object, and gives all that
/// was made.
pub fn build_on(sandbox: &Sandbox, object: &Object) -> Vec<Object> {
    const SUBDOMAIN: &str = "theirs.cloider.app";
    let before = Account::of(sandbox);
    let post = |path: &str, body| drop(sandbox.call("POST", path, body));
    match object.ty {
        "app" => {
            post(
                "/domains",
                json!({ "domain_name": SUBDOMAIN, "domain_type": "Subdomain" }),
            );
            post(
                "/targets",
                json!({ "domain_name": SUBDOMAIN, "target_type": "App", "app_id": object.id }),
            );
        }
        "domain" => {
            let record = json!({ "record_type": "TXT", "record_name": "theirs", "record_value": "theirs", "ttl": 300 });
            post(&format!("/domains/{}/dns-records", object.id), record);
        }
        _ => return Vec::new(),
    }
    let (after, existed) = (Account::of(sandbox), before.objects());
    let objects = after.objects().into_keys();
    objects.filter(|one| !existed.contains_key(one)).collect()
}
