//! Changes made elsewhere that a later plan must know of, although state cannot show them.

use std::collections::BTreeSet;

use tfplugin::{Diagnostic, Value};

use super::secrets::remember_strings;
use crate::private::Private;
use crate::spec::{Attribute, Origin, Replace, Resource};
use crate::values::is_empty;

/// Compares a refreshed state with the one before it.
pub fn review(
    resource: &Resource,
    prior: &Value,
    state: &mut Value,
    private: &mut Private,
) -> Vec<Diagnostic> {
    note_former_values(resource, prior, state, private);
    private.exposed.clear();
    let warning = |(secret, key): (&str, String)| {
        let detail = format!(
            "It belongs to `{secret}`, but the API now shows its value to everyone who can see the \
             {}. The next apply makes it secret again. Consider rotating it.",
            resource.noun
        );
        let summary = format!("{key} of {} is no longer secret", resource.mention(prior));
        Diagnostic::warning(summary, detail)
    };
    let exposed = hide_all_exposed(resource, prior, state, private);
    exposed.into_iter().map(warning).collect()
}

/// Takes each secret that the API shows as a plain entry out of `state`. Gives its map and key.
pub fn hide_all_exposed(
    resource: &Resource,
    prior: &Value,
    state: &mut Value,
    private: &mut Private,
) -> Vec<(&'static str, String)> {
    let mut exposed = Vec::new();
    for (_, sources) in resource.update.iter().flat_map(|step| step.fields) {
        let (secret, plain): (Vec<_>, Vec<_>) =
            (resource.attributes_named(sources)).partition(|one| one.sensitive);
        for (plain, secret) in plain
            .iter()
            .flat_map(|a| secret.iter().map(move |b| (a, b)))
        {
            let keys = hide_exposed(plain, secret, prior, state, private);
            exposed.extend(keys.into_iter().map(|key| (secret.name, key)));
        }
    }
    exposed
}

/// No request can change such an argument, so another value is a new name for the same thing.
fn note_former_values(resource: &Resource, prior: &Value, state: &Value, private: &mut Private) {
    for attribute in resource.attributes {
        let is_fixed = matches!(
            (&attribute.replace, &attribute.origin),
            (Replace::Always, Origin::Object)
        );
        let (old, new) = (prior.get(attribute.name), state.get(attribute.name));
        if let (Some(old), Some(new)) = (old.as_str(), new.as_str())
            && is_fixed
            && old != new
        {
            let former = private.former_values.entry(attribute.name.to_owned());
            former.or_default().insert(old.to_owned());
        }
    }
}

/// Takes the keys of a secret map out of the plain one that shares its list, and gives them.
fn hide_exposed(
    plain: &Attribute,
    secret: &Attribute,
    prior: &Value,
    state: &mut Value,
    private: &mut Private,
) -> BTreeSet<String> {
    let (before, shown) = (prior.get(plain.name), state.get(plain.name).clone());
    let is_secret = |key: &str| {
        let mut records = [&private.secret_keys, &private.unfinished_keys].into_iter();
        !prior.get(secret.name).get(key).is_null()
            || records.any(|record| {
                record
                    .get(secret.name)
                    .is_some_and(|keys| keys.contains(key))
            })
    };
    let (exposed, rest): (Vec<_>, Vec<_>) =
        (shown.entries()).partition(|(key, _)| before.get(key).is_null() && is_secret(key));
    if exposed.is_empty() {
        return BTreeSet::new();
    }
    let rest = if !rest.is_empty() {
        rest.into_iter()
            .map(|(key, one)| (key, one.clone()))
            .collect()
    } else if is_empty(before) {
        before.clone()
    } else {
        Value::Null
    };
    state.set(plain.name, rest);
    exposed.iter().for_each(|(_, one)| remember_strings(one));
    let keys: BTreeSet<_> = exposed.into_iter().map(|(key, _)| key.clone()).collect();
    // They have left the secret map in state, so the next refresh needs another way to know them.
    let record = private.secret_keys.entry(secret.name.to_owned());
    record.or_default().extend(keys.clone());
    private.exposed.insert(plain.name.to_owned());
    keys
}
