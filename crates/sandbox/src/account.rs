//! Everything that one account holds, and the changes that await it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::api::clusters::Cluster;
use crate::api::databases::Database;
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
}

impl Account {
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
        among(&mut self.clusters, id).or_else(|| among(&mut self.databases, id))
    }

    pub fn apply_next_transition(&mut self) -> Option<()> {
        let Transition { id, change, .. } = self.transitions.remove(0);
        match change {
            Change::Status(status) => *self.status_mut(&id)? = status,
            Change::Plan(plan) => find_mut(&mut self.databases, &id)?.shown.database_plan = plan,
        }
        Some(())
    }
}
