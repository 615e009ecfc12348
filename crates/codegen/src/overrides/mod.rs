//! Reads the files in `schema-overrides/`.

pub mod implied;
mod keys;
mod structure;

use std::sync::LazyLock;

pub use keys::*;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::CONVENTIONS;
use crate::mistakes::Mistakes;
use crate::yaml::{File, Location};

pub struct Loaded<'a> {
    pub location: Location<'a>,
    /// `None` if the file has mistakes, which are reported already.
    pub keys: Option<Override>,
}

pub static JSON_SCHEMA: LazyLock<Json> =
    LazyLock::new(|| schemars::schema_for!(Override).to_value());

pub fn parse<'a>(
    sources: impl Iterator<Item = (&'a str, &'a str)>,
    mistakes: &'a Mistakes,
) -> Vec<File<'a>> {
    let parse = |(path, text): (&'a str, _)| {
        if path.ends_with(".yaml") || path.ends_with(".yml") {
            return File::parse(path, text, mistakes);
        }
        mistakes.add(
            path,
            1,
            "the name of an override must end in `.yaml`; rename or move this file",
        );
        None
    };
    let overrides = sources.filter(|(path, _)| *path != CONVENTIONS);
    overrides.filter_map(parse).collect()
}

pub fn load<'a>(files: &'a [File<'a>]) -> Vec<Loaded<'a>> {
    let load = |location: Location<'a>| Loaded {
        keys: checked(&location, &JSON_SCHEMA),
        location,
    };
    files.iter().map(File::root).map(load).collect()
}

/// A file's keys, or `None` after reporting each that does not fit their JSON Schema.
pub fn checked<T: DeserializeOwned>(root: &Location, schema: &Json) -> Option<T> {
    let keys = structure::check(root, schema).then(|| T::deserialize(root.json()))?;
    keys.map_err(|error| root.mistake(error.to_string())).ok()
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::Many(many) => many,
            Self::One(one) => std::slice::from_ref(one),
        }
    }
}

impl Status {
    /// The word that stands for all those of `ready`.
    pub fn first_ready(&self) -> &str {
        self.ready.as_slice().first().map_or("", String::as_str)
    }
}

impl Attribute {
    pub fn is_json(&self) -> bool {
        matches!(self.ty, Some(TypeName::Json))
    }
}

impl Short<Step> {
    pub fn expanded(&self) -> Step {
        match self {
            Self::Name(operation) => Step {
                operation: operation.clone(),
                ..Step::default()
            },
            Self::Full(step) => (**step).clone(),
        }
    }
}

impl Short<Attribute> {
    pub fn expanded(&self) -> Attribute {
        match self {
            Self::Name(field) => Attribute {
                field: Some(OneOrMany::One(field.clone())),
                ..Attribute::default()
            },
            Self::Full(attribute) => (**attribute).clone(),
        }
    }
}
