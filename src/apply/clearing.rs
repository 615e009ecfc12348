//! A step that unsets arguments, as a detach does before an attach or a delete.

use tfplugin::Value;

use super::landing::Written;
use super::{Change, Journal, left_alone, step};
use crate::fault::Fault;
use crate::spec::Step;
use crate::values::is_zero;
use crate::wait::{self, Waiter};

/// Goes by what the API has now: it refuses to detach what went with the other object.
pub async fn perform(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    let wanted: Vec<_> = (step.clears.iter())
        .map(|name| (*name, change.wanted.get(name).clone()))
        .collect();
    for name in step.clears {
        change.wanted.set(name, Value::Null);
    }
    let outcome = clear(change, waiter, journal, step).await;
    for (name, value) in wanted {
        change.wanted.set(name, value);
    }
    outcome
}

async fn clear(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    let names = step.clears;
    let attributes: Vec<_> = change.resource.attributes_named(names).collect();
    let present = left_alone::read(change, &attributes).await?;
    let is_clear = attributes.iter().all(|one| match one.is_readable() {
        true => is_zero(present.get(one.name)),
        false => is_zero(change.prior.get(one.name)),
    });
    if is_clear {
        journal.record(change, names);
        return Ok(());
    }
    if waiter.is_busy() {
        wait::until_settled(waiter, &change.subject()).await?;
    }
    step::send_and_record(change, waiter, journal, step).await?;
    // The next request is refused until this one has had its effect.
    wait::until_shown(waiter, &change.subject(), &Written { change, names }).await?;
    if waiter.is_busy() {
        wait::until_settled(waiter, &change.subject()).await?;
    }
    Ok(())
}
