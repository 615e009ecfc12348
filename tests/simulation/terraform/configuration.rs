//! What a user declares: resources whose arguments may refer to each other.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use tfplugin::Value;

use crate::simulation::catalog::Type;

/// By address.
pub type Configuration = BTreeMap<String, Declaration>;

/// Stands for every argument in `ignore_changes`.
pub const ALL: &str = "all";

/// A string of `arguments` may hold one reference, written `${address.attribute}`.
#[derive(Clone)]
pub struct Declaration {
    pub ty: &'static Type,
    pub arguments: Json,
    pub ignore_changes: Option<&'static str>,
}

impl Declaration {
    pub fn new(ty: &'static Type, arguments: Json) -> Self {
        Self {
            ty,
            arguments,
            ignore_changes: None,
        }
    }

    pub fn ignores(&self, argument: &str) -> bool {
        self.ignore_changes
            .is_some_and(|ignored| ignored == argument || ignored == ALL)
    }

    pub fn dependencies(&self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        substitute(&self.arguments, &mut |address, _| {
            found.insert(address.to_owned());
            Value::Unknown
        });
        found
    }

    /// The arguments, with each reference looked up among the values of other resources.
    pub fn evaluate<'a>(&self, values_of: impl Fn(&str) -> &'a Value) -> Value {
        substitute(&self.arguments, &mut |address, attribute| {
            values_of(address).get(attribute).clone()
        })
    }
}

fn substitute(json: &Json, look_up: &mut dyn FnMut(&str, &str) -> Value) -> Value {
    match json {
        Json::Array(items) => items.iter().map(|item| substitute(item, look_up)).collect(),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, entry)| (key, substitute(entry, look_up)))
            .collect(),
        _ => match json.as_str().and_then(reference) {
            Some([prefix, address, attribute, suffix]) => match look_up(address, attribute) {
                Value::String(text) => format!("{prefix}{text}{suffix}").into(),
                other => other,
            },
            None => Value::from_json(json),
        },
    }
}

fn reference(text: &str) -> Option<[&str; 4]> {
    let (prefix, rest) = text.split_once('$')?;
    let (inside, suffix) = rest.strip_prefix('{')?.split_once('}')?;
    let (address, attribute) = inside.split_once('.')?;
    Some([prefix, address, attribute, suffix])
}
