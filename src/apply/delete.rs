//! Deletes an object. It leaves state only once the API has said that it is gone.

use tfplugin::Value;

use super::{Change, Journal, membership, teardown};
use crate::adopt::NaturalKey;
use crate::fault::Fault;
use crate::planning::protection;
use crate::spec::Duplicates;
use crate::values::{condition, import_id};
use crate::wait::{self, Waiter};

pub async fn delete(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    if let Some(refusal) = protection::refusal_at_apply(change.resource, change.prior) {
        return Err(refusal.into());
    }
    let last_made = match change.resource.adopt.as_ref().map(|adopt| adopt.duplicates) {
        Some(Duplicates::Possible) => None,
        _ => Some(
            NaturalKey::of(change.context())
                .lock(&change.reader)
                .await?,
        ),
    };
    if last_made.as_deref() == Some(&Some(change.id())) {
        tracing::info!("keeping {}: this apply has made it anew", change.mention());
    } else {
        tear_down(change, waiter, journal).await?;
        membership::set(change, waiter, journal, &Value::Null).await?;
    }
    journal.set_state(Value::Null);
    Ok(())
}

async fn tear_down(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    let (resource, session) = (change.resource, change.reader.session);
    let steps = resource.delete.iter();
    let steps: Vec<_> = steps
        .filter(|step| condition::is_met(step.when, change.prior))
        .collect();
    if steps.is_empty() && !resource.delete.is_empty() {
        return Ok(());
    }
    let absence = session.may_trust_absence(journal.private());
    let takes_time = resource
        .status
        .as_ref()
        .is_some_and(|words| words.gone.is_some());
    // A second DELETE would restart the teardown.
    let is_under_way =
        takes_time && wait::is_gone_or_going(waiter, &change.subject(), &absence).await?;
    // Without the last answer nothing names its job, so only the object can show how that ends.
    let mut is_job_unseen = false;
    if !is_under_way {
        for step in steps {
            let answer =
                Box::pin(teardown::perform(change, waiter, journal, step, &absence)).await?;
            is_job_unseen = answer.is_none() && step.follow.is_some();
        }
    }
    session.note_deleted(resource, &change.id());
    // A list may go on showing it to the plan of its successor.
    (session.holdings).note_in_state(resource, &import_id(resource, change.prior));
    if is_job_unseen || takes_time && (!is_under_way || waiter.object().is_some()) {
        wait::until_gone(waiter, &change.subject()).await?;
        NaturalKey::of(change.context()).note_vacated(session);
    }
    Ok(())
}
