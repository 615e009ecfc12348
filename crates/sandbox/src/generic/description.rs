//! What the document says of each operation.

use serde_json::Value;

pub struct Described {
    pub id: String,
    /// In capitals.
    pub method: String,
    pub path: String,
    /// The path with `{}` for each parameter, whose names may differ between operations.
    pub template: String,
    pub summary: String,
    pub query: Vec<Parameter>,
    /// `Null` if it takes no body.
    pub request: Value,
    /// Those of success, lowest first. There is at least one.
    pub answers: Vec<Answer>,
    pub may_conflict: bool,
}

pub struct Parameter {
    pub name: String,
    pub schema: Value,
}

#[derive(Default)]
pub struct Answer {
    pub status: u16,
    /// `None` if it has no body.
    pub media_type: Option<String>,
    pub schema: Value,
    pub has_link: bool,
}

impl Described {
    /// Of several, the last: a client that knows only the first should not get by.
    pub fn answer(&self) -> &Answer {
        &self.answers[self.answers.len() - 1]
    }

    /// The names of the path's parameters, in order.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let segments = self.path.split('/');
        segments.filter_map(|segment| Some(segment.strip_prefix('{')?.split_once('}')?.0))
    }

    /// The path after its last parameter, such as `size` or `actions/attach`.
    pub fn tail(&self) -> &str {
        let tail = self.template.rsplit("{}").next().unwrap_or_default();
        tail.trim_start_matches('/')
    }

    pub fn last_word(&self) -> &str {
        self.template.rsplit('/').next().unwrap_or_default()
    }
}

/// A word after a parameter, as in `{id}:start`, becomes a segment of its own.
pub fn template(path: &str) -> String {
    let blank = |segment: &str| match segment.split_once('}').filter(|_| segment.starts_with('{')) {
        Some((_, "")) => "{}".to_owned(),
        Some((_, rest)) => format!("{{}}/{}", rest.trim_start_matches([':', '.'])),
        None => segment.to_owned(),
    };
    path.split('/').map(blank).collect::<Vec<_>>().join("/")
}

pub fn describe(written: &document::Operation) -> Described {
    let operation = written.node.json();
    let parameters = operation["parameters"].as_array().into_iter().flatten();
    let query = parameters.filter(|parameter| parameter["in"] == "query");
    let mut answers: Vec<_> = entries(&operation["responses"])
        .filter(|(status, _)| status.starts_with('2'))
        .map(|(status, response)| answer(status, response))
        .collect();
    answers.sort_by_key(|answer| answer.status);
    if answers.is_empty() {
        answers.push(answer("200", &operation["responses"]["default"]));
    }
    Described {
        id: written.id.clone(),
        method: written.method.clone(),
        path: written.path.clone(),
        template: template(&written.path),
        summary: text(&operation["summary"]),
        query: query
            .map(|parameter| Parameter {
                name: text(&parameter["name"]),
                schema: parameter["schema"].clone(),
            })
            .collect(),
        request: content(&operation["requestBody"]).map_or(Value::Null, |(_, schema)| schema),
        answers,
        may_conflict: operation["responses"]["409"].is_object(),
    }
}

fn answer(status: &str, response: &Value) -> Answer {
    let (media_type, schema) = content(response).unzip();
    Answer {
        // A range, such as `2XX`, is no number.
        status: status.parse().unwrap_or(200),
        media_type,
        schema: schema.unwrap_or_default(),
        has_link: entries(&response["headers"]).any(|(name, _)| name.eq_ignore_ascii_case("link")),
    }
}

/// A body's media type, JSON if that is among them, and its schema.
fn content(body: &Value) -> Option<(String, Value)> {
    let (media_type, media) =
        entries(&body["content"]).min_by_key(|(media_type, _)| !media_type.contains("json"))?;
    Some((media_type.clone(), media["schema"].clone()))
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
