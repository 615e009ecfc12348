//! One restart of an object with replicas, from before its write to its verdict.

use tfplugin::Diagnostic;

use super::Change;
use super::landing::Written;
use crate::fault::Fault;
use crate::redact;
use crate::spec::{Object, Receipt, ReplicaState, Replicas, Step};
use crate::values::condition;
use crate::wait::{self, ReplicaProbe, RolloutEnd, Waiter};

pub struct Rollout {
    pub step: &'static Step,
    /// `None` if the object has no replicas, or they could not be read.
    before: Option<Vec<ReplicaState>>,
}

impl Rollout {
    /// Call before the step is sent.
    pub async fn begin(change: &Change<'_>, step: &'static Step) -> Result<Self, Fault> {
        let before = read(change, step).await?;
        Ok(Self { step, before })
    }

    /// Whether the object is of a kind that has replicas.
    pub fn is_possible(&self, change: &Change) -> bool {
        replicas_of(change, self.step).is_some()
    }

    pub fn had_replicas(&self) -> bool {
        self.before.as_ref().is_some_and(|all| !all.is_empty())
    }

    /// The status shows such an outage only minutes later.
    pub async fn has_left_none_ready(&self, change: &Change<'_>) -> Result<bool, Fault> {
        let replicas = read(change, self.step).await?;
        Ok(replicas.is_some_and(|all| !all.iter().any(ReplicaState::is_ready)))
    }

    /// Whether the write's answer says that nothing restarts.
    pub fn is_ruled_out_by(&self, answer: &Receipt) -> bool {
        let unless = self
            .step
            .replicas
            .as_ref()
            .map_or(&[][..], |one| one.unless);
        !unless.is_empty() && condition::is_met(unless, &answer.job_fields)
    }

    /// Waits for the end. `subject` is the object that restarts, which for an action is not its own.
    pub async fn end(
        &self,
        change: &Change<'_>,
        subject: &Change<'_>,
        waiter: &mut Waiter<'_>,
    ) -> Result<RolloutEnd, Fault> {
        let written = Written {
            change: subject,
            names: self.step.attributes,
        };
        let differing = |object: &Object| written.differing(&subject.shown(object));
        let (probe, replicas) = (subject.subject(), replicas_of(change, self.step));
        let (Some(replicas), Some(before)) = (replicas, &self.before) else {
            wait::until_restarted(waiter, &probe, differing).await?;
            return Ok(replicas.map_or(RolloutEnd::Live, |_| RolloutEnd::Unseen));
        };
        let listed = Listed {
            change,
            replicas,
            before,
        };
        wait::until_rolled_out(waiter, &probe, &listed, |one| differing(one).is_empty()).await
    }
}

/// An error for a rollout that failed, and a warning for one that may have.
pub fn verdict(end: RolloutEnd, subject: &Change) -> Result<Option<Diagnostic>, Fault> {
    let failure = |outcome: &str, reason: String| {
        let reason = match reason.as_str() {
            "" => "They gave no reason. The logs in the dashboard may show one.".to_owned(),
            reason => redact::scrub(reason).to_string(),
        };
        Err(Fault::Because(format!(
            "The new replicas did not become ready, {outcome}.\n{reason}"
        )))
    };
    match end {
        RolloutEnd::Live => Ok(None),
        RolloutEnd::Stalled(reason) => failure("so the old ones go on serving", reason),
        RolloutEnd::Down(reason) => failure("and it is Failed", reason),
        RolloutEnd::Unseen => Ok(Some(Diagnostic::warning(
            format!("Can't tell whether {} has restarted", subject.mention()),
            "It is ready, but no new replica was seen. That is as it should be after a change of \
             scaling alone. Otherwise the old replicas may still run with the old values: look in \
             the dashboard.",
        ))),
    }
}

/// The replicas now, unless the object has none or the API does not show them.
async fn read(
    change: &Change<'_>,
    step: &'static Step,
) -> Result<Option<Vec<ReplicaState>>, Fault> {
    let Some(replicas) = replicas_of(change, step) else {
        return Ok(None);
    };
    let listed = Listed {
        change,
        replicas,
        before: &[],
    };
    match listed.read_now().await {
        Err(fault) if fault.ends_everything() => Err(fault),
        listed => Ok(listed.ok()),
    }
}

fn replicas_of(change: &Change, step: &'static Step) -> Option<&'static Replicas> {
    (step.replicas.as_ref()).filter(|one| condition::is_met(one.when, &change.wanted))
}

struct Listed<'a> {
    change: &'a Change<'a>,
    replicas: &'static Replicas,
    before: &'a [ReplicaState],
}

impl ReplicaProbe for Listed<'_> {
    async fn read_now(&self) -> Result<Vec<ReplicaState>, Fault> {
        let (Change { reader, wanted, .. }, read) = (self.change, self.replicas.read);
        Ok(reader.read(read, wanted, reader.fresh()).await?.map(read)?)
    }

    fn is_new(&self, replica: &ReplicaState) -> bool {
        self.before.iter().all(|old| old.id != replica.id)
    }

    fn has_failed(&self, replica: &ReplicaState) -> bool {
        self.replicas.failed.contains(&replica.status.as_str())
    }
}
