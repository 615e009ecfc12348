//! Questions about a schema whose references are already resolved.

use serde_json::Value;

pub fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

pub fn has(schema: &Value, field: &str) -> bool {
    schema["properties"].get(field).is_some()
}

pub fn requires(schema: &Value, field: &str) -> bool {
    let mut required = schema["required"].as_array().into_iter().flatten();
    required.any(|name| name == field)
}

pub fn is_object(schema: &Value) -> bool {
    schema["type"] == "object" || schema["properties"].is_object()
}

pub fn is_array(schema: &Value) -> bool {
    schema["type"] == "array"
}

pub fn is_number(schema: &Value) -> bool {
    schema["type"] == "integer" || schema["type"] == "number"
}

pub fn is_secret(schema: &Value) -> bool {
    schema["format"] == "password"
}

pub fn is_time(schema: &Value) -> bool {
    schema["format"] == "date-time"
}

pub fn choices(schema: &Value) -> impl Iterator<Item = &Value> {
    let listed = schema["enum"].as_array().into_iter().flatten();
    listed.filter(|choice| !choice.is_null())
}

/// The fields that lead to the list of objects in an answer, and the schema of its elements.
pub fn list_in(schema: &Value) -> Option<(Vec<&str>, &Value)> {
    if is_array(schema) {
        return is_object(&schema["items"]).then(|| (Vec::new(), &schema["items"]));
    }
    let lists = properties(schema).filter_map(|(name, inner)| {
        let (mut fields, element) = list_in(inner)?;
        fields.insert(0, name);
        Some((fields, element))
    });
    // Beside the list there may be a smaller one, such as of warnings.
    lists.max_by_key(|(_, element)| properties(element).count())
}

/// The names of the fields that a request can give, at any depth.
pub fn settable(schema: &Value) -> Vec<String> {
    if is_array(schema) {
        return settable(&schema["items"]);
    }
    properties(schema)
        .filter(|(_, field)| field["readOnly"] != true)
        .flat_map(|(name, field)| [vec![name.clone()], settable(field)].concat())
        .collect()
}

/// A name in one spelling, whether it was in snake, kebab or camel case.
pub fn plain(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// The field that has this name in any spelling.
pub fn field_named<'a>(schema: &'a Value, name: &str) -> Option<&'a String> {
    let mut names = properties(schema).map(|(own, _)| own);
    names.find(|own| plain(own) == plain(name))
}
