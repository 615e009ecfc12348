//! Checks a JSON value against a schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Map, Value};

use crate::difference::{Findings, Kind, Side, printable_key};
use crate::operation::entries;

#[derive(Debug)]
pub(crate) struct Schema {
    kind: Option<Type>,
    nullable: bool,
    format: Option<String>,
    pub(crate) allowed: Vec<Value>,
    pattern: Option<Regex>,
    not: Option<Box<Schema>>,
    /// Of `oneOf` or `anyOf`. Documents often mean the second where they write the first.
    choices: Vec<Schema>,
    value: Bounds,
    length: Bounds,
    elements: Bounds,
    fields: Bounds,
    multiple_of: Option<f64>,
    unique_items: bool,
    pub(crate) items: Option<Box<Schema>>,
    required: Vec<String>,
    pub(crate) properties: BTreeMap<String, Schema>,
    additional_properties: Option<Box<Schema>>,
    /// Whether fields beyond `properties` pass without `additionalProperties`.
    is_open: bool,
}

/// The least and the most, each with whether it is itself ruled out.
#[derive(Debug)]
struct Bounds([Option<(f64, bool)>; 2]);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Type {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl Bounds {
    fn broken_by(&self, size: f64) -> Option<String> {
        match self.0 {
            [Some((least, false)), _] if size < least => Some(format!("at least {least}")),
            [Some((least, true)), _] if size <= least => Some(format!("more than {least}")),
            [_, Some((most, false))] if size > most => Some(format!("at most {most}")),
            [_, Some((most, true))] if size >= most => Some(format!("less than {most}")),
            _ => None,
        }
    }
}

impl Type {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "array" => Self::Array,
            "object" => Self::Object,
            _ => return None,
        })
    }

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
    /// A schema in the normal form, as it holds for one side of an exchange.
    pub(crate) fn read(written: &Value, side: Side) -> Self {
        let list = |key: &str| written[key].as_array().into_iter().flatten();
        let inner = |key: &str| written.get(key).filter(|one| one.is_object());
        let inner = |key: &str| inner(key).map(|one| Box::new(Self::read(one, side)));
        let bounds =
            |keys: [&str; 2]| Bounds(keys.map(|key| Some((written[key].as_f64()?, false))));
        let bound = |key: &str, open: &str| Some((written[key].as_f64()?, written[open] == true));
        let other_side = match side {
            Side::Request => "readOnly",
            Side::Response => "writeOnly",
        };
        let is_expected = |name: &&str| written["properties"][*name][other_side] != true;
        // A server passes over a read-only field, but must not show a write-only one.
        let properties = entries(&written["properties"])
            .filter(|(name, _)| side == Side::Request || is_expected(&name.as_str()));
        Self {
            kind: written["type"].as_str().and_then(Type::named),
            nullable: written["nullable"] == true,
            format: written["format"].as_str().map(str::to_owned),
            allowed: list("enum").cloned().collect(),
            pattern: written["pattern"]
                .as_str()
                .and_then(|one| Regex::new(one).ok()),
            not: inner("not").filter(|not| not.says_anything()),
            choices: (list("oneOf").chain(list("anyOf")))
                .map(|one| Self::read(one, side))
                .collect(),
            value: Bounds([
                bound("minimum", "exclusiveMinimum"),
                bound("maximum", "exclusiveMaximum"),
            ]),
            length: bounds(["minLength", "maxLength"]),
            elements: bounds(["minItems", "maxItems"]),
            fields: bounds(["minProperties", "maxProperties"]),
            multiple_of: written["multipleOf"].as_f64(),
            unique_items: written["uniqueItems"] == true,
            items: inner("items"),
            required: (list("required")
                .filter_map(Value::as_str)
                .filter(is_expected))
            .map(str::to_owned)
            .collect(),
            properties: properties
                .map(|(name, one)| (name.clone(), Self::read(one, side)))
                .collect(),
            additional_properties: inner("additionalProperties"),
            is_open: written["additionalProperties"] == true
                || entries(&written["properties"]).next().is_none()
                || list("oneOf").chain(list("anyOf")).next().is_some(),
        }
    }

    /// A `not` of which nothing could be read would rule out every value.
    fn says_anything(&self) -> bool {
        let bounds = [&self.value, &self.length, &self.elements, &self.fields];
        self.pattern.is_some()
            || bounds.iter().any(|bounds| bounds.0 != [None, None])
            || !(self.allowed.is_empty() && self.choices.is_empty() && self.required.is_empty())
    }

    fn admits(&self, value: &Value) -> bool {
        let mut findings = Findings::default();
        self.check(value, "", &mut findings);
        findings.0.is_empty()
    }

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
            self.repeated(value),
            self.unchosen(value),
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
        if let Some(items) = self
            .items
            .as_ref()
            .filter(|_| self.kind == Some(Type::Array))
        {
            return text
                .split(',')
                .for_each(|item| items.check_text(item, at, findings));
        }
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
                (None, None) if self.is_open => {}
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
        self.not.as_ref()?.admits(value).then_some(Kind::Reserved)
    }

    fn repeated(&self, value: &Value) -> Option<Kind> {
        let items = value.as_array().filter(|_| self.unique_items)?;
        let mut all = items.iter().enumerate();
        all.any(|(index, item)| items[..index].contains(item))
            .then_some(Kind::Repeated)
    }

    fn unchosen(&self, value: &Value) -> Option<Kind> {
        // The fields beside the choices belong to each of them.
        let mut own = self.choices.first().map(|_| value.clone())?;
        let fits = |value: &Value| self.choices.iter().any(|choice| choice.admits(value));
        if let Value::Object(fields) = &mut own {
            fields.retain(|name, _| !self.properties.contains_key(name));
        }
        (!fits(value) && !fits(&own)).then_some(Kind::NoChoice)
    }

    fn out_of_range(&self, value: &Value) -> Option<Kind> {
        let long =
            |bounds: &Bounds, size: usize| Some(bounds.broken_by(size as f64)? + " in length");
        let bound = match value {
            Value::Number(number) => {
                let number = number.as_f64()?;
                let is_off = |step: &f64| (number / step - (number / step).round()).abs() > 1e-9;
                let step = self.multiple_of.filter(is_off);
                (self.value.broken_by(number)).or(step.map(|step| format!("a multiple of {step}")))
            }
            Value::String(text) => long(&self.length, text.chars().count()),
            Value::Array(items) => long(&self.elements, items.len()),
            Value::Object(fields) => long(&self.fields, fields.len()),
            _ => None,
        };
        Some(Kind::Range { bound: bound? })
    }

    fn misformatted(&self, value: &Value) -> Option<Kind> {
        let expected = match self.format.as_deref()? {
            "date-time" if !is_rfc3339(value.as_str()?) => "an RFC 3339 time",
            "int64" if value.is_number() && !value.is_i64() => "a 64-bit integer",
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
