//! Reads an OpenAPI document into self-contained operations.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::schema::Schema;

pub(crate) const METHODS: [&str; 7] = ["get", "head", "post", "put", "patch", "delete", "options"];

/// Why a document cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the document is not valid YAML: {0}")]
    Yaml(String),
    #[error("the document has no `paths`; give it an OpenAPI 3.0 document")]
    NoPaths,
    #[error("{method} {path}: {cause}")]
    Operation {
        method: String,
        path: String,
        cause: String,
    },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Operation {
    #[serde(rename = "operationId")]
    pub(crate) id: String,
    #[serde(skip)]
    pub(crate) method: String,
    #[serde(skip)]
    pub(crate) path: String,
    #[serde(default)]
    pub(crate) parameters: Vec<Parameter>,
    #[serde(default)]
    pub(crate) request_body: Body,
    pub(crate) responses: BTreeMap<String, Body>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    #[serde(rename = "in")]
    pub(crate) place: Place,
    #[serde(default)]
    pub(crate) required: bool,
    pub(crate) schema: Schema,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    Path,
    Query,
}

/// A request body or a response.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Body {
    pub(crate) required: bool,
    pub(crate) content: BTreeMap<String, Media>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Media {
    pub(crate) schema: Schema,
}

pub(crate) fn read(yaml: &str) -> Result<Value, Error> {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(yaml, options).map_err(|e| Error::Yaml(e.to_string()))
}

pub(crate) fn operations(yaml: &str) -> Result<Vec<Operation>, Error> {
    let root = read(yaml)?;
    let mut operations = Vec::new();
    for (path, item) in root["paths"].as_object().ok_or(Error::NoPaths)? {
        for method in METHODS
            .into_iter()
            .filter(|method| item.get(method).is_some())
        {
            let parsed = operation(&root, item, method);
            let (method, path) = (method.to_uppercase(), path.clone());
            match parsed {
                Ok(parsed) => operations.push(Operation {
                    method,
                    path,
                    ..parsed
                }),
                Err(cause) => {
                    return Err(Error::Operation {
                        method,
                        path,
                        cause,
                    });
                }
            }
        }
    }
    Ok(operations)
}

fn operation(root: &Value, item: &Value, method: &str) -> Result<Operation, String> {
    if item.get("parameters").is_some() {
        return Err(
            "parameters of a whole path are not supported; list them on each operation".into(),
        );
    }
    serde_json::from_value(expand(root, &item[method], &[])?).map_err(|error| error.to_string())
}

/// A copy of `value` with every `$ref` replaced by its target and every `allOf` merged.
fn expand(root: &Value, value: &Value, followed: &[&str]) -> Result<Value, String> {
    if let Some(reference) = value["$ref"].as_str() {
        if followed.contains(&reference) {
            return Err(format!(
                "`{reference}` contains itself, which is not supported"
            ));
        }
        let target = reference
            .strip_prefix('#')
            .and_then(|pointer| root.pointer(pointer));
        let target = target.ok_or_else(|| format!("`{reference}` is not in the document"))?;
        return expand(root, target, &[followed, &[reference]].concat());
    }
    match value {
        Value::Array(items) => items
            .iter()
            .map(|item| expand(root, item, followed))
            .collect(),
        Value::Object(fields) => {
            let mut expanded = Map::new();
            for (key, field) in fields {
                match (key.as_str(), expand(root, field, followed)?) {
                    ("allOf", Value::Array(parts)) => {
                        let keywords = parts.iter().filter_map(Value::as_object).flatten();
                        keywords.for_each(|(key, part)| merge(&mut expanded, key, part.clone()));
                    }
                    (_, field) => merge(&mut expanded, key, field),
                }
            }
            Ok(expanded.into())
        }
        scalar => Ok(scalar.clone()),
    }
}

fn merge(schema: &mut Map<String, Value>, keyword: &str, value: Value) {
    match (keyword, schema.get_mut(keyword), value) {
        ("properties", Some(Value::Object(known)), Value::Object(more)) => known.extend(more),
        ("required", Some(Value::Array(known)), Value::Array(more)) => known.extend(more),
        (_, _, value) => drop(schema.insert(keyword.to_owned(), value)),
    }
}
