//! What the store makes of a request's values, and the values that no request gave.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::objects::Fields;
use super::schema::{self, properties};
use crate::ids::fingerprint;

/// A request's value as it is stored: with its defaults, its times in UTC and its sets sorted.
pub fn accept(schema: &Value, value: Value) -> Value {
    match value {
        Value::Object(mut fields) => {
            for (name, field) in properties(schema) {
                let given = fields.remove(name).or_else(|| default(field));
                if let Some(value) = given.filter(|_| field["readOnly"] != true) {
                    fields.insert(name.clone(), accept(field, value));
                }
            }
            fields.into()
        }
        Value::Array(items) => {
            let items = items.into_iter().map(|item| accept(&schema["items"], item));
            let mut items: Vec<_> = items.collect();
            if schema["uniqueItems"] == true {
                items.sort_by_cached_key(|item| (item.as_i64(), item.to_string()));
            }
            items.into()
        }
        Value::String(text) if schema::is_time(schema) => text
            .parse::<Timestamp>()
            .map_or(text, |time| time.to_string())
            .into(),
        other => other,
    }
}

/// An object that is left out still has the defaults of its fields.
pub fn default(schema: &Value) -> Option<Value> {
    let has_defaults = properties(schema).any(|(_, field)| default(field).is_some());
    let empty = (has_defaults && schema["nullable"] != true).then(|| json!({}));
    schema.get("default").cloned().or(empty)
}

/// Gives values the form of an answer. The same filler always makes up the same values.
pub struct Filler<'a> {
    /// The fields that some request can give. They stay empty until one does.
    pub settable: &'a BTreeSet<String>,
    pub seed: String,
    pub time: Timestamp,
    /// How many elements a made-up list has.
    pub length: usize,
    pub reverses_sets: bool,
}

impl Filler<'_> {
    /// `value` with the fields of `schema`, no more and no fewer.
    pub fn shape(&self, schema: &Value, value: &Value, at: &str) -> Value {
        match value {
            Value::Object(given) if schema["properties"].is_object() => {
                let shown = properties(schema).filter(|(_, field)| field["writeOnly"] != true);
                let fields = shown.filter_map(|(name, _)| {
                    let value = self.field(schema, name, given.get(name), at)?;
                    Some((name.clone(), value))
                });
                fields.collect::<Fields>().into()
            }
            Value::Array(items) => {
                let shape =
                    |(index, item)| self.shape(&schema["items"], item, &format!("{at}[{index}]"));
                let mut items: Vec<_> = items.iter().enumerate().map(shape).collect();
                if self.reverses_sets && schema["uniqueItems"] == true {
                    items.reverse();
                }
                items.into()
            }
            // An id is text in a path, whatever its type.
            Value::String(text) if schema::is_number(schema) => {
                text.parse().unwrap_or_else(|_| nearest_zero(schema))
            }
            Value::Number(number) if schema["type"] == "string" => number.to_string().into(),
            other => other.clone(),
        }
    }

    /// The value of one field of `object`, unless it is best left out.
    pub fn field(
        &self,
        object: &Value,
        name: &str,
        given: Option<&Value>,
        at: &str,
    ) -> Option<Value> {
        let (schema, at) = (&object["properties"][name], &format!("{at}.{name}"));
        let is_nullable = schema["nullable"] == true;
        let given = given.filter(|value| is_nullable || !value.is_null());
        if let Some(value) = given.or(schema.get("default")) {
            return Some(self.shape(schema, value, at));
        }
        let is_required = schema::requires(object, name);
        if is_nullable && !schema::plain(name).starts_with("created") {
            Some(Value::Null)
        } else if self.settable.contains(name) {
            let empty = empty(schema).map(|empty| self.shape(schema, &empty, at));
            empty.or_else(|| is_required.then(|| self.make_up(name, schema, at)))
        } else {
            let is_beyond_guessing =
                schema.get("pattern").is_some() && schema.get("example").is_none();
            (is_required || !(schema::is_secret(schema) || is_beyond_guessing))
                .then(|| self.make_up(name, schema, at))
        }
    }

    pub fn make_up(&self, name: &str, schema: &Value, at: &str) -> Value {
        let example = schema.get("example").or(schema["examples"].get(0));
        if let Some(value) = example.or(schema::choices(schema).next()) {
            return self.shape(schema, value, at);
        }
        match schema["type"].as_str() {
            Some("string") => self.text(name, schema, at).into(),
            Some("integer" | "number") => nearest_zero(schema),
            Some("boolean") => ["success", "ok"].contains(&name).into(),
            Some("array") => {
                let least = schema["minItems"].as_u64().unwrap_or(0).min(100) as usize;
                (0..self.length.max(least))
                    .map(|index| self.make_up(name, &schema["items"], &format!("{at}[{index}]")))
                    .collect()
            }
            _ => match schema["oneOf"].get(0).or(schema["anyOf"].get(0)) {
                Some(first) => self.make_up(name, first, at),
                None => self.shape(schema, &json!({}), at),
            },
        }
    }

    fn text(&self, name: &str, schema: &Value, at: &str) -> String {
        let digits = fingerprint(&format!("{} {at}", self.seed));
        let byte = u8::from_str_radix(&digits[..2], 16).unwrap_or(1);
        let text = match schema["format"].as_str() {
            Some("date-time") => self.time.to_string(),
            Some("date") => self.time.strftime("%F").to_string(),
            Some("uuid") => uuid(&digits),
            Some("ipv4" | "ip") => format!("203.0.113.{byte}"),
            Some("ipv6") => format!("2001:db8::{byte:x}"),
            Some("email") => format!("{}@example.com", &digits[..8]),
            Some("hostname") => format!("{}.example.com", &digits[..8]),
            Some("uri" | "url") => format!("https://example.com/{}", &digits[..8]),
            // These would report a failure that did not happen.
            _ if name.contains("error") || name.contains("fail") => String::new(),
            _ => format!("{name}-{}", &digits[..8]),
        };
        fit(text, schema)
    }
}

/// 32 or more hex digits in the form of a UUID.
pub fn uuid(digits: &str) -> String {
    let groups = [0..8, 8..12, 12..16, 16..20, 20..32];
    groups.map(|range| &digits[range]).join("-")
}

/// Made-up text, within the schema's lengths.
pub fn fit(text: String, schema: &Value) -> String {
    let bound = |key: &str| schema[key].as_u64().map(|bound| bound as usize);
    let padded = format!("{text:0<0$}", bound("minLength").unwrap_or(0).min(4096));
    let most = bound("maxLength").unwrap_or(usize::MAX);
    padded.chars().take(most).collect()
}

/// The zero value, if the schema allows it.
fn empty(schema: &Value) -> Option<Value> {
    let empty = match schema["type"].as_str() {
        Some("string") => json!(""),
        Some("integer" | "number") => json!(0),
        Some("boolean") => json!(false),
        Some("array") => json!([]),
        _ if schema::is_object(schema) => json!({}),
        _ => return None,
    };
    let is_filled = |key: &str| schema[key].as_u64().is_some_and(|least| least > 0);
    let is_ruled_out = if schema::choices(schema).next().is_some() {
        !schema::choices(schema).any(|choice| *choice == empty)
    } else if schema::is_number(schema) {
        nearest_zero(schema) != 0
    } else {
        let pattern = schema["pattern"].as_str().map(regex_lite::Regex::new);
        ["minLength", "minItems"].into_iter().any(is_filled)
            || schema.get("format").is_some()
            || pattern.is_some_and(|pattern| !pattern.is_ok_and(|one| one.is_match("")))
    };
    (!is_ruled_out).then_some(empty)
}

/// The number nearest to zero that the bounds allow.
fn nearest_zero(schema: &Value) -> Value {
    let bound = |inclusive: &str, exclusive: &str| {
        Some((schema[inclusive].as_f64()?, schema[exclusive] == true))
    };
    let (least, most) = (
        bound("minimum", "exclusiveMinimum"),
        bound("maximum", "exclusiveMaximum"),
    );
    let low = least.map_or(
        f64::MIN,
        |(at, open)| if open { at.floor() + 1.0 } else { at.ceil() },
    );
    let high = most.map_or(
        f64::MAX,
        |(at, open)| if open { at.ceil() - 1.0 } else { at.floor() },
    );
    match least.zip(most) {
        // No whole number lies between them.
        Some(((least, _), (most, _))) if low > high => least.midpoint(most).into(),
        _ => (low.max(0.0).min(high) as i64).into(),
    }
}
