//! Which objects and secrets the sandbox stores.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::{Account, derived, items, text};
use crate::simulation::inventory::Object;

/// Each object with its record. One that is being deleted is left out, as is what the platform makes.
pub type Inventory<'a> = BTreeMap<Object, &'a Json>;

/// The types that belong to no other, with their collections.
const TOP_LEVEL: [(&str, &str); 7] = [
    ("cluster", "clusters"),
    ("database", "databases"),
    ("app", "apps"),
    ("bucket", "buckets"),
    ("bucket_key", "bucket_keys"),
    ("registry", "projects"),
    ("registry_token", "registry_tokens"),
];

impl Account {
    pub fn objects(&self) -> Inventory<'_> {
        let mut all = derived::objects(self);
        for (ty, collection) in TOP_LEVEL {
            let records = self.living(collection);
            for record in records.filter(|record| record["shown"]["apps"] != true) {
                all.insert(Object::new(ty, "", id_of(record)), record);
                match ty {
                    "bucket" => add_parts_of_bucket(&mut all, record),
                    "registry" => add_parts_of_project(&mut all, record),
                    _ => {}
                }
            }
        }
        for (name, domain) in self.0["domains"].as_object().unwrap() {
            let shown = &domain["shown"];
            all.insert(Object::new("domain", "", name), domain);
            if shown["verified"] == true && shown["domain_type"] == "CustomDomain" {
                all.insert(Object::new("domain_verification", name, name), shown);
            }
            for record in items(&domain["records"]).filter(|one| one["record_type"] != "ALIAS") {
                all.insert(
                    Object::new("dns_record", name, &record["id"].to_string()),
                    record,
                );
            }
        }
        for target in items(&self.0["targets"]) {
            let domain = text(&target["shown"]["domain_name"]);
            all.insert(Object::new("target", domain, id_of(target)), target);
        }
        all
    }

    /// Whether an earlier request is yet to delete or resize the object.
    pub fn is_in_flux(&self, id: &str) -> bool {
        items(&self.0["transitions"]).any(|next| {
            let change = &next["change"];
            // The generic store names an object by its path.
            text(&next["id"]).rsplit('/').next() == Some(id)
                && (change["Status"] == "Terminating" || change["Plan"].is_string())
        })
    }

    pub fn status_of(&self, id: &str) -> Option<&str> {
        let mut records = TOP_LEVEL.iter().flat_map(|(_, all)| items(&self.0[all]));
        match records.find(|record| id_of(record) == id) {
            Some(record) => record["shown"]["status"].as_str(),
            None => derived::status_of(self, id),
        }
    }

    /// The database that this one was restored from, whose password it has.
    pub fn original_of(&self, copy: &Json) -> Option<&Json> {
        let first = items(&self.0["databases"]).find(|one| one["password"] == copy["password"]);
        first.filter(|first| id_of(first) != id_of(copy))
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let passwords = items(&self.0["databases"]).map(|database| &database["password"]);
        let of_apps = items(&self.0["apps"]).flat_map(|app| {
            let variables = items(&app["variables"]).flat_map(items);
            let secret = variables.filter(|variable| variable["secret"] == true);
            secret
                .map(|variable| &variable["value"])
                .chain([&app["registry_password"]])
        });
        let all = passwords
            .chain(of_apps)
            .chain(derived::secrets(self))
            .chain([&self.0["write_token"]]);
        all.map(text).filter(|secret| !secret.is_empty())
    }

    pub(super) fn living(&self, collection: &str) -> impl Iterator<Item = &Json> {
        items(&self.0[collection]).filter(|object| {
            let status = object["shown"]["status"].as_str();
            !matches!(status, Some("Terminating" | "Terminated"))
        })
    }

    pub(super) fn find(&self, collection: &str, id: &str) -> Option<&Json> {
        self.living(collection).find(|object| id_of(object) == id)
    }
}

fn id_of(record: &Json) -> &str {
    text(&record["shown"]["hashed_id"])
}

fn add_parts_of_bucket<'a>(all: &mut Inventory<'a>, bucket: &'a Json) {
    let (id, policy) = (id_of(bucket), &bucket["shown"]["policy"]);
    if policy.is_string() {
        all.insert(Object::new("bucket_policy", id, id), policy);
    }
    if !bucket["lifecycle"][0].is_null() {
        all.insert(
            Object::new("bucket_lifecycle", id, id),
            &bucket["lifecycle"],
        );
    }
    for (key, object) in bucket["objects"].as_object().unwrap() {
        all.insert(Object::new("bucket_object", id, key), object);
    }
}

fn add_parts_of_project<'a>(all: &mut Inventory<'a>, project: &'a Json) {
    let (id, retention) = (id_of(project), &project["retention"]);
    if !retention["rules"][0].is_null() {
        all.insert(Object::new("registry_retention", id, id), retention);
    }
    for rule in items(&project["immutability"]) {
        if rule["tags"]["patterns"] != json!(["**"]) {
            let number = rule["id"].to_string();
            all.insert(Object::new("registry_immutability_rule", id, &number), rule);
        }
    }
}
