//! The Terraform type that the document gives an attribute.

use document::Problem;
use serde_json::Value as Json;

use super::attribute_name;
use super::drafts::Draft;
use super::scope::Scope;
use crate::model::{Collection, Type};
use crate::shape::{Form, Shape};

/// `object` gives the type of the object that the value is or holds.
pub fn documented(scope: &Scope, draft: &Draft, object: &dyn Fn() -> Type) -> Type {
    // A conversion stands between the attribute and the request.
    let request =
        (draft.request.iter()).filter(|_| draft.response.is_none() || draft.keys.convert.is_none());
    let shapes: Vec<_> = draft.response.iter().chain(request).collect();
    let Some((shape, why)) = shapes.iter().find_map(|one| Some((one, obstacle(one)?))) else {
        return shapes
            .first()
            .map_or(Type::String, |shape| of(shape, object));
    };
    let field = draft.fields.first().unwrap_or(&draft.name);
    let cause = format!(
        "the field `{field}` has no type that Terraform can hold: it {why}. {}",
        way_out(draft)
    );
    let problem = Problem {
        line: shape.line,
        cause,
    };
    (draft.location).mistake_in(scope.declaration.project.api.file, problem);
    Type::String
}

fn obstacle(shape: &Shape) -> Option<&'static str> {
    match &shape.form {
        Form::Any => Some(shape.vagueness.unwrap_or("can hold anything")),
        Form::Object(fields) if fields.is_empty() => Some("is a free-form object"),
        Form::Map(values) if values.element().fields().next().is_some() => {
            Some("is a map of objects")
        }
        Form::List(element) | Form::Map(element) => obstacle(element),
        _ => None,
    }
}

pub fn of(shape: &Shape, object: &dyn Fn() -> Type) -> Type {
    let collection =
        |collection, element| Type::Collection(collection, Box::new(of(element, object)));
    match &shape.form {
        Form::String | Form::Any => Type::String,
        Form::Time => Type::Time,
        Form::Integer | Form::Number => Type::Number,
        Form::Bool => Type::Bool,
        Form::List(element) => collection(Collection::List, element),
        Form::Map(element) => collection(Collection::Map, element),
        Form::Object(_) => object(),
    }
}

/// What to write in the override for a field that cannot be read as it is.
pub fn way_out(draft: &Draft) -> String {
    if let Some(outermost) = &draft.way_out {
        return outermost.clone();
    }
    let (file, name) = (draft.location.path(), &draft.name);
    let field = draft.fields.first().unwrap_or(name);
    let as_json = format!(
        "In {file}, write `{name}: {{ type: json }}` under `attributes` to take it as JSON text"
    );
    if draft.required {
        return format!("{as_json}; a request requires it, so it cannot be ignored");
    }
    let ignore = draft
        .response
        .as_ref()
        .map(|_| format!("`ignore: [{field}]`"));
    let unsend = draft
        .request
        .as_ref()
        .map(|_| format!("`send: {{ {field}: null }}`"));
    let keys: Vec<_> = ignore.into_iter().chain(unsend).collect();
    format!("{as_json}, or {} to do without it", keys.join(" and "))
}

/// A documented default as Terraform holds it: an object has every attribute, under its name.
pub fn planned_default(default: &Json, shape: &Shape) -> Json {
    match (&shape.form, default) {
        (Form::List(element), Json::Array(items)) => items
            .iter()
            .map(|item| planned_default(item, element))
            .collect(),
        (Form::Object(fields), Json::Object(given)) => {
            let planned = fields.iter().map(|(name, field)| {
                let value = given.get(name).or(field.default.as_ref());
                (
                    attribute_name(name),
                    value.map_or(Json::Null, |one| planned_default(one, field)),
                )
            });
            planned.collect()
        }
        _ => default.clone(),
    }
}
