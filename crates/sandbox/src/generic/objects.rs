//! The objects that an account holds in the generic store.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::account::Account;
use crate::status::{Resource, Status, find_mut};

pub type Fields = Map<String, Value>;

/// The collections of hand-written objects that the generic store can find.
pub const HAND_WRITTEN: [&str; 9] = [
    "/apps",
    "/bucket-keys",
    "/buckets",
    "/clusters",
    "/databases",
    "/domains",
    "/registry/projects",
    "/registry/tokens",
    "/targets",
];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Object {
    /// Where it is, such as `/databases/a1/users/b2`.
    pub path: String,
    /// Its collection, such as `/databases/{}/users`. Empty where this only adds fields and
    /// settings to what is kept elsewhere, such as a cluster or the account itself.
    pub kind: String,
    pub id: String,
    /// The path of the object that it is deleted with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// In the sandbox's own words, which answers translate into the document's.
    pub status: Status,
    /// Greater for a newer object.
    pub number: i64,
    pub created_at: Timestamp,
    pub fields: Fields,
    /// What has a path of its own below the object, by the rest of that path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Fields>,
}

impl Object {
    pub fn is_live(&self) -> bool {
        self.status != Status::Terminated
    }
}

/// The object at a path, even a deleted one.
pub fn at<'a>(account: &'a Account, path: &str) -> Option<&'a Object> {
    account.objects.iter().find(|object| object.path == path)
}

pub fn save(account: &mut Account, object: Object) {
    let mut objects = account.objects.iter_mut();
    match objects.find(|old| old.path == object.path) {
        Some(old) => *old = object,
        None => account.objects.push(object),
    }
}

pub fn remove(account: &mut Account, path: &str) {
    account.objects.retain(|object| object.path != path);
}

/// Changes of status are scheduled by path, since two objects may have one name as their id.
pub fn path_of(account: &Account, id: &str) -> Option<String> {
    let mut live = account.objects.iter().filter(|object| object.is_live());
    live.find(|object| !object.kind.is_empty() && object.id == id)
        .map(|object| object.path.clone())
}

pub fn status_mut<'a>(objects: &'a mut [Object], path: &str) -> Option<&'a mut Status> {
    let mut live = objects.iter_mut().filter(|object| object.is_live());
    live.find(|object| object.path == path)
        .map(|object| &mut object.status)
}

/// The hand-written object at a path, if it is of a kind that has a status.
pub fn hand_written<'a>(account: &'a mut Account, path: &str) -> Option<&'a mut dyn Resource> {
    let (collection, id) = path.rsplit_once('/')?;
    Some(match collection {
        "/apps" => find_mut(&mut account.apps, id)?,
        "/bucket-keys" => find_mut(&mut account.bucket_keys, id)?,
        "/buckets" => find_mut(&mut account.buckets, id)?,
        "/clusters" => find_mut(&mut account.clusters, id)?,
        "/databases" => find_mut(&mut account.databases, id)?,
        "/registry/projects" => find_mut(&mut account.projects, id)?,
        "/registry/tokens" => find_mut(&mut account.registry_tokens, id)?,
        _ => return None,
    })
}

pub fn exists(account: &mut Account, path: &str) -> bool {
    match path.rsplit_once('/').unwrap_or_default() {
        ("/domains", name) => account.domains.contains_key(name),
        ("/targets", id) => account.targets.iter().any(|one| one.shown.hashed_id == id),
        (collection, _) if HAND_WRITTEN.contains(&collection) => {
            hand_written(account, path).is_some()
        }
        _ => at(account, path).is_some_and(Object::is_live),
    }
}

/// Deletes the objects whose parent is gone, and then theirs.
pub fn drop_orphans(account: &mut Account) {
    loop {
        let parents = account.objects.iter().filter_map(|one| one.parent.clone());
        let mut gone: BTreeSet<_> = parents.collect();
        gone.retain(|parent| !exists(account, parent));
        if gone.is_empty() {
            return;
        }
        let is_orphan = |one: &Object| one.parent.as_ref().is_some_and(|path| gone.contains(path));
        account.objects.retain(|object| !is_orphan(object));
    }
}
