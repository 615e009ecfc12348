//! Fits an untyped value to a type.

use std::collections::BTreeMap;

use crate::{Diagnostic, Path, Step, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// Sends some numbers as strings, and converts between primitive types in stored state.
    Terraform,
    Provider,
}

/// Edits `value` until it has the type. Each part that cannot have it becomes null and an error.
pub(super) fn conform(ty: &Type, value: &mut Value, origin: Origin) -> Vec<Diagnostic> {
    let mut walk = Walk {
        origin,
        mismatches: Vec::new(),
    };
    walk.value(ty, value);
    let mismatches = walk.mismatches.into_iter();
    mismatches.map(|mismatch| mismatch.report(origin)).collect()
}

struct Walk {
    origin: Origin,
    mismatches: Vec<Mismatch>,
}

impl Walk {
    fn value(&mut self, ty: &Type, value: &mut Value) {
        match (ty, &mut *value) {
            (_, Value::Null | Value::Unknown)
            | (Type::Bool, Value::Bool(_))
            | (Type::Number, Value::Int(_))
            | (Type::String, Value::String(_)) => {}
            (Type::List(element), Value::List(items)) => self.items(element, items),
            (Type::Set(element), Value::List(items)) => {
                self.items(element, items);
                items.sort();
                // Two unknown elements may yet turn out to differ.
                items.dedup_by(|one, other| one == other && one.is_wholly_known());
            }
            (Type::Map(element), Value::Map(entries)) => {
                for (key, entry) in entries {
                    self.inside(element, entry, || Step::Key(key.clone()));
                }
            }
            (Type::Object(attributes), Value::Map(entries)) => self.object(attributes, entries),
            _ => *value = self.converted(ty, value),
        }
    }

    fn items(&mut self, element: &Type, items: &mut [Value]) {
        for (index, item) in items.iter_mut().enumerate() {
            self.inside(element, item, || Step::Index(index));
        }
    }

    fn object(
        &mut self,
        attributes: &BTreeMap<String, Type>,
        entries: &mut BTreeMap<String, Value>,
    ) {
        for (name, ty) in attributes {
            match entries.get_mut(name) {
                Some(entry) => self.inside(ty, entry, || Step::Attribute(name.clone())),
                None => drop(entries.insert(name.clone(), Value::Null)),
            }
        }
        if entries.len() > attributes.len() {
            entries.retain(|name, _| attributes.contains_key(name));
        }
    }

    /// Builds paths on the way out, so that a value that fits costs none.
    fn inside(&mut self, ty: &Type, value: &mut Value, step: impl Fn() -> Step) {
        let before = self.mismatches.len();
        self.value(ty, value);
        for mismatch in &mut self.mismatches[before..] {
            mismatch.path.0.insert(0, step());
        }
    }

    fn converted(&mut self, ty: &Type, value: &Value) -> Value {
        let converted = match (ty, value) {
            (Type::Number, Value::Decimal(digits)) => Value::parse_number(digits),
            _ if self.origin == Origin::Provider => None,
            (Type::Number, Value::String(digits)) => Value::parse_number(digits),
            (Type::Bool, Value::String(word)) => word.parse().ok().map(Value::Bool),
            (Type::String, Value::Bool(flag)) => Some(flag.to_string().into()),
            (Type::String, Value::Int(number)) => Some(number.to_string().into()),
            (Type::String, Value::Decimal(digits)) => Some(digits.as_str().into()),
            _ => None,
        };
        converted.unwrap_or_else(|| {
            self.mismatches.push(Mismatch {
                path: Path::default(),
                expected: type_noun(ty),
                found: value_noun(value),
            });
            Value::Null
        })
    }
}

struct Mismatch {
    path: Path,
    expected: &'static str,
    found: &'static str,
}

impl Mismatch {
    fn report(self, origin: Origin) -> Diagnostic {
        let Self {
            path,
            expected,
            found,
        } = self;
        let place = match path.0.is_empty() {
            true => "The value".to_owned(),
            false => format!("`{path}`"),
        };
        let remedy = match origin {
            Origin::Terraform => {
                "If the state was edited, correct it or import the resource again."
            }
            Origin::Provider => "This is a bug in the provider; please report it.",
        };
        let detail = format!("{place} must be {expected}, but is {found}. {remedy}");
        Diagnostic::error("Value of the wrong type", detail).at(path)
    }
}

fn type_noun(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "a bool",
        Type::Number => "a number",
        Type::String => "a string",
        Type::List(_) => "a list",
        Type::Set(_) => "a set",
        Type::Map(_) => "a map",
        Type::Object(_) => "an object",
    }
}

fn value_noun(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Unknown => "unknown",
        Value::Bool(_) => "a bool",
        Value::Decimal(digits) if Value::parse_number(digits).is_none() => "a malformed number",
        Value::Int(_) | Value::Decimal(_) => "a number",
        Value::String(_) => "a string",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
    }
}
