//! Document and overrides to model: infers what the document says, and checks the rest.

mod attributes;
pub mod describe;
mod drafts;
mod inputs;
mod resource;
mod steps;
mod views;

use std::cell::RefCell;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::Files;
use crate::api::{Api, Operation};
use crate::functions::Functions;
use crate::model::{Provider, Resource, Role, UsedOperation};
use crate::overrides::{Loaded, Override};
use crate::shape::Shape;
use crate::yaml::Place;
use drafts::Draft;

/// The operation that checks the token when the provider is configured.
const TOKEN_CHECK: &str = "whoami";

/// Everything that the inference of one override works from.
struct Inference<'a> {
    api: &'a Api,
    functions: &'a Functions,
    all: &'a [Loaded<'a>],
    keys: &'a Override,
    place: Place<'a>,
    name: &'a str,
    role: Role,
    parent: Option<(&'a Override, &'a Resource)>,
    /// The object as the main read shows it.
    object: Shape,
    drafts: IndexMap<String, Draft<'a>>,
    used: RefCell<BTreeSet<String>>,
}

pub fn provider(api: &Api, functions: &Functions, all: &[Loaded], sources: &Files) -> Provider {
    let mut order: Vec<_> = all
        .iter()
        .filter_map(|file| Some((file.keys.as_ref()?, &file.place)))
        .collect();
    // A child needs its parent's model.
    order.sort_by_key(|(keys, _)| keys.parent.is_some());
    let mut resources: Vec<Resource> = Vec::new();
    for (keys, place) in order {
        let inference = Inference::new(api, functions, all, keys, place, &resources);
        let Some(resource) = inference.map(|inference| inference.resource(sources)) else {
            continue;
        };
        if let Some(twin) = resources.iter().find(|other| other.name == resource.name) {
            place.mistake(format!("{} defines `{}` too", twin.source, twin.name));
        }
        resources.push(resource);
    }
    resources.sort_by(|a, b| a.name.cmp(&b.name));
    let operations = api.operations.values().map(|operation| UsedOperation {
        operation: operation.clone(),
        users: users(&operation.id, &resources),
    });
    Provider {
        operations: operations.collect(),
        resources,
    }
}

fn users(operation: &str, resources: &[Resource]) -> Vec<String> {
    let users = resources
        .iter()
        .filter(|one| one.operations.iter().any(|id| id == operation));
    let provider = (operation == TOKEN_CHECK).then(|| "provider".to_owned());
    provider
        .into_iter()
        .chain(users.map(|one| views::type_name(&one.name)))
        .collect()
}

impl<'a> Inference<'a> {
    fn new(
        api: &'a Api,
        functions: &'a Functions,
        all: &'a [Loaded<'a>],
        keys: &'a Override,
        place: &Place<'a>,
        earlier: &'a [Resource],
    ) -> Option<Self> {
        let (name, role) = match (&keys.resource, &keys.data_source, &keys.action) {
            (Some(name), None, None) => (name, Role::Resource),
            (None, Some(name), None) => (name, Role::Query),
            (None, None, Some(name)) => (name, Role::Action),
            _ => {
                place.mistake("give exactly one of `resource`, `data_source` and `action`");
                return None;
            }
        };
        if !is_identifier(name) {
            place.mistake(format!(
                "`{name}` is no valid name; use lower case, digits and `_`"
            ));
            return None;
        }
        let mut inference = Self {
            api,
            functions,
            all,
            keys,
            place: place.clone(),
            name,
            role,
            parent: None,
            object: Shape::default(),
            drafts: IndexMap::new(),
            used: RefCell::default(),
        };
        if let Some(parent) = &keys.parent {
            let place = place.at("parent").at("resource");
            let keys = inference.other_resource(&parent.resource, &place)?;
            if keys.parent.is_some() || keys.id.is_none() {
                place.mistake("a parent needs an `id`, and can have no parent itself");
                return None;
            }
            inference.parent = Some((
                keys,
                earlier.iter().find(|one| one.name == parent.resource)?,
            ));
        }
        inference.object = inference.main_object()?;
        inference.draft_attributes();
        Some(inference)
    }

    fn other_resource(&self, name: &str, place: &Place) -> Option<&'a Override> {
        let name_of = |file: &Loaded<'a>| file.place.json()["resource"].as_str();
        match self.all.iter().find(|file| name_of(file) == Some(name)) {
            Some(file) => file.keys.as_ref(),
            None => place.unknown("resource", name, self.all.iter().filter_map(name_of)),
        }
    }

    fn operation(&self, id: &str, place: &Place) -> Option<&'a Operation> {
        let operation = self.api.operation(id, place)?;
        self.used.borrow_mut().insert(operation.id.clone());
        Some(operation)
    }

    /// Resolves `operation` or `operation.field.field` to a GET, the path and the shape there.
    fn reading<'r>(
        &self,
        reference: &'r str,
        place: &Place,
    ) -> Option<(&'a Operation, &'r str, &'a Shape)> {
        let (id, path) = reference.split_once('.').unwrap_or((reference, ""));
        let operation = self.operation(id, place)?;
        if operation.method != "GET" {
            place.mistake(format!(
                "`{id}` is a {}, and only a GET can be read",
                operation.method
            ));
        }
        let shape = operation
            .answer
            .require(path, &format!("`{id}`'s answer"), place)?;
        Some((operation, path, shape))
    }

    fn main_read(&self) -> Option<(&'a str, Place<'a>)> {
        let (read, place) = (&self.keys.read, self.place.at("read"));
        let list = read.list.as_deref().map(|list| (list, place.at("list")));
        list.or(read.get.as_deref().map(|get| (get, place.at("get"))))
    }

    fn main_object(&self) -> Option<Shape> {
        match self.main_read() {
            Some((reference, place)) => Some(self.reading(reference, &place)?.2.element().clone()),
            None if self.role == Role::Resource => {
                self.place
                    .at("read")
                    .mistake("a resource needs `read.list` or `read.get`");
                None
            }
            None => Some(Shape::default()),
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

fn first_segment(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}
