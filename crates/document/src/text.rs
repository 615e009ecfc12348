//! Reads YAML and JSON into nodes.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess};
use serde_json::Value as Json;
use serde_saphyr::Spanned;

use crate::Problem;
use crate::node::{Content, Node};

/// With one kind of line ending.
pub fn plain_text(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Any YAML or JSON, as it is written.
pub fn parse(text: &str) -> Result<Node, Problem> {
    let text = &plain_text(text.trim_start_matches('\u{feff}'));
    let is_garbled = |line: &str| line.contains(['\0', char::REPLACEMENT_CHARACTER]);
    if let Some(index) = text.lines().position(is_garbled) {
        return Err(Problem {
            line: index as u64 + 1,
            cause: "this line is not UTF-8; save the file in that encoding".to_owned(),
        });
    }
    let after_brace = text.trim_start().strip_prefix('{');
    if after_brace.is_some_and(|rest| rest.trim_start().starts_with('"')) {
        // YAML in flow style can start alike.
        return json(text).or_else(|problem| yaml(text).map_err(|_| problem));
    }
    yaml(text)
}

fn yaml(text: &str) -> Result<Node, Problem> {
    let options = serde_saphyr::options! { strict_booleans: true };
    match serde_saphyr::from_str_with_options(text, options) {
        Ok(Yaml(content)) => Ok(Node::holding(1, content)),
        Err(error) => Err(syntax_error(&error, text)),
    }
}

fn syntax_error(error: &serde_saphyr::Error, text: &str) -> Problem {
    let line = error.location().map_or(1, |location| location.line());
    let formatter = &serde_saphyr::UserMessageFormatter;
    let cause = error.without_snippet().render_with_formatter(formatter);
    // The parser names the start of the value before a tab.
    let mut later = (1..)
        .zip(text.lines())
        .skip_while(|(number, _)| *number < line);
    let tab = later.find(|(_, source)| source.trim_start_matches(' ').starts_with('\t'));
    let (line, cause) = match tab {
        Some((number, _)) if number == line || cause.contains(" tab") => (
            number,
            "this line is indented with a tab, which YAML forbids; use spaces".to_owned(),
        ),
        _ => (line, format!("invalid YAML: {cause}")),
    };
    Problem { line, cause }
}

/// YAML's parser refuses some JSON, such as a character escaped as a surrogate pair.
fn json(text: &str) -> Result<Node, Problem> {
    let line = Cell::new(1);
    let mut parser = serde_json::Deserializer::from_reader(LineCounter {
        rest: text.as_bytes(),
        line: &line,
        after_break: false,
    });
    let node = JsonAt(&line).deserialize(&mut parser);
    let whole = node.and_then(|node| parser.end().map(|()| node));
    whole.map_err(|error| Problem {
        line: line.get(),
        cause: format!("invalid JSON: {error}"),
    })
}

/// Gives one byte at a time, and keeps `line` at that of the last.
struct LineCounter<'a> {
    rest: &'a [u8],
    line: &'a Cell<u64>,
    after_break: bool,
}

impl io::Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ([byte, rest @ ..], [first, ..]) = (self.rest, buffer) else {
            return Ok(0);
        };
        self.line.set(self.line.get() + u64::from(self.after_break));
        (*first, self.rest, self.after_break) = (*byte, rest, *byte == b'\n');
        Ok(1)
    }
}

macro_rules! visit_scalars {
    () => {
        visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a value")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(self.wrap(Content::Scalar(Json::Null)))
        }

        fn visit_none<E>(self) -> Result<Self::Value, E> {
            Ok(self.wrap(Content::Scalar(Json::Null)))
        }
    };
    ($($method:ident: $scalar:ty),*) => {$(
        fn $method<E>(self, scalar: $scalar) -> Result<Self::Value, E> {
            Ok(self.wrap(Content::Scalar(scalar.into())))
        }
    )*};
}

#[derive(Clone, Copy)]
struct JsonAt<'a>(&'a Cell<u64>);

impl JsonAt<'_> {
    fn wrap(self, content: Content) -> Node {
        Node::holding(self.0.get(), content)
    }
}

impl<'de> DeserializeSeed<'de> for JsonAt<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for JsonAt<'_> {
    type Value = Node;

    visit_scalars!();

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let line = self.0.get();
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
        Ok(Node::list(line, items.collect::<Result<Vec<_>, _>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut node = Node::of(self.0.get(), []);
        while let Some(key) = map.next_key::<String>()? {
            if node.get(&key).is_some() {
                return Err(de::Error::custom(format!("the key `{key}` is repeated")));
            }
            let (line, part) = (self.0.get(), map.next_value_seed(self)?);
            node.set(&key, Node { line, ..part });
        }
        Ok(node)
    }
}

struct Yaml(Content);

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor)
    }
}

struct YamlVisitor;

impl YamlVisitor {
    fn wrap(self, content: Content) -> Yaml {
        Yaml(content)
    }
}

impl<'de> de::Visitor<'de> for YamlVisitor {
    type Value = Yaml;

    visit_scalars!();

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Yaml, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element::<Spanned<Yaml>>()? {
            items.push(Node::holding(item.defined.line(), item.value.0));
        }
        Ok(Yaml(Content::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Yaml, A::Error> {
        let mut entries = indexmap::IndexMap::new();
        while let Some((key, Yaml(content))) = map.next_entry::<Spanned<String>, _>()? {
            entries.insert(key.value, Node::holding(key.defined.line(), content));
        }
        Ok(Yaml(Content::Map(entries)))
    }
}
