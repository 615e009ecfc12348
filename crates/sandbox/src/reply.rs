//! An answer, before it becomes an HTTP response.

use std::collections::BTreeMap;

use bytes::Bytes;
use http::{HeaderName, HeaderValue, StatusCode, header};
use serde::Serialize;
use serde_json::{Value, json};

use crate::stream::EventStream;

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub content_type: String,
    pub body: Bytes,
    pub headers: Vec<(String, String)>,
    /// The body again, with its pace.
    pub stream: Option<Box<EventStream>>,
}

/// A result whose error is the API's refusal.
pub type Outcome<T = Reply> = Result<T, Reply>;

impl Reply {
    pub fn new(status: u16, content_type: &str, body: impl Into<Bytes>) -> Self {
        Self {
            status,
            content_type: content_type.to_owned(),
            body: body.into(),
            headers: Vec::new(),
            stream: None,
        }
    }

    pub fn empty(status: u16) -> Self {
        Self::new(status, "", Bytes::new())
    }

    pub fn text(status: u16, text: impl Into<String>) -> Self {
        Self::new(status, TEXT, text.into())
    }

    /// The gateway's own error page.
    pub fn html(status: u16) -> Self {
        let title = status_line(status);
        let page = format!(
            "<html>\n<head><title>{title}</title></head>\n<body><h1>{title}</h1></body>\n</html>\n"
        );
        Self::new(status, "text/html", page)
    }

    pub fn error(status: u16, key: &str, message: impl AsRef<str>) -> Self {
        Self::envelope(status, json!({ key: [message.as_ref()] }), Value::Null)
    }

    pub fn envelope(status: u16, errors: Value, data: Value) -> Self {
        Self::new(
            status,
            JSON,
            json!({ "errors": errors, "data": data }).to_string(),
        )
    }

    pub fn with_header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }

    /// Headers that HTTP cannot carry are left out.
    pub fn into_response(self, date: String) -> http::Response<Bytes> {
        let mut response = http::Response::new(self.body);
        *response.status_mut() =
            StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        if let Some(stream) = self.stream {
            response.extensions_mut().insert(*stream);
        }
        let standard = [
            (header::DATE, date),
            (header::CONTENT_TYPE, self.content_type),
        ];
        let extra = self
            .headers
            .into_iter()
            .filter_map(|(name, value)| Some((HeaderName::try_from(name).ok()?, value)));
        for (name, value) in standard
            .into_iter()
            .chain(extra)
            .filter(|(_, value)| !value.is_empty())
        {
            if let Ok(value) = HeaderValue::try_from(value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

/// Such as `502 Bad Gateway`.
pub fn status_line(status: u16) -> String {
    StatusCode::from_u16(status).map_or_else(|_| status.to_string(), |code| code.to_string())
}

pub fn ok(body: impl Serialize) -> Outcome {
    match serde_json::to_vec(&body) {
        Ok(body) => Ok(Reply::new(200, JSON, body)),
        Err(error) => Err(Reply::error(500, "_", error.to_string())),
    }
}

pub fn success() -> Outcome {
    ok(json!({ "success": true }))
}

pub fn text(body: impl ToString) -> Outcome {
    Ok(Reply::text(200, body.to_string()))
}

pub fn not_found() -> Reply {
    Reply::text(404, "Not Found")
}

/// A 400 about the request as a whole.
pub fn refusal(message: impl AsRef<str>) -> Reply {
    Reply::error(400, "_", message)
}

pub fn refuse_if(condition: bool, message: impl AsRef<str>) -> Outcome<()> {
    if condition {
        Err(refusal(message))
    } else {
        Ok(())
    }
}

/// A 400 about one field.
pub fn reject_if(condition: bool, key: &str, message: impl AsRef<str>) -> Outcome<()> {
    if condition {
        Err(Reply::error(400, key, message))
    } else {
        Ok(())
    }
}

/// Broken rules, gathered so that one answer reports them all.
#[derive(Default)]
pub struct Problems(BTreeMap<String, Vec<String>>);

impl Problems {
    pub fn add(&mut self, key: &str, message: impl Into<String>) {
        self.0
            .entry(key.to_owned())
            .or_default()
            .push(message.into());
    }

    pub fn add_if(&mut self, broken: bool, key: &str, message: impl Into<String>) {
        if broken {
            self.add(key, message);
        }
    }

    pub fn finish(self) -> Outcome<()> {
        if self.0.is_empty() {
            Ok(())
        } else {
            Err(Reply::envelope(400, json!(self.0), Value::Null))
        }
    }
}
