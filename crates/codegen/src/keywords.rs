//! Checks the keywords of the document. OpenAPI's readers pass over those that they do not know,
//! so a misspelt one would drop a rule or show a secret.

use serde_json::Value as Json;

use crate::yaml::Location;

/// The keywords that the generator acts on or can safely pass over, by the type of their value.
const KEYWORDS: [(&str, &[&str]); 6] = [
    (
        "string",
        &["$ref", "description", "format", "pattern", "title", "type"],
    ),
    (
        "boolean",
        &[
            "deprecated",
            "nullable",
            "readOnly",
            "uniqueItems",
            "writeOnly",
        ],
    ),
    (
        "integer",
        &[
            "maxItems",
            "maxLength",
            "maxProperties",
            "maximum",
            "minItems",
            "minLength",
            "minProperties",
            "minimum",
        ],
    ),
    ("array", &["allOf", "enum", "required"]),
    ("object", &["externalDocs", "items", "not", "properties"]),
    (ANY, &["additionalProperties", "default", "example"]),
];
const ANY: &str = "any";
const UNSUPPORTED: [&str; 5] = [
    "anyOf",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "multipleOf",
    "oneOf",
];

pub const METHODS: [&str; 8] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace",
];

pub fn check_path(item: &Location) {
    only(
        item,
        &[&METHODS[..], &["description", "parameters", "summary"]].concat(),
    );
}

pub fn check_operation(operation: &Location) {
    let prose = [
        "deprecated",
        "description",
        "externalDocs",
        "security",
        "summary",
        "tags",
    ];
    only(
        operation,
        &[
            &prose[..],
            &["operationId", "parameters", "requestBody", "responses"],
        ]
        .concat(),
    );
}

pub fn check_parameter(parameter: &Location) {
    only(
        parameter,
        &[
            "deprecated",
            "description",
            "example",
            "in",
            "name",
            "required",
            "schema",
        ],
    );
}

fn only(object: &Location, valid: &[&str]) {
    for (key, location) in object
        .entries()
        .filter(|(key, _)| !key.starts_with("x-") && !valid.contains(key))
    {
        location.unknown::<(), _>("supported key", key, valid);
    }
}

pub fn check_schema(schema: &Location) {
    if !schema.json().is_object() {
        schema.wrong_type(["object"]);
    }
    for (keyword, location) in schema
        .entries()
        .filter(|(keyword, _)| !keyword.starts_with("x-"))
    {
        match KEYWORDS
            .iter()
            .find(|(_, keywords)| keywords.contains(&keyword))
        {
            Some((ty, _)) if *ty == ANY || location.has_type(ty) => {}
            Some((ty, _)) => location.wrong_type([*ty]),
            None if UNSUPPORTED.contains(&keyword) => location.mistake(format!(
                "`{keyword}` is not supported; use one object with optional fields, or plain bounds"
            )),
            None => {
                let valid = KEYWORDS.iter().flat_map(|(_, keywords)| *keywords);
                location.unknown::<(), _>("schema keyword", keyword, valid);
            }
        }
    }
    if schema.json()["type"] == "string" {
        let choices = schema.at("enum").elements();
        for choice in
            choices.filter(|choice| !matches!(choice.json(), Json::String(_) | Json::Null))
        {
            choice.mistake(format!("`{}` is not text; put it in quotes", choice.json()));
        }
    }
    if let Some(fields) = schema.json()["properties"].as_object() {
        for required in schema.at("required").elements() {
            let name = required.json().as_str().unwrap_or_default();
            if !fields.contains_key(name) {
                required.unknown::<(), _>("property", name, fields.keys());
            }
        }
    }
}
