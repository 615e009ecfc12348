//! A JSON value whose every part remembers its line.

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::{Problem, nearest};

#[derive(Clone, Debug)]
pub struct Node {
    /// For an entry of a map, the line of its key.
    pub line: u64,
    pub content: Content,
    /// The entry of `components.schemas` that this schema came from.
    pub name: Option<String>,
    /// Why this part has no normal form.
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Json),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

impl Node {
    pub(crate) fn holding(line: u64, content: Content) -> Self {
        Self {
            line,
            content,
            name: None,
            problem: None,
        }
    }

    pub(crate) fn new(line: u64, scalar: impl Into<Json>) -> Self {
        Self::holding(line, Content::Scalar(scalar.into()))
    }

    pub(crate) fn of<'k>(line: u64, entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        let entries = entries.into_iter().map(|(key, node)| (key.into(), node));
        Self::holding(line, Content::Map(entries.collect()))
    }

    pub(crate) fn list(line: u64, items: impl IntoIterator<Item = Self>) -> Self {
        Self::holding(line, Content::List(items.into_iter().collect()))
    }

    /// An empty map in the place of something that cannot be read.
    pub(crate) fn broken(problem: Problem) -> Self {
        let empty = Self::of(problem.line, []);
        Self {
            problem: Some(problem),
            ..empty
        }
    }

    pub fn map(&self) -> Option<&IndexMap<String, Self>> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn scalar(&self) -> Option<&Json> {
        match &self.content {
            Content::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.map()?.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// None unless this is a map.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = self.map().into_iter().flatten();
        entries.map(|(key, node)| (key.as_str(), node))
    }

    /// None unless this is a list.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub fn json(&self) -> Json {
        match &self.content {
            Content::Scalar(scalar) => scalar.clone(),
            Content::List(items) => items.iter().map(Self::json).collect(),
            Content::Map(_) => self.entries().map(|(key, one)| (key, one.json())).collect(),
        }
    }

    /// Its own and those of its parts.
    pub fn problems(&self) -> Vec<&Problem> {
        let parts = self.entries().map(|(_, part)| part).chain(self.items());
        let inner = parts.flat_map(Self::problems);
        self.problem.iter().chain(inner).collect()
    }

    pub fn blame(&self, cause: impl Into<String>) -> Problem {
        Problem {
            line: self.line,
            cause: cause.into(),
        }
    }

    /// Keeps the place of a key that is there.
    pub(crate) fn set(&mut self, key: &str, node: Self) {
        if let Content::Map(entries) = &mut self.content {
            entries.insert(key.to_owned(), node);
        }
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Self> {
        match &mut self.content {
            Content::Map(entries) => entries.shift_remove(key),
            _ => None,
        }
    }

    /// The same keys or positions, each with what `change` makes of its part.
    pub(crate) fn with_parts(&self, mut change: impl FnMut(&str, &Self) -> Self) -> Self {
        let mut part = |key, old: &Self| Self {
            line: old.line,
            ..change(key, old)
        };
        let changed = match &self.content {
            Content::Scalar(_) => return self.clone(),
            Content::List(items) => Self::list(self.line, items.iter().map(|one| part("", one))),
            Content::Map(_) => Self::of(
                self.line,
                self.entries().map(|(key, one)| (key, part(key, one))),
            ),
        };
        Self {
            problem: self.problem.clone(),
            ..changed
        }
    }

    /// What a `$ref` points at, in the document whose root this is.
    pub(crate) fn target(&self, reference: &Self) -> Result<&Self, Problem> {
        let text = (reference.as_str()).ok_or_else(|| reference.blame("a `$ref` must be text"))?;
        let Some(pointer) = text.strip_prefix("#/") else {
            return Err(reference.blame(format!(
                "`{text}` is outside this file, and only one file is read; \
                 copy its target under `components`, and refer to it there"
            )));
        };
        pointer.split('/').try_fold(self, |holder, segment| {
            let key = unescaped(segment);
            let item = || holder.items().get(key.parse::<usize>().ok()?);
            holder.get(&key).or_else(item).ok_or_else(|| {
                let hint = nearest(&key, holder.entries().map(|(key, _)| key));
                reference.blame(format!("there is no `$ref` target `{key}`{hint}"))
            })
        })
    }
}

/// A `$ref` is a JSON pointer within a URL, which escapes the braces of a path.
fn unescaped(segment: &str) -> String {
    let escapes = [
        ("%7B", "{"),
        ("%7D", "}"),
        ("%20", " "),
        ("~1", "/"),
        ("~0", "~"),
    ];
    (escapes.iter()).fold(segment.to_owned(), |key, (from, to)| key.replace(from, to))
}
