//! Checks a JSON value against a schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::difference::{Findings, Kind, printable_key};

const ANNOTATIONS: [&str; 5] = ["description", "title", "default", "example", "deprecated"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Schema {
    #[serde(rename = "type")]
    kind: Option<Type>,
    nullable: bool,
    format: Option<Format>,
    #[serde(rename = "enum")]
    pub(crate) allowed: Vec<Value>,
    #[serde(deserialize_with = "regex")]
    pattern: Option<Regex>,
    not: Option<Box<Schema>>,
    minimum: Option<f64>,
    maximum: Option<f64>,
    min_length: Option<f64>,
    max_length: Option<f64>,
    min_items: Option<f64>,
    max_items: Option<f64>,
    items: Option<Box<Schema>>,
    required: Vec<String>,
    properties: BTreeMap<String, Schema>,
    additional_properties: Option<Box<Schema>>,
    #[serde(flatten, deserialize_with = "only_annotations")]
    _rest: (),
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Type {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Format {
    DateTime,
    Int64,
    Double,
    Password,
}

fn regex<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Regex>, D::Error> {
    let pattern = String::deserialize(from)?;
    let invalid = |error| D::Error::custom(format!("the pattern `{pattern}` is invalid: {error}"));
    Regex::new(&pattern).map(Some).map_err(invalid)
}

/// Ignoring a keyword would pass exchanges that break it.
fn only_annotations<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
    let rest = BTreeMap::<String, IgnoredAny>::deserialize(from)?;
    match rest
        .keys()
        .find(|key| !ANNOTATIONS.contains(&key.as_str()) && !key.starts_with("x-"))
    {
        Some(key) => Err(D::Error::custom(format!(
            "the schema keyword `{key}` is not supported"
        ))),
        None => Ok(()),
    }
}

impl Type {
    fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_f64() => Self::Number,
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        })
    }

    fn admits(self, found: Self) -> bool {
        self == found || (self, found) == (Self::Number, Self::Integer)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
        }
    }
}

impl Schema {
    pub(crate) fn check(&self, value: &Value, at: &str, findings: &mut Findings) {
        if value.is_null() && self.nullable {
            return;
        }
        let found = Type::of(value);
        if let Some(expected) = self.kind
            && !found.is_some_and(|found| expected.admits(found))
        {
            let (expected, found) = (expected.name(), found.map_or("null", Type::name));
            return findings.add(at, Kind::Type { expected, found });
        }
        let broken = [
            self.unlisted(value),
            self.unmatched(value),
            self.reserved(value),
            self.out_of_range(value),
            self.misformatted(value),
        ];
        broken
            .into_iter()
            .flatten()
            .for_each(|kind| findings.add(at, kind));
        match (value, &self.items) {
            (Value::Array(items), Some(schema)) => {
                let at = format!("{at}[*]");
                items
                    .iter()
                    .for_each(|item| schema.check(item, &at, findings));
            }
            (Value::Object(fields), _) => self.check_fields(fields, at, findings),
            _ => {}
        }
    }

    /// Checks a parameter or a plain text body, in which every type is spelled as text.
    pub(crate) fn check_text(&self, text: &str, at: &str, findings: &mut Findings) {
        let typed = self
            .kind
            .filter(|kind| *kind != Type::String)
            .and_then(|_| text.parse().ok());
        self.check(&typed.unwrap_or_else(|| Value::from(text)), at, findings);
    }

    fn check_fields(&self, fields: &Map<String, Value>, at: &str, findings: &mut Findings) {
        for name in self
            .required
            .iter()
            .filter(|name| !fields.contains_key(*name))
        {
            findings.add(&format!("{at}.{name}"), Kind::Missing);
        }
        for (name, field) in fields {
            match (self.properties.get(name), &self.additional_properties) {
                (Some(schema), _) => schema.check(field, &format!("{at}.{name}"), findings),
                (None, Some(schema)) => schema.check(field, &format!("{at}.*"), findings),
                (None, None) if self.properties.is_empty() => {}
                (None, None) => {
                    findings.add(&format!("{at}.{}", printable_key(name)), Kind::Undocumented)
                }
            }
        }
    }

    fn unlisted(&self, value: &Value) -> Option<Kind> {
        (!self.allowed.is_empty() && !self.allowed.contains(value)).then(|| {
            let allowed: Vec<_> = self.allowed.iter().map(Value::to_string).collect();
            Kind::Enum {
                allowed: allowed.join(", "),
            }
        })
    }

    fn unmatched(&self, value: &Value) -> Option<Kind> {
        let pattern = self.pattern.as_ref()?;
        (!pattern.is_match(value.as_str()?)).then(|| Kind::Pattern {
            pattern: pattern.to_string(),
        })
    }

    fn reserved(&self, value: &Value) -> Option<Kind> {
        let mut findings = Findings::default();
        self.not.as_ref()?.check(value, "", &mut findings);
        findings.0.is_empty().then_some(Kind::Reserved)
    }

    fn out_of_range(&self, value: &Value) -> Option<Kind> {
        let (size, min, max, unit) = match value {
            Value::Number(number) => (number.as_f64()?, self.minimum, self.maximum, ""),
            Value::String(text) => (
                text.chars().count() as f64,
                self.min_length,
                self.max_length,
                " in length",
            ),
            Value::Array(items) => (
                items.len() as f64,
                self.min_items,
                self.max_items,
                " in length",
            ),
            _ => return None,
        };
        let bound = match (min, max) {
            (Some(min), _) if size < min => format!("at least {min}{unit}"),
            (_, Some(max)) if size > max => format!("at most {max}{unit}"),
            _ => return None,
        };
        Some(Kind::Range { bound })
    }

    fn misformatted(&self, value: &Value) -> Option<Kind> {
        let expected = match self.format.as_ref()? {
            Format::DateTime if !is_rfc3339(value.as_str()?) => "an RFC 3339 time",
            Format::Int64 if !value.is_i64() => "a 64-bit integer",
            _ => return None,
        };
        Some(Kind::Format { expected })
    }
}

/// jiff checks the calendar, but also takes ISO 8601 spellings that RFC 3339 forbids.
fn is_rfc3339(text: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$")
            .expect("the pattern is valid")
    });
    SHAPE.is_match(text) && text.parse::<jiff::Timestamp>().is_ok()
}
