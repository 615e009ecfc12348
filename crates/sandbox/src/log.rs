//! The record of a request and its answer.

use std::fmt;
use std::time::SystemTime;

use serde_json::Value;

use crate::api::apps::hooks;

#[derive(Clone, Debug)]
pub struct Exchange {
    /// The operation id; empty when no route matches.
    pub operation: &'static str,
    pub method: http::Method,
    /// Relative to `/api`. Requests to storage keep their whole path.
    pub path: String,
    /// Without the `?`.
    pub query: String,
    /// Neither body is kept of a request to storage.
    pub request_body: String,
    /// 0 when no answer was sent: a reset or a hang.
    pub status: u16,
    pub content_type: String,
    pub response_body: String,
    pub answered_by: AnsweredBy,
    /// Whether this was a write that the API carried out, whatever the client was told.
    pub took_effect: bool,
    /// The id of the object that the request made: a domain's name, or a number as text.
    pub created: Option<String>,
    pub had_authorization: bool,
    pub user_agent: String,
    /// On the sandbox's clock.
    pub time: SystemTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnsweredBy {
    Api,
    /// The storage service behind presigned URLs and the S3 endpoint, which is no part of the API.
    Storage,
    Fault,
    Limiter,
}

impl Exchange {
    /// `Null` unless the body is JSON.
    pub fn request_json(&self) -> Value {
        serde_json::from_str(&self.request_body).unwrap_or_default()
    }

    /// `Null` unless the body is JSON.
    pub fn response_json(&self) -> Value {
        serde_json::from_str(&self.response_body).unwrap_or_default()
    }
}

/// One line with no secret: bodies, queries and the end of a deploy hook are left out.
impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hook = Some(hooks::PREFIX).filter(|prefix| self.path.starts_with(prefix));
        write!(f, "{} {} ", self.method, hook.unwrap_or(&self.path))?;
        match self.status {
            0 => write!(f, "no answer")?,
            status => write!(f, "{status}")?,
        }
        if !self.operation.is_empty() {
            write!(f, " {}", self.operation)?;
        }
        match self.answered_by {
            AnsweredBy::Fault if self.took_effect => write!(f, " (fault, took effect)"),
            AnsweredBy::Fault => write!(f, " (fault)"),
            AnsweredBy::Limiter => write!(f, " (rate limit)"),
            AnsweredBy::Api | AnsweredBy::Storage => Ok(()),
        }
    }
}
