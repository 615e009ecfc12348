//! A list of variables, which Terraform writes as three maps: plain, sensitive and write-only.

use std::collections::BTreeMap;

use tfplugin::Value;

use crate::values::inputs::{Crossing, Input, Outcome, Verdict};
use crate::values::text;

const LONGEST_NAME: usize = 128;

fn is_secret(variable: &Value) -> bool {
    variable.get("secret").as_bool() == Some(true)
}

fn map_or_null(entries: impl Iterator<Item = (String, Value)>) -> Value {
    Some(entries.collect::<BTreeMap<_, _>>())
        .filter(|map| !map.is_empty())
        .into()
}

/// Reads the variables that are not secret.
pub fn plain_variables(crossing: Crossing) -> Outcome {
    Ok(match crossing {
        Crossing::FromApi(list) => {
            let plain = list.items().iter().filter(|variable| !is_secret(variable));
            map_or_null(plain.map(|variable| {
                (
                    text(variable.get("key")),
                    text(variable.get("value")).into(),
                )
            }))
        }
        Crossing::ToApi(map) => map.clone(),
    })
}

/// Reads those secret variables that state holds already. Any other may be write-only, so it never enters state.
pub fn secret_variables(crossing: Crossing, own: Input) -> Outcome {
    let own = own.partial()?;
    Ok(match crossing {
        Crossing::FromApi(list) => {
            let keys = list
                .items()
                .iter()
                .filter(|variable| is_secret(variable))
                .map(|variable| text(variable.get("key")));
            map_or_null(keys.filter_map(|key| Some((key.clone(), own.get(&key).as_str()?.into()))))
        }
        Crossing::ToApi(map) => map.clone(),
    })
}

/// The whole list, or null if it is empty. Secrets that `sensitive` does not hold keep their stored values until the write-only version changes.
pub fn variables(plain: Input, sensitive: Input, write_only: Input, present: Input) -> Outcome {
    let entries = |map: Value, secret: bool| {
        map.entries()
            .map(|(key, value)| (key.clone(), (value.clone(), secret)))
            .collect()
    };
    let mut all: BTreeMap<_, _> = entries(write_only.value()?, true);
    if !write_only.is_changing()? {
        let had = sensitive.prior()?;
        let stored = present.value()?;
        let keys = stored
            .items()
            .iter()
            .filter(|variable| is_secret(variable))
            .map(|variable| text(variable.get("key")));
        // A null value tells the API to keep what it has.
        all.extend(
            keys.filter(|key| had.get(key).is_null())
                .map(|key| (key, (Value::Null, true))),
        );
    }
    all.append(&mut entries(sensitive.value()?, true));
    all.append(&mut entries(plain.value()?, false));
    let list = all.into_iter().map(|(key, (value, secret))| {
        [
            ("key", key.into()),
            ("value", value),
            ("secret", secret.into()),
        ]
        .into_iter()
        .collect()
    });
    Ok(Some(list.collect::<Vec<Value>>())
        .filter(|list| !list.is_empty())
        .into())
}

/// Each name is valid, has a value, and is in only one of the maps.
pub fn valid_variables(plain: Input, sensitive: Input, write_only: Input) -> Verdict {
    let mut seen = BTreeMap::new();
    for map in [plain, sensitive, write_only] {
        for (key, value) in map.partial()?.entries() {
            let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                && key.starts_with(|c: char| !c.is_ascii_digit());
            if !is_word || key.len() > LONGEST_NAME {
                let rule = format!(
                    "up to {LONGEST_NAME} letters, digits and underscores, not starting with a digit"
                );
                return map.error("Invalid variable name", format!("{key:?} must be {rule}."));
            }
            if value.is_null() {
                return map.error(
                    "Invalid variable",
                    format!("{key} is null. Give it a value, or leave it out."),
                );
            }
            if let Some(other) = seen.insert(key.clone(), map.name()) {
                return map.error(
                    "Invalid Attribute Combination",
                    format!("{key} is in both `{other}` and `{}`. Keep one.", map.name()),
                );
            }
        }
    }
    Ok(())
}
