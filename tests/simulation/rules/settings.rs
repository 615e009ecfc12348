//! What the configuration sets is stored, and what it leaves to others is left alone.

use serde_json::Value as Json;

use super::losses::is_warned_of;
use super::{Outcome, Rule, Verdict, deletes_what_another_keeps};
use crate::simulation::inventory::{Object, holders};
use crate::simulation::stored::{Field, THEIRS, is_same, stale_secret};
use crate::simulation::terraform::{ALL, Action, without_remark};

pub fn stored_as_configured(outcome: &Outcome) -> Verdict {
    let (run, state) = (outcome.run, &outcome.terraform.state);
    if run.has_failed() || run.interrupted_at.is_some() || deletes_what_another_keeps(run) {
        return Ok(());
    }
    for (address, declaration) in &outcome.terraform.configuration {
        let (object, is_new) = (Object::of(&state[address]), run.created.contains(address));
        if !is_new && (!outcome.lists_were_current || declaration.ignore_changes == Some(ALL)) {
            continue;
        }
        if outcome.damaged.contains(&object.id) {
            continue;
        }
        let arguments = declaration.evaluate(|other| &state[other].values).to_json();
        let Some(fields) = outcome.after.fields(&object, &arguments) else {
            if !is_new && is_known_to_be_going(outcome, address) {
                continue;
            }
            return Rule::StoredAsConfigured.broken(format!("{address}: it does not exist"));
        };
        if let Some(name) = stale_secret(outcome.after, &object, &state[address].values) {
            return Rule::StoredAsConfigured.broken(format!(
                "{address}: state has another `{name}` than the API"
            ));
        }
        for (name, Field { configured, stored }) in fields {
            let is_free = declaration.ignores(&name) || outcome.was_written_late(&object, &name);
            if let Some(configured) = configured.filter(|_| is_new || !is_free)
                && !is_same(&configured, &stored)
                && !is_doubted_after_a_false_success(outcome, address, &name)
            {
                return Rule::StoredAsConfigured
                    .broken(format!("{address}: `{name}` is {stored}, not {configured}"));
            }
        }
    }
    Ok(())
}

/// Where a success has no body, a refusal that turns into an empty 200 looks like one.
fn is_doubted_after_a_false_success(outcome: &Outcome, address: &String, field: &str) -> bool {
    let name = format!("`{field}`");
    let is_doubt = |text: &str| text.contains("does not show the new") && text.contains(&name);
    let mut said = outcome.run.diagnostics.iter();
    outcome.misled.contains(address)
        && said.any(|(about, said)| about == address && is_doubt(&said.summary))
}

/// Whether the plan warned of a loss that only the next plan can mend.
fn is_known_to_be_going(outcome: &Outcome, address: &String) -> bool {
    let needed = &outcome.terraform.state[address].dependencies;
    let mut causes = needed.iter().chain([address]);
    causes.any(|cause| is_warned_of(outcome.run, |about| without_remark(about) == cause))
}

pub fn unset_is_left_alone(outcome: &Outcome) -> Verdict {
    copies_admit_whom_their_originals_do(outcome)?;
    for object in outcome.changed() {
        for address in holders(&outcome.plan.refreshed, object) {
            let action = outcome.run.actions.get(address);
            if matches!(action, Some(Action::Replace | Action::Destroy)) {
                continue;
            }
            let declaration = &outcome.terraform.configuration[address];
            let [before, after] = [outcome.before, outcome.after]
                .map(|account| account.fields(object, &declaration.arguments).unwrap());
            for (name, Field { configured, stored }) in after {
                let earlier = &before[&name].stored;
                let is_left_to_others = configured.is_none_or(|configured| {
                    // Where state and configuration agree, nothing tells a provider what is ignored.
                    let is_restored = is_same(&configured, &stored)
                        && (outcome.was_written_late(object, &name) || !outcome.lists_were_current);
                    declaration.ignores(&name) && !is_restored
                });
                if is_left_to_others
                    && !is_same(earlier, &stored)
                    && (name != "env" || !hides_a_secret(outcome, object, earlier, &stored))
                    && (name != "secret_env" || !regains_a_secret(outcome, earlier, &stored))
                    && !is_named_in_a_warning(outcome, address, object, &name)
                {
                    return Rule::UnsetIsLeftAlone.broken(format!(
                        "{address}: `{name}` went from {earlier} to {stored}"
                    ));
                }
            }
        }
    }
    Ok(())
}

/// A secret that someone made plain leaves the plain variables again, whatever is ignored.
fn hides_a_secret(outcome: &Outcome, object: &Object, earlier: &Json, stored: &Json) -> bool {
    let mut rest = earlier.as_object().cloned().unwrap_or_default();
    let is_exposed_late = outcome.was_written_late(object, "secret_env");
    rest.retain(|key, _| {
        stored.get(key).is_some()
            || !(is_said_to_be_exposed(outcome, key) || is_exposed_late && key != THEIRS)
    });
    is_same(&rest.into(), stored)
}

/// The other half of [`hides_a_secret`]: the variable is back among the secrets.
fn regains_a_secret(outcome: &Outcome, earlier: &Json, stored: &Json) -> bool {
    let mut rest = stored.as_object().cloned().unwrap_or_default();
    rest.retain(|key, _| earlier.get(key).is_some() || !is_said_to_be_exposed(outcome, key));
    is_same(earlier, &rest.into())
}

fn is_said_to_be_exposed(outcome: &Outcome, key: &str) -> bool {
    let mut said = outcome.run.plan_warnings().iter();
    said.any(|(_, said)| {
        said.summary.starts_with(key) && said.summary.ends_with("is no longer secret")
    })
}

/// As when a revert takes back what a failed apply had stored. Of a write that came after the plan,
/// only the apply can warn.
fn is_named_in_a_warning(outcome: &Outcome, address: &str, object: &Object, field: &str) -> bool {
    let said = match outcome.was_written_late(object, field) {
        true => &outcome.run.diagnostics,
        false => outcome.run.plan_warnings(),
    };
    let mut own = said.iter().filter(|(about, _)| about == address);
    own.any(|(_, said)| match field.split_once('.') {
        Some((_, key)) => said.summary.contains("deletes") && said.summary.contains(key),
        None => {
            said.summary.ends_with("did not go live") && said.detail.contains(&format!("`{field}`"))
        }
    })
}

/// A restored database starts with what someone set on its original.
fn copies_admit_whom_their_originals_do(outcome: &Outcome) -> Verdict {
    for address in &outcome.run.created {
        let (Some(declaration), Some(instance)) = (
            outcome.terraform.configuration.get(address),
            outcome.terraform.state.get(address),
        ) else {
            continue;
        };
        let arguments = &declaration.arguments;
        if arguments["restore_from"].is_null() || !arguments["trusted_sources"].is_null() {
            continue;
        }
        if let Some(copy) = outcome.existing.get(&Object::of(instance))
            && let Some(original) = outcome.after.original_of(copy)
            && let [own, theirs] = [copy, original].map(|one| &one["shown"]["trusted_sources"])
            && !is_same(own, theirs)
        {
            return Rule::UnsetIsLeftAlone
                .broken(format!("{address} admits {own}, and its original {theirs}"));
        }
    }
    Ok(())
}
