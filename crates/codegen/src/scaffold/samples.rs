//! Values that fit the document's rules, as Terraform writes them.

use heck::ToSnakeCase;
use regex_lite::Regex;
use serde_json::Value as Json;

use crate::rules::Rules;
use crate::shape::{Form, Shape};

/// The second is another value where the rules allow one, and a greater one of a number. It is
/// neither the default nor zero, which an unset argument has.
#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    First,
    Second,
}

/// Common forms of text, each with a second value.
const TEXTS: [[&str; 2]; 9] = [
    ["example", "changed"],
    ["Example1", "Changed1"],
    ["EXAMPLE", "CHANGED"],
    ["example.com", "example.net"],
    ["/example", "/changed"],
    ["https://example.com", "https://example.net"],
    ["someone@example.com", "other@example.com"],
    ["192.0.2.0/24", "198.51.100.0/24"],
    ["10", "20"],
];

pub fn value(shape: &Shape, sample: Sample) -> String {
    let rules = &shape.rules;
    let is_second = sample == Sample::Second;
    match &shape.form {
        Form::String | Form::Integer if !rules.one_of.is_empty() => choice(shape, sample),
        Form::String => quoted(&text(rules, usize::from(is_second))),
        Form::Time => format!("\"203{}-01-01T00:00:00Z\"", u8::from(is_second)),
        Form::Integer | Form::Number => number(shape, sample).to_string(),
        Form::Bool => (is_second != (shape.default == Some(true.into()))).to_string(),
        Form::List(element) => format!("[{}]", value(element, sample)),
        Form::Map(element) => format!("{{ example = {} }}", value(element, sample)),
        Form::Object(_) => {
            let pairs = fields(shape, sample).into_iter();
            let pairs: Vec<_> = pairs
                .map(|(name, value)| format!("{name} = {value}"))
                .collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        Form::Any => "jsonencode({})".to_owned(),
    }
}

/// The required fields of an object, or else its first.
pub fn fields(object: &Shape, sample: Sample) -> Vec<(String, String)> {
    let has_required = object.fields().any(|(_, field)| field.required);
    let fields = object.fields().enumerate();
    fields
        .filter(|(index, (_, field))| field.required || !has_required && *index == 0)
        .map(|(_, (name, field))| (name.to_snake_case(), value(field, sample)))
        .collect()
}

fn choice(shape: &Shape, sample: Sample) -> String {
    let choices = || shape.rules.one_of.iter().filter(|one| !one.is_empty());
    let is_default = |one: &&String| {
        shape
            .default
            .as_ref()
            .is_some_and(|default| default == *one)
    };
    let first = choices().find(is_default).or(choices().next());
    let second = choices().find(|one| sample == Sample::Second && Some(*one) != first);
    let chosen = second.or(first).map_or("", String::as_str);
    match shape.form {
        Form::String => quoted(chosen),
        _ => chosen.to_owned(),
    }
}

fn number(shape: &Shape, sample: Sample) -> i64 {
    let (min, max) = (
        shape.rules.min.unwrap_or(i64::MIN),
        shape.rules.max.unwrap_or(i64::MAX),
    );
    let usual = shape.default.as_ref().and_then(Json::as_i64).unwrap_or(1);
    let first = usual.max(min).min(max);
    match sample {
        Sample::First => first,
        Sample::Second => first.saturating_add(first.max(1)).min(max),
    }
}

/// The first common form that fits, perhaps after the text that the pattern starts with.
fn text(rules: &Rules, index: usize) -> String {
    let (pattern, reserved) = rules.regexes();
    let start: String = (pattern
        .and_then(|one| one.strip_prefix('^'))
        .unwrap_or_default()
        .chars())
    .take_while(|one| one.is_alphanumeric() || "-_/: ".contains(*one))
    .collect();
    let length = |bound: Option<i64>| usize::try_from(bound?).ok();
    let sized = |mut text: String| {
        while text.len() < length(rules.min).unwrap_or(0).min(100) {
            text.push('1');
        }
        text.chars()
            .take(length(rules.max).unwrap_or(usize::MAX))
            .collect::<String>()
    };
    let matches =
        |pattern: &str, text: &str| Regex::new(pattern).is_ok_and(|one| one.is_match(text));
    let fits = |text: &String| {
        pattern.is_none_or(|one| matches(one, text))
            && !reserved.is_some_and(|one| matches(one, text))
    };
    let forms = ["", &start].into_iter().flat_map(|start| {
        TEXTS
            .iter()
            .map(move |texts| format!("{start}{}", texts[index]))
    });
    forms
        .map(sized)
        .find(fits)
        .unwrap_or_else(|| TEXTS[0][index].to_owned())
}

fn quoted(text: &str) -> String {
    Json::from(text)
        .to_string()
        .replace("${", "$${")
        .replace("%{", "%%{")
}
