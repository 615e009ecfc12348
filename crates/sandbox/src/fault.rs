//! Faults that can be injected between a client and the API.

use std::str::FromStr;
use std::time::Duration;

use crate::reply::{JSON, Reply, status_line};

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    pub when: When,
}

/// Whether a fault strikes before or after the request takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Before,
    After,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FaultKind {
    Status {
        status: u16,
        body: FaultBody,
        headers: Vec<(String, String)>,
    },
    /// The connection ends with no answer.
    Reset,
    /// No answer ever comes.
    Hang,
    /// The real answer, late.
    Delay(Duration),
    /// A 200 with the real body, secrets included, made invalid as JSON.
    MalformedJson,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FaultBody {
    /// The gateway's error page.
    Html,
    Empty,
    /// The API's error envelope, with a generic message.
    Envelope,
    Given {
        content_type: String,
        text: String,
    },
}

impl Fault {
    /// The gateway's HTML page with this status, before the request runs.
    pub fn status(status: u16) -> Self {
        Self::answer(status, FaultBody::Html)
    }

    /// This status and body, before the request runs.
    pub fn answer(status: u16, body: FaultBody) -> Self {
        Self::from(FaultKind::Status {
            status,
            body,
            headers: Vec::new(),
        })
    }

    /// This status and JSON text, before the request runs.
    pub fn json(status: u16, text: impl ToString) -> Self {
        Self::answer(
            status,
            FaultBody::Given {
                content_type: JSON.to_owned(),
                text: text.to_string(),
            },
        )
    }

    pub fn redirect(status: u16, location: &str) -> Self {
        Self::answer(status, FaultBody::Empty).header("location", location)
    }

    pub fn reset() -> Self {
        Self::from(FaultKind::Reset)
    }

    pub fn hang() -> Self {
        Self::from(FaultKind::Hang)
    }

    pub fn delay(time: Duration) -> Self {
        Self::from(FaultKind::Delay(time))
    }

    /// Strikes after the request has run, as do `empty` and `null`.
    pub fn malformed_json() -> Self {
        Self::from(FaultKind::MalformedJson).after()
    }

    /// A 200 with no body.
    pub fn empty() -> Self {
        Self::json(200, "").after()
    }

    /// A 200 whose body is `null`.
    pub fn null() -> Self {
        Self::json(200, "null").after()
    }

    pub fn before(self) -> Self {
        Self {
            when: When::Before,
            ..self
        }
    }

    pub fn after(self) -> Self {
        Self {
            when: When::After,
            ..self
        }
    }

    /// Adds a header to a fault that answers with a status.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let FaultKind::Status { headers, .. } = &mut self.kind {
            headers.push((name.to_owned(), value.to_owned()));
        }
        self
    }

    /// A rule that strikes the next request of one operation.
    pub fn on(self, operation: &str) -> FaultRule {
        FaultRule {
            operation: Some(operation.to_owned()),
            ..self.on_any()
        }
    }

    /// A rule that strikes the next request.
    pub fn on_any(self) -> FaultRule {
        FaultRule {
            operation: None,
            fault: self,
            skip: 0,
            times: Some(1),
        }
    }

    /// What the client gets in place of `real`, which is absent if the request did not run.
    pub(crate) fn distort(&self, real: Option<Reply>) -> Option<Reply> {
        match &self.kind {
            FaultKind::Status {
                status,
                body,
                headers,
            } => Some(Reply {
                headers: headers.clone(),
                ..body.reply(*status)
            }),
            FaultKind::Reset | FaultKind::Hang => None,
            FaultKind::Delay(_) => real,
            FaultKind::MalformedJson => {
                let body = real.map(|real| real.body).unwrap_or_default();
                Some(Reply::new(200, JSON, [&body[..], b",{\""].concat()))
            }
        }
    }
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self {
            kind,
            when: When::Before,
        }
    }
}

impl FaultBody {
    fn reply(&self, status: u16) -> Reply {
        match self {
            Self::Html => Reply::html(status),
            Self::Empty => Reply::empty(status),
            Self::Envelope => Reply::error(status, "_", status_line(status)),
            Self::Given { content_type, text } => Reply::new(status, content_type, text.clone()),
        }
    }
}

/// Which requests a fault strikes. Of several rules that are due, the oldest wins.
#[derive(Clone, Debug, PartialEq)]
pub struct FaultRule {
    /// An operation id, or `None` for any.
    pub operation: Option<String>,
    pub fault: Fault,
    /// How many matching requests pass first.
    pub skip: u32,
    /// How many are then struck, or `None` for all.
    pub times: Option<u32>,
}

impl FaultRule {
    pub fn skip(self, skip: u32) -> Self {
        Self { skip, ..self }
    }

    pub fn times(self, times: u32) -> Self {
        Self {
            times: Some(times),
            ..self
        }
    }

    pub fn always(self) -> Self {
        Self {
            times: None,
            ..self
        }
    }

    /// Counts a request, and says whether to strike it.
    pub(crate) fn strikes(&mut self, operation: &str) -> bool {
        if self.times == Some(0) || self.operation.as_ref().is_some_and(|own| own != operation) {
            return false;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return false;
        }
        self.times = self.times.map(|times| times - 1);
        true
    }
}

/// Parses `OPERATION:FAULT[:before|after][:TIMES|always][:skip=N][:retry-after=SECONDS]`.
impl FromStr for FaultRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split(':');
        let (Some(operation), Some(fault)) = (parts.next(), parts.next()) else {
            return Err(
                "write a fault as OPERATION:FAULT, such as createCluster:502:after:1".to_owned(),
            );
        };
        let fault = parse_fault(fault)?;
        let rule = if operation == "any" {
            fault.on_any()
        } else {
            fault.on(operation)
        };
        parts.try_fold(rule, with_option)
    }
}

fn parse_fault(text: &str) -> Result<Fault, String> {
    let status = |code: &str, body| {
        code.parse()
            .ok()
            .filter(|code| (200..600).contains(code))
            .map(|code| Fault::answer(code, body))
    };
    let fault = match text.split_once('=').unwrap_or((text, "")) {
        ("reset", "") => Some(Fault::reset()),
        ("hang", "") => Some(Fault::hang()),
        ("malformed", "") => Some(Fault::malformed_json()),
        ("empty", "") => Some(Fault::empty()),
        ("null", "") => Some(Fault::null()),
        ("delay", time) => Some(Fault::delay(parse_duration(time)?)),
        (code, "" | "html") => status(code, FaultBody::Html),
        (code, "json") => status(code, FaultBody::Envelope),
        (code, "empty") => status(code, FaultBody::Empty),
        _ => None,
    };
    fault.ok_or_else(|| {
        format!(
            "`{text}` is not a fault; use a status from 200 to 599 (502, 500=json, 503=empty), \
             reset, hang, delay=2s, malformed, empty or null"
        )
    })
}

fn with_option(rule: FaultRule, option: &str) -> Result<FaultRule, String> {
    let (name, value) = option.split_once('=').unwrap_or(("", option));
    Ok(match (name, value, value.parse()) {
        ("", "before", _) => FaultRule {
            fault: rule.fault.before(),
            ..rule
        },
        ("", "after", _) => FaultRule {
            fault: rule.fault.after(),
            ..rule
        },
        ("", "always", _) => rule.always(),
        ("", _, Ok(times)) => rule.times(times),
        ("skip", _, Ok(skip)) => rule.skip(skip),
        ("retry-after", _, Ok(_)) => FaultRule {
            fault: rule.fault.header(name, value),
            ..rule
        },
        _ => {
            return Err(format!(
                "`{option}` is not an option of a fault; use before, after, a count, always, skip=N or retry-after=SECONDS"
            ));
        }
    })
}

/// Parses a duration such as `0`, `250ms`, `1.5s` or `2m`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let signed = if text == "0" {
        Ok(jiff::SignedDuration::ZERO)
    } else {
        text.parse()
    };
    let duration = signed
        .ok()
        .and_then(|signed| Duration::try_from(signed).ok());
    duration.ok_or_else(|| format!("`{text}` is not a duration; write one like 250ms, 1.5s or 2m"))
}

/// What a fault source learns about a request.
#[derive(Clone, Copy, Debug)]
pub struct RequestInfo<'a> {
    /// Empty when no route matches.
    pub operation: &'static str,
    pub method: &'a http::Method,
    /// Relative to `/api`.
    pub path: &'a str,
    pub query: &'a str,
    pub body: &'a [u8],
}
