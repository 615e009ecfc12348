//! Loads an OpenAPI document, in YAML or JSON and of version 3.0 or 3.1, and gives each operation
//! in one normal form. The generator, the contract and the sandbox all read it through here.
//!
//! The normal form is OpenAPI 3.0 with nothing left to look up:
//!
//! - Each `$ref` is replaced by its target. Where a schema contains itself, [`RECURSIVE`] ends it.
//! - Each `allOf` is merged, with the keywords beside it.
//! - An operation has the `parameters` and `servers` of its path, and an `operationId`.
//! - A media type has no parameters such as `charset`.
//! - A choice of null is `nullable`, `const` is an `enum`, and `exclusiveMinimum` and
//!   `exclusiveMaximum` are booleans.
//!
//! Every other key stays as it is written, for the reader to act on or to refuse. What is wrong in
//! one part is a [`Problem`] of that [`Node`], so it need not stop a reader of other parts.

mod node;
mod operation;
mod schema;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;

pub use node::{Content, Node};
pub use operation::{METHODS, Operation};
pub use schema::RECURSIVE;
pub use text::{parse, plain_text};

/// What is wrong, at a line of the original text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub line: u64,
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for Problem {}

pub struct Document {
    root: Node,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let root = parse(text)?;
        let version = root.text("openapi").unwrap_or_default();
        if !version.starts_with("3.0.") && !version.starts_with("3.1.") {
            let cause = "the document must be OpenAPI 3.0 or 3.1, and start as in `openapi: 3.0.3`";
            return Err(root.get("openapi").unwrap_or(&root).blame(cause));
        }
        if root.get("paths").and_then(Node::map).is_none() {
            let paths = root.get("paths").unwrap_or(&root);
            return Err(paths.blame("the document has no `paths`"));
        }
        Ok(Self { root })
    }

    /// The document as it is written.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// In the order of the document.
    pub fn operations(&self) -> Vec<Operation> {
        operation::all(&self.root)
    }

    /// An entry of `components.schemas`, in the normal form.
    pub fn schema(&self, name: &str) -> Option<Node> {
        let written = self.root.get("components")?.get("schemas")?.get(name)?;
        let reference = Node::new(written.line, format!("{}{name}", schema::SCHEMAS));
        let reference = Node::of(written.line, [("$ref", reference)]);
        Some(schema::normalise(&self.root, &reference))
    }
}

/// The end of a message about a name that is not among the valid ones.
pub fn nearest<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> String {
    // Edit distance tells apart names that share a long start; the other measure, short ones.
    let likeness = |other: &S| {
        let (name, other) = (name.to_lowercase(), other.as_ref().to_lowercase());
        strsim::jaro_winkler(&name, &other) + strsim::normalized_damerau_levenshtein(&name, &other)
    };
    let best = valid
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.map_or_else(String::new, |best| {
        format!("; the nearest is `{}`", best.as_ref())
    })
}
