//! How a finding is described, without repeating anything private.

use std::fmt;

/// One way in which an exchange differs from the document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The operation's id, unless the route is unknown.
    pub operation: Option<String>,
    pub side: Side,
    /// `$.rules[*].id` in a body, `?page` in the query, `{rule_id}` in the path, or `status`.
    pub location: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Request,
    Response,
}

/// What differs. Any text in it comes from the document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    UnknownRoute,
    /// A required parameter, field or body is absent.
    Missing,
    /// A parameter, field or body that the document lacks is present.
    Undocumented,
    Type {
        expected: &'static str,
        found: &'static str,
    },
    Enum {
        allowed: String,
    },
    Pattern {
        pattern: String,
    },
    /// The value is one that `not` rules out.
    Reserved,
    /// A number, a string's length or an array's length is out of bounds.
    Range {
        bound: String,
    },
    Format {
        expected: &'static str,
    },
    /// An array whose elements must differ has one twice.
    Repeated,
    /// The value fits no choice of a `oneOf` or `anyOf`.
    NoChoice,
    MediaType {
        expected: String,
    },
    Status {
        found: u16,
    },
}

impl Kind {
    /// Whether a server may be expected to find this fault in a request, and refuse it.
    pub(crate) fn is_constraint(&self) -> bool {
        matches!(
            self,
            Self::Missing
                | Self::Enum { .. }
                | Self::Pattern { .. }
                | Self::Reserved
                | Self::Repeated
                | Self::NoChoice
                | Self::Range { .. }
                | Self::Format { .. }
        )
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(operation) = &self.operation {
            write!(f, "{operation} ")?;
        }
        let side = match self.side {
            Side::Request => "request",
            Side::Response => "response",
        };
        write!(f, "{side} {}: {}", self.location, self.kind)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownRoute => write!(f, "unknown route"),
            Self::Missing => write!(f, "required, but missing"),
            Self::Undocumented => write!(f, "not documented"),
            Self::Type { expected, found } => write!(f, "expected {expected}, found {found}"),
            Self::Enum { allowed } => write!(f, "not one of {allowed}"),
            Self::Pattern { pattern } => write!(f, "does not match {pattern}"),
            Self::Reserved => write!(f, "a reserved value"),
            Self::Repeated => write!(f, "has an element twice"),
            Self::NoChoice => write!(f, "has none of the documented forms"),
            Self::Range { bound } => write!(f, "must be {bound}"),
            Self::Format { expected } => write!(f, "not {expected}"),
            Self::MediaType { expected } => write!(f, "the media type is not {expected}"),
            Self::Status { found } => write!(f, "{found} is not documented"),
        }
    }
}

/// The locations and kinds of the differences found on one side of an exchange.
#[derive(Default)]
pub(crate) struct Findings(pub(crate) Vec<(String, Kind)>);

impl Findings {
    pub(crate) fn add(&mut self, location: &str, kind: Kind) {
        let finding = (location.to_owned(), kind);
        if !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }
}

/// An undocumented key, or `*` unless it reads as `snake_case` words: a key can be data too.
pub(crate) fn printable_key(key: &str) -> &str {
    let is_word = |word: &str| {
        word.len() <= 16
            && word
                .bytes()
                .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
            && word.bytes().filter(u8::is_ascii_digit).count() <= 1
    };
    if (1..=48).contains(&key.len()) && key.split('_').all(is_word) {
        key
    } else {
        "*"
    }
}
