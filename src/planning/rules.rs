//! The document's constraints. Unknown values pass until they are known.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use regex_lite::Regex;
use tfplugin::{Diagnostic, Path, Value};

use crate::lock;
use crate::spec::{Attribute, Rules, Type};

/// Gives a summary and what the value must be.
type Rule = fn(&Rules, &Value) -> Option<(&'static str, String)>;

/// Choices, ranges and sizes, which hold for every value that the API can show.
pub fn of_any_value(attribute: &Attribute, value: &Value) -> Vec<Diagnostic> {
    broken(attribute, value, &Path::attribute(attribute.name), always)
}

/// Patterns and lengths. An existing object may predate them, so only new values must pass.
pub fn of_new_value(attribute: &Attribute, value: &Value) -> Vec<Diagnostic> {
    broken(attribute, value, &Path::attribute(attribute.name), when_new)
}

fn broken(attribute: &Attribute, value: &Value, path: &Path, rule: Rule) -> Vec<Diagnostic> {
    let judge = |rules: &Option<Rules>, value: &Value| {
        let (summary, demand) = rule(rules.as_ref()?, value)?;
        let is_short =
            value.as_str().is_none_or(|text| text.len() < 100) && value.items().is_empty();
        let found = if is_short && !attribute.sensitive {
            format!(", got: {}", value.to_json())
        } else {
            String::new()
        };
        Some(
            Diagnostic::error(summary, format!("Attribute {path} {demand}{found}."))
                .at(path.clone()),
        )
    };
    let mut found: Vec<_> = judge(&attribute.rules, value).into_iter().collect();
    found.extend(
        value
            .items()
            .iter()
            .filter_map(|element| judge(&attribute.element_rules, element)),
    );
    for (field, object, path) in nested(attribute, value, path) {
        found.extend(broken(field, object.get(field.name), &path, rule));
    }
    found
}

/// Each nested attribute, with the object that holds it and its own path.
pub fn nested<'a>(
    attribute: &Attribute,
    value: &'a Value,
    path: &Path,
) -> Vec<(&'static Attribute, &'a Value, Path)> {
    let (fields, objects): (_, Vec<_>) = match attribute.ty {
        Type::Object(fields) => (fields, vec![(value, path.clone())]),
        Type::List(Type::Object(fields)) => (
            *fields,
            value
                .items()
                .iter()
                .zip(0..)
                .map(|(item, index)| (item, path.clone().index(index)))
                .collect(),
        ),
        _ => return Vec::new(),
    };
    let pairs = objects.iter().flat_map(|(object, path)| {
        fields
            .iter()
            .map(|field| (field, *object, path.clone().child(field.name)))
    });
    pairs.collect()
}

fn always(rules: &Rules, value: &Value) -> Option<(&'static str, String)> {
    let demand = match value {
        Value::String(text)
            if !rules.one_of.is_empty() && !rules.one_of.contains(&text.as_str()) =>
        {
            return Some((
                "Invalid Attribute Value Match",
                format!("must be one of {:?}", rules.one_of),
            ));
        }
        Value::String(text) if text.is_empty() && rules.min.is_some_and(|min| min > 0) => {
            "must not be empty".to_owned()
        }
        Value::Int(number) => format!("must be {}", outside(rules, *number)?),
        Value::Decimal(_) => "must be a whole number".to_owned(),
        Value::List(items) => format!(
            "must have {} elements",
            outside(rules, items.len().try_into().ok()?)?
        ),
        _ => return None,
    };
    Some(("Invalid Attribute Value", demand))
}

fn when_new(rules: &Rules, value: &Value) -> Option<(&'static str, String)> {
    let text = value.as_str()?;
    if let Some(bounds) = outside(rules, text.chars().count().try_into().ok()?) {
        return Some((
            "Invalid Attribute Value Length",
            format!("must have {bounds} characters"),
        ));
    }
    let demand = match (rules.pattern, rules.reserved) {
        (Some(pattern), _) if !matches(pattern, text) => format!("must match {pattern}"),
        (_, Some(reserved)) if matches(reserved, text) => {
            format!("is reserved or not allowed: it must not match {reserved}")
        }
        _ => return None,
    };
    Some(("Invalid Attribute Value Match", demand))
}

fn outside(rules: &Rules, number: i64) -> Option<String> {
    match (rules.min, rules.max) {
        (Some(min), Some(max)) if !(min..=max).contains(&number) => {
            Some(format!("between {min} and {max}"))
        }
        (Some(min), None) if number < min => Some(format!("at least {min}")),
        (None, Some(max)) if number > max => Some(format!("at most {max}")),
        _ => None,
    }
}

/// The generator has checked that every pattern compiles.
fn matches(pattern: &'static str, text: &str) -> bool {
    static COMPILED: Mutex<BTreeMap<&str, Option<Arc<Regex>>>> = Mutex::new(BTreeMap::new());
    let regex = lock(&COMPILED)
        .entry(pattern)
        .or_insert_with(|| Regex::new(pattern).ok().map(Arc::new))
        .clone();
    regex.is_some_and(|regex| regex.is_match(text))
}
