//! The constraints on a value, and the words for each, which messages and pages share.

use serde_json::Value as Json;

use crate::infer::describe::listed;
use crate::model::Type;
use crate::shape::strings;
use crate::yaml::Location;

/// Says in words what the `pattern` beside it demands.
const MUST: &str = "x-must";

/// The bounds apply to a number's value, a string's length or a list's size.
#[derive(Clone, Default, PartialEq)]
pub struct Rules {
    pub one_of: Vec<String>,
    pub pattern: Option<Pattern>,
    /// What a value must not match.
    pub reserved: Option<Pattern>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// No existing object can break the pattern or the length.
    pub strict: bool,
    pub advice: Option<String>,
}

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

    fn read(schema: &Location) -> Option<Self> {
        let json = schema.json();
        let (regex, must) = (json["pattern"].as_str()?, json[MUST].as_str());
        Some(Self::new(regex, must, &schema.at("pattern")))
    }

    fn any_of(words: &Json) -> Option<Self> {
        let words = Some(strings(words)).filter(|words| !words.is_empty())?;
        let escaped: Vec<_> = words.iter().map(|word| regex_lite::escape(word)).collect();
        Some(Self {
            regex: format!("^({})$", escaped.join("|")),
            must: Some(format!("not be {}", listed(&words, "or"))),
        })
    }
}

impl Rules {
    pub fn read(location: &Location) -> Self {
        let json = location.json();
        let bound = |keys: [&str; 3]| keys.into_iter().find_map(|key| json[key].as_i64());
        Self {
            one_of: strings(&json["enum"]),
            pattern: Pattern::read(location),
            reserved: Pattern::read(&location.at("not"))
                .or_else(|| Pattern::any_of(&json["not"]["enum"])),
            min: bound(["minimum", "minLength", "minItems"]),
            max: bound(["maximum", "maxLength", "maxItems"]),
            ..Self::default()
        }
    }

    pub fn admit_zero(&self) -> bool {
        let matches_empty = |p: &str| regex_lite::Regex::new(p).is_ok_and(|p| p.is_match(""));
        self.min.is_none_or(|min| min <= 0)
            && (self.one_of.is_empty() || self.one_of.contains(&String::new()))
            && self.regexes().0.is_none_or(matches_empty)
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
