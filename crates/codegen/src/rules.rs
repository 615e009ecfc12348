//! The constraints on a value, and the words for each, which messages and pages share.

use std::ops::{Bound, RangeBounds};

use document::{Node, Problem};
use serde_json::Value as Json;

use crate::infer::describe::listed;
use crate::keywords::Keys;
use crate::model::Type;
use crate::shape::Form;
use crate::yaml::Location;

/// Says in words what the `pattern` beside it demands.
const MUST: &str = "x-must";

/// `min` and `max` apply to an integer's value, a string's length or a collection's size.
#[derive(Clone, Default, PartialEq)]
pub struct Rules {
    pub one_of: Vec<String>,
    pub pattern: Option<Pattern>,
    /// What a value must not match.
    pub reserved: Option<Pattern>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// Set for a number that may have a fraction, if it has any rule.
    pub range: Option<Range>,
    pub multiple_of: Option<f64>,
    /// No two elements are the same.
    pub unique: bool,
    /// A pattern that the provider cannot run. An override can give another in its place.
    pub unusable: Option<Problem>,
    /// No existing object can break the pattern or the length.
    pub strict: bool,
    pub advice: Option<String>,
}

pub type Range = (Bound<f64>, Bound<f64>);

#[derive(Clone, PartialEq)]
pub struct Pattern {
    pub regex: String,
    pub must: Option<String>,
}

/// Each completes "It must", and is empty where there is no such rule.
pub struct Words {
    pub one_of: String,
    pub bounds: String,
    pub pattern: String,
    pub reserved: String,
}

impl Pattern {
    pub fn new(regex: &str, must: Option<&str>, location: &Location) -> Self {
        if let Err(error) = regex_lite::Regex::new(regex) {
            location.mistake(format!("this pattern cannot be used: {error}"));
        }
        Self {
            regex: regex.to_owned(),
            must: must.map(str::to_owned),
        }
    }

    fn read(keys: &mut Keys) -> Option<Self> {
        let must = keys.text(MUST).map(str::to_owned);
        let regex = keys.text("pattern")?.to_owned();
        Some(Self { regex, must })
    }

    /// What the schema under `not` matches.
    fn excluded(keys: &mut Keys) -> Option<Self> {
        let mut inner = Keys::of(keys.take("not")?);
        // It can only be that of the value.
        inner.pass_over(&["type"]);
        let words: Vec<_> = inner.list("enum").iter().filter_map(Node::as_str).collect();
        let escaped: Vec<_> = words.iter().map(|word| regex_lite::escape(word)).collect();
        let pattern = if words.is_empty() {
            Self::read(&mut inner)
        } else {
            Some(Self {
                regex: format!("^({})$", escaped.join("|")),
                must: Some(format!("not be {}", listed(&words, "or"))),
            })
        };
        keys.add(inner.finish());
        pattern
    }
}

impl Rules {
    pub fn read(keys: &mut Keys, form: &Form) -> Self {
        let mut rules = Self::default();
        // JSON Schema gives a constraint no meaning for a value of another type.
        let mut sizes =
            |[min, max]: [&'static str; 2]| (keys.whole_number(min), keys.whole_number(max));
        let length = sizes(["minLength", "maxLength"]);
        let items = sizes(["minItems", "maxItems"]);
        let entries = sizes(["minProperties", "maxProperties"]);
        let range = (
            bound(keys, "minimum", "exclusiveMinimum"),
            bound(keys, "maximum", "exclusiveMaximum"),
        );
        let multiple_of = keys.number("multipleOf").filter(|step| *step > 0.0);
        let (pattern, unique) = (Pattern::read(keys), keys.flag("uniqueItems"));
        match form {
            Form::String | Form::Time => {
                (rules.min, rules.max) = length;
                (rules.pattern, rules.reserved) = (pattern, Pattern::excluded(keys));
                rules.drop_unusable_patterns(keys);
            }
            Form::Integer => {
                ((rules.min, rules.max), rules.multiple_of) = (whole(range), multiple_of)
            }
            Form::Number => rules.multiple_of = multiple_of,
            Form::List(_) => ((rules.min, rules.max), rules.unique) = (items, unique),
            Form::Map(_) => (rules.min, rules.max) = entries,
            Form::Object(_) if entries.0.or(entries.1).is_some() => {
                let key = if entries.0.is_some() {
                    "minProperties"
                } else {
                    "maxProperties"
                };
                keys.refuse(key, format!("`{key}` is checked only for a map"));
            }
            Form::Object(_) | Form::Bool | Form::Any => {}
        }
        if !matches!(form, Form::List(_) | Form::Map(_) | Form::Object(_)) {
            rules.one_of = choices(keys, form);
        }
        let is_free = rules == Self::default() && range == (Bound::Unbounded, Bound::Unbounded);
        rules.range = (matches!(form, Form::Number) && !is_free).then_some(range);
        rules
    }

    fn drop_unusable_patterns(&mut self, keys: &Keys) {
        for (key, pattern) in [("pattern", &mut self.pattern), ("not", &mut self.reserved)] {
            let compiled = pattern
                .as_ref()
                .map(|one| regex_lite::Regex::new(&one.regex));
            if let Some(Err(error)) = compiled {
                self.unusable =
                    Some(keys.blame(key, format!("this pattern cannot be used: {error}")));
                *pattern = None;
            }
        }
    }

    pub fn admit_zero(&self, zero: &Json) -> bool {
        let matches_empty = |p: &str| regex_lite::Regex::new(p).is_ok_and(|p| p.is_match(""));
        let zero = spelt(zero);
        self.min.is_none_or(|min| min <= 0)
            && self.max.is_none_or(|max| max >= 0)
            && self.range.is_none_or(|range| range.contains(&0.0))
            && (self.one_of.is_empty() || self.one_of.contains(&zero))
            && self.regexes().0.is_none_or(matches_empty)
            && self.unusable.is_none()
    }

    /// What a value must match, and what it must not.
    pub fn regexes(&self) -> (Option<&str>, Option<&str>) {
        let [pattern, reserved] =
            [&self.pattern, &self.reserved].map(|one| one.as_ref().map(|one| &*one.regex));
        (pattern, reserved)
    }

    /// `ty` is that of the value that the rules are about.
    pub fn words(&self, ty: &Type) -> Words {
        let must = |pattern: &Option<Pattern>, otherwise: &str| match pattern {
            Some(pattern) => pattern.must.as_deref().unwrap_or(otherwise).to_owned(),
            None => String::new(),
        };
        Words {
            one_of: match &self.one_of[..] {
                [] => String::new(),
                choices => format!("be one of {}", listed(choices, "or")),
            },
            bounds: self.bounds(ty),
            pattern: must(&self.pattern, "have the form that the API asks for"),
            reserved: must(&self.reserved, "not be one that the API reserves"),
        }
    }

    fn bounds(&self, ty: &Type) -> String {
        let parts = [
            self.range
                .map_or_else(|| self.whole_bounds(ty), range_in_words),
            (self.multiple_of).map_or_else(String::new, |step| format!("be a multiple of {step}")),
            if self.unique {
                "have no element twice"
            } else {
                ""
            }
            .to_owned(),
        ];
        let stated: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        stated.join(", and ")
    }

    fn whole_bounds(&self, ty: &Type) -> String {
        let amount = match (self.min, self.max) {
            (Some(min), Some(max)) => format!("from {min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => return String::new(),
        };
        match ty {
            Type::Number if self.min.is_some() && self.max.is_some() => {
                format!("be a whole number {amount}")
            }
            Type::Number => format!("be a whole number, {amount}"),
            _ if (self.min, self.max) == (Some(1), None) => "not be empty".to_owned(),
            Type::Collection(..) => format!("have {amount} elements"),
            _ => format!("have {amount} characters"),
        }
    }
}

fn range_in_words((low, high): Range) -> String {
    let words = |bound, inclusive, exclusive| match bound {
        Bound::Included(limit) => Some(format!("{inclusive} {limit}")),
        Bound::Excluded(limit) => Some(format!("{exclusive} {limit}")),
        Bound::Unbounded => None,
    };
    match (
        words(low, "at least", "more than"),
        words(high, "at most", "less than"),
    ) {
        (Some(low), Some(high)) => format!("be {low} and {high}"),
        (Some(only), None) | (None, Some(only)) => format!("be {only}"),
        (None, None) => String::new(),
    }
}

fn bound(keys: &mut Keys, limit: &'static str, exclusive: &'static str) -> Bound<f64> {
    match (keys.number(limit), keys.flag(exclusive)) {
        (Some(limit), true) => Bound::Excluded(limit),
        (Some(limit), false) => Bound::Included(limit),
        (None, _) => Bound::Unbounded,
    }
}

/// The least and the greatest integer within a range.
fn whole((low, high): Range) -> (Option<i64>, Option<i64>) {
    let min = match low {
        Bound::Included(limit) => Some(limit.ceil() as i64),
        Bound::Excluded(limit) => Some((limit.floor() as i64).saturating_add(1)),
        Bound::Unbounded => None,
    };
    let max = match high {
        Bound::Included(limit) => Some(limit.floor() as i64),
        Bound::Excluded(limit) => Some((limit.ceil() as i64).saturating_sub(1)),
        Bound::Unbounded => None,
    };
    (min, max)
}

fn choices(keys: &mut Keys, form: &Form) -> Vec<String> {
    let mut choices = Vec::new();
    for node in keys.list("enum") {
        let choice = node.json();
        match (form, &choice) {
            (Form::Any, _) | (_, Json::Null) => {}
            (Form::String | Form::Time, Json::String(_))
            | (Form::Integer | Form::Number, Json::Number(_))
            | (Form::Bool, Json::Bool(_)) => choices.push(spelt(&choice)),
            (Form::String | Form::Time, _) => {
                keys.add([node.blame(format!("`{choice}` is not text; put it in quotes"))]);
            }
            _ => keys.add([node.blame(format!("`{choice}` is not of this schema's type"))]),
        }
    }
    choices
}

/// A constant as [`Rules::one_of`] holds it.
pub fn spelt(constant: &Json) -> String {
    match constant {
        Json::String(text) => text.clone(),
        Json::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
