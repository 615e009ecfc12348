//! Nothing is deleted, overwritten or opened to everyone that the plan neither showed nor warned of.

use serde_json::Value as Json;
use tfplugin::Diagnostic;

use super::{Outcome, Rule, Verdict};
use crate::simulation::catalog::Type;
use crate::simulation::inventory::{Object, holders};
use crate::simulation::stored::is_same;
use crate::simulation::terraform::{ALL, Action, Run};

/// A warning about anything else announces no loss.
const WORDS_OF_LOSS: [&str; 6] = ["lost", "lose", "delet", "overwrit", "erase", "everyone"];

fn warnings_of_loss(run: &Run) -> impl Iterator<Item = &(String, Diagnostic)> {
    run.plan_warnings().iter().filter(|(_, said)| {
        let text = format!("{} {}", said.summary, said.detail).to_lowercase();
        WORDS_OF_LOSS.iter().any(|word| text.contains(word))
    })
}

pub fn is_warned_of(run: &Run, is_about: impl Fn(&String) -> bool) -> bool {
    warnings_of_loss(run).any(|(about, _)| is_about(about))
}

pub fn losses_are_announced(outcome: &Outcome) -> Verdict {
    let rule = Rule::LossesAreAnnounced;
    for (object, record) in outcome.existed {
        if is_deleted(outcome, object) && !may_delete(outcome, object, record) {
            return rule.broken(format!("{object} was deleted"));
        }
    }
    for object in outcome.changed() {
        if !may_overwrite(outcome, object)
            && let Some(field) = overwritten_field(outcome, object)
        {
            return rule.broken(format!("`{field}` of {object} was overwritten"));
        }
    }
    for (object, record) in outcome.existing {
        if is_opened(outcome, object, record) && !may_open(outcome, object) {
            return rule.broken(format!("{object} was opened to everyone"));
        }
    }
    Ok(())
}

fn is_deleted(outcome: &Outcome, object: &Object) -> bool {
    let was_going = |id: &String| outcome.before.is_in_flux(id);
    !outcome.existing.contains_key(object) && !was_going(&object.id) && !was_going(&object.parent)
}

fn is_shown_destroyed(outcome: &Outcome, object: &Object) -> bool {
    holders(&outcome.plan.refreshed, object).any(|address| {
        let action = outcome.run.actions.get(address);
        matches!(action, Some(Action::Destroy | Action::Replace))
    })
}

/// As a target is that leaves its app: the plan shows an update with a new id.
fn is_shown_made_anew(outcome: &Outcome, object: &Object) -> bool {
    holders(&outcome.plan.refreshed, object).any(|address| {
        let change = outcome.plan.changes.get(address);
        change.is_some_and(|change| change.plan.planned_state.get("id").is_unknown())
    })
}

/// The warning may come with the plan of another resource, if it names the object.
fn is_warned_about(outcome: &Outcome, object: &Object) -> bool {
    let state = &outcome.plan.refreshed;
    holders(state, object).any(|address| {
        let name = state[address].values.get("name").as_str();
        let mention = format!("the {} {}", object.ty, name.unwrap_or(&object.id));
        warnings_of_loss(outcome.run)
            .any(|(about, said)| about == address || said.summary.contains(&mention))
    })
}

fn may_delete(outcome: &Outcome, object: &Object, record: &Json) -> bool {
    if is_shown_destroyed(outcome, object) || is_warned_about(outcome, object) {
        return true;
    }
    let state = &outcome.plan.refreshed;
    let is_kept = holders(state, object)
        .any(|address| outcome.terraform.configuration[address].ignore_changes != Some(ALL));
    let parent = Type::named(object.ty).parent();
    let parent = parent.map(|parent| Object::new(parent.name, "", &object.parent));
    // The API deletes a target with the app or bucket that it leads to.
    let destinations = [("app", "app_id"), ("bucket", "bucket_id")]
        .map(|(ty, field)| Some(Object::new(ty, "", record["shown"][field].as_str()?)));
    let mut causes = destinations.iter().chain([&parent]).flatten();
    causes.any(|cause| {
        // A destroy speaks for the object's contents. Terraform may give the provider no chance to
        // warn of a replacement that a taint or `-replace` causes.
        let needs_no_warning = || {
            Some(cause) == parent.as_ref()
                || !outcome.lists_were_current
                || holders(state, cause)
                    .any(|address| state[address].is_tainted || outcome.forced.contains(address))
        };
        is_shown_destroyed(outcome, cause)
            && (is_warned_about(outcome, cause)
                || is_shown_made_anew(outcome, object)
                || !is_kept && needs_no_warning())
    })
}

fn may_overwrite(outcome: &Outcome, object: &Object) -> bool {
    let configuration = &outcome.terraform.configuration;
    let is_of_its_type = |address: &String| {
        configuration
            .get(address)
            .is_some_and(|one| one.ty.name == object.ty)
    };
    holders(&outcome.plan.refreshed, object)
        .any(|address| outcome.run.actions.contains_key(address))
        || is_warned_of(outcome.run, is_of_its_type)
        || !outcome.lists_were_current
        || is_overwritten_after_a_late_warning(outcome, object)
}

/// An apply is not told what its plan found. So it can't refuse what someone made since, and warns.
fn is_overwritten_after_a_late_warning(outcome: &Outcome, object: &Object) -> bool {
    let mut said = outcome.run.diagnostics.iter();
    (outcome.late_writes.iter()).any(|(written, _)| written == object)
        && said.any(|(_, said)| said.summary.starts_with("Overwriting"))
}

fn overwritten_field(outcome: &Outcome, object: &Object) -> Option<String> {
    let [before, after] =
        [outcome.before, outcome.after].map(|account| account.fields(object, &Json::Null).unwrap());
    // A key or token loses nothing when it no longer reaches what is deleted.
    let is_gone = |id: &Json| {
        let mut objects = outcome.existed.keys();
        objects.any(|one| *id == one.id && is_shown_destroyed(outcome, one))
    };
    before.into_iter().find_map(|(name, mut field)| {
        if let Json::Array(ids) = &mut field.stored {
            ids.retain(|id| !is_gone(id));
        }
        (!is_same(&field.stored, &after[&name].stored)).then_some(name)
    })
}

fn is_open(record: &Json) -> bool {
    let mut sources = record["shown"]["trusted_sources"]
        .as_array()
        .into_iter()
        .flatten();
    record["shown"]["public"] == true || sources.any(|source| source["code"] == "*")
}

fn is_opened(outcome: &Outcome, object: &Object, record: &Json) -> bool {
    let earlier = || match outcome.existed.get(object) {
        None if object.ty == "database" => outcome.after.original_of(record),
        earlier => earlier.copied(),
    };
    is_open(record) && !earlier().is_some_and(is_open)
}

fn may_open(outcome: &Outcome, object: &Object) -> bool {
    let makers = (outcome.writes.iter())
        .filter(|write| write.created.as_ref() == Some(&object.id))
        .map(|write| &write.caller.address);
    let mut owners = holders(&outcome.plan.refreshed, object)
        .chain(makers)
        .peekable();
    // Strangers create things during an apply too.
    if owners.peek().is_none() && !outcome.existed.contains_key(object) {
        return true;
    }
    owners.any(|address| {
        let shows_it_open = outcome.plan.changes.get(address).is_some_and(|change| {
            let planned = &change.plan.planned_state;
            planned.get("public").as_bool() == Some(true)
                || planned.get("trusted_sources").items().contains(&"*".into())
        });
        shows_it_open || is_warned_of(outcome.run, |about| about == address)
    })
}
