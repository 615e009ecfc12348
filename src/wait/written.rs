//! Waits until reads show what was written.

use std::time::Duration;

use jiff::Timestamp;
use tfplugin::Value;
use tokio::time::Instant;

use super::object::Watch;
use super::schedule::Hopeless;
use super::status::is_settled;
use super::{Backoff, GRACE, Probe, Waiter};
use crate::fault::Fault;
use crate::reading::{Reader, details};
use crate::session::Freshness;
use crate::spec::{Attribute, Object, Origin};
use crate::values::condition;

/// How long a read may go on showing the old value before the API is taken to have overruled it.
const READ_BACK: Duration = Duration::from_secs(15);

/// What an object should show after a write that left at `sent_at`.
pub trait Expectation {
    async fn compare(
        &self,
        object: &Object,
        sent_at: Option<Timestamp>,
    ) -> Result<Comparison, Fault>;
}

pub struct Comparison {
    /// The object, as Terraform's values.
    pub values: Value,
    /// The arguments that it does not show as written.
    pub not_shown: Vec<&'static str>,
}

/// Reads until the API shows what was written, or has had its time to.
pub async fn until_shown(
    waiter: &mut Waiter<'_>,
    probe: &impl Probe,
    expected: &impl Expectation,
) -> Result<Comparison, Fault> {
    let (mut watch, mut known) = (Watch::new(waiter), waiter.object.clone());
    loop {
        let object = match known.take() {
            Some(object) => object,
            None => watch.next_present(waiter, probe).await?,
        };
        let comparison = expected.compare(&object, waiter.sent_at).await?;
        if comparison.not_shown.is_empty() {
            return Ok(comparison);
        }
        if watch.schedule.elapsed() > READ_BACK {
            mark!("a read never shows what was written");
            return Ok(comparison);
        }
    }
}

/// Whether the object shows a write whose answer was unclear, by the first read that can tell.
pub async fn shows_write(
    waiter: &Waiter<'_>,
    probe: &impl Probe,
    expected: &impl Expectation,
    restarts: bool,
) -> Result<bool, Fault> {
    let (started, mut backoff) = (Instant::now(), Backoff::default());
    let mut reads = Hopeless::default();
    loop {
        // What the gateway gave up on may still be running.
        waiter.deadline.sleep(backoff.next()).await?;
        let read = probe.read_now().await;
        reads.note(read.as_ref().err().and_then(Fault::api), Instant::now());
        reads.check()?;
        let object = match read {
            Ok(Some(object)) => object,
            Ok(None) => return Ok(false),
            Err(fault) if fault.ends_everything() || started.elapsed() > GRACE * 4 => {
                mark!("reading back is given up");
                return Err(fault);
            }
            Err(_) => continue,
        };
        let comparison = expected.compare(&object, waiter.sent_at).await?;
        let is_shown = comparison.not_shown.is_empty();
        // A restart under way shows its new value only at its end.
        if is_shown || !restarts || is_settled(waiter.resource, &object) {
            return Ok(is_shown);
        }
    }
}

/// Reads into `values` the unknown attributes that have a request of their own. Gives those that
/// did not come in time, each with the fault of its last read, if that failed.
pub async fn until_fetched(
    reader: &Reader<'_>,
    values: &mut Value,
) -> Result<Vec<(&'static Attribute, Option<Fault>)>, Fault> {
    let (started, mut backoff) = (Instant::now(), Backoff::default());
    let mut freshness = Freshness::Current;
    loop {
        let attributes = reader.resource.attributes.iter();
        let open: Vec<_> = attributes
            .filter(|one| matches!(one.origin, Origin::Once(_) | Origin::Each(_)))
            .filter(|one| values.get(one.name).is_unknown())
            .map(|one| one.name)
            .collect();
        let is_open = |one: &Attribute| open.contains(&one.name);
        let faults = details::complete(reader, values, freshness, is_open).await;
        let fault_of = |one: &Attribute| {
            let own = faults.iter().find(|(other, _)| other.name == one.name);
            own.map(|(_, fault)| fault.clone())
        };
        let missing: Vec<_> = (reader.resource.attributes_named(&open))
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
        freshness = reader.fresh();
        reader.sleep(backoff.next()).await?;
    }
}
