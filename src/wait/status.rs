//! Waits for an object's status.

use std::time::Duration;

use super::object::Watch;
use super::{Backoff, GRACE, Probe, Waiter};
use crate::fault::Fault;
use crate::spec::{Object, Resource};

pub async fn until_status(
    waiter: &mut Waiter<'_>,
    probe: &impl Probe,
    wanted: &str,
) -> Result<(), Fault> {
    until_status_and(waiter, probe, wanted, |_, _| true).await
}

/// Needs no poll if the last answer already showed the object ready.
pub async fn until_ready(waiter: &mut Waiter<'_>, probe: &impl Probe) -> Result<(), Fault> {
    let ready = ready_word(waiter.resource);
    if waiter.object().is_some_and(|object| object.status == ready) {
        return Ok(());
    }
    until_status(waiter, probe, ready).await
}

/// Waits until the object is ready and shows the change, seen together: just after the write it
/// may still be ready from before, and a failed change ends ready too. `differing` names the
/// arguments that an object does not show yet.
pub async fn until_restarted(
    waiter: &mut Waiter<'_>,
    probe: &impl Probe,
    differing: impl Fn(&Object) -> Vec<&'static str>,
) -> Result<(), Fault> {
    let ready = ready_word(waiter.resource);
    loop {
        let (mut has_restarted, mut polls) = (false, 0);
        let has_ended = |object: &Object, elapsed| {
            (has_restarted, polls) = (has_restarted || object.status != ready, polls + 1);
            let is_shown = differing(object).is_empty();
            has_restarted || is_shown && polls > 1 || elapsed > GRACE * 2
        };
        until_status_and(waiter, probe, ready, has_ended).await?;
        let former = waiter.object().map(&differing).unwrap_or_default();
        if former.is_empty() {
            return Ok(());
        }
        // A list that lags may have shown the restart before this one.
        let is_over = |now: &Object| now.status == ready && !differing(now).is_empty();
        if !matches!(probe.read_now().await, Ok(Some(now)) if !is_over(&now)) {
            mark!("a restart ends with the former values");
            return Err(Fault::Because(format!(
                "The change failed: it is {ready} again with its former `{}`. Try again later.",
                former.join("`, `")
            )));
        }
    }
}

/// Waits until no other change is under way, since the API does not refuse a second one.
pub async fn until_settled(waiter: &mut Waiter<'_>, probe: &impl Probe) -> Result<(), Fault> {
    let mut watch = Watch::new(waiter);
    watch.has_seen_it = true;
    while !is_settled(waiter.resource, &watch.next_present(waiter, probe).await?) {}
    Ok(())
}

/// As [`until_settled`], by direct reads, for a change that the lists may not show yet.
pub async fn until_settled_now(waiter: &Waiter<'_>, probe: &impl Probe) -> Result<(), Fault> {
    let mut backoff = Backoff::default();
    while (probe.read_now().await?).is_some_and(|object| !is_settled(waiter.resource, &object)) {
        waiter.deadline.sleep(backoff.next()).await?;
    }
    Ok(())
}

/// Waits for a status, and for `is_done` to hold of the object and the time waited.
async fn until_status_and(
    waiter: &mut Waiter<'_>,
    probe: &impl Probe,
    wanted: &str,
    mut is_done: impl FnMut(&Object, Duration) -> bool,
) -> Result<(), Fault> {
    let Some(words) = &waiter.resource.status else {
        return Ok(());
    };
    // A status that was already Failed before the write may only be lagging.
    let mut failure_is_old = waiter.last_status() == Some(words.failed);
    let mut watch = Watch::new(waiter);
    loop {
        let object = watch.next_present(waiter, probe).await?;
        let (seen, elapsed) = (object.status.as_str(), watch.schedule.elapsed());
        failure_is_old &= seen == words.failed && elapsed < GRACE;
        if is_done(&object, elapsed) && seen == wanted {
            return Ok(());
        }
        if seen == words.deleting || seen == words.failed && !failure_is_old {
            mark!("an object fails or is being deleted during a wait");
            return Err(Fault::Because(format!(
                "It is {seen}, expected {wanted}. The dashboard may show why."
            )));
        }
    }
}

pub fn is_settled(resource: &Resource, object: &Object) -> bool {
    let paused = resource.pause.as_ref().map(|pause| pause.paused);
    let seen = object.status.as_str();
    resource.status.as_ref().is_none_or(|words| {
        [words.ready, words.failed, words.deleting].contains(&seen) || paused == Some(seen)
    })
}

fn ready_word(resource: &Resource) -> &'static str {
    resource.status.as_ref().map_or("", |words| words.ready)
}
