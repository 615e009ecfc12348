//! Runs an action: one write that is never repeated, followed to its end.

use tfplugin::{Diagnostic, Diagnostics, Progress, Value};

use super::rollout::{self, Rollout};
use super::{Change, Journal, answer, job, outcome, write};
use crate::fault::Fault;
use crate::planning::with_defaults;
use crate::reading::references::blame;
use crate::reading::{Reader, identify};
use crate::values::{condition, merged, parent_id, response, without_unknowns};
use crate::wait::{self, Waiter};

pub async fn invoke(reader: Reader<'_>, config: &Value, progress: Progress<'_>) -> Diagnostics {
    let wanted = without_unknowns(&with_defaults(reader.resource, config));
    let mut change = Change::new(reader, "invoke", &Value::Null, config, wanted);
    let mut waiter = change.waiter().reporting_to(progress);
    let mut journal = Journal::new(&change, &[]);
    journal.begin(change.resource.noun);
    if let Err(fault) = Box::pin(act(&mut change, &mut waiter, &mut journal)).await {
        let fault = blame(&change.reader, config, fault).await;
        journal.fail(fault, &change, &waiter);
    }
    journal.into_response(&change).diagnostics
}

async fn act(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    // Conditions and waits are about the parent, which the action works on.
    let parent = read_parent(change).await?;
    if let Some(parent) = &parent {
        change.wanted = merged(&parent.wanted, &change.wanted);
    }
    let Some(step) = condition::first_step(change.resource.run, &change.wanted) else {
        return Err(Fault::Because(
            "The action does not apply to this object.".to_owned(),
        ));
    };
    let failure = parent.as_ref().and_then(failure_warning);
    let mut restart = None;
    if let Some(parent) = parent.filter(|_| step.restarts) {
        let mut waiter = waiter.for_other(parent.resource, parent.reader.limit());
        wait::until_settled(&mut waiter, &parent.subject()).await?;
        restart = Some((parent, Rollout::begin(change, step).await?));
    }
    let earlier = match &step.follow {
        Some(job) => job::ids_so_far(change, job).await?,
        None => Vec::new(),
    };
    let answer = write::send(change, waiter, journal, step).await?;
    let answer = answer.unwrap_or_default();
    if answer.was_needless {
        waiter.say("There was nothing to do.");
        if let Some(warning) = failure {
            journal.warn(warning);
        }
        return Ok(());
    }
    waiter.say("The API has accepted the request.");
    answer::keep(change, step, &answer)?;
    if let Some(job) = &step.follow {
        job::follow(change, waiter, job, &earlier, Some(&answer)).await?;
        outcome::tell(change, waiter, journal, job).await;
    }
    if let Some((parent, rollout)) = restart {
        let mut waiter = waiter.for_other(parent.resource, parent.reader.limit());
        let end = rollout.end(change, &parent, &mut waiter).await?;
        if let Some(warning) = rollout::verdict(end, &parent)? {
            journal.warn(warning);
        }
    }
    Ok(())
}

/// The parent as it is, with the time limit of the action.
pub async fn read_parent<'a>(action: &Change<'a>) -> Result<Option<Change<'a>>, Fault> {
    let id = parent_id(action.resource, &action.wanted);
    let (Some(parent), Some(id)) = (&action.resource.parent, id) else {
        return Ok(None);
    };
    let reader = action.reader.of(parent.resource);
    let values = identify::by_id(&reader, &parent.resource.stub(&id)).await?;
    let mut parent = Change::new(reader, "update", &Value::Null, &Value::Null, values);
    parent.reader.deadline = action.reader.deadline;
    Ok(Some(parent))
}

/// For an action that finds nothing to do, and so leaves its parent as it is.
fn failure_warning(parent: &Change) -> Option<Diagnostic> {
    let failed = parent.resource.status.as_ref()?.failed;
    (response::status(&parent.wanted) == failed).then(|| {
        Diagnostic::warning(
            format!("The status of {} is still {failed}", parent.mention()),
            "The action had nothing to do. The dashboard may show why it has failed.",
        )
    })
}
