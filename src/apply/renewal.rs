//! A step whose answer shows a new secret once, as the rotation of a password does.

use tfplugin::Value;

use super::{Change, Journal, answer, step};
use crate::fault::Fault;
use crate::reading::secrets;
use crate::spec::Step;
use crate::values::is_empty;
use crate::wait::Waiter;

pub async fn perform(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    let receipt = match step::send(change, waiter, journal, step).await {
        Ok(receipt) => receipt.unwrap_or_default(),
        // The answer was unclear, and such a step is never sent twice.
        Err(Fault::Because(cause)) => return Err(lost(change, journal, step, &cause)),
        Err(fault) => return Err(fault),
    };
    let secrets = step.renews.iter().map(|name| receipt.kept.get(name));
    secrets.clone().for_each(secrets::remember_strings);
    if secrets.clone().any(is_empty) {
        return Err(lost(change, journal, step, "The answer lacks it."));
    }
    let kept = answer::keep(change, step, &receipt);
    journal.record(change, step.renews);
    journal.finish(change, step.attributes);
    kept
}

/// The old secret may no longer work, so it leaves state, and the next plan offers the step again
/// even if the change is taken back.
fn lost(change: &Change, journal: &mut Journal, step: &Step, cause: &str) -> Fault {
    for name in step.renews {
        journal.set(name, Value::Null);
    }
    journal.hold_back(change, step.attributes);
    Fault::Because(format!(
        "{cause}\nThe API may have made a new `{}`, which it shows only once. \
         Apply again to get another.",
        step.renews.join("` and `")
    ))
}
