//! Runs an action: one write that is never repeated, followed to its end. An ephemeral resource
//! with a `run` goes the same way.

use tfplugin::{Diagnostic, Diagnostics, OpenEphemeralResponse, Progress, Value};

use super::rollout::{self, Rollout};
use super::{Change, Journal, answer, job, logged_job, outcome, write};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::planning::with_defaults;
use crate::reading::references::blame;
use crate::reading::{Reader, identify, secrets};
use crate::spec::{Context, Origin, Receipt};
use crate::values::references::{Referent, new_referents};
use crate::values::{condition, merged, parent_id, response, without_unknowns};
use crate::wait::{self, Subject, Waiter};

pub async fn invoke(reader: Reader<'_>, config: &Value, progress: Progress<'_>) -> Diagnostics {
    let task = reader.resource.noun;
    run(reader, config, task, progress).await.1
}

/// An ephemeral resource is its arguments with the fields of its step's answer.
pub async fn open(reader: Reader<'_>, config: &Value) -> OpenEphemeralResponse {
    let resource = reader.resource;
    let task = format!("read the {}", resource.noun);
    let (answer, mut diagnostics) = run(reader, config, &task, &|_| {}).await;
    let mut result = config.clone();
    if let Some(answer) = answer {
        let shown = answer.once.values(Context::of(resource, config));
        for attribute in
            (resource.attributes.iter()).filter(|one| matches!(one.origin, Origin::CreateAnswer))
        {
            let value = response::normalised(attribute, &shown);
            if attribute.sensitive && value.is_null() {
                let fault = Fault::from(ApiError::malformed(format!("lacks `{}`", attribute.name)));
                diagnostics.push(fault.during(format!("Can't {task}")));
            }
            result.set(attribute.name, value);
        }
        secrets::remember_all(resource.attributes, &result);
    }
    OpenEphemeralResponse {
        result,
        diagnostics,
        ..OpenEphemeralResponse::default()
    }
}

async fn run(
    reader: Reader<'_>,
    config: &Value,
    task: &str,
    progress: Progress<'_>,
) -> (Option<Receipt>, Diagnostics) {
    secrets::remember_all(reader.resource.attributes, config);
    let wanted = without_unknowns(&with_defaults(reader.resource, config));
    let mut change = Change::new(reader, "invoke", &Value::Null, config, wanted);
    let mut waiter = change.waiter().reporting_to(progress);
    let mut journal = Journal::new(&change, &[]);
    journal.begin(task);
    let answer = Box::pin(act(&mut change, &mut waiter, &mut journal)).await;
    if let Err(fault) = &answer {
        let fault = blame(&change.reader, config, fault.clone()).await;
        journal.fail(fault, &change, &waiter);
    }
    (answer.ok(), journal.into_response(&change).diagnostics)
}

async fn act(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<Receipt, Fault> {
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
    if step.at_rest {
        until_at_rest(change, waiter).await?;
    }
    let earlier = match &step.follow {
        Some(job) if job.stream.is_none() => job::ids_so_far(change, job).await?,
        _ => Vec::new(),
    };
    let answer = write::send(change, waiter, journal, step).await?;
    let answer = answer.unwrap_or_default();
    if answer.was_needless {
        waiter.say("There was nothing to do.");
        if let Some(warning) = failure {
            journal.warn(warning);
        }
        return Ok(answer);
    }
    waiter.say("The API has accepted the request.");
    answer::keep(change, step, &answer)?;
    if let Some(events) = answer.events.take() {
        wait::until_exit(waiter, events).await?;
    }
    if let Some(job) = &step.follow {
        match &job.stream {
            Some(log) => logged_job::follow(change, waiter, journal, (job, log), &answer).await?,
            None => job::follow(change, waiter, job, &earlier, Some(&answer)).await?,
        }
        outcome::tell(change, waiter, journal, job).await;
    }
    if let Some((parent, rollout)) = restart {
        let mut waiter = waiter.for_other(parent.resource, parent.reader.limit());
        let end = rollout.end(change, &parent, &mut waiter).await?;
        if let Some(warning) = rollout::verdict(end, &parent)? {
            journal.warn(warning);
        }
    }
    Ok(answer)
}

/// Waits until no change is under way in the parent, or else in the object that the action names.
async fn until_at_rest(action: &Change<'_>, waiter: &Waiter<'_>) -> Result<(), Fault> {
    let referents = new_referents(action.resource, &action.wanted, &Value::Null);
    let Some(Referent { reference, id }) = referents.first() else {
        return Ok(());
    };
    let reader = action.reader.of(reference.resource);
    let subject = Subject {
        values: &reader.resource.stub(id),
        reader: &reader,
    };
    wait::until_settled_now(&waiter.for_other(reader.resource, reader.limit()), &subject).await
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
