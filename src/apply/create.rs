//! Creates an object. Its id enters state the moment it is known, whatever fails next.

use tfplugin::{Diagnostic, Value};

use super::landing::Landing;
use super::write::StepWrite;
use super::{Change, Journal, answer, archive, job, membership, update, write};
use crate::adopt::{Adoption, Created, NaturalKey, PendingCreate};
use crate::fault::Fault;
use crate::planning::{due_steps, takes_initial};
use crate::private::Private;
use crate::reading::secrets;
use crate::retry;
use crate::spec::{Adopt, Attribute, Context, ID, Object, Origin, Preset, Receipt, Resend, Step};
use crate::values::{condition, given_id, is_zero, response, same, without_unknowns};
use crate::wait::{self, Expectation, Waiter};

pub async fn create(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    choose_initial_values(change).await?;
    // Identical creates share a natural key, so one that can adopt holds it only while it is sent.
    let last_made = match change.resource.adopt {
        Some(_) => None,
        None => Some(
            NaturalKey::of(change.context())
                .lock(&change.reader)
                .await?,
        ),
    };
    let outcome = match condition::first_step(change.resource.create, &change.wanted) {
        Some(step) => create_by_step(change, waiter, journal, step).await,
        None => create_by_updating(change, waiter, journal).await,
    };
    // Even a create that failed has made its object, if that is in state.
    if let Some(mut last_made) = last_made.filter(|_| !journal.state().is_null()) {
        *last_made = Some(change.id());
    }
    outcome
}

async fn create_by_step(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    prepare(change, waiter, journal).await?;
    let answer = match (step.resend, &change.resource.adopt) {
        (Resend::Adopt, Some(adopt)) => send_or_adopt(change, waiter, journal, step, adopt).await?,
        _ => {
            let answer = write::send(change, waiter, journal, step).await?;
            change
                .wanted
                .set(ID, given_id(change.resource, &change.wanted).into());
            journal.enter(change);
            answer
        }
    };
    take_values_shown_once(
        change,
        journal,
        answer.as_ref().unwrap_or(&Receipt::default()),
    )?;
    if let Some(answer) = &answer {
        // Without a GET of its own, only a list can show that the object exists: wait for one.
        let object = (step.shows_object && change.resource.get.is_some()).then_some(&answer.object);
        waiter.note_object(&change.subject(), object);
        answer::keep(change, step, answer)?;
    }
    journal.begin(&format!("finish creating {}", change.mention()));
    membership::set(change, waiter, journal, &change.wanted).await?;
    if let Some(job) = &step.follow {
        job::follow(change, waiter, job, &[], answer.as_ref()).await?;
    }
    wait::until_ready(waiter, &change.subject()).await?;
    wait::until_present(waiter, &change.subject()).await?;
    let mut remaining = remaining_steps(change, step, waiter.object(), journal.private());
    if answer.is_none() {
        remaining.splice(..0, lost_parts(change, step, waiter.object()).await?);
    }
    update::converge(change, waiter, journal, &remaining).await
}

/// A setting has no create: writing it is what makes it exist.
async fn create_by_updating(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    change
        .wanted
        .set(ID, given_id(change.resource, &change.wanted).into());
    let steps: Vec<_> = (change.resource.update.iter())
        .filter(|step| condition::is_met(step.when, &change.wanted))
        .collect();
    update::converge(change, waiter, journal, &steps).await
}

/// Fills in the arguments that are chosen at creation.
async fn choose_initial_values(change: &mut Change<'_>) -> Result<(), Fault> {
    for attribute in change.resource.attributes {
        let is_open = change.wanted.get(attribute.name).is_unknown()
            && takes_initial(change.resource, attribute, &change.wanted);
        let value = match attribute.initial.as_ref().filter(|_| is_open) {
            Some(Preset::Constant(initial)) => initial.value(),
            Some(Preset::Function(choose, _)) => {
                change.reader.require(change.context(), choose).await?
            }
            None => continue,
        };
        change.wanted.set(attribute.name, value);
    }
    Ok(())
}

/// Runs the steps whose answers the create needs.
async fn prepare(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    for step in change.resource.prepare {
        if !condition::is_met(step.when, &change.wanted) {
            continue;
        }
        let answer = match &step.confirm {
            Some(confirm) => {
                Box::pin(archive::stage(change, waiter, journal, step, confirm)).await?
            }
            None => write::send(change, waiter, journal, step).await?,
        };
        answer::keep(change, step, answer.as_ref().unwrap_or(&Receipt::default()))?;
        if let Some(job) = &step.follow {
            job::follow(change, waiter, job, &[], answer.as_ref()).await?;
        }
    }
    Ok(())
}

/// Puts the new object in state, and gives the create's answer unless that was lost.
async fn send_or_adopt(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
    adopt: &'static Adopt,
) -> Result<Option<Receipt>, Fault> {
    let pending = PendingCreate::begin(&change.reader, change.context(), step, adopt).await?;
    let mut last_made = NaturalKey::of(change.context())
        .lock(&change.reader)
        .await?;
    pending.refuse_duplicate(last_made.as_deref()).await?;
    let write = StepWrite::new(change, journal, step);
    let policy = Adoption::new(&pending).lacking_id(step.may_lack_id);
    let (id, created) = retry::send(write, policy, waiter).await?;
    if let Created::Named(answer) = &created
        && let Some(warning) = pending.age_warning(answer, waiter.sent_at())
    {
        journal.warn(warning);
    }
    change.wanted.set(ID, id.as_str().into());
    journal.enter(change);
    *last_made = Some(id.clone());
    match created {
        Created::Named(answer) => {
            // Without a GET of its own, nothing else could tell a lagging list from a deletion.
            journal.set_unlisted_since(waiter.sent_at().filter(|_| change.resource.get.is_none()));
            Ok(Some(answer))
        }
        Created::Listed(answer) => Ok(Some(answer)),
        Created::HalfFinished(error) => Err(error.into()),
        Created::Adopted(error) => {
            let summary = format!("Adopted {} after an unclear answer", change.mention());
            let detail = format!(
                "{error}\nThe create had run all the same: the new {} {id} equals the request, and is now in state.",
                change.resource.noun
            );
            journal.warn(Diagnostic::warning(summary, detail));
            Ok(None)
        }
    }
}

/// Takes what only the create's answer gives, which is null after an adoption.
fn take_values_shown_once(
    change: &mut Change,
    journal: &mut Journal,
    answer: &Receipt,
) -> Result<(), Fault> {
    let attributes = change.resource.attributes.iter();
    for attribute in attributes.filter(|one| matches!(one.origin, Origin::CreateAnswer)) {
        let value = response::normalised(attribute, &answer.once.values(change.context()));
        secrets::remember(attribute, &value);
        if value.is_null() && attribute.sensitive {
            let (noun, name) = (change.resource.noun, attribute.name);
            return Err(Fault::Because(format!(
                "The {noun} was created, but the answer with its `{name}` was lost, and the API shows that only once."
            )));
        }
        change.wanted.set(attribute.name, value);
        journal.record(change, &[attribute.name]);
    }
    Ok(())
}

/// The update steps for what a create carried but did not store. Only its answer would have told
/// of a part that failed, and the object does not show what has a request of its own.
async fn lost_parts(
    change: &Change<'_>,
    create: &Step,
    object: Option<&Object>,
) -> Result<Vec<&'static Step>, Fault> {
    let (resource, covered) = (change.resource, change.resource.covered_by(create));
    let (object, mut lost) = (object.cloned().unwrap_or_default(), Vec::new());
    for step in resource.update {
        let is_apart = (resource.attributes_named(step.attributes))
            .any(|one| matches!(one.origin, Origin::Each(_)) && covered.contains(&one.name));
        let is_set = (resource.attributes.iter()).any(|one| {
            step.attributes.contains(&one.trigger().as_str())
                && !is_zero(change.wanted.get(one.name))
        });
        if is_apart && is_set {
            let landing = Landing::new(change, step, step.attributes);
            if !landing.compare(&object, None).await?.not_shown.is_empty() {
                lost.push(step);
            }
        }
    }
    Ok(lost)
}

/// The update steps for the arguments that the create could not take.
fn remaining_steps(
    change: &Change,
    create: &Step,
    object: Option<&Object>,
    private: &Private,
) -> Vec<&'static Step> {
    let (resource, covered) = (change.resource, change.resource.covered_by(create));
    let shown = change.shown(object.unwrap_or(&Object::default()));
    let is_applied = |attribute: &Attribute| {
        let (name, wanted) = (attribute.name, change.wanted.get(attribute.name));
        match attribute.origin {
            _ if covered.contains(&name) || wanted.is_unknown() => true,
            Origin::Object => same(
                attribute,
                wanted,
                shown.get(name),
                Context::of(resource, &shown),
            ),
            _ if attribute.nullable => wanted.is_null(),
            _ => is_zero(wanted),
        }
    };
    let wanted = without_unknowns(&change.wanted);
    let mut present = wanted.clone();
    for attribute in resource.attributes.iter().filter(|one| !is_applied(one)) {
        present.set(attribute.name, Value::Unknown);
    }
    let context = Context::of(resource, &wanted).changing(&present, change.config);
    due_steps(context, private)
}
