//! Conditions and kinds: which attributes and steps apply to given values.

use tfplugin::Value;

use super::is_empty;
use crate::spec::{Allowed, Attribute, Condition, Halt, Kind, Outcome, Resource, Step};

/// `None` while that depends on an unknown value.
pub fn holds(condition: Condition, values: &Value) -> Option<bool> {
    let mut verdict = Some(true);
    for (name, allowed) in condition {
        let value = values.get(name);
        let admits = |allowed: &Allowed| match allowed {
            Allowed::Unset => is_empty(value),
            Allowed::Set => !is_empty(value),
            Allowed::Is(exact) => exact.value() == *value,
        };
        if value.is_unknown() {
            verdict = None;
        } else if !allowed.iter().any(admits) {
            return Some(false);
        }
    }
    verdict
}

pub fn is_met(condition: Condition, values: &Value) -> bool {
    holds(condition, values) == Some(true)
}

/// The first step whose condition holds, unless an earlier one may yet.
pub fn first_step(steps: &'static [Step], values: &Value) -> Option<&'static Step> {
    let first = steps
        .iter()
        .find(|step| holds(step.when, values) != Some(false));
    first.filter(|step| is_met(step.when, values))
}

/// The first kind whose first needed attribute is set.
pub fn kind(resource: &'static Resource, values: &Value) -> Outcome<Option<&'static Kind>> {
    let selector = |kind: &Kind| kind.needs.first().map(|name| values.get(name));
    let mut candidates = resource
        .kinds
        .iter()
        .filter(|kind| selector(kind).is_none_or(|value| !is_empty(value)));
    let first = candidates.next();
    // An unknown selector may turn out null, which matters only if another kind is then chosen.
    let is_open = first.and_then(selector).is_some_and(Value::is_unknown);
    if is_open && candidates.any(|other| selector(other).is_some()) {
        return Err(Halt::Unknown);
    }
    Ok(first)
}

pub fn belongs_to_a_kind(resource: &Resource, attribute: &str) -> bool {
    resource.kinds.iter().any(|kind| kind.has(attribute))
}

/// Whether an attribute can have a value; `None` while that is unknown.
pub fn applies(resource: &'static Resource, attribute: &Attribute, values: &Value) -> Option<bool> {
    if belongs_to_a_kind(resource, attribute.name)
        && !kind(resource, values)
            .ok()?
            .is_some_and(|kind| kind.has(attribute.name))
    {
        return Some(false);
    }
    holds(attribute.null_unless, values)
}

/// A condition as a message puts it.
pub fn in_words(condition: Condition) -> String {
    let clause = |(name, allowed): &(&str, &[Allowed])| {
        let word = |value: &Allowed| match value {
            Allowed::Unset => "unset".to_owned(),
            Allowed::Set => "set".to_owned(),
            Allowed::Is(exact) => exact.value().to_json().to_string(),
        };
        let words: Vec<_> = allowed.iter().map(word).collect();
        format!("`{name}` is {}", words.join(" or "))
    };
    condition
        .iter()
        .map(clause)
        .collect::<Vec<_>>()
        .join(" and ")
}
