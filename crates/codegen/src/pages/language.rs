//! The reference of the override language, from its JSON Schema and the named functions.

use askama::Template;
use indexmap::IndexSet;
use serde_json::Value as Json;

use super::cell;
use crate::functions::{Function, Functions, Purpose};

#[derive(Template)]
#[template(path = "docs/overrides.md.j2", escape = "none")]
pub struct Language<'a> {
    groups: Vec<KeyGroup>,
    functions: Vec<(&'static str, Vec<&'a Function>)>,
}

struct KeyGroup {
    name: String,
    description: String,
    keys: Vec<Key>,
}

struct Key {
    name: String,
    takes: String,
    meaning: String,
}

impl<'a> Language<'a> {
    pub fn new(schema: &Json, functions: &'a Functions) -> Self {
        let definitions = schema["$defs"].as_object().into_iter().flatten();
        let objects = [("File", schema)]
            .into_iter()
            .chain(definitions.map(|(name, one)| (&**name, one)));
        let text = |json: &Json| cell(json["description"].as_str().unwrap_or_default());
        let groups = objects.filter_map(|(name, object)| {
            let keys = object["properties"].as_object()?.iter().map(|(key, rule)| {
                let is_required = object["required"]
                    .as_array()
                    .is_some_and(|keys| keys.iter().any(|one| one == key));
                Key {
                    name: key.clone(),
                    takes: takes(rule, schema),
                    meaning: format!(
                        "{}{}",
                        if is_required { "Required. " } else { "" },
                        text(rule)
                    ),
                }
            });
            Some(KeyGroup {
                name: name.to_owned(),
                description: text(object),
                keys: keys.collect(),
            })
        });
        let purposes = [
            ("Conversions", Purpose::Conversion),
            ("Comparisons", Purpose::Comparison),
            ("Checks", Purpose::Check),
            ("Values", Purpose::Derivation),
        ];
        Self {
            groups: groups.collect(),
            functions: purposes
                .map(|(title, purpose)| (title, functions.with(purpose).collect()))
                .into(),
        }
    }
}

/// What a key's value can be, in words.
fn takes(rule: &Json, schema: &Json) -> String {
    Vec::from_iter(forms(rule, schema)).join(", ")
}

fn forms(rule: &Json, schema: &Json) -> IndexSet<String> {
    if let Some(name) = rule["$ref"]
        .as_str()
        .and_then(|target| target.strip_prefix("#/$defs/"))
    {
        let target = &schema["$defs"][name];
        return match name {
            "Call" => ["function".to_owned()].into(),
            _ if target["properties"].is_object() => {
                [format!("[{name}](#{})", name.to_lowercase())].into()
            }
            _ => forms(target, schema),
        };
    }
    if let Some(choices) = rule["anyOf"].as_array() {
        return choices
            .iter()
            .flat_map(|choice| forms(choice, schema))
            .collect();
    }
    if let Some(words) = rule["enum"].as_array() {
        return words
            .iter()
            .filter_map(Json::as_str)
            .map(|word| format!("`{word}`"))
            .collect();
    }
    // A string that is short for a whole entry is explained with that entry.
    let inner = |key| forms(&rule[key], schema).pop().unwrap_or_default();
    let form = match rule["type"].as_str().or(rule["type"][0].as_str()) {
        Some("null") => return IndexSet::new(),
        Some("array") => format!("list of {}", inner("items")),
        Some("object") => format!("map of {}", inner("additionalProperties")),
        Some("integer") => "number".to_owned(),
        Some(scalar) => scalar.to_owned(),
        None => "value".to_owned(),
    };
    [form].into()
}
