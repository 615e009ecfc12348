//! The operations of the OpenAPI document.

use heck::ToShoutySnakeCase;
use indexmap::IndexMap;
use openapiv3::{OpenAPI, Parameter, Response};
use serde::de::DeserializeOwned;

use crate::keywords::{self, METHODS};
use crate::shape::Shape;
use crate::yaml::Location;

pub const JSON: &str = "application/json";

pub struct Api {
    pub operations: IndexMap<String, Operation>,
}

#[derive(Clone)]
pub struct Operation {
    pub id: String,
    pub method: String,
    pub path: String,
    /// In the order that progenitor's methods take them.
    pub parameters: Vec<ApiParameter>,
    pub body: Option<Shape>,
    pub media: Media,
    pub answer: Shape,
}

#[derive(Clone)]
pub struct ApiParameter {
    pub name: String,
    pub in_path: bool,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Media {
    Json,
    Text,
    Nothing,
}

/// The API's two ways to page, told apart by their field names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paging {
    Whole,
    Cursor,
    Numbered,
}

impl Api {
    pub fn read(root: Location) -> Option<Self> {
        let version = root.json()["openapi"].as_str().unwrap_or_default();
        if !version.starts_with("3.0.") {
            root.at("openapi")
                .mistake("the document must start with `openapi: 3.0.3`");
            return None;
        }
        // The generator's own checks come first: openapiv3 names no line, and often no cause.
        for (_, schema) in root.at("components").at("schemas").entries() {
            Shape::read(&schema);
        }
        let mut operations = IndexMap::new();
        for (path, item) in root.at("paths").entries() {
            keywords::check_path(&item);
            for (method, location) in item.entries().filter(|(key, _)| METHODS.contains(key)) {
                keywords::check_operation(&location);
                let Some(id) = operation_id(&location) else {
                    continue;
                };
                if operations
                    .keys()
                    .any(|other: &String| other.to_shouty_snake_case() == id.to_shouty_snake_case())
                {
                    location
                        .at("operationId")
                        .mistake(format!("`{id}` names two operations"));
                }
                operations.insert(id.to_owned(), Operation::read(id, method, path, &item));
            }
        }
        is_valid(&root).then_some(Self { operations })
    }

    pub fn operation(&self, id: &str, location: &Location) -> Option<&Operation> {
        let found = self.operations.get(id);
        found.or_else(|| location.unknown("operation", id, self.operations.keys()))
    }

    /// Resolves `operation` or `operation.field.field` to a GET, the path and the shape there.
    pub fn reading<'r>(
        &self,
        reference: &'r str,
        location: &Location,
    ) -> Option<(&Operation, &'r str, &Shape)> {
        let (id, path) = reference.split_once('.').unwrap_or((reference, ""));
        let operation = self.operation(id, location)?;
        if operation.method != "GET" {
            location.mistake(format!(
                "`{id}` is a {}, and only a GET can be read",
                operation.method
            ));
            return None;
        }
        let shape = operation
            .answer
            .require(path, &format!("`{id}`'s answer"), location)?;
        Some((operation, path, shape))
    }
}

fn operation_id<'a>(operation: &Location<'a>) -> Option<&'a str> {
    let Some(id) = operation.json()["operationId"].as_str() else {
        operation.mistake("this operation needs an `operationId`");
        return None;
    };
    let is_name = id.starts_with(|first: char| first.is_ascii_alphabetic())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if !is_name {
        operation
            .at("operationId")
            .mistake("an id is made of letters and digits, such as `listClusters`");
    }
    Some(id)
}

/// The placeholders of a path and its parameters must agree.
fn check_placeholders(path: &str, parameters: &[ApiParameter], item: &Location) {
    let placeholders = || {
        path.split('{')
            .skip(1)
            .map(|rest| rest.split('}').next().unwrap_or(rest))
    };
    let declared = || {
        parameters
            .iter()
            .filter(|one| one.in_path)
            .map(|one| one.name.as_str())
    };
    if let Some(name) = placeholders().find(|name| !declared().any(|one| one == *name)) {
        item.mistake(format!(
            "`{{{name}}}` needs a parameter of that name with `in: path`"
        ));
    } else if let Some(name) = declared().find(|name| !placeholders().any(|one| one == *name)) {
        item.mistake(format!(
            "this path lacks `{{{name}}}`, which its parameters declare"
        ));
    }
}

/// Asks openapiv3 about ever larger parts, until one is refused.
fn is_valid(root: &Location) -> bool {
    let items = root
        .at("paths")
        .entries()
        .flat_map(|(_, item)| item.entries());
    let mut operations = items
        .filter(|(key, _)| METHODS.contains(key))
        .map(|(_, operation)| operation);
    let responses_are_valid = |operation: &Location| {
        operation
            .at("responses")
            .entries()
            .all(|(_, response)| typed::<Response>(&resolved(response)).is_some())
    };
    !root.is_spoilt()
        && operations
            .all(|one| responses_are_valid(&one) && typed::<openapiv3::Operation>(&one).is_some())
        && typed::<OpenAPI>(root).is_some()
}

/// Has openapiv3 check one part, so that its complaint gets that part's line.
fn typed<T: DeserializeOwned>(location: &Location) -> Option<T> {
    let parsed = T::deserialize(location.json());
    parsed
        .map_err(|error| location.mistake(format!("not valid OpenAPI: {error}")))
        .ok()
}

fn resolved<'a>(location: Location<'a>) -> Location<'a> {
    let reference = location.json()["$ref"].as_str();
    reference
        .and_then(|target| location.follow(target))
        .unwrap_or(location)
}

impl Operation {
    fn read(id: &str, method: &str, path: &str, item: &Location) -> Self {
        let location = item.at(method);
        let listed = item
            .at("parameters")
            .elements()
            .chain(location.at("parameters").elements());
        let mut parameters: Vec<_> = listed.filter_map(|p| parameter(&resolved(p))).collect();
        let position = |name: &str| path.find(&format!("{{{name}}}"));
        parameters.sort_by_key(|p| {
            (
                !p.in_path,
                position(&p.name).filter(|_| p.in_path),
                p.name.clone(),
            )
        });
        if !item.is_spoilt() {
            check_placeholders(path, &parameters, item);
        }

        let request = resolved(location.at("requestBody"));
        let body = (!request.json().is_null()).then(|| {
            let schema = request.at("content").at(JSON).at("schema");
            if schema.json().is_null() {
                request.mistake(format!("a request body needs an `{JSON}` schema"));
                return Shape::default();
            }
            Shape::read(&schema)
        });
        let success = location
            .at("responses")
            .entries()
            .find(|(status, _)| status.starts_with('2'));
        if success.is_none() {
            location
                .at("responses")
                .mistake("this operation needs a 2xx response");
        }
        let content =
            success.and_then(|(_, response)| resolved(response).at("content").entries().next());
        let (media, answer) = match content {
            Some((JSON, content)) => (Media::Json, Shape::read(&content.at("schema"))),
            Some((other, content)) => {
                if !other.starts_with("text/") && !other.ends_with("yaml") {
                    content.unknown::<(), _>("supported media type", other, [JSON, "text/plain"]);
                }
                (Media::Text, Shape::read(&content.at("schema")))
            }
            None => (Media::Nothing, Shape::default()),
        };
        Self {
            id: id.to_owned(),
            method: method.to_uppercase(),
            path: path.to_owned(),
            parameters,
            body,
            media,
            answer,
        }
    }

    pub fn constant(&self) -> String {
        self.id.to_shouty_snake_case()
    }

    pub fn request_fields(&self) -> impl Iterator<Item = (&String, &Shape)> {
        self.body.iter().flat_map(Shape::fields)
    }

    pub fn paging(&self) -> Paging {
        let takes = |name| self.parameters.iter().any(|p| p.name == name);
        let gives = |name| self.answer.field(name).is_some();
        if takes("token") && gives("next_token") {
            Paging::Cursor
        } else if takes("page") && takes("page_size") && gives("total") {
            Paging::Numbered
        } else {
            Paging::Whole
        }
    }

    /// The parameters that the caller supplies; the runtime adds those for paging.
    pub fn own_parameters(&self) -> impl Iterator<Item = &ApiParameter> {
        let paging: &[&str] = match self.paging() {
            Paging::Whole => &[],
            Paging::Cursor => &["token"],
            Paging::Numbered => &["page", "page_size"],
        };
        self.parameters
            .iter()
            .filter(move |p| !paging.contains(&&*p.name))
    }
}

fn parameter(location: &Location) -> Option<ApiParameter> {
    keywords::check_parameter(location);
    let (data, in_path) = match typed(location)? {
        Parameter::Path { parameter_data, .. } => (parameter_data, true),
        Parameter::Query { parameter_data, .. } => (parameter_data, false),
        _ => {
            location.mistake("only path and query parameters are supported");
            return None;
        }
    };
    let shape = Shape {
        required: data.required,
        description: data.description.unwrap_or_default(),
        ..Shape::read(&location.at("schema"))
    };
    Some(ApiParameter {
        name: data.name,
        in_path,
        shape,
    })
}
