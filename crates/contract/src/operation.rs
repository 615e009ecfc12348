//! What the document asks of one operation's exchanges.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::difference::Side;
use crate::schema::Schema;

#[derive(Debug)]
pub(crate) struct Operation {
    pub(crate) id: String,
    pub(crate) method: String,
    pub(crate) path: String,
    /// Without those of headers and cookies, which an exchange does not show.
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) request_body: Body,
    /// By status, by a range such as `4XX`, or under `DEFAULT`.
    pub(crate) responses: BTreeMap<String, Body>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) required: bool,
    pub(crate) schema: Schema,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Path,
    Query,
}

/// A request body or a response.
#[derive(Debug)]
pub(crate) struct Body {
    pub(crate) required: bool,
    /// By media type.
    pub(crate) content: BTreeMap<String, Schema>,
}

impl Operation {
    pub(crate) fn read(operation: &document::Operation) -> Self {
        let written = operation.node.json();
        let parameters = written["parameters"].as_array().into_iter().flatten();
        let responses = entries(&written["responses"]);
        Self {
            id: operation.id.clone(),
            method: operation.method.clone(),
            path: operation.path.clone(),
            parameters: parameters.filter_map(Parameter::read).collect(),
            request_body: Body::read(&written["requestBody"], Side::Request),
            responses: responses
                .map(|(status, body)| (status.to_uppercase(), Body::read(body, Side::Response)))
                .collect(),
        }
    }

    /// What the document says of an answer with this status.
    pub(crate) fn response(&self, status: u16) -> Option<&Body> {
        // Beside a success, `default` describes errors, so it does not excuse a 201 or a redirect.
        let is_alone = !self.responses.keys().any(|key| key.starts_with('2'));
        let fallback = (status >= 400 || is_alone).then(|| "DEFAULT".to_owned());
        let mut keys = [status.to_string(), format!("{}XX", status / 100)]
            .into_iter()
            .chain(fallback);
        keys.find_map(|key| self.responses.get(&key))
    }

    /// The schema of its first success in JSON.
    pub(crate) fn answer(&self) -> Option<&Schema> {
        let successes = self
            .responses
            .iter()
            .filter(|(key, _)| key.starts_with('2'));
        let mut contents = successes.flat_map(|(_, body)| &body.content);
        contents.find_map(|(media_type, schema)| is_json(media_type).then_some(schema))
    }
}

impl Parameter {
    fn read(written: &Value) -> Option<Self> {
        Some(Self {
            name: written["name"].as_str()?.to_owned(),
            place: match written["in"].as_str()? {
                "path" => Place::Path,
                "query" => Place::Query,
                _ => return None,
            },
            required: written["required"] == true,
            schema: Schema::read(&written["schema"], Side::Request),
        })
    }
}

impl Body {
    fn read(written: &Value, side: Side) -> Self {
        let content = entries(&written["content"]);
        Self {
            required: written["required"] == true,
            content: content
                .map(|(media_type, media)| {
                    (media_type.clone(), Schema::read(&media["schema"], side))
                })
                .collect(),
        }
    }
}

pub(crate) fn is_json(media_type: &str) -> bool {
    media_type == "application/json" || media_type.ends_with("+json")
}

pub(crate) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
