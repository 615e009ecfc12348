//! YAML read as JSON that remembers the line of every key and element.

use std::collections::HashMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_json::Value as Json;
use serde_saphyr::Spanned;

use crate::mistakes::{Mistakes, nearest};

pub struct File<'a> {
    path: &'a str,
    json: Json,
    lines: HashMap<String, u64>,
    mistakes: &'a Mistakes,
}

impl<'a> File<'a> {
    pub fn parse(path: &'a str, text: &str, mistakes: &'a Mistakes) -> Option<Self> {
        let text = &plain_text(text);
        if let Some(index) = text
            .lines()
            .position(|line| line.contains(['\0', char::REPLACEMENT_CHARACTER]))
        {
            mistakes.add(
                path,
                index as u64 + 1,
                "this line is not UTF-8; save the file in that encoding",
            );
            return None;
        }
        let options = serde_saphyr::options! { strict_booleans: true };
        match serde_saphyr::from_str_with_options::<Node>(text, options) {
            Ok(node) => {
                let mut lines = HashMap::new();
                let json = node.into_json("", &mut lines);
                Some(Self {
                    path,
                    json,
                    lines,
                    mistakes,
                })
            }
            Err(error) => {
                let (line, cause) = syntax_error(&error, text);
                mistakes.add(path, line, cause);
                None
            }
        }
    }

    pub fn root(&'a self) -> Location<'a> {
        Location {
            file: self,
            pointer: String::new(),
        }
    }
}

/// With one kind of line ending.
pub fn plain_text(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn syntax_error(error: &serde_saphyr::Error, text: &str) -> (u64, String) {
    let line = error.location().map_or(1, |location| location.line());
    let formatter = &serde_saphyr::UserMessageFormatter;
    let cause = error.without_snippet().render_with_formatter(formatter);
    // The parser names the start of the value before a tab.
    let mut later = (1..)
        .zip(text.lines())
        .skip_while(|(number, _)| *number < line);
    match later.find(|(_, source)| source.trim_start_matches(' ').starts_with('\t')) {
        Some((number, _)) if number == line || cause.contains(" tab") => (
            number,
            "this line is indented with a tab, which YAML forbids; use spaces".to_owned(),
        ),
        _ => (line, format!("invalid YAML: {cause}")),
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

    /// The location that a `$ref` of this file points at.
    pub fn follow(&self, reference: &str) -> Option<Self> {
        let target = Self {
            file: self.file,
            pointer: reference.trim_start_matches('#').to_owned(),
        };
        if target.json().is_object() {
            return Some(target);
        }
        let (folder, name) = target.pointer.rsplit_once('/').unwrap_or_default();
        let siblings = self.file.json.pointer(folder).and_then(Json::as_object);
        let valid = siblings.into_iter().flat_map(|siblings| siblings.keys());
        self.unknown("`$ref` target", name, valid)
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
        let mut pointer = self.pointer.as_str();
        let line = loop {
            match (self.file.lines.get(pointer), pointer.rsplit_once('/')) {
                (Some(line), _) => break *line,
                (None, Some((outer, _))) => pointer = outer,
                (None, None) => break 1,
            }
        };
        self.file.mistakes.add(self.file.path, line, cause);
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

enum Node {
    Scalar(Json),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl Node {
    fn into_json(self, pointer: &str, lines: &mut HashMap<String, u64>) -> Json {
        let mut nested = |key: &str, line: u64, node: Self| {
            let pointer = child(pointer, key);
            lines.insert(pointer.clone(), line);
            node.into_json(&pointer, lines)
        };
        match self {
            Self::Scalar(scalar) => scalar,
            Self::List(items) => (items.into_iter().enumerate())
                .map(|(index, item)| nested(&index.to_string(), item.defined.line(), item.value))
                .collect(),
            Self::Map(entries) => (entries.into_iter())
                .map(|(key, node)| {
                    let json = nested(&key.value, key.defined.line(), node);
                    (key.value, json)
                })
                .collect(),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $scalar:ty),*) => {$(
        fn $method<E>(self, scalar: $scalar) -> Result<Node, E> {
            Ok(Node::Scalar(scalar.into()))
        }
    )*};
}

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Json::Null))
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Json::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Node::Map)
    }
}
