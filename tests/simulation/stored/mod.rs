//! Compares a configuration with the sandbox's own store. It uses nothing of the provider, whose
//! mappings could hide the very difference that it looks for.

mod resources;

use serde_json::{Map, Value as Json, json};

/// How the stored object of this type and id differs from its arguments.
pub fn differences(account: &Json, ty: &str, id: &str, arguments: Json) -> Vec<String> {
    let Json::Object(arguments) = arguments else {
        panic!("the arguments of a {ty} are no object");
    };
    let mut comparison = Comparison {
        account,
        id,
        arguments,
        differences: Vec::new(),
    };
    // Only the provider acts on it.
    comparison.take("timeouts");
    if resources::compare(ty, &mut comparison).is_none() {
        return vec!["it does not exist".to_owned()];
    }
    let unknown: Vec<_> = comparison.arguments.keys().collect();
    assert!(
        unknown.is_empty(),
        "Nothing compares {unknown:?} of a {ty}. Say where the sandbox stores them, in \
         tests/simulation/stored/resources.rs."
    );
    comparison.differences
}

struct Comparison<'a> {
    account: &'a Json,
    id: &'a str,
    /// Those that have not been compared yet.
    arguments: Map<String, Json>,
    differences: Vec<String>,
}

impl<'a> Comparison<'a> {
    fn take(&mut self, argument: &str) -> Json {
        self.arguments.remove(argument).unwrap_or_default()
    }

    /// Lists may be in any order.
    fn expect(&mut self, what: &str, configured: &Json, stored: &Json) {
        if sorted(configured) != sorted(stored) {
            self.differences
                .push(format!("`{what}` is {stored}, not {configured}"));
        }
    }

    /// For an argument that may have any value while it is unset.
    fn if_set(&mut self, argument: &str, stored: &Json) {
        let configured = self.take(argument);
        if !configured.is_null() {
            self.expect(argument, &configured, stored);
        }
    }

    /// For an argument that has this value while it is unset.
    fn or(&mut self, argument: &str, unset: impl Into<Json>, stored: &Json) {
        let configured = Some(self.take(argument)).filter(|value| !value.is_null());
        self.expect(argument, &configured.unwrap_or(unset.into()), stored);
    }

    /// For a list of blocks, whose fields have these values while they are unset.
    fn blocks(&mut self, argument: &str, unset: Json, stored: &Json) {
        let filled = |block: &Json| {
            let mut fields = unset.as_object().unwrap().clone();
            fields.extend(block.as_object().unwrap().clone());
            fields
        };
        let configured = items(&self.take(argument)).map(filled).collect();
        self.expect(argument, &configured, stored);
    }

    /// The objects of a collection that are not deleted.
    fn living(&self, collection: &str) -> impl Iterator<Item = &'a Json> + use<'a> {
        items(&self.account[collection]).filter(|object| {
            !matches!(
                object["shown"]["status"].as_str(),
                Some("Terminating" | "Terminated")
            )
        })
    }

    fn find(&self, collection: &str, id: &Json) -> Option<&'a Json> {
        self.living(collection)
            .find(|object| object["shown"]["hashed_id"] == *id)
    }

    fn own(&self, collection: &str) -> Option<&'a Json> {
        self.find(collection, &json!(self.id))
    }

    /// The object whose id is in this argument.
    fn parent(&mut self, collection: &str, argument: &str) -> Option<&'a Json> {
        let id = self.take(argument);
        self.find(collection, &id)
    }

    fn domain(&mut self, argument: &str) -> Option<&'a Json> {
        self.account["domains"].get(text(&self.take(argument)))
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
    let account = json!({ "domains": { "example.com": {} } });
    differences(
        &account,
        "domain",
        "example.com",
        json!({ "name": "example.com", "colour": null }),
    );
}
