//! What the document says about one value: its form, meaning and constraints.

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::keywords;
use crate::rules::Rules;
use crate::yaml::Location;

#[derive(Clone, Default)]
pub struct Shape {
    pub form: Form,
    pub description: String,
    /// Whether the object or operation that holds this value requires it.
    pub required: bool,
    pub nullable: bool,
    pub sensitive: bool,
    /// A request that leaves the field out keeps its value.
    pub is_kept_if_omitted: bool,
    pub default: Option<Json>,
    pub rules: Rules,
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

impl Shape {
    pub fn read(location: &Location) -> Self {
        Self::nested(location, &[])
    }

    /// `within` holds the references that led here.
    fn nested(location: &Location, within: &[&str]) -> Self {
        keywords::check_schema(location);
        let json = location.json();
        if let Some(reference) = json["$ref"].as_str() {
            if within.contains(&reference) {
                location.mistake("this schema contains itself, which Terraform cannot express");
                return Self::default();
            }
            let (target, within) = (location.follow(reference), [within, &[reference]].concat());
            return target.map_or_else(Self::default, |target| Self::nested(&target, &within));
        }
        let parts = location.at("allOf").elements();
        let parts = parts.map(|part| Self::nested(&part, within));
        let mut shape = parts.reduce(Self::extended).unwrap_or_else(|| Self {
            form: form(location, within),
            rules: Rules::read(location),
            ..Self::default()
        });
        if let Some(description) = json["description"].as_str() {
            shape.description = description.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        shape.nullable |= json["nullable"] == true;
        shape.is_kept_if_omitted |= json["x-kept-if-omitted"] == true;
        shape.sensitive |= json["format"] == "password";
        if let Form::List(element) | Form::Map(element) = &shape.form {
            shape.sensitive |= element.sensitive;
        }
        shape.default = json.get("default").cloned().or(shape.default);
        shape
    }

    fn extended(mut self, more: Self) -> Self {
        if let (Form::Object(fields), Form::Object(more)) = (&mut self.form, more.form) {
            fields.extend(more);
        }
        self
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
        let zero = match self.form {
            Form::String => Json::from(""),
            Form::Integer | Form::Number => Json::from(0),
            Form::Bool => Json::from(false),
            Form::List(_) => Json::Array(Vec::new()),
            _ => return None,
        };
        (self.required || self.default.is_none() && self.rules.admit_zero()).then_some(zero)
    }
}

fn form(location: &Location, within: &[&str]) -> Form {
    let json = location.json();
    let inner = |key| Box::new(Shape::nested(&location.at(key), within));
    match json["type"].as_str() {
        Some("string") if json["format"] == "date-time" => Form::Time,
        Some("string") => Form::String,
        Some("integer") => Form::Integer,
        Some("number") => Form::Number,
        Some("boolean") => Form::Bool,
        Some("array") => Form::List(inner("items")),
        Some("object") if json["additionalProperties"].is_object() => {
            Form::Map(inner("additionalProperties"))
        }
        Some("object") => object(location, within),
        None if json["properties"].is_object() => object(location, within),
        None => Form::Any,
        Some(other) => {
            let valid = ["string", "integer", "number", "boolean", "array", "object"];
            location
                .at("type")
                .unknown("type", other, valid)
                .unwrap_or_default()
        }
    }
}

fn object(location: &Location, within: &[&str]) -> Form {
    let required = strings(&location.json()["required"]);
    let fields = location.at("properties").entries().map(|(name, field)| {
        let shape = Shape {
            required: required.iter().any(|one| one == name),
            ..Shape::nested(&field, within)
        };
        (name.to_owned(), shape)
    });
    Form::Object(fields.collect())
}

pub fn strings(list: &Json) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Json::as_str).map(str::to_owned).collect()
}
