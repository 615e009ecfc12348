//! What went wrong with a call, sorted by what the caller may do next.

use std::fmt;

use http::StatusCode;
use tfplugin::Value;

use crate::generated::conventions::{PASSING, READ_ONLY};
use crate::redact;
use crate::transport::{Failure, FailureKind};

/// The key of messages about the whole request.
const GENERAL: &str = "_";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    /// The API itself said 404.
    NotFound,
    /// The request was turned down, and did nothing.
    Refused,
    /// The gateway's 503: probably its rate limiter, but the request may have run.
    Gateway,
    /// The request may have run.
    Unclear,
    NotSent,
    /// A write was given up before it was sent.
    Stopped,
}

#[derive(Clone, Debug)]
pub struct ApiError {
    pub kind: ErrorKind,
    pub status: Option<StatusCode>,
    /// Each with the request field that it is about, if any.
    pub messages: Vec<(Option<String>, String)>,
    /// What a half-finished request left behind.
    pub data: Value,
    /// A whole answer came, and it is not of the documented form.
    pub is_undecodable: bool,
}

impl ApiError {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            status: None,
            messages: vec![(None, message.into())],
            data: Value::Null,
            is_undecodable: false,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn malformed(what: impl fmt::Display) -> Self {
        Self {
            is_undecodable: true,
            ..Self::garbled(what)
        }
    }

    /// An answer such as an outage leaves: cut short, empty, or a page of the gateway's.
    pub fn garbled(what: impl fmt::Display) -> Self {
        let remedy = "Try again; if it persists, check `api_url` and any proxy.";
        Self::new(
            ErrorKind::Unclear,
            format!("The API's answer {what}. {remedy}"),
        )
    }

    pub fn from_answer(status: StatusCode, body: &[u8]) -> Self {
        let text = crate::text::decode(body);
        let text = text.trim();
        let json = serde_json::from_str(text)
            .map(|json| Value::from_json(&json))
            .unwrap_or_default();
        let kind = match status {
            // A page of HTML comes from something in between, which knows nothing of our objects.
            StatusCode::NOT_FOUND if !text.starts_with('<') => ErrorKind::NotFound,
            StatusCode::SERVICE_UNAVAILABLE if json.is_null() => ErrorKind::Gateway,
            StatusCode::REQUEST_TIMEOUT => ErrorKind::Unclear,
            _ if status.is_client_error() => ErrorKind::Refused,
            _ => ErrorKind::Unclear,
        };
        let mut messages = Vec::new();
        for (field, list) in json.get("errors").entries() {
            let field = (field != GENERAL).then(|| redact::excerpt(field));
            let texts = list.items().iter().filter_map(Value::as_str);
            messages.extend(texts.map(|text| (field.clone(), redact::excerpt(text))));
        }
        // Anything structured may be a real answer, with secrets that were never seen before.
        let is_sentence = text.contains(' ') && !text.contains(['\n', '<', '{', '[']);
        if messages.is_empty() && is_sentence {
            messages.push((None, redact::excerpt(text)));
        }
        Self {
            kind,
            status: Some(status),
            messages,
            data: json.get("data").clone(),
            is_undecodable: false,
        }
    }

    pub fn may_have_run(&self) -> bool {
        matches!(self.kind, ErrorKind::Gateway | ErrorKind::Unclear)
    }

    /// The API understood the request and objects to it, or to the object's present state.
    pub fn is_objection(&self) -> bool {
        matches!(
            self.status,
            Some(StatusCode::BAD_REQUEST | StatusCode::CONFLICT)
        )
    }

    /// Whether the same read will fare no better later. An outage passes, as does a status that the
    /// API objects to, and a refusal without words may be a proxy's.
    pub fn is_lasting(&self) -> bool {
        match (self.kind, self.status) {
            (_, Some(StatusCode::CONFLICT)) => false,
            _ if self.says(PASSING) => false,
            (_, Some(StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED)) => true,
            (ErrorKind::NotFound, _) => true,
            (ErrorKind::Refused, _) => !self.messages.is_empty(),
            _ => self.is_undecodable,
        }
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        self.messages
            .iter()
            .any(|(_, message)| phrases.iter().any(|phrase| message.contains(phrase)))
    }

    fn remedy(&self) -> Option<&'static str> {
        match self.status? {
            StatusCode::UNAUTHORIZED => Some("Check that the API token has not been revoked."),
            StatusCode::FORBIDDEN if self.says(READ_ONLY) => {
                Some("A Read token can plan; applying needs a Read & Write token.")
            }
            StatusCode::NOT_FOUND if self.kind != ErrorKind::NotFound => {
                Some("That page is not the API's: check `api_url` and any proxy.")
            }
            status if status.is_server_error() => Some("Try again later."),
            _ => None,
        }
    }
}

impl From<Failure> for ApiError {
    fn from(failure: Failure) -> Self {
        let kind = match failure.kind {
            FailureKind::NotSent => ErrorKind::NotSent,
            FailureKind::Stopped => ErrorKind::Stopped,
            FailureKind::Rejected => ErrorKind::Refused,
            FailureKind::Broken | FailureKind::TooLarge => ErrorKind::Unclear,
        };
        Self {
            is_undecodable: failure.kind == FailureKind::TooLarge,
            ..Self::new(kind, failure.message)
        }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = self
            .status
            .map(|status| format!("The API answered {status}."));
        let messages = self.messages.iter().map(|(field, message)| match field {
            Some(field) => format!("{field}: {message}"),
            None => message.clone(),
        });
        let lines = status
            .into_iter()
            .chain(messages)
            .chain(self.remedy().map(str::to_owned));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
