//! Everything that one account holds, and the changes that await it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::api::apps::{App, git::Hosts, jobs, replicas, staging::Staged};
use crate::api::buckets::{Bucket, keys::BucketKey};
use crate::api::clusters::Cluster;
use crate::api::databases::Database;
use crate::api::domains::{Domain, proof::OutsideDns, targets::Target};
use crate::api::registry::{Project, tokens::RegistryToken};
use crate::generic::objects::{self, Object};
use crate::ids::fingerprint;
use crate::status::{Resource, Status, find_mut};

/// Collections are oldest first. Deleted objects with a status stay, as `Terminated`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub email: String,
    pub created_at: Timestamp,
    pub write_token: String,
    pub read_token: String,
    pub clusters: Vec<Cluster>,
    pub databases: Vec<Database>,
    pub buckets: Vec<Bucket>,
    pub bucket_keys: Vec<BucketKey>,
    pub projects: Vec<Project>,
    pub registry_tokens: Vec<RegistryToken>,
    pub domains: BTreeMap<String, Domain>,
    /// By domain, whether or not the account has added it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outside_dns: BTreeMap<String, OutsideDns>,
    pub targets: Vec<Target>,
    pub apps: Vec<App>,
    /// By token.
    pub staged: BTreeMap<String, Staged>,
    /// The digests of `image:tag`s that have been moved.
    pub moved_tags: BTreeMap<String, String>,
    pub git: Hosts,
    /// Those of the generic store.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Object>,
    /// Soonest first.
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Transition {
    pub at: Timestamp,
    pub id: String,
    pub change: Change,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Change {
    Status(Status),
    Plan(String),
    /// Of the app's build that is under way.
    Build(Status),
    /// The app's restart or redeploy ends.
    RolledOut,
    RunFinished,
    /// The run of a cron job ends.
    JobEnded,
    /// Until this, the object is busy.
    Idle,
}

impl Account {
    /// Hex digits that are always the same for this account and `topic`.
    pub fn derive(&self, topic: &str, length: usize) -> String {
        let mut digits = fingerprint(&format!("{} {topic}", self.write_token));
        digits.truncate(length);
        digits
    }

    pub fn is_busy(&self, id: &str) -> bool {
        self.transitions
            .iter()
            .any(|next| next.id == id && matches!(next.change, Change::Idle))
    }

    pub fn schedule(&mut self, at: Timestamp, id: &str, change: Change) {
        let place = self.transitions.partition_point(|other| other.at <= at);
        self.transitions.insert(
            place,
            Transition {
                at,
                id: id.to_owned(),
                change,
            },
        );
    }

    /// Sets a status and calls off those that were to follow.
    pub fn override_status(&mut self, id: &str, status: Status) -> Option<()> {
        self.transitions
            .retain(|other| other.id != id || !matches!(other.change, Change::Status(_)));
        self.status_mut(id).map(|current| *current = status)
    }

    pub fn status_mut(&mut self, id: &str) -> Option<&mut Status> {
        fn among<'a>(objects: &'a mut [impl Resource], id: &str) -> Option<&'a mut Status> {
            find_mut(objects, id).map(Resource::status_mut)
        }
        among(&mut self.clusters, id)
            .or_else(|| among(&mut self.databases, id))
            .or_else(|| among(&mut self.buckets, id))
            .or_else(|| among(&mut self.bucket_keys, id))
            .or_else(|| among(&mut self.projects, id))
            .or_else(|| among(&mut self.registry_tokens, id))
            .or_else(|| among(&mut self.apps, id))
            .or_else(|| objects::status_mut(&mut self.objects, id))
    }

    pub fn apply_next_transition(&mut self) -> Option<()> {
        let Transition { at, id, change } = self.transitions.remove(0);
        match change {
            Change::Status(status) => *self.status_mut(&id)? = status,
            Change::Build(status) => find_mut(&mut self.apps, &id)?.advance_build(status, at)?,
            Change::RolledOut => replicas::end_rollout(find_mut(&mut self.apps, &id)?)?,
            Change::RunFinished => find_mut(&mut self.projects, &id)?.finish_run(at)?,
            Change::JobEnded => jobs::end_run(find_mut(&mut self.apps, &id)?, at)?,
            Change::Idle => {}
            Change::Plan(plan) => find_mut(&mut self.databases, &id)?.shown.database_plan = plan,
        }
        Some(())
    }
}
