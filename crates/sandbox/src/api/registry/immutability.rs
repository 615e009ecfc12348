//! Rules that keep tags from being moved or deleted.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::selector::Selectors;
use super::{Project, change, governable, ready};
use crate::api::Call;
use crate::reply::{Outcome, Problems, Reply, ok, refusal, refuse_if};

const MAX_RULES: usize = 15;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    id: i64,
    #[serde(flatten)]
    selectors: Selectors,
    disabled: bool,
}

impl Rule {
    /// The rule behind `immutable_tags`.
    pub fn catch_all(id: i64) -> Self {
        Self {
            id,
            selectors: Selectors::everything(),
            disabled: false,
        }
    }

    fn catches_all(&self) -> bool {
        self.selectors.same_as(&Selectors::everything())
    }
}

impl Project {
    pub(super) fn protects(&self, repository: &str, tag: &str) -> bool {
        let mut enabled = self
            .immutability
            .iter()
            .filter(|rule| !rule.disabled)
            .map(|rule| &rule.selectors);
        enabled.any(|rule| rule.repositories.selects(repository) && rule.tags.selects(tag))
    }
}

pub fn gone() -> Reply {
    Reply::error(404, "_", "It doesn't exist any more, reload and try again!")
}

pub fn get(call: &mut Call) -> Outcome {
    let rules = &ready(call, "read its policies")?.immutability;
    let immutable_tags = rules
        .iter()
        .any(|rule| !rule.disabled && rule.catches_all());
    ok(json!({ "rules": call.reordered(rules.iter().collect()), "immutable_tags": immutable_tags }))
}

/// The rule in the body, which is to have this id.
fn wanted(call: &Call, id: i64) -> Outcome<Rule> {
    let rules = &governable(call)?.immutability;
    let mut rule = Rule { id, ..call.body()? };
    let mut problems = Problems::default();
    rule.selectors.admit(call, &mut problems);
    problems.finish()?;
    let duplicate = rules
        .iter()
        .any(|other| other.id != id && other.selectors.same_as(&rule.selectors));
    refuse_if(duplicate, "The project already has a rule like this one.")?;
    Ok(rule)
}

/// The position and id of the rule in the path.
fn named(call: &Call) -> Outcome<(usize, i64)> {
    let rules = &governable(call)?.immutability;
    let id = call
        .parameter(1)
        .parse()
        .map_err(|_| refusal("Invalid rule"))?;
    Ok((
        rules
            .iter()
            .position(|rule| rule.id == id)
            .ok_or_else(gone)?,
        id,
    ))
}

pub fn create(call: &mut Call) -> Outcome {
    let id = call.ids.number();
    let rule = wanted(call, id)?;
    refuse_if(
        governable(call)?.immutability.len() >= MAX_RULES,
        "A project holds at most 15 immutability rules.",
    )?;
    change(call)?.immutability.push(rule);
    call.created = Some(id.to_string());
    get(call)
}

pub fn update(call: &mut Call) -> Outcome {
    let (position, id) = named(call)?;
    let rule = wanted(call, id)?;
    change(call)?.immutability[position] = rule;
    get(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    let (position, _) = named(call)?;
    change(call)?.immutability.remove(position);
    get(call)
}

pub fn set_switch(call: &mut Call) -> Outcome {
    let rules = &governable(call)?.immutability;
    let on: bool = call.field("immutable_tags")?;
    let position = rules.iter().position(Rule::catches_all);
    let full = on && position.is_none() && rules.len() >= MAX_RULES;
    refuse_if(
        full,
        "A project holds at most 15 immutability rules, delete one in the Policy tab first.",
    )?;
    let id = call.ids.number();
    let rules = &mut change(call)?.immutability;
    match (on, position) {
        (true, None) => rules.push(Rule::catch_all(id)),
        (true, Some(position)) => rules[position].disabled = false,
        (false, _) => rules.retain(|rule| !rule.catches_all()),
    }
    get(call)
}
