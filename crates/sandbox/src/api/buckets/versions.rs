//! The earlier versions of files, and the markers that hide deleted ones.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Bucket;
use super::objects::{File, browsable, is_key, one_level};
use crate::api::Call;
use crate::reply::{Outcome, Reply, ok, refuse_if, success};

/// The id of a version that was written while versioning was not on.
const UNVERSIONED: &str = "null";
const MOST_AT_ONCE: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    made: u64,
    /// Oldest first, and with the current one, for each key written since versioning was first on.
    versions: BTreeMap<String, Vec<Version>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Version {
    id: String,
    at: Timestamp,
    /// `None` for a delete marker.
    object: Option<File>,
}

impl History {
    pub fn is_unused(&self) -> bool {
        self.made == 0 && self.versions.is_empty()
    }
}

impl Bucket {
    /// Writes a file, or with `None` deletes it.
    pub fn set_current(&mut self, key: String, object: Option<File>, at: Timestamp) {
        let mut versions = self.versions(&key);
        let id = if self.versioning == "Enabled" {
            self.history.made += 1;
            format!("{:016x}", self.history.made)
        } else {
            UNVERSIONED.to_owned()
        };
        versions.retain(|version| version.id != id);
        versions.push(Version { id, at, object });
        self.set_versions(key, versions, at);
    }

    /// With an empty id, the current version.
    pub fn version(&self, key: &str, id: &str) -> Option<File> {
        let mut versions = self.versions(key).into_iter();
        versions
            .rfind(|version| id.is_empty() || version.id == id)?
            .object
    }

    /// `None` in a bucket that was never versioned.
    pub fn latest_version_id(&self, key: &str) -> Option<String> {
        Some(self.history.versions.get(key)?.last()?.id.clone())
    }

    pub fn remove_versions(&mut self, key: String, ids: &[String], now: Timestamp) {
        let mut versions = self.versions(&key);
        versions.retain(|version| !ids.contains(&version.id));
        self.set_versions(key, versions, now);
    }

    fn versions(&self, key: &str) -> Vec<Version> {
        let only = |object: &File| Version {
            id: UNVERSIONED.to_owned(),
            at: object.content.last_modified,
            object: Some(object.clone()),
        };
        let kept = self.history.versions.get(key).cloned();
        kept.unwrap_or_else(|| self.objects.get(key).map(only).into_iter().collect())
    }

    fn set_versions(&mut self, key: String, versions: Vec<Version>, now: Timestamp) {
        let current = versions.last().and_then(|latest| latest.object.clone());
        self.shown.size_bytes += current.as_ref().map_or(0, File::size);
        let replaced = match current {
            Some(object) => self.objects.insert(key.clone(), object),
            None => self.objects.remove(&key),
        };
        let freed = replaced.as_ref().map_or(0, File::size);
        self.shown.size_bytes = self.shown.size_bytes.saturating_sub(freed);
        self.shown.size_sampled_at = Some(now);
        if versions.is_empty() || self.versioning.is_empty() {
            self.history.versions.remove(&key);
        } else {
            self.history.versions.insert(key, versions);
        }
    }
}

pub fn list(call: &mut Call) -> Outcome {
    let key = call.query("key");
    let versions = browsable(call)?.versions(&key);
    let newest = versions.iter().rev().take(MOST_AT_ONCE).enumerate();
    let shown = newest.map(|(index, Version { id, at, object })| {
        json!({
            "version_id": id,
            "size": object.as_ref().map_or(0, File::size),
            "last_modified": at,
            "is_latest": index == 0,
            "delete_marker": object.is_none(),
        })
    });
    ok(json!({ "versions": shown.collect::<Vec<_>>(), "truncated": versions.len() > MOST_AT_ONCE }))
}

pub fn list_deleted(call: &mut Call) -> Outcome {
    let place = (call.query("prefix"), call.query("token"));
    let markers = (browsable(call)?.history.versions.iter())
        .filter_map(|(key, versions)| Some((key, versions.last()?)))
        .filter(|(_, latest)| latest.object.is_none());
    let show =
        |marker: &Version| json!({ "deleted_at": marker.at, "marker_version_id": marker.id });
    one_level(place, markers, show)
}

pub fn restore(call: &mut Call) -> Outcome {
    let (key, id): (String, String) = (call.field("key")?, call.field("version_id")?);
    let now = call.now;
    let bucket = browsable(call)?;
    refuse_if(!is_key(&key) || id.is_empty(), "Invalid version!")?;
    let mut versions = bucket.versions(&key);
    let position = (versions.iter().position(|version| version.id == id))
        .ok_or_else(|| Reply::error(404, "_", "This version doesn't exist anymore!"))?;
    let is_latest = position + 1 == versions.len();
    match versions.remove(position).object {
        Some(mut copy) => {
            refuse_if(is_latest, "This is already the current version!")?;
            copy.content.last_modified = now;
            bucket.put(key, copy);
        }
        None => {
            refuse_if(!is_latest, "Only the latest deletion can be undone!")?;
            bucket.set_versions(key, versions, now);
        }
    }
    success()
}

pub fn delete(call: &mut Call) -> Outcome {
    let (key, ids): (String, Vec<String>) = (call.field("key")?, call.field("version_ids")?);
    let now = call.now;
    let bucket = browsable(call)?;
    refuse_if(!is_key(&key), "Invalid file!")?;
    refuse_if(ids.is_empty(), "Nothing to delete!")?;
    refuse_if(
        ids.len() > MOST_AT_ONCE,
        "Too many versions at once, select fewer!",
    )?;
    refuse_if(ids.iter().any(String::is_empty), "Invalid version!")?;
    bucket.remove_versions(key, &ids, now);
    ok(json!({ "failed": [] }))
}
