//! One step of a delete: sent, and followed to the end of its job or its restart.

use super::rollout::{self, Rollout};
use super::write::StepWrite;
use super::{Change, Journal, action, answer, clearing, job};
use crate::fault::Fault;
use crate::retry::{self, UnlessGone};
use crate::spec::{Receipt, Step};
use crate::wait::{self, Waiter};

/// Gives the answer, unless the step ended without one. `absence` says if a missing object may be believed.
pub async fn perform(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
    absence: &Result<(), Fault>,
) -> Result<Option<Receipt>, Fault> {
    if !step.clears.is_empty() {
        return clearing::perform(change, waiter, journal, step)
            .await
            .map(|()| None);
    }
    let earlier = match &step.follow {
        Some(job) => match job::ids_so_far(change, job).await {
            Err(fault) if fault.is_not_found() => Vec::new(),
            ids => ids?,
        },
        None => Vec::new(),
    };
    let rollout = match step.restarts {
        true => Some(Rollout::begin(change, step).await?),
        false => None,
    };
    let write = StepWrite::new(change, journal, step);
    let policy = UnlessGone::new(change.resource, change.subject(), absence.clone());
    let Some(answer) = retry::send(write, policy, waiter).await? else {
        return Ok(None);
    };
    if answer.was_needless {
        return Ok(Some(answer));
    }
    answer::keep(change, step, &answer)?;
    if let Some(job) = &step.follow {
        match job::follow(change, waiter, job, &earlier, Some(&answer)).await {
            // An object's jobs go with it.
            Err(fault) if fault.is_not_found() => {
                wait::until_gone(waiter, &change.subject()).await?
            }
            outcome => outcome?,
        }
    }
    if let Some(rollout) = rollout {
        await_restart(change, waiter, journal, &rollout, absence).await?;
    }
    Ok(Some(answer))
}

/// A setting is gone at once, and it is its parent that restarts.
async fn await_restart(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    rollout: &Rollout,
    absence: &Result<(), Fault>,
) -> Result<(), Fault> {
    let parent = match change.resource.is_setting() {
        true => action::read_parent(change).await?,
        false => None,
    };
    let end = match &parent {
        Some(parent) => {
            let mut waiter = waiter.for_other(parent.resource, parent.reader.limit());
            rollout.end(change, parent, &mut waiter).await?
        }
        None => match rollout.end(change, change, waiter).await {
            Err(Fault::Because(_))
                if wait::is_gone_or_going(waiter, &change.subject(), absence).await? =>
            {
                return Ok(());
            }
            end => end?,
        },
    };
    if let Some(warning) = rollout::verdict(end, parent.as_ref().unwrap_or(change))? {
        journal.warn(warning);
    }
    Ok(())
}
