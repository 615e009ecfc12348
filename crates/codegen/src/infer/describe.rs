//! The sentences that describe an attribute in the schema and on its reference page.

use serde_json::Value as Json;

use crate::model::{Attribute, Condition, Input, Origin, Replace, Type};

pub fn attribute(text: &str, note: Option<&str>, attribute: &Attribute) -> String {
    let mut sentences: Vec<String> = [Some(text), note]
        .into_iter()
        .flatten()
        .map(str::to_owned)
        .collect();
    for (rules, subject) in [
        (&attribute.rules, "One of"),
        (&attribute.element_rules, "Each is one of"),
    ] {
        let Some(rules) = rules else { continue };
        if !rules.one_of.is_empty() {
            sentences.push(format!("{subject} `{}`.", rules.one_of.join("`, `")));
        } else if let (Type::Number, Some(min), Some(max)) = (&attribute.ty, rules.min, rules.max) {
            sentences.push(format!("From {min} to {max}."));
        }
    }
    if let Some(Input::Literal(value)) = &attribute.default {
        sentences.push(format!("Defaults to `{value}`."));
    }
    if let Some(Input::Literal(value)) = &attribute.initial {
        sentences.push(format!(
            "If unset, it starts as `{value}` and is then left as it is."
        ));
    }
    for (condition, lead) in [
        (&attribute.null_unless, "Only when"),
        (&attribute.applies_when, "Has an effect when"),
    ] {
        if !condition.is_empty() {
            sentences.push(format!("{lead} {}.", in_words(condition)));
        }
    }
    if matches!(attribute.origin, Origin::CreateAnswer) {
        sentences.push("Null after an import.".to_owned());
    }
    if attribute.write_only {
        sentences.push("It is never stored, and needs Terraform or OpenTofu 1.11.".to_owned());
    }
    if matches!(attribute.replace, Replace::Always) {
        sentences.push("A change replaces the resource.".to_owned());
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences.join(" ")
}

fn in_words(condition: &Condition) -> String {
    let clause = |(name, values): &(String, String)| {
        let values: Vec<Json> = serde_json::from_str(values).unwrap_or_default();
        let words = values.iter().map(|value| match value {
            Json::Null => "unset".to_owned(),
            Json::String(any) if any == "*" => "set".to_owned(),
            Json::String(word) => format!("`{word}`"),
            other => format!("`{other}`"),
        });
        format!("`{name}` is {}", words.collect::<Vec<_>>().join(" or "))
    };
    condition
        .iter()
        .map(clause)
        .collect::<Vec<_>>()
        .join(" and ")
}

pub fn type_name(ty: &Type) -> String {
    match ty {
        Type::String | Type::Time => "string".to_owned(),
        Type::Number => "number".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Object(_) => "object".to_owned(),
        Type::Collection(collection, element) => {
            format!("{collection:?}({})", type_name(element)).to_lowercase()
        }
    }
}

/// A value for an argument in a generated example.
pub fn sample(attribute: &Attribute) -> String {
    let choice = attribute
        .rules
        .as_ref()
        .and_then(|rules| rules.one_of.first());
    match (&attribute.ty, choice) {
        (Type::Bool, _) => "true".to_owned(),
        (Type::Number, _) => "1".to_owned(),
        (_, Some(choice)) => format!("{choice:?}"),
        _ if attribute.name.ends_with("id") => "\"x8f2kq\"".to_owned(),
        _ => "\"example\"".to_owned(),
    }
}
