//! Brings each operation into the normal form.

use crate::node::{Content, Node};
use crate::schema;

pub const METHODS: [&str; 8] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace",
];

const MAX_HOPS: usize = 16;

#[derive(Clone, Debug)]
pub struct Operation {
    /// Its `operationId`, or else its method and path, with `_` for what a name cannot hold.
    pub id: String,
    /// In upper case.
    pub method: String,
    pub path: String,
    /// OpenAPI's operation object.
    pub node: Node,
    /// The keys of its path that are neither operations nor taken into them.
    pub rest_of_path: Node,
}

pub fn all(root: &Node) -> Vec<Operation> {
    let mut operations = Vec::new();
    let paths = root.get("paths").into_iter().flat_map(Node::entries);
    for (path, item) in paths.filter(|(path, _)| !path.starts_with("x-")) {
        let item = resolved(root, item);
        let mut rest_of_path = item.clone();
        for key in METHODS.into_iter().chain(["parameters", "servers"]) {
            rest_of_path.remove(key);
        }
        for (method, written) in item.entries().filter(|(key, _)| METHODS.contains(key)) {
            let mut node = operation(root, &item, written);
            let id = id(written.text("operationId"), method, path);
            if node
                .get("operationId")
                .is_none_or(|one| one.as_str().is_some())
            {
                let line = node.get("operationId").unwrap_or(&node).line;
                node.set("operationId", Node::new(line, id.as_str()));
            }
            operations.push(Operation {
                id,
                method: method.to_uppercase(),
                path: path.to_owned(),
                node,
                rest_of_path: rest_of_path.clone(),
            });
        }
    }
    operations
}

fn id(written: Option<&str>, method: &str, path: &str) -> String {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.join("_")
    };
    match written.map(words) {
        Some(id) if id.starts_with(|first: char| first.is_ascii_alphabetic()) => id,
        _ => words(&format!("{method} {path}")),
    }
}

fn operation(root: &Node, item: &Node, written: &Node) -> Node {
    let mut node = written.with_parts(|key, part| match key {
        "parameters" => part.with_parts(|_, one| described(root, one)),
        "requestBody" => described(root, part),
        "responses" => part.with_parts(|status, one| {
            if status.starts_with("x-") {
                one.clone()
            } else {
                described(root, one)
            }
        }),
        _ => part.clone(),
    });
    if let Some(shared) = item.get("parameters") {
        let shared = shared.with_parts(|_, one| described(root, one));
        let parameters = match node.remove("parameters") {
            Some(own) => inherit(shared, own),
            None => shared,
        };
        node.set("parameters", parameters);
    }
    if let (None, Some(servers)) = (node.get("servers"), item.get("servers")) {
        node.set("servers", servers.clone());
    }
    node
}

/// An operation's own parameter replaces its path's of the same name and place.
fn inherit(shared: Node, own: Node) -> Node {
    let (Content::List(inherited), Content::List(added)) = (&shared.content, &own.content) else {
        // The one that is no list is kept, for the reader to refuse.
        return if matches!(own.content, Content::List(_)) {
            shared
        } else {
            own
        };
    };
    let is_replaced = |one: &Node| {
        let is_same = |other: &Node| {
            ["name", "in"]
                .iter()
                .all(|key| one.text(key) == other.text(key))
        };
        added.iter().any(is_same)
    };
    let kept = inherited.iter().filter(|one| !is_replaced(one));
    Node::list(own.line, kept.chain(added).cloned())
}

/// A parameter, a request body, a response or a header.
fn described(root: &Node, written: &Node) -> Node {
    resolved(root, written).with_parts(|key, part| match key {
        "schema" => schema::normalise(root, part),
        "content" => content(root, part),
        // A header has none of its own, and one that claims to could lead back here.
        "headers" => part.with_parts(|_, header| with_schema(root, &resolved(root, header))),
        _ => part.clone(),
    })
}

fn with_schema(root: &Node, holder: &Node) -> Node {
    holder.with_parts(|key, part| match key {
        "schema" => schema::normalise(root, part),
        _ => part.clone(),
    })
}

fn content(root: &Node, written: &Node) -> Node {
    if written.map().is_none() {
        return written.clone();
    }
    let mut content = Node::of(written.line, []);
    for (media_type, media) in written.entries() {
        let bare = media_type.split(';').next().unwrap_or_default();
        content.set(&bare.trim().to_lowercase(), with_schema(root, media));
    }
    content
}

/// The target of a `$ref`, under the keys that stand beside it.
fn resolved(root: &Node, written: &Node) -> Node {
    let mut node = written.clone();
    for _ in 0..MAX_HOPS {
        let Some(reference) = node.remove("$ref") else {
            return node;
        };
        let mut target = match root.target(&reference) {
            Ok(target) => target.clone(),
            Err(problem) => return Node::broken(problem),
        };
        for (key, part) in node.entries() {
            target.set(key, part.clone());
        }
        node = target;
    }
    Node::broken(written.blame("this `$ref` leads back to itself"))
}
