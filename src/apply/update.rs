//! Brings an existing object to the planned values: an update, and the second half of a create.

use std::collections::BTreeSet;

use tfplugin::{Diagnostic, Value};

use super::landing::Written;
use super::{Change, Journal, archive, deploy, left_alone, membership, step, write};
use crate::fault::Fault;
use crate::planning::due_steps;
use crate::reading::secrets::withheld_warning;
use crate::reading::values_of;
use crate::reading::witness::Watched;
use crate::spec::{Attribute, Mode, Object, Origin, PAUSED, Step};
use crate::values::{condition, response, without_unknowns};
use crate::wait::{self, Comparison, Waiter};

pub async fn update(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
) -> Result<(), Fault> {
    let resource = change.resource;
    let is_remote = |one: &Attribute| {
        matches!(one.origin, Origin::Paused | Origin::Joins(_)) && change.changes(one)
    };
    if due_steps(change.context(), journal.private()).is_empty()
        && !resource.attributes.iter().any(is_remote)
    {
        journal.finish_all();
        return Ok(());
    }
    if resource.status.is_some() || !unset_arguments(change).is_empty() {
        let settled = wait::until_settled(waiter, &change.subject()).await;
        if settled.is_err() && waiter.object().is_none() {
            change.reader.session.may_trust_absence(journal.private())?;
        }
        settled?;
    }
    fill_unset_arguments(change, waiter.object());
    membership::set(change, waiter, journal, &change.wanted).await?;
    let steps = due_steps(change.context(), journal.private());
    journal.set_refetch(resource.attributes.iter().any(Attribute::is_credential));
    converge(change, waiter, journal, &steps).await
}

/// Performs the steps, resumes or pauses the object, and takes its new state from the API.
pub async fn converge(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    steps: &[&'static Step],
) -> Result<(), Fault> {
    fill_unset_arguments(change, waiter.object());
    let mut steps = steps.to_vec();
    steps.retain(|step| condition::is_met(step.when, &change.wanted));
    Box::pin(archive::pack_if_new(change, waiter, journal, &mut steps)).await?;
    let watched = will_know_secrets(change, waiter, journal, &steps).await;
    journal.set_witnesses(BTreeSet::new());
    let is_paused = waiter.is_paused();
    let wants_pause = change.wanted.get(PAUSED).as_bool() == Some(true);
    let (early, late): (Vec<&Step>, Vec<&Step>) = steps
        .iter()
        .partition(|step| is_paused && step.while_paused);
    if is_paused && wants_pause && late.iter().any(|step| step.needs_running_object()) {
        return Err(Fault::Because(
            "It is paused, and the change restarts it. Set `paused = false` first.".to_owned(),
        ));
    }

    for step in early {
        step::perform(change, waiter, journal, step, false).await?;
    }
    if is_paused && !wants_pause {
        set_paused(change, waiter, journal, false).await?;
    }
    Box::pin(deploy::perform_all(change, waiter, journal, &late)).await?;
    journal.finish_all();

    journal.begin(&format!("read back {}", change.mention()));
    let mut witnesses = None;
    if let Some(watched) = watched {
        witnesses = (watched.witnesses(&change.reader, &change.wanted, waiter.last_status())).await;
    }
    let read = read_back(change, waiter, journal, &steps).await?;
    if let Some(witnesses) = witnesses.filter(|_| read.not_shown.is_empty()) {
        journal.set_witnesses(witnesses.record());
    }
    let mut values = read.values;
    // Before any pause, since a paused object may not give its secrets.
    fetch_unknown_values(change, journal, &mut values).await?;
    journal.set_state(final_state(change, &values));
    if wants_pause && !is_paused {
        set_paused(change, waiter, journal, true).await?;
        let object = waiter.object().cloned().unwrap_or_default();
        let values = values_of(change.resource, &object, &values);
        journal.set_state(final_state(change, &values));
    }
    Ok(())
}

/// The secrets that a restart guards, if the API will have the planned ones after these steps. A
/// change in the dashboard must not hide behind the new replicas of a step that leaves them alone.
async fn will_know_secrets(
    change: &Change<'_>,
    waiter: &Waiter<'_>,
    journal: &Journal,
    steps: &[&Step],
) -> Option<Watched> {
    let watched = Watched::of(change.resource, &change.wanted)?;
    if change.is_create() || watched.is_written_by(steps) {
        return Some(watched);
    }
    let present = watched.witnesses(&change.reader, &change.wanted, waiter.last_status());
    (present.await?.vouch_for(journal.private())).then_some(watched)
}

fn unset_arguments(change: &Change) -> Vec<&'static str> {
    (change.resource.attributes.iter())
        .filter(|one| one.mode == Mode::OptionalComputed)
        .filter(|one| change.wanted.get(one.name).is_unknown())
        .map(|one| one.name)
        .collect()
}

/// Notes the arguments that are left alone, and gives state a value for those that had none.
fn fill_unset_arguments(change: &mut Change, object: Option<&Object>) {
    if change.left_alone.is_empty() && (object.is_some() || !change.is_create()) {
        change.left_alone = left_alone::arguments(change);
    }
    if let Some(shown) = object.map(|object| change.shown(object)) {
        for name in unset_arguments(change) {
            change.wanted.set(name, shown.get(name).clone());
        }
    }
}

async fn set_paused(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    paused: bool,
) -> Result<(), Fault> {
    let (Some(pause), Some(words)) = (&change.resource.pause, &change.resource.status) else {
        return Ok(());
    };
    let (verb, step, status) = if paused {
        ("pause", &pause.pause, pause.paused)
    } else {
        ("resume", &pause.resume, words.ready)
    };
    journal.begin(&format!("{verb} {}", change.mention()));
    match write::send_setting(change, waiter, journal, step, &[PAUSED]).await {
        // Someone else may have begun a change that no list has shown.
        Err(Fault::Api(error)) if error.is_objection() => {
            wait::until_settled_now(waiter, &change.subject()).await?;
            write::send_setting(change, waiter, journal, step, &[PAUSED]).await?
        }
        sent => sent?,
    };
    journal.set(PAUSED, paused.into());
    wait::until_status(waiter, &change.subject(), status).await
}

/// The object's values once the API shows what was written, so that the next plan is empty.
async fn read_back(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    steps: &[&'static Step],
) -> Result<Comparison, Fault> {
    if waiter.object().is_none() {
        wait::until_others_have_written(&change.reader, &change.wanted).await?;
    }
    let names: Vec<_> = steps
        .iter()
        .flat_map(|step| step.attributes)
        .copied()
        .collect();
    let written = Written {
        change,
        names: &names,
    };
    let read = wait::until_shown(waiter, &change.subject(), &written).await?;
    if !read.not_shown.is_empty() {
        let (names, mention) = (read.not_shown.join("`, `"), change.mention());
        journal.warn(Diagnostic::warning(
            format!("The API does not show the new `{names}` of {mention}"),
            "It accepted the request. If it overruled the value, the next plan shows a change.",
        ));
    }
    Ok(read)
}

/// Fetches the values that the plan left unknown. Failing to is no reason to taint a healthy
/// object: the next refresh tries again.
async fn fetch_unknown_values(
    change: &Change<'_>,
    journal: &mut Journal,
    values: &mut Value,
) -> Result<(), Fault> {
    let reader = &change.reader;
    let missing = wait::until_fetched(reader.resource, &reader.limit(), reader, values).await?;
    for (attribute, fault) in missing {
        let cause = fault.map_or("The API's answer is empty.".to_owned(), |one| one.detail());
        journal.warn(Diagnostic::warning(
            format!(
                "Can't read `{}` of {} yet",
                attribute.name,
                change.mention()
            ),
            format!("{cause}\nIt is null until a refresh gets it."),
        ));
    }
    (change.resource.attributes.iter())
        .filter(|one| one.is_credential() && values.get(one.name).is_unknown())
        .filter_map(|one| withheld_warning(change.resource, one, values))
        .for_each(|warning| journal.warn(warning));
    Ok(())
}

fn final_state(change: &Change, read: &Value) -> Value {
    let mut values = without_unknowns(read);
    // Derived values must follow from the values that Terraform will store.
    for attribute in change.resource.attributes {
        let promised = change.wanted.get(attribute.name);
        if attribute.name != PAUSED && attribute.derive.is_none() && promised.is_wholly_known() {
            values.set(attribute.name, promised.clone());
        }
    }
    response::derive_all(change.resource, &mut values);
    values
}
