//! Reading a key of the document consumes it, and what is left over is a problem. So a keyword that
//! is misspelt, or newer than the generator, cannot drop a rule or show a secret in silence.

use document::{Content, Node, Problem, nearest};
use serde_json::Value as Json;

/// Prose, which changes neither a request nor the meaning of an answer.
const PROSE: [&str; 8] = [
    "$comment",
    "description",
    "example",
    "examples",
    "externalDocs",
    "summary",
    "tags",
    "title",
];

/// One object of the document, while it is read.
pub struct Keys<'a> {
    node: &'a Node,
    asked: Vec<&'static str>,
    problems: Vec<Problem>,
}

impl<'a> Keys<'a> {
    pub fn of(node: &'a Node) -> Self {
        let mut keys = Self {
            node,
            asked: PROSE.to_vec(),
            problems: node.problem.iter().cloned().collect(),
        };
        keys.expect(node, "keys with values", Node::map);
        keys
    }

    pub fn take(&mut self, key: &'static str) -> Option<&'a Node> {
        self.asked.push(key);
        self.node.get(key)
    }

    /// For keys that it is safe not to act on. Each call says why.
    pub fn pass_over(&mut self, keys: &[&'static str]) {
        self.asked.extend(keys);
    }

    pub fn text(&mut self, key: &'static str) -> Option<&'a str> {
        let node = self.take(key)?;
        self.expect(node, "text", Node::as_str)
    }

    pub fn flag(&mut self, key: &'static str) -> bool {
        let read = |node: &Node| node.scalar()?.as_bool();
        (self.take(key))
            .is_some_and(|node| self.expect(node, "`true` or `false`", read) == Some(true))
    }

    pub fn number(&mut self, key: &'static str) -> Option<f64> {
        let node = self.take(key)?;
        self.expect(node, "a number", |node| node.scalar()?.as_f64())
    }

    pub fn whole_number(&mut self, key: &'static str) -> Option<i64> {
        let node = self.take(key)?;
        self.expect(node, "a whole number", |node| node.scalar()?.as_i64())
    }

    pub fn list(&mut self, key: &'static str) -> &'a [Node] {
        let read = |node: &'a Node| matches!(node.content, Content::List(_)).then(|| node.items());
        let items = self
            .take(key)
            .and_then(|node| self.expect(node, "a list", read));
        items.unwrap_or_default()
    }

    pub fn entries(&mut self, key: &'static str) -> Vec<(&'a str, &'a Node)> {
        let node = self.take(key);
        let node = node.filter(|node| self.expect(node, "keys with values", Node::map).is_some());
        node.into_iter().flat_map(Node::entries).collect()
    }

    fn expect<T>(
        &mut self,
        node: &'a Node,
        expected: &str,
        read: impl FnOnce(&'a Node) -> Option<T>,
    ) -> Option<T> {
        read(node).or_else(|| {
            let found = match &node.content {
                Content::Scalar(Json::Null) => "nothing".to_owned(),
                Content::Scalar(scalar) => format!("`{scalar}`"),
                Content::List(_) => "a list".to_owned(),
                Content::Map(_) => "keys with values".to_owned(),
            };
            self.add([node.blame(format!("expected {expected}, found {found}"))]);
            None
        })
    }

    /// A problem at the line of `key`, or of this object if it lacks that.
    pub fn blame(&self, key: &str, cause: impl Into<String>) -> Problem {
        self.node.get(key).unwrap_or(self.node).blame(cause)
    }

    pub fn refuse(&mut self, key: &str, cause: impl Into<String>) {
        self.add([self.blame(key, cause)]);
    }

    pub fn add(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.problems.extend(problems);
    }

    /// Every problem, with one for each key that nothing asked for.
    #[must_use]
    pub fn finish(mut self) -> Vec<Problem> {
        for (key, node) in self.node.entries() {
            // Extensions are for other tools, unless they look like one of ours.
            let is_foreign = key.starts_with("x-")
                && !(self.asked.iter()).any(|own| own.starts_with("x-") && is_near_miss(key, own));
            if !self.asked.contains(&key) && !is_foreign {
                let hint = nearest(key, &self.asked);
                let cause = format!("the generator cannot act on the keyword `{key}` here{hint}");
                self.problems.push(node.blame(cause));
            }
        }
        self.problems
    }
}

pub fn is_near_miss(word: &str, known: &str) -> bool {
    word != known && strsim::damerau_levenshtein(&word.to_lowercase(), known) <= known.len() / 5
}
