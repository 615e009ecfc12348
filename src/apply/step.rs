//! One step of an update: sent, recorded in state, and waited for.

use super::landing::{Written, hidden_from_refresh};
use super::{Change, Journal, answer, clearing, job, renewal, upload, write};
use crate::fault::Fault;
use crate::spec::{Object, Receipt, Step};
use crate::values::{condition, is_zero};
use crate::wait::{self, Waiter};

/// For a step that starts no job. `restarts` is the step's own flag, unless the object is paused.
pub async fn perform(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
    restarts: bool,
) -> Result<(), Fault> {
    let (clears, renews) = (!step.clears.is_empty(), !step.renews.is_empty());
    // A new object is attached to nothing, and its secret is new.
    if change.is_create() && (clears || renews) {
        return Ok(());
    }
    announce(change, journal, step);
    if clears {
        // It waits by itself, and not for the planned values.
        return Box::pin(clearing::perform(change, waiter, journal, step)).await;
    }
    if step.uploads {
        upload::upload(change, waiter, journal, step).await?;
    } else if renews {
        Box::pin(renewal::perform(change, waiter, journal, step)).await?;
    } else {
        send_and_record(change, waiter, journal, step).await?;
    }
    if restarts {
        await_restart(change, waiter, journal, step).await?;
    }
    Ok(())
}

/// Sends a step. If the API rejects some of its fields, only those are blamed.
pub async fn send(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<Option<Receipt>, Fault> {
    let sent = write::send(change, waiter, journal, step).await;
    sent.inspect_err(|fault| announce_failure(change, journal, step, fault))
}

/// Names what the step does, for the summary of a failure.
pub fn announce(change: &Change, journal: &mut Journal, step: &'static Step) {
    announce_some(change, journal, step, step.attributes);
}

pub fn announce_failure(
    change: &Change,
    journal: &mut Journal,
    step: &'static Step,
    fault: &Fault,
) {
    let messages = fault.api().into_iter().flat_map(|error| &error.messages);
    let keys = messages.filter_map(|(key, _)| key.as_deref()?.split('.').next());
    let keys: Vec<_> = keys.collect();
    let rejected = step.fields.iter().filter(|(field, _)| keys.contains(field));
    let rejected: Vec<_> = rejected.flat_map(|(_, names)| *names).copied().collect();
    let names = if rejected.is_empty() {
        step.attributes
    } else {
        &rejected
    };
    announce_some(change, journal, step, names);
}

fn announce_some(change: &Change, journal: &mut Journal, step: &'static Step, names: &[&str]) {
    journal.begin_step(step);
    if journal.state().is_null() {
        return;
    }
    let (resource, mention) = (change.resource, change.mention());
    if let Some(archive) = resource.archive.as_ref().filter(|_| step.confirm.is_some()) {
        return journal.begin(&format!("deploy `{}` of {mention}", archive.folder));
    }
    let create = condition::first_step(resource.create, &change.wanted);
    let created = create.map_or_else(Vec::new, |create| resource.covered_by(create));
    let is_left_to_set = |name| !is_zero(change.wanted.get(name)) && !created.contains(&name);
    let names: Vec<_> = (resource.attributes_named(names))
        .filter(|one| change.changes(one) && (!change.is_create() || is_left_to_set(one.name)))
        .map(|one| one.name)
        .collect();
    journal.begin(&if names.is_empty() {
        format!("update {mention}")
    } else {
        format!("set `{}` of {mention}", names.join("`, `"))
    });
}

pub async fn send_and_record(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    let answer = send(change, waiter, journal, step).await?;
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
