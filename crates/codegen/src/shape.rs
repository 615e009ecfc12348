//! What the document says about one value: its form, meaning and constraints.

use std::cell::Cell;

use document::{Node, Problem, RECURSIVE, nearest};
use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::conventions::STATUS;
use crate::keywords::{Keys, is_near_miss};
use crate::rules::Rules;
use crate::yaml::Location;

const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "array", "object"];
const TIME: &str = "date-time";
const PASSWORD: &str = "password";

#[derive(Clone, Default)]
pub struct Shape {
    pub form: Form,
    /// The schema's name in the document, if it has one.
    pub name: Option<String>,
    pub line: u64,
    pub description: String,
    /// Whether the object or operation that holds this value requires it.
    pub required: bool,
    pub nullable: bool,
    pub sensitive: bool,
    /// Requests take it and no answer shows it.
    pub is_never_shown: bool,
    pub is_deprecated: bool,
    /// A request that leaves the field out keeps its value.
    pub is_kept_if_omitted: bool,
    pub default: Option<Json>,
    pub rules: Rules,
    /// Why the form is [`Form::Any`], in words that follow "it".
    pub vagueness: Option<&'static str>,
    /// Those of this schema itself. They stop the build only if an override reaches it.
    pub problems: Vec<Problem>,
    /// An override takes it as JSON text, so the client must pass it through whole.
    pub is_opaque: Cell<bool>,
}

#[derive(Clone, Default)]
pub enum Form {
    #[default]
    Any,
    String,
    Time,
    Integer,
    Number,
    Bool,
    List(Box<Shape>),
    Map(Box<Shape>),
    Object(IndexMap<String, Shape>),
}

/// One schema can serve both, and then `readOnly` and `writeOnly` tell their fields apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Request,
    Response,
}

impl Shape {
    pub fn read(schema: &Node, side: Side) -> Self {
        let mut keys = Keys::of(schema);
        let format = format(&mut keys);
        let (form, vagueness) = match form(&mut keys, format, side) {
            Ok(form) => (form, None),
            Err(vagueness) => (Form::Any, Some(vagueness)),
        };
        let holds_secrets = matches!(&form, Form::List(one) | Form::Map(one) if one.sensitive);
        let is_never_shown = keys.flag("writeOnly");
        // The object that holds a read-only field has left it out of requests.
        keys.flag("readOnly");
        // These are about the schema's text, or about an encoding other than JSON.
        keys.pass_over(&["$schema", "xml"]);
        Self {
            name: schema.name.clone(),
            line: schema.line,
            description: prose(schema),
            nullable: keys.flag("nullable"),
            sensitive: format == Some(PASSWORD) || is_never_shown || holds_secrets,
            is_never_shown,
            is_deprecated: keys.flag("deprecated"),
            is_kept_if_omitted: keys.flag("x-kept-if-omitted"),
            default: keys.take("default").map(Node::json),
            rules: Rules::read(&mut keys, &form),
            form,
            vagueness,
            problems: keys.finish(),
            ..Self::default()
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&String, &Shape)> {
        let fields = match &self.form {
            Form::Object(fields) => Some(fields),
            _ => None,
        };
        fields.into_iter().flatten()
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.fields()
            .find(|(key, _)| *key == name)
            .map(|(_, shape)| shape)
    }

    pub fn has_secret_fields(&self) -> bool {
        match &self.form {
            Form::List(element) | Form::Map(element) => element.has_secret_fields(),
            _ => (self.fields()).any(|(_, field)| field.sensitive || field.has_secret_fields()),
        }
    }

    /// The field `status`, or else the one whose documented values `fit`.
    pub fn status_field(&self, fit: impl Fn(&[String]) -> bool) -> &str {
        let mut others = self.element().fields();
        let found = others.find(|(_, field)| fit(&field.rules.one_of));
        let found = found.filter(|_| self.element().field(STATUS).is_none());
        found.map_or(STATUS, |(name, _)| name)
    }

    /// As [`status_field`](Self::status_field), for one that can have any of these values.
    pub fn status_field_with(&self, words: &[String]) -> &str {
        self.status_field(|values| words.iter().any(|word| values.contains(word)))
    }

    /// The shape of a list's elements, or else this one.
    pub fn element(&self) -> &Self {
        match &self.form {
            Form::List(element) => element,
            _ => self,
        }
    }

    /// Follows a dotted path, through lists too.
    pub fn find(&self, path: &str) -> Option<&Self> {
        let mut names = path.split('.').filter(|name| !name.is_empty());
        names.try_fold(self, |shape, name| shape.element().field(name))
    }

    /// As [`find`](Self::find), reporting a field that `owner` lacks.
    pub fn require(&self, path: &str, owner: &str, location: &Location) -> Option<&Self> {
        let mut names = path.split('.').filter(|name| !name.is_empty());
        names.try_fold(self, |shape, name| {
            let valid = shape.element().fields().map(|(key, _)| key);
            let found = shape.element().field(name);
            found.or_else(|| location.unknown(&format!("field of {owner} named"), name, valid))
        })
    }

    /// What a request holds for a value that is not set; `None` leaves the field out.
    ///
    /// The API reads an omitted field as zero, so zero is spelled out wherever it is valid.
    pub fn unset(&self) -> Option<Json> {
        if self.nullable {
            return Some(Json::Null);
        }
        // No read can give such a secret back, and a zero would erase it.
        if self.is_never_shown && !self.required {
            return None;
        }
        let zero = match self.form {
            Form::String => Json::from(""),
            Form::Integer | Form::Number => Json::from(0),
            Form::Bool => Json::from(false),
            Form::List(_) => Json::Array(Vec::new()),
            _ => return None,
        };
        (self.required || self.default.is_none() && self.rules.admit_zero(&zero)).then_some(zero)
    }
}

/// The `description`, on one line.
pub fn prose(holder: &Node) -> String {
    let words = holder
        .text("description")
        .unwrap_or_default()
        .split_whitespace();
    words.collect::<Vec<_>>().join(" ")
}

/// Anyone may coin a format, and the API checks it. Only two change what the provider does.
fn format<'a>(keys: &mut Keys<'a>) -> Option<&'a str> {
    let format = keys.text("format")?;
    if let Some(meant) = [TIME, PASSWORD]
        .into_iter()
        .find(|one| is_near_miss(format, one))
    {
        keys.refuse(
            "format",
            format!("there is no format `{format}`; the nearest is `{meant}`"),
        );
    }
    Some(format)
}

/// Fails with the reason why the value has no one form.
fn form(keys: &mut Keys, format: Option<&str>, side: Side) -> Result<Form, &'static str> {
    let (ty, items) = (keys.text("type"), keys.take("items"));
    let (fields, has_fields) = fields(keys, side);
    let values = keys
        .take("additionalProperties")
        .filter(|one| one.map().is_some());
    let is_recursive = keys.flag(RECURSIVE);
    // Choices of one scalar type have that `type`, and the API tells them apart.
    let has_choices = keys.list("oneOf").len() + keys.list("anyOf").len() > 0;
    keys.pass_over(&["discriminator"]);
    let inner = |schema| Box::new(Shape::read(schema, side));
    Ok(match ty {
        Some("string") if format == Some(TIME) => Form::Time,
        Some("string") => Form::String,
        Some("integer") => Form::Integer,
        Some("number") => Form::Number,
        Some("boolean") => Form::Bool,
        _ if has_choices => return Err("has several forms (`oneOf` or `anyOf`)"),
        _ if is_recursive => return Err("contains itself"),
        Some("array") | None if items.is_some() => Form::List(items.map(inner).unwrap_or_default()),
        Some("array") => return Err("is a list of anything"),
        Some("object") | None => match values {
            Some(values) if !has_fields => Form::Map(inner(values)),
            Some(values) if values.entries().next().is_some() => {
                return Err("has both fixed and free keys");
            }
            None if ty.is_none() && !has_fields => return Err("can hold anything"),
            _ => Form::Object(fields),
        },
        Some(other) => {
            keys.refuse(
                "type",
                format!("there is no type `{other}`{}", nearest(other, TYPES)),
            );
            Form::Any
        }
    })
}

/// Those of this side, and whether the schema has any at all.
fn fields(keys: &mut Keys, side: Side) -> (IndexMap<String, Shape>, bool) {
    let (all, required) = (keys.entries("properties"), keys.list("required"));
    let names = || all.iter().map(|(name, _)| *name);
    // Every field of an answer may be missing anyway.
    for entry in required
        .iter()
        .filter(|_| side == Side::Request && !all.is_empty())
    {
        let name = entry.as_str().unwrap_or_default();
        if !names().any(|known| known == name) {
            keys.add([entry.blame(format!(
                "there is no property `{name}`{}",
                nearest(name, names())
            ))]);
        }
    }
    let excluded = match side {
        Side::Request => "readOnly",
        Side::Response => "writeOnly",
    };
    let own = (all.iter())
        .filter(|(_, field)| field.get(excluded).is_none_or(|flag| flag.json() != true));
    let fields = own.map(|(name, field)| {
        let shape = Shape {
            required: required.iter().any(|one| one.as_str() == Some(name)),
            ..Shape::read(field, side)
        };
        ((*name).to_owned(), shape)
    });
    (fields.collect(), !all.is_empty())
}
