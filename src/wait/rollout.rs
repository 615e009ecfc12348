//! Tells whether a restart has worked. The object ends ready either way, so its replicas decide.

use std::time::Duration;

use tokio::time::Instant;

use super::object::Watch;
use super::{GRACE, Probe, Waiter};
use crate::fault::Fault;
use crate::spec::{Object, ReplicaState};

/// How long a failure must last, since the status and the replicas are not read at one instant.
const CONFIRMATION: Duration = Duration::from_secs(2);

/// How long a restart may take to show at all.
const ONSET: Duration = Duration::from_secs(15);

/// Past the onset, the least gap between two reads of the replicas while the object is busy.
const GAP: Duration = Duration::from_secs(20);

/// A little more than the API gives a new replica to become ready.
const PATIENCE: Duration = Duration::from_mins(6);

/// Reads the replicas of one object, and knows those from before the write.
pub trait ReplicaProbe {
    async fn read_now(&self) -> Result<Vec<ReplicaState>, Fault>;

    fn is_new(&self, replica: &ReplicaState) -> bool;

    fn has_failed(&self, replica: &ReplicaState) -> bool;
}

#[derive(Debug, PartialEq)]
pub enum RolloutEnd {
    Live,
    /// The old replicas serve. It holds what the new ones last said, which may be nothing.
    Stalled(String),
    /// The object itself has failed.
    Down(String),
    /// No new replica was ever seen.
    Unseen,
}

/// What the polls of one wait have shown so far.
#[derive(Default)]
struct Evidence {
    has_left_ready: bool,
    has_seen_new: bool,
    reason: String,
    /// How long the object has been ready without a break.
    ready_for: Duration,
    is_first_poll: bool,
}

/// `is_shown` tells whether an object shows the change.
pub async fn until_rolled_out(
    waiter: &mut Waiter<'_>,
    probe: &impl Probe,
    replicas: &impl ReplicaProbe,
    is_shown: impl Fn(&Object) -> bool,
) -> Result<RolloutEnd, Fault> {
    let Some(words) = &waiter.resource.status else {
        return Ok(RolloutEnd::Unseen);
    };
    // A status that was already Failed before the write may only be lagging.
    let mut failure_is_old = waiter.last_status() == Some(words.failed);
    let (mut watch, mut ready_since) = (Watch::new(waiter), None);
    let mut last_read = Instant::now();
    let mut evidence = Evidence {
        is_first_poll: true,
        ..Evidence::default()
    };
    loop {
        let object = watch.next_present(waiter, probe).await?;
        let (status, elapsed) = (object.status.as_str(), watch.schedule.elapsed());
        if status == words.deleting {
            return Err(Fault::Because(format!(
                "It is {status}: something else deleted it."
            )));
        }
        // The status comes from a list that all waits share, and the replicas do not.
        let is_busy = status != words.ready && status != words.failed;
        if is_busy && elapsed > ONSET && last_read.elapsed() < GAP {
            (evidence.has_left_ready, ready_since, failure_is_old) = (true, None, false);
            continue;
        }
        last_read = Instant::now();
        let listed = match replicas.read_now().await {
            Err(fault) if fault.ends_everything() => return Err(fault),
            listed => listed.ok(),
        };
        for new in listed.iter().flatten().filter(|one| replicas.is_new(one)) {
            evidence.has_seen_new = true;
            if !new.is_ready() && !new.reason.is_empty() {
                evidence.reason.clone_from(&new.reason);
            }
        }
        failure_is_old &= status == words.failed && elapsed < GRACE;
        if status == words.failed && !failure_is_old {
            mark!("a rollout takes the object down");
            return Ok(RolloutEnd::Down(evidence.reason));
        }
        if status != words.ready {
            (evidence.has_left_ready, ready_since) = (true, None);
        } else if is_shown(&object) || elapsed > GRACE * 2 {
            evidence.ready_for = ready_since.get_or_insert_with(Instant::now).elapsed();
            let end = match &listed {
                Some(listed) => judge(&evidence, listed, replicas),
                None => (evidence.ready_for > ONSET).then_some(RolloutEnd::Unseen),
            };
            match end {
                Some(RolloutEnd::Stalled(_)) => mark!("new replicas fail, and the old ones serve"),
                Some(RolloutEnd::Unseen) => mark!("no new replica is seen"),
                _ => {}
            }
            if let Some(end) = end {
                return Ok(end);
            }
        }
        evidence.is_first_poll = false;
    }
}

/// For an object that is ready. It may have been so all along, since not every restart shows in
/// the status. `None` while it is too early to say.
fn judge(
    evidence: &Evidence,
    listed: &[ReplicaState],
    replicas: &impl ReplicaProbe,
) -> Option<RolloutEnd> {
    let Evidence {
        has_left_ready,
        ready_for,
        ..
    } = *evidence;
    let (new, old): (Vec<_>, Vec<_>) = listed.iter().partition(|one| replicas.is_new(one));
    let unready: Vec<_> = new.iter().filter(|one| !one.is_ready()).collect();
    let stalled_after =
        |limit| (ready_for > limit).then(|| RolloutEnd::Stalled(evidence.reason.clone()));
    let has_trouble =
        |one: &ReplicaState| replicas.has_failed(one) || has_left_ready && !one.reason.is_empty();
    if unready.iter().any(|one| has_trouble(one)) || new.is_empty() && evidence.has_seen_new {
        stalled_after(CONFIRMATION)
    } else if !unready.is_empty() {
        stalled_after(PATIENCE)
    } else if new.is_empty() {
        let limit = if has_left_ready { CONFIRMATION } else { ONSET };
        (ready_for > limit).then_some(RolloutEnd::Unseen)
    } else {
        // A change of their number adds replicas and keeps the old ones.
        let are_replaced = old.iter().all(|one| !one.is_ready()) && !evidence.is_first_poll;
        (has_left_ready || are_replaced || ready_for > ONSET).then_some(RolloutEnd::Live)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Named;

    impl ReplicaProbe for Named {
        async fn read_now(&self) -> Result<Vec<ReplicaState>, Fault> {
            Ok(Vec::new())
        }

        fn is_new(&self, replica: &ReplicaState) -> bool {
            replica.id.as_str() != Some("old")
        }

        fn has_failed(&self, replica: &ReplicaState) -> bool {
            replica.id.as_str() == Some("crashing")
        }
    }

    fn replica(name: &str) -> ReplicaState {
        ReplicaState {
            id: name.into(),
            ready: ["old", "new"].contains(&name).into(),
            reason: if name == "unhealthy" { "No answer" } else { "" }.to_owned(),
            ..ReplicaState::default()
        }
    }

    #[test]
    fn the_replicas_of_a_ready_object_decide() {
        use RolloutEnd::{Live, Unseen};
        let stalled = || Some(RolloutEnd::Stalled(String::new()));
        for (listed, has_left_ready, seconds, expected) in [
            ("new", false, 1, Some(Live)),
            ("old new", true, 0, Some(Live)),
            ("old new", false, 5, None),
            ("old crashing", false, 0, None),
            ("old crashing", false, 3, stalled()),
            ("old new crashing", true, 3, stalled()),
            ("old unhealthy", true, 3, stalled()),
            ("old unhealthy", false, 120, None),
            ("old starting", true, 120, None),
            ("old starting", true, 400, stalled()),
            ("old", false, 5, None),
            ("old", false, 20, Some(Unseen)),
            ("old", true, 3, Some(Unseen)),
        ] {
            let evidence = Evidence {
                has_left_ready,
                ready_for: Duration::from_secs(seconds),
                ..Evidence::default()
            };
            let replicas: Vec<_> = listed.split(' ').map(replica).collect();
            let end = judge(&evidence, &replicas, &Named);
            assert_eq!(end, expected, "{listed} after {seconds} s");
        }
    }
}
