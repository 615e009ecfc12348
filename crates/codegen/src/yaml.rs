//! YAML read as JSON that remembers the line of every key and element.

pub use document::plain_text;
use document::{Node, Problem};
use serde_json::Value as Json;

use crate::mistakes::{Mistakes, nearest};

pub struct File<'a> {
    path: &'a str,
    json: Json,
    node: Node,
    mistakes: &'a Mistakes,
}

impl<'a> File<'a> {
    pub fn parse(path: &'a str, text: &str, mistakes: &'a Mistakes) -> Option<Self> {
        let node = document::parse(text)
            .map_err(|problem| mistakes.add(path, problem.line, problem.cause))
            .ok()?;
        Some(Self {
            path,
            json: node.json(),
            node,
            mistakes,
        })
    }

    pub fn root(&'a self) -> Location<'a> {
        Location {
            file: self,
            pointer: String::new(),
        }
    }
}

/// A location in a file, which need not exist: a mistake there is shown at the nearest one that does.
#[derive(Clone)]
pub struct Location<'a> {
    file: &'a File<'a>,
    pointer: String,
}

impl<'a> Location<'a> {
    pub fn at(&self, key: impl ToString) -> Self {
        Self {
            file: self.file,
            pointer: child(&self.pointer, &key.to_string()),
        }
    }

    /// An element of a list, or the single value that stands for a list of one.
    pub fn nth(&self, index: usize) -> Self {
        if self.json().is_array() {
            self.at(index)
        } else {
            self.clone()
        }
    }

    pub fn json(&self) -> &'a Json {
        self.file.json.pointer(&self.pointer).unwrap_or(&Json::Null)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let location = self.clone();
        let keys = self.json().as_object().into_iter().flat_map(|o| o.keys());
        keys.map(move |key| (key.as_str(), location.at(key)))
    }

    pub fn elements(&self) -> impl Iterator<Item = Self> + use<'a> {
        let location = self.clone();
        (0..self.json().as_array().map_or(0, Vec::len)).map(move |index| location.at(index))
    }

    pub fn path(&self) -> &'a str {
        self.file.path
    }

    pub fn mistake(&self, cause: impl Into<String>) {
        let mut node = &self.file.node;
        for segment in self.pointer.split('/').skip(1) {
            let key = segment.replace("~1", "/").replace("~0", "~");
            let item = || node.items().get(key.parse::<usize>().ok()?);
            match node.get(&key).or_else(item) {
                Some(inner) => node = inner,
                None => break,
            }
        }
        self.file.mistakes.add(self.file.path, node.line, cause);
    }

    /// Reports a mistake of another file, which this location has led to.
    pub fn mistake_in(&self, file: &str, problem: Problem) {
        self.file.mistakes.add(file, problem.line, problem.cause);
    }

    /// `ty` is a type of JSON Schema.
    pub fn has_type(&self, ty: &str) -> bool {
        ty == type_of(self.json())
    }

    pub fn wrong_type<'t>(&self, expected: impl IntoIterator<Item = &'t str>) {
        let mut expected: Vec<_> = expected.into_iter().map(in_words).collect();
        expected.dedup();
        let found = match self.json() {
            Json::Array(_) | Json::Object(_) | Json::Null => {
                in_words(type_of(self.json())).to_owned()
            }
            scalar => format!("`{scalar}`"),
        };
        self.mistake(format!("expected {}, found {found}", expected.join(" or ")));
    }

    /// Whether this file has a mistake so far.
    pub fn is_spoilt(&self) -> bool {
        self.file.mistakes.concern(self.file.path)
    }

    /// Reports a name that does not exist, with the nearest that does.
    pub fn unknown<T, S: AsRef<str>>(
        &self,
        what: &str,
        name: &str,
        valid: impl IntoIterator<Item = S>,
    ) -> Option<T> {
        self.mistake(format!(
            "there is no {what} `{name}`{}",
            nearest(name, valid)
        ));
        None
    }
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if !number.is_f64() => "integer",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn in_words(ty: &str) -> &'static str {
    match ty {
        "null" => "nothing",
        "boolean" => "`true` or `false`",
        "integer" | "number" => "a whole number",
        "string" => "text",
        "array" => "a list",
        _ => "keys with values",
    }
}

fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}
