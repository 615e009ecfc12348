//! Waits for the attributes that have a request of their own, such as a password.

use tfplugin::Value;
use tokio::time::Instant;

use super::{Backoff, GRACE};
use crate::deadline::Deadline;
use crate::fault::Fault;
use crate::reading::{Reader, details};
use crate::session::Freshness;
use crate::spec::{Attribute, Origin, Resource};
use crate::values::condition;

pub trait DetailProbe {
    /// Accepts only answers to requests that are yet to be made.
    fn freshness_now(&self) -> Freshness;

    /// Reads the named attributes into `values`, and gives those whose read failed.
    async fn fetch(
        &self,
        names: &[&str],
        values: &mut Value,
        freshness: Freshness,
    ) -> Vec<(&'static Attribute, Fault)>;
}

impl DetailProbe for Reader<'_> {
    fn freshness_now(&self) -> Freshness {
        self.fresh()
    }

    async fn fetch(
        &self,
        names: &[&str],
        values: &mut Value,
        freshness: Freshness,
    ) -> Vec<(&'static Attribute, Fault)> {
        details::complete(self, values, freshness, |one| names.contains(&one.name)).await
    }
}

/// Reads into `values` those that are unknown. Gives those that did not come in time, each with the
/// fault of its last read, if that failed.
pub async fn until_fetched(
    resource: &'static Resource,
    deadline: &Deadline,
    probe: &impl DetailProbe,
    values: &mut Value,
) -> Result<Vec<(&'static Attribute, Option<Fault>)>, Fault> {
    let (started, mut backoff) = (Instant::now(), Backoff::default());
    let mut freshness = Freshness::Current;
    loop {
        let open: Vec<_> = (resource.attributes.iter())
            .filter(|one| matches!(one.origin, Origin::Once(_) | Origin::Each(_)))
            .filter(|one| values.get(one.name).is_unknown())
            .map(|one| one.name)
            .collect();
        let faults = probe.fetch(&open, values, freshness).await;
        let fault_of = |one: &Attribute| {
            let own = faults.iter().find(|(other, _)| other.name == one.name);
            own.map(|(_, fault)| fault.clone())
        };
        let missing: Vec<_> = (resource.attributes_named(&open))
            .filter(|one| values.get(one.name).is_unknown())
            .filter(|one| condition::is_met(one.fetch_when, values))
            .map(|one| (one, fault_of(one)))
            .collect();
        if missing.is_empty() {
            return Ok(missing);
        }
        if started.elapsed() > GRACE {
            mark!("a value cannot be fetched in time");
            return Ok(missing);
        }
        freshness = probe.freshness_now();
        deadline.sleep(backoff.next()).await?;
    }
}
