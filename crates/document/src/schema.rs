//! Brings a schema into the normal form.

use serde_json::Value as Json;

use crate::node::{Content, Node};

pub const SCHEMAS: &str = "#/components/schemas/";

/// The only key of the schema that stands where one contains itself. Any value fits it.
pub const RECURSIVE: &str = "x-recursive";

/// Schemas that all refer to one another have no copy of a usable size.
const MAX_REFERENCES: usize = 20_000;
const MAX_DEPTH: usize = 24;

/// Beside a `$ref`, these make another type than its target's.
const STRUCTURE: [&str; 4] = ["additionalProperties", "items", "properties", "required"];

pub fn normalise(root: &Node, schema: &Node) -> Node {
    let mut expansion = Expansion {
        root,
        within: Vec::new(),
        followed: 0,
    };
    expansion.schema(schema)
}

struct Expansion<'a> {
    root: &'a Node,
    /// The references that led here.
    within: Vec<String>,
    followed: usize,
}

impl Expansion<'_> {
    fn schema(&mut self, written: &Node) -> Node {
        match &written.content {
            Content::Map(_) => {}
            Content::Scalar(Json::Bool(true)) => return Node::of(written.line, []),
            _ => return Node::broken(written.blame("a schema must be keys with values")),
        }
        let mut own = written.with_parts(|key, part| match key {
            "items" | "not" => self.schema(part),
            "additionalProperties" if part.map().is_some() => self.schema(part),
            "properties" | "allOf" | "anyOf" | "oneOf" => {
                part.with_parts(|_, inner| self.schema(inner))
            }
            _ => part.clone(),
        });
        respell(&mut own);
        let mut parts = Vec::from_iter(own.remove("$ref").map(|target| self.follow(&target)));
        if own.get("allOf").is_some_and(|all| !all.items().is_empty()) {
            parts.extend(own.remove("allOf").iter().flat_map(Node::items).cloned());
        }
        for key in ["oneOf", "anyOf"] {
            parts.extend(simplify_choice(&mut own, key));
        }
        let name = match &parts[..] {
            [only] if STRUCTURE.iter().all(|key| own.get(key).is_none()) => only.name.clone(),
            _ => None,
        };
        Node {
            line: written.line,
            name,
            ..parts
                .into_iter()
                .rev()
                .fold(own, |later, earlier| merged(earlier, later))
        }
    }

    fn follow(&mut self, reference: &Node) -> Node {
        let target = match self.root.target(reference) {
            Ok(target) => target,
            Err(problem) => return Node::broken(problem),
        };
        let text = reference.as_str().unwrap_or_default();
        if self.within.iter().any(|outer| outer == text) {
            let line = reference.line;
            return Node::of(line, [(RECURSIVE, Node::new(line, true))]);
        }
        self.followed += 1;
        if self.followed > MAX_REFERENCES || self.within.len() > MAX_DEPTH {
            return Node::broken(reference.blame("too many references lead to this one"));
        }
        self.within.push(text.to_owned());
        let mut schema = self.schema(target);
        self.within.pop();
        let name = text
            .strip_prefix(SCHEMAS)
            .filter(|name| !name.contains('/'));
        schema.name = schema.name.or(name.map(str::to_owned));
        schema
    }
}

/// Spells the keywords of OpenAPI 3.1 as 3.0 does.
fn respell(schema: &mut Node) {
    if let Some(only) = schema.remove("const") {
        schema.set("enum", Node::list(only.line, [only]));
    }
    if let Some(types) = schema
        .get("type")
        .filter(|ty| !ty.items().is_empty())
        .cloned()
    {
        schema.remove("type");
        let choices = types.items().iter();
        let choices = choices.map(|ty| Node::of(ty.line, [("type", ty.clone())]));
        let choices = Node::list(types.line, choices);
        let key = ["anyOf", "oneOf"]
            .into_iter()
            .find(|key| schema.get(key).is_none());
        schema.set(key.unwrap_or("type"), choices);
    }
    for (exclusive, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        let Some(limit) = schema
            .get(exclusive)
            .filter(|one| number(one).is_some())
            .cloned()
        else {
            continue;
        };
        schema.remove(exclusive);
        if (schema.get(bound)).is_none_or(|other| !is_tighter(bound, other, &limit)) {
            schema.set(exclusive, Node::new(limit.line, true));
            schema.set(bound, limit);
        }
    }
    let choices = schema.get("enum").map_or(&[][..], Node::items);
    let first = choices
        .iter()
        .filter_map(Node::scalar)
        .find(|one| !one.is_null());
    let implied = first.map(type_of).filter(|ty| {
        let fits = |one: &Json| one.is_null() || type_of(one) == *ty;
        choices.iter().all(|one| one.scalar().is_some_and(fits))
    });
    let has_type = ["type", "$ref", "allOf", "anyOf"]
        .iter()
        .any(|key| schema.get(key).is_some());
    if let (Some(ty), false) = (implied, has_type) {
        schema.set("type", Node::new(schema.line, ty));
    }
}

fn type_of(scalar: &Json) -> &'static str {
    match scalar {
        Json::Bool(_) => "boolean",
        Json::Number(number) if number.is_f64() => "number",
        Json::Number(_) => "integer",
        _ => "string",
    }
}

/// Takes null out of the choices under `key`, and gives what the rest have in common.
fn simplify_choice(schema: &mut Node, key: &str) -> Option<Node> {
    let written = schema
        .get(key)
        .filter(|one| !one.items().is_empty())?
        .clone();
    let line = written.line;
    let (nulls, choices): (Vec<_>, Vec<_>) =
        (written.items().iter().cloned()).partition(|one| one.text("type") == Some("null"));
    if !nulls.is_empty() {
        schema.set("nullable", Node::new(line, true));
    }
    if choices.len() <= 1 {
        schema.remove(key);
        schema.remove("discriminator");
        return choices.into_iter().next();
    }
    schema.set(key, Node::list(line, choices.clone()));
    let ty = choices[0].text("type")?;
    if ["object", "array"].contains(&ty) || choices.iter().any(|one| one.text("type") != Some(ty)) {
        return None;
    }
    let mut common = Node::of(line, [("type", Node::new(line, ty))]);
    let is_words = |one: &Node| {
        let plain = ["type", "enum", "description", "title"];
        one.get("enum").is_some() && one.entries().all(|(key, _)| plain.contains(&key))
    };
    if choices.iter().all(is_words) {
        let words = choices.iter().filter_map(|one| one.get("enum"));
        common.set(
            "enum",
            Node::list(line, words.flat_map(Node::items).cloned()),
        );
        schema.remove(key);
    }
    Some(common)
}

fn number(node: &Node) -> Option<f64> {
    node.scalar()?.as_f64()
}

fn is_tighter(bound: &str, one: &Node, other: &Node) -> bool {
    if bound.starts_with("min") {
        number(one) > number(other)
    } else {
        number(one) < number(other)
    }
}

/// The schema of the values that fit both. In prose, the later one wins.
fn merged(mut schema: Node, mut later: Node) -> Node {
    for (bound, exclusive) in [
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
    ] {
        match (schema.get(bound), later.get(bound)) {
            (Some(old), Some(new)) if is_tighter(bound, old, new) => drop(later.remove(exclusive)),
            (Some(old), Some(new)) if is_tighter(bound, new, old) => drop(schema.remove(exclusive)),
            _ => {}
        }
    }
    schema.problem = schema.problem.or(later.problem.take());
    for (key, new) in later.entries() {
        let both = match schema.get(key) {
            Some(old) => both(key, old, new),
            None => Some(new.clone()),
        };
        match both {
            Some(both) => schema.set(key, both),
            None => {
                let cause = format!("this `{key}` cannot be merged with another of the same value");
                schema.problem.get_or_insert(new.blame(cause));
            }
        }
    }
    schema
}

/// One keyword that says what two do, if there is such.
fn both(key: &str, old: &Node, new: &Node) -> Option<Node> {
    let is_in = |list: &Node, one: &Node| list.items().iter().any(|item| item.json() == one.json());
    Some(match key {
        _ if old.json() == new.json() => old.clone(),
        "properties" if old.map().is_some() && new.map().is_some() => {
            let mut fields = old.clone();
            for (name, field) in new.entries() {
                let merged = old.get(name).and_then(|known| both("items", known, field));
                fields.set(name, merged.unwrap_or_else(|| field.clone()));
            }
            fields
        }
        "items" | "additionalProperties" if old.map().is_some() && new.map().is_some() => Node {
            name: None,
            ..merged(old.clone(), new.clone())
        },
        "required" if matches!(new.content, Content::List(_)) => {
            let more = new.items().iter().filter(|one| !is_in(old, one));
            Node::list(new.line, old.items().iter().chain(more).cloned())
        }
        "enum" => Node::list(
            new.line,
            new.items().iter().filter(|one| is_in(old, one)).cloned(),
        ),
        _ if key.starts_with("min") || key.starts_with("max") => {
            if is_tighter(key, old, new) { old } else { new }.clone()
        }
        "type" => {
            let types = [old, new].map(Node::as_str);
            let is_whole = types.contains(&Some("integer")) && types.contains(&Some("number"));
            is_whole.then(|| Node::new(new.line, "integer"))?
        }
        "format" if old.as_str() == Some("password") => old.clone(),
        "deprecated" | "readOnly" | "writeOnly" | "uniqueItems" | "exclusiveMinimum"
        | "exclusiveMaximum" => Node::new(new.line, true),
        "pattern" | "not" | "multipleOf" | "oneOf" | "anyOf" => return None,
        _ => new.clone(),
    })
}
