//! Compares a configuration with the sandbox's own store. It uses nothing of the provider, whose
//! mappings could hide the very difference that it looks for.

mod derived;
mod objects;
mod resources;

use std::collections::BTreeMap;

use cloider_sandbox::Sandbox;
pub use derived::stale_secret;
pub use objects::Inventory;
use serde_json::{Map, Value as Json, json};

use super::inventory::Object;

/// The key of the variable that other people give an app.
pub const THEIRS: &str = "THEIRS";

/// All that the sandbox stores at one moment.
pub struct Account(Json);

/// By the name of the argument.
pub type Fields = BTreeMap<String, Field>;

pub struct Field {
    /// `None` where the configuration leaves the value to others.
    pub configured: Option<Json>,
    pub stored: Json,
}

impl Account {
    pub fn of(sandbox: &Sandbox) -> Self {
        Self(sandbox.stored())
    }

    /// Pairs the arguments with what is stored, unless the object does not exist. They are null for
    /// an object that no resource manages.
    pub fn fields(&self, object: &Object, arguments: &Json) -> Option<Fields> {
        let mut comparison = Comparison {
            account: self,
            object,
            is_managed: !arguments.is_null(),
            arguments: arguments.as_object().cloned().unwrap_or_default(),
            fields: Fields::new(),
        };
        // Only the provider acts on it.
        comparison.take("timeouts");
        resources::compare(&mut comparison)?;
        let unknown: Vec<_> = comparison.arguments.keys().collect();
        assert!(
            unknown.is_empty(),
            "Nothing compares {unknown:?} of a {}. Say where the sandbox stores them, in \
             tests/simulation/stored/resources.rs.",
            object.ty
        );
        Some(comparison.fields)
    }
}

/// Lists may be in any order.
pub fn is_same(one: &Json, other: &Json) -> bool {
    one == other || sorted(one) == sorted(other)
}

struct Comparison<'a> {
    account: &'a Account,
    object: &'a Object,
    is_managed: bool,
    /// Those that have not been compared yet.
    arguments: Map<String, Json>,
    fields: Fields,
}

impl<'a> Comparison<'a> {
    fn take(&mut self, argument: &str) -> Json {
        self.arguments.remove(argument).unwrap_or_default()
    }

    fn pair(&mut self, name: &str, configured: Option<Json>, stored: &Json) {
        let stored = stored.clone();
        self.fields
            .insert(name.to_owned(), Field { configured, stored });
    }

    fn expect(&mut self, name: &str, configured: Json, stored: &Json) {
        self.pair(name, Some(configured), stored);
    }

    /// For an argument that is left to others while it is unset.
    fn if_set(&mut self, argument: &str, stored: &Json) {
        let configured = Some(self.take(argument)).filter(|value| !value.is_null());
        self.pair(argument, configured, stored);
    }

    /// For an argument that has this value while it is unset.
    fn or(&mut self, argument: &str, unset: impl Into<Json>, stored: &Json) {
        let configured = Some(self.take(argument)).filter(|value| !value.is_null());
        self.expect(argument, configured.unwrap_or(unset.into()), stored);
    }

    /// For a list of blocks, whose fields have these values while they are unset.
    fn blocks(&mut self, argument: &str, unset: Json, stored: &Json) {
        let filled = |block: &Json| {
            let mut fields = unset.as_object().unwrap().clone();
            fields.extend(block.as_object().unwrap().clone());
            fields
        };
        let configured = items(&self.take(argument)).map(filled).collect();
        self.expect(argument, configured, stored);
    }

    fn own(&self, collection: &str) -> Option<&'a Json> {
        self.account.find(collection, &self.object.id)
    }

    /// The object that this is a part of, whose id the argument must hold.
    fn parent(&mut self, collection: &str, argument: &str) -> Option<&'a Json> {
        self.if_set(argument, &json!(self.object.parent));
        self.account.find(collection, &self.object.parent)
    }

    fn domain(&mut self, argument: &str, name: &str) -> Option<&'a Json> {
        self.if_set(argument, &json!(name));
        self.account.0["domains"].get(name)
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Json) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no text"))
}

fn sorted(value: &Json) -> Json {
    let mut value = match value {
        Json::Array(list) => list.iter().map(sorted).collect(),
        Json::Object(fields) => fields
            .iter()
            .map(|(name, field)| (name, sorted(field)))
            .collect(),
        other => other.clone(),
    };
    value.sort_all_objects();
    if let Json::Array(list) = &mut value {
        list.sort_by_cached_key(Json::to_string);
    }
    value
}

#[test]
#[should_panic(expected = r#"Nothing compares ["colour"] of a domain"#)]
fn an_argument_that_nothing_compares_does_not_pass() {
    Account(json!({ "domains": { "example.com": {} } })).fields(
        &Object::new("domain", "", "example.com"),
        &json!({ "name": "example.com", "colour": null }),
    );
}
