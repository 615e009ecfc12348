//! Tells from an object's replicas that its secrets need not be revealed one by one.
//!
//! Where a write of the secrets restarts the object, a replica that still runs is a witness that
//! nobody has written them. So private state holds the replicas that ran when state was last known
//! to have the API's values.

use std::collections::BTreeSet;

use tfplugin::Value;

use super::Reader;
use crate::private::Private;
use crate::spec::{ReplicaState, Replicas, Resource, Step};
use crate::values::{condition, text};

/// The maps of secrets that cannot change without new replicas.
pub struct Watched {
    pub names: Vec<&'static str>,
    replicas: &'static Replicas,
}

/// The replicas of one moment.
pub struct Witnesses(Vec<ReplicaState>);

impl Watched {
    /// `None` if the object has no replicas, or reading them would save no request.
    pub fn of(resource: &'static Resource, values: &Value) -> Option<Self> {
        // A job may fail and leave no trace among the replicas.
        let restarts = |step: &&Step| {
            step.follow.is_none()
                && (step.replicas.as_ref()).is_some_and(|one| condition::is_met(one.when, values))
        };
        let steps: Vec<_> = resource.update.iter().filter(restarts).collect();
        let maps = (steps.iter()).flat_map(|step| resource.attributes_named(step.attributes));
        let secret = maps.filter(|one| one.reveal.is_some());
        let names: Vec<_> = secret.map(|one| one.name).collect();
        let secrets = names.iter().flat_map(|name| values.get(name).entries());
        let replicas = steps.first()?.replicas.as_ref()?;
        (secrets.count() > 1).then_some(Self { names, replicas })
    }

    /// Whether these steps write all of the maps.
    pub fn is_written_by(&self, steps: &[&Step]) -> bool {
        (self.names.iter()).all(|name| steps.iter().any(|step| step.attributes.contains(name)))
    }

    /// `None` unless the object is ready and the API shows its replicas. Call it before the secrets
    /// are revealed, so that a write in between shows next time.
    pub async fn witnesses(
        &self,
        reader: &Reader<'_>,
        values: &Value,
        status: Option<&str>,
    ) -> Option<Witnesses> {
        let words = reader.resource.status.as_ref();
        words.filter(|words| Some(words.ready) == status)?;
        let read = self.replicas.read;

        let reading = reader.read(read, values, reader.fresh()).await.ok()?;
        reading.map(read).ok().map(Witnesses)
    }
}

impl Witnesses {
    /// Whether no restart has begun since the record. One that is under way or has failed shows as
    /// a replica that is new or not ready.
    pub fn vouch_for(&self, private: &Private) -> bool {
        let is_known =
            |one: &ReplicaState| one.is_ready() && private.witnesses.contains(&name(one));
        private.unfinished.is_empty() && !self.0.is_empty() && self.0.iter().all(is_known)
    }

    pub fn record(&self) -> BTreeSet<String> {
        let ready = self.0.iter().filter(|one| one.is_ready());
        ready.map(name).collect()
    }
}

/// With its time, since the API does not say that a name is never used again.
fn name(replica: &ReplicaState) -> String {
    let time = replica.created_at.unwrap_or_default();
    format!("{} {time}", text(&replica.id))
}
