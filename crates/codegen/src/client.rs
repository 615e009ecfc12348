//! Runs progenitor on a normalised copy of the document.
//!
//! Requests stay strict. Responses become lenient, so that a new enum value or a `null` list
//! does not fail a whole answer. Constraints are dropped from both: plans check them.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use progenitor::{GenerationSettings, Generator, HooksMode};
use serde_json::{Map, Value as Json, json};

use crate::api::JSON;
use crate::yaml::Location;

const SCHEMAS: &str = "#/components/schemas/";

/// Marks the strict copy of a schema that both requests and responses use.
const STRICT_SUFFIX: &str = "Input";

pub fn generate(document: Location) -> String {
    let normalised = normalise(document.json());
    let generated = catch_unwind(AssertUnwindSafe(|| run_progenitor(normalised)));
    let generated = generated.unwrap_or_else(|_| Err("it panicked, as shown above".into()));
    generated.unwrap_or_else(|cause| {
        document.mistake(format!("progenitor cannot make a client: {cause}"));
        String::new()
    })
}

fn run_progenitor(document: Json) -> Result<String, Box<dyn std::error::Error>> {
    let mut settings = GenerationSettings::default();
    settings
        .with_inner_type("crate::transport::Transport".parse()?)
        .with_hooks(HooksMode::Expected);
    let document = serde_json::from_value(document)?;
    Ok(Generator::new(&settings)
        .generate_tokens(&document)?
        .to_string())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Request,
    Response,
}

struct Normaliser<'a> {
    document: &'a Json,
    /// The schemas that responses reach, which are normalised first.
    lenient: BTreeSet<String>,
    schemas: Map<String, Json>,
}

fn normalise(document: &Json) -> Json {
    let mut normaliser = Normaliser {
        document,
        lenient: BTreeSet::new(),
        schemas: Map::new(),
    };
    let mut paths = document["paths"].clone();
    for side in [Side::Response, Side::Request] {
        let items = paths.as_object_mut().into_iter().flat_map(Map::values_mut);
        for (key, part) in items.filter_map(Json::as_object_mut).flatten() {
            match (key.as_str(), side) {
                ("parameters", _) => normaliser.parameters(part),
                (_, Side::Response) if part.is_object() => normaliser.responses(part),
                (_, Side::Request) if part.is_object() => normaliser.request(part),
                _ => {}
            }
        }
    }
    json!({
        "openapi": "3.0.3",
        "info": { "title": document["info"]["title"], "version": document["info"]["version"] },
        "paths": paths,
        "components": { "schemas": normaliser.schemas },
    })
}

impl Normaliser<'_> {
    fn resolved(&self, part: &Json) -> Json {
        let pointer = part["$ref"]
            .as_str()
            .and_then(|target| target.strip_prefix('#'));
        let target = pointer.and_then(|pointer| self.document.pointer(pointer));
        target.unwrap_or(part).clone()
    }

    fn parameters(&mut self, parameters: &mut Json) {
        for parameter in parameters.as_array_mut().into_iter().flatten() {
            *parameter = self.resolved(parameter);
            let is_integer = self.resolved(&parameter["schema"])["type"] == "integer";
            parameter["schema"] = json!({ "type": if is_integer { "integer" } else { "string" } });
        }
    }

    /// Keeps the first success only: with no declared errors, their status and body reach us whole.
    fn responses(&mut self, operation: &mut Json) {
        let mut responses = operation["responses"].as_object().into_iter().flatten();
        let Some((status, success)) = responses.find(|(status, _)| status.starts_with('2')) else {
            return;
        };
        let (status, mut success) = (status.clone(), self.resolved(success));
        let contents = success.get_mut("content").and_then(Json::as_object_mut);
        for content in contents.into_iter().flat_map(Map::values_mut) {
            *content = json!({ "schema": self.schema(&content["schema"], Side::Response) });
        }
        operation["responses"] = json!({ status: success });
    }

    fn request(&mut self, operation: &mut Json) {
        if let Some(parameters) = operation.get_mut("parameters") {
            self.parameters(parameters);
        }
        if let Some(body) = operation.get_mut("requestBody") {
            let schema = self.schema(
                &self.resolved(body)["content"][JSON]["schema"],
                Side::Request,
            );
            *body = json!({ "required": true, "content": { JSON: { "schema": schema } } });
        }
    }

    fn schema(&mut self, schema: &Json, side: Side) -> Json {
        let parts = schema["allOf"].as_array().map_or(&[][..], Vec::as_slice);
        if let [only] = parts {
            return self.schema(only, side);
        }
        if let Some(name) = schema["$ref"]
            .as_str()
            .and_then(|r| r.strip_prefix(SCHEMAS))
        {
            return self.reference(name, side);
        }
        match schema["type"].as_str() {
            Some("array") => {
                let items = self.schema(&schema["items"], side);
                json!({ "type": "array", "items": items, "nullable": side == Side::Response })
            }
            _ if schema["additionalProperties"].is_object() => {
                let values = self.schema(&schema["additionalProperties"], side);
                json!({ "type": "object", "additionalProperties": values })
            }
            _ if !parts.is_empty() || schema["properties"].is_object() => self.object(schema, side),
            Some(scalar) => json!({ "type": scalar }),
            None => json!({}),
        }
    }

    fn reference(&mut self, name: &str, side: Side) -> Json {
        let target = &self.document["components"]["schemas"][name];
        // Only objects need a named type.
        if target["properties"].is_null() && target["allOf"].is_null() {
            return self.schema(target, side);
        }
        let mut name = name.to_owned();
        if side == Side::Response {
            self.lenient.insert(name.clone());
        } else if self.lenient.contains(&name) {
            name.push_str(STRICT_SUFFIX);
        }
        if !self.schemas.contains_key(&name) {
            let schema = self.schema(target, side);
            self.schemas.insert(name.clone(), schema);
        }
        json!({ "$ref": format!("{SCHEMAS}{name}") })
    }

    fn object(&mut self, schema: &Json, side: Side) -> Json {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (name, field, is_required) in self.fields(schema) {
            let mut normalised = self.schema(&field, side);
            // progenitor drops an optional field's null and its empty list; a request needs both.
            let is_nullable = field["nullable"] == true;
            if side == Side::Request {
                if is_nullable || !is_required && normalised["type"] == "array" {
                    normalised["nullable"] = true.into();
                }
                if is_required || is_nullable {
                    required.push(name.clone());
                }
            }
            properties.insert(name, normalised);
        }
        json!({ "type": "object", "properties": properties, "required": required })
    }

    fn fields(&self, schema: &Json) -> Vec<(String, Json, bool)> {
        let schema = self.resolved(schema);
        let parts = schema["allOf"].as_array().into_iter().flatten();
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let own = schema["properties"].as_object().into_iter().flatten();
        let own = own.map(|(name, field)| {
            (
                name.clone(),
                field.clone(),
                required.iter().any(|r| r == name),
            )
        });
        parts
            .flat_map(|part| self.fields(part))
            .chain(own)
            .collect()
    }
}
