//! Polls one object, and waits for it to appear or to go.

use tfplugin::Value;
use tokio::time::Instant;

use super::schedule::{Hopeless, INTERVAL};
use super::{GRACE, LISTING_LIMIT, Schedule, Seen, Waiter};
use crate::fault::Fault;
use crate::reading::{Reader, find};
use crate::session::Freshness;
use crate::spec::Object;

/// The ways to read one object once. `None` means that the answer lacks it.
pub trait Probe {
    /// The object as messages name it.
    fn mention(&self) -> String;

    /// Through the shared list, which may lag.
    async fn poll(&self, freshness: Freshness) -> Result<Seen<Option<Object>>, Fault>;

    /// By the most direct request.
    async fn read_now(&self) -> Result<Option<Object>, Fault>;

    /// As a refresh does, which takes an absence only from two answers.
    async fn locate(&self) -> Result<Option<Object>, Fault>;
}

/// The API's object with these values.
pub struct Subject<'a> {
    pub reader: &'a Reader<'a>,
    pub values: &'a Value,
}

impl Probe for Subject<'_> {
    fn mention(&self) -> String {
        self.reader.resource.mention(self.values)
    }

    async fn poll(&self, freshness: Freshness) -> Result<Seen<Option<Object>>, Fault> {
        let sighting = find::in_list(self.reader, self.values, freshness).await?;
        Ok(Seen {
            tick: sighting.tick,
            received: sighting.received,
            answer: sighting.object,
        })
    }

    async fn read_now(&self) -> Result<Option<Object>, Fault> {
        find::current(self.reader, self.values).await
    }

    async fn locate(&self) -> Result<Option<Object>, Fault> {
        find::confirmed(self.reader, self.values).await
    }
}

/// One wait on one object.
pub(super) struct Watch {
    pub schedule: Schedule,
    /// From then on, a list that lacks the object is not just lagging behind its creation.
    pub has_seen_it: bool,
}

impl Watch {
    pub fn new(waiter: &Waiter) -> Self {
        Self {
            schedule: waiter.schedule(),
            has_seen_it: false,
        }
    }

    /// The next well-formed answer.
    async fn next(
        &mut self,
        waiter: &mut Waiter<'_>,
        probe: &impl Probe,
    ) -> Result<Option<Object>, Fault> {
        loop {
            let freshness = self.schedule.turn(&waiter.deadline).await?;
            match self.schedule.take(probe.poll(freshness).await?) {
                Ok(object) => {
                    waiter.last_error = None;
                    waiter.was_listed |= object.is_some();
                    waiter.note_object(probe, object.as_ref());
                    return Ok(object);
                }
                Err(error) => waiter.last_error = Some(error),
            }
        }
    }

    /// The next answer that shows the object. An id not yet seen in a list is pending, not gone.
    pub async fn next_present(
        &mut self,
        waiter: &mut Waiter<'_>,
        probe: &impl Probe,
    ) -> Result<Object, Fault> {
        let (resource, mut missed_since, mut misses) = (waiter.resource, None, 0);
        loop {
            if let Some(object) = self.next(waiter, probe).await? {
                self.has_seen_it = true;
                return Ok(object);
            }
            let can_tell =
                self.has_seen_it || resource.get.is_some() && self.schedule.elapsed() > INTERVAL;
            let direct = match can_tell {
                true => probe.read_now().await.ok(),
                false => None,
            };
            if matches!(direct, Some(None)) {
                mark!("an object is deleted during a wait");
                let gone = resource.status.as_ref().and_then(|words| words.gone);
                return Err(Fault::Because(format!(
                    "It is {}: something else deleted it. The next plan will offer to create it.",
                    gone.unwrap_or("gone")
                )));
            }
            misses += 1;
            let missed_for = missed_since.get_or_insert_with(Instant::now).elapsed();
            if missed_for >= LISTING_LIMIT {
                mark!("an object is never listed");
                let seen = match direct {
                    Some(_) => ", although a direct read shows it",
                    None => "",
                };
                return Err(Fault::Because(format!(
                    "The API accepted the request, but {misses} lists in {} seconds have all lacked {}{seen}. \
                     Look in the dashboard; the next plan shows whether it is there by then.",
                    missed_for.as_secs(),
                    probe.mention(),
                )));
            }
        }
    }
}

/// Waits until the object has been seen since the last write.
pub async fn until_present(waiter: &mut Waiter<'_>, probe: &impl Probe) -> Result<(), Fault> {
    if waiter.object.is_none() {
        Watch::new(waiter).next_present(waiter, probe).await?;
    }
    Ok(())
}

/// Waits for the end of a teardown.
pub async fn until_gone(waiter: &mut Waiter<'_>, probe: &impl Probe) -> Result<(), Fault> {
    let resource = waiter.resource;
    let failed = resource.status.as_ref().map_or("", |words| words.failed);
    let (mut watch, mut list_lags, mut has_begun) = (Watch::new(waiter), false, false);
    let mut direct_reads = Hopeless::default();
    loop {
        let mut seen = watch.next(waiter, probe).await?;
        watch.has_seen_it |= seen.is_some() && !list_lags;
        // A list that has never shown the object may lag behind its creation, so from then on
        // only its own GET counts.
        if !watch.has_seen_it && resource.get.is_some() {
            mark!("a list lacks an object that is being deleted");
            list_lags = true;
            let read = probe.read_now().await;
            direct_reads.note(read.as_ref().err().and_then(Fault::api), Instant::now());
            direct_reads.check()?;
            seen = match read {
                Err(Fault::Api(error)) => {
                    mark!("a direct read fails during a teardown");
                    waiter.last_error = Some(error);
                    continue;
                }
                seen => seen?,
            };
        }
        let Some(object) = seen else {
            return Ok(());
        };
        has_begun |= resource.is_deleting(&object);
        // Until the teardown shows, Failed may be the status from before the delete.
        if object.status == failed && (has_begun || watch.schedule.elapsed() > GRACE * 2) {
            mark!("a teardown fails");
            return Err(Fault::Because(format!(
                "It is {failed}: the API could not delete it. Try again."
            )));
        }
    }
}

/// Whether a delete has nothing left to start. `absence` says if a missing object may be believed.
pub async fn is_gone_or_going(
    waiter: &mut Waiter<'_>,
    probe: &impl Probe,
    absence: &Result<(), Fault>,
) -> Result<bool, Fault> {
    let object = match waiter.resource.get {
        Some(_) => probe.read_now().await?,
        None => probe.locate().await?,
    };
    waiter.note_object(probe, object.as_ref());
    match object {
        Some(object) => Ok(waiter.resource.is_deleting(&object)),
        None => absence.clone().map(|()| true),
    }
}
