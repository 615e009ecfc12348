//! The document's constraints. Unknown values pass until they are known.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;
use std::sync::{Arc, Mutex};

use regex_lite::Regex;
use tfplugin::{Diagnostic, Path, Value};

use crate::lock;
use crate::spec::{Attribute, Rules, Type};
use crate::values::inputs::unless_existing;
use crate::values::{is_empty, json, text};

const INVALID: &str = "Invalid Attribute Value";
const LENGTH: &str = "Invalid Attribute Value Length";
const MATCH: &str = "Invalid Attribute Value Match";

/// The longest value that a message quotes.
const QUOTED: usize = 100;

/// A rule that a value breaks.
struct Breach {
    error: Diagnostic,
    /// An existing object may predate the rule, so only the plan can tell whether to refuse.
    may_exist: bool,
    is_empty: bool,
}

/// Errors for what no object can hold, and warnings for what an imported one could.
pub fn of_any_value(attribute: &Attribute, value: &Value, has_state: bool) -> Vec<Diagnostic> {
    let all = breaches(attribute, value, &Path::attribute(attribute.name));
    let judged = all.into_iter().filter_map(|breach| match breach {
        Breach {
            may_exist: false, ..
        } => Some(breach.error),
        // It may stand for "unset".
        Breach { is_empty: true, .. } => None,
        _ if has_state => Some(unless_existing(breach.error)),
        _ => Some(breach.error),
    });
    judged.collect()
}

/// Errors for every rule that a value breaks which its object does not have yet.
pub fn of_new_value(attribute: &Attribute, value: &Value) -> Vec<Diagnostic> {
    let all = breaches(attribute, value, &Path::attribute(attribute.name));
    let left_open = all.into_iter().filter(|breach| breach.may_exist);
    left_open.map(|breach| breach.error).collect()
}

fn breaches(attribute: &Attribute, value: &Value, path: &Path) -> Vec<Breach> {
    let judge = |rules: &Option<Rules>, value: &Value, subject: &str, lead: &str| {
        let rules = rules.as_ref()?;
        let is_empty = value.as_str() == Some("");
        let ((summary, must), may_exist) = match always(rules, value) {
            Some(broken) => (broken, false),
            None => (when_new(rules, value)?, !rules.strict || is_empty),
        };
        let mut sentences = vec![format!("{subject}`{path}` must {must}.")];
        sentences.extend((!attribute.sensitive).then(|| format!("{lead} {}.", found(value))));
        sentences.extend(rules.advice.map(str::to_owned));
        Some(Breach {
            error: Diagnostic::error(summary, sentences.join(" ")).at(path.clone()),
            may_exist,
            is_empty,
        })
    };
    let mut all = Vec::from_iter(judge(&attribute.rules, value, "", "It"));
    if let (true, Err(cause)) = (attribute.json, json::parse(value)) {
        let detail =
            format!("`{path}` must be JSON, and is not: {cause}. Write it with `jsonencode`.");
        all.push(Breach {
            error: Diagnostic::error(INVALID, detail).at(path.clone()),
            may_exist: false,
            is_empty: false,
        });
    }
    let elements = value
        .items()
        .iter()
        .chain(value.entries().map(|(_, one)| one));
    all.extend(elements.filter_map(|one| judge(&attribute.element_rules, one, "Each of ", "One")));
    for (field, object, path) in nested(attribute, value, path) {
        all.extend(breaches(field, object.get(field.name), &path));
    }
    all
}

/// A warning for each deprecated argument that is set.
pub fn deprecations(attribute: &Attribute, value: &Value, path: &Path) -> Vec<Diagnostic> {
    let is_set = if attribute.block {
        !is_empty(value)
    } else {
        !value.is_null()
    };
    if attribute.deprecated && is_set && !value.is_unknown() {
        let detail =
            format!("The API has deprecated `{path}`, and may drop it. Remove it when you can.");
        return vec![Diagnostic::warning("Attribute Deprecated", detail).at(path.clone())];
    }
    let inner = nested(attribute, value, path).into_iter();
    inner
        .flat_map(|(field, object, path)| deprecations(field, object.get(field.name), &path))
        .collect()
}

fn found(value: &Value) -> String {
    match value {
        Value::Map(entries) => format!("has {}", entries.len()),
        Value::List(items) => format!("has {}", items.len()),
        Value::String(text) if text.len() > QUOTED => {
            format!("has {} characters", text.chars().count())
        }
        Value::Decimal(number) => format!("is {number}"),
        other => format!("is {}", other.to_json()),
    }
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

/// Choices, ranges and sizes, which hold for every value that the API can show. Gives a summary
/// and what the value must do.
fn always(rules: &Rules, value: &Value) -> Option<(&'static str, &'static str)> {
    let spelt = match value {
        Value::Bool(flag) => Some(flag.to_string()),
        Value::String(_) | Value::Int(_) | Value::Decimal(_) => Some(text(value)),
        _ => None,
    };
    if spelt.is_some_and(|word| !rules.one_of.is_empty() && !rules.one_of.contains(&&*word)) {
        return Some((MATCH, rules.words.one_of));
    }
    let is_broken = match value {
        Value::Int(_) | Value::Decimal(_)
            if misses_range_or_step(rules, text(value).parse().ok()?) =>
        {
            true
        }
        Value::Decimal(_) if rules.range.is_some() => false,
        Value::String(text) if text.is_empty() && is_outside(rules, 0) => {
            return Some((INVALID, "not be empty"));
        }
        Value::Decimal(_) if rules.words.bounds.is_empty() => {
            return Some((INVALID, "be a whole number"));
        }
        Value::Decimal(_) => true,
        Value::Int(number) => is_outside(rules, *number),
        Value::List(items) => {
            is_outside(rules, items.len().try_into().ok()?) || rules.unique && has_twins(items)
        }
        Value::Map(entries) => is_outside(rules, entries.len().try_into().ok()?),
        _ => false,
    };
    is_broken.then_some((INVALID, rules.words.bounds))
}

fn misses_range_or_step(rules: &Rules, number: f64) -> bool {
    // Decimal fractions are not exact in binary, so 0.3 / 0.1 is only nearly 3.
    let is_whole = |steps: f64| (steps - steps.round()).abs() <= steps.abs() * 4.0 * f64::EPSILON;
    rules.range.is_some_and(|range| !range.contains(&number))
        || rules
            .multiple_of
            .is_some_and(|step| !is_whole(number / step))
}

fn has_twins(items: &[Value]) -> bool {
    let mut seen = BTreeSet::new();
    (items.iter().filter(|one| one.is_wholly_known())).any(|one| !seen.insert(one))
}

/// Patterns and lengths.
fn when_new(rules: &Rules, value: &Value) -> Option<(&'static str, &'static str)> {
    let text = value.as_str()?;
    if is_outside(rules, text.chars().count().try_into().ok()?) {
        Some((LENGTH, rules.words.bounds))
    } else if rules.pattern.is_some_and(|pattern| !matches(pattern, text)) {
        Some((MATCH, rules.words.pattern))
    } else {
        let is_reserved = rules.reserved.is_some_and(|pattern| matches(pattern, text));
        is_reserved.then_some((MATCH, rules.words.reserved))
    }
}

fn is_outside(rules: &Rules, number: i64) -> bool {
    rules.min.is_some_and(|min| number < min) || rules.max.is_some_and(|max| number > max)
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
