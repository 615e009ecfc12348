//! One step of an update: sent, recorded in state, and waited for.

use super::landing::{Written, hidden_from_refresh};
use super::{Change, Journal, answer, job, upload, write};
use crate::fault::Fault;
use crate::spec::{Object, Step};
use crate::values::is_zero;
use crate::wait::{self, Waiter};

/// `restarts` is the step's own flag, unless the object is paused.
pub async fn perform(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
    restarts: bool,
) -> Result<(), Fault> {
    if !journal.state().is_null() {
        journal.begin(&task(change, step));
    }
    match &step.follow {
        Some(job) => job::send_and_follow(change, waiter, journal, step, job).await?,
        None if step.uploads => upload::upload(change, waiter, journal, step).await?,
        None => send_and_record(change, waiter, journal, step).await?,
    }
    if restarts {
        await_restart(change, waiter, journal, step).await
    } else if step.follow.is_some() {
        wait::until_ready(waiter, &change.subject()).await
    } else {
        Ok(())
    }
}

/// What the step does, for the summary of a failure.
fn task(change: &Change, step: &Step) -> String {
    let names: Vec<_> = (change.resource.attributes_named(step.attributes))
        .filter(|one| change.changes(one))
        .filter(|one| !is_zero(change.wanted.get(one.name)) || !change.is_create())
        .map(|one| one.name)
        .collect();
    if names.is_empty() {
        format!("update {}", change.mention())
    } else {
        format!("set `{}` of {}", names.join("`, `"), change.mention())
    }
}

async fn send_and_record(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    let answer = write::send(change, waiter, journal, step).await?;
    journal.record(change, step.attributes);
    journal.finish(change, &hidden_from_refresh(change.resource, step));
    journal.hold_back(change, &job::left_to_later_jobs(change, step));
    if let Some(answer) = answer {
        answer::keep(change, step, &answer)?;
        let is_own = change.resource.list.is_none() || answer.object.id == change.id();
        let object = (step.shows_object && is_own).then_some(&answer.object);
        waiter.note_object(&change.subject(), object);
    }
    Ok(())
}

/// If the restart fails, state takes the values that the object is left with.
async fn await_restart(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &Step,
) -> Result<(), Fault> {
    let names = step.attributes;
    let written = Written { change, names };
    let differing = |object: &Object| written.differing(&change.shown(object));
    let restarted = wait::until_restarted(waiter, &change.subject(), differing).await;
    if let (Err(_), Some(object), false) = (&restarted, waiter.object(), waiter.is_busy()) {
        let shown = change.shown(object);
        for name in written.differing(&shown) {
            journal.set(name, shown.get(name).clone());
        }
    }
    restarted
}
