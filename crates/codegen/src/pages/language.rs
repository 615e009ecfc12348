//! The reference of the override language, from its JSON Schemas and the named functions.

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
    example: String,
}

impl<'a> Language<'a> {
    pub fn new(overrides: &Json, conventions: &Json, functions: &'a Functions) -> Self {
        let groups = groups("File", overrides).chain(groups("Conventions", conventions));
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

/// The keys at the top of a file, then those of each object inside it.
fn groups<'a>(file: &'a str, schema: &'a Json) -> impl Iterator<Item = KeyGroup> {
    let definitions = schema["$defs"].as_object().into_iter().flatten();
    let inner = definitions.map(|(name, object)| (&**name, object));
    let objects = [(file, schema)].into_iter().chain(inner);
    objects.filter_map(move |(name, object)| {
        let keys = object["properties"].as_object()?.keys();
        Some(KeyGroup {
            name: name.to_owned(),
            description: cell(description(object)),
            keys: keys.map(|name| key(name, object, schema)).collect(),
        })
    })
}

fn key(name: &str, object: &Json, schema: &Json) -> Key {
    let rule = &object["properties"][name];
    let text = description(rule);
    let (meaning, example) = text.split_once("\nExample: ").unwrap_or((text, ""));
    let mut required = object["required"].as_array().into_iter().flatten();
    let lead = if required.any(|key| key == name) {
        "Required. "
    } else {
        ""
    };
    Key {
        name: name.to_owned(),
        takes: takes(rule, schema),
        meaning: cell(&format!("{lead}{meaning}")),
        example: cell(example),
    }
}

fn description(schema: &Json) -> &str {
    schema["description"].as_str().unwrap_or_default()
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
