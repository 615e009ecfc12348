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
use crate::spec::Object;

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
