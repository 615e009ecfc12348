//! Document and overrides to model: infers what the document says, and checks the rest.

mod attributes;
pub mod describe;
mod drafts;
mod fit;
mod inputs;
mod origins;
mod pairing;
mod resource;
mod steps;
mod views;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::api::{Api, Operation};
use crate::functions::Functions;
use crate::model::{Provider, Resource, Role, UsedOperation};
use crate::overrides::{Loaded, Override};
use crate::shape::{Form, Shape};
use crate::yaml::Place;
use crate::{Files, OVERRIDES};
use drafts::Draft;
pub use views::type_name;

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
    /// An operation that brings attributes is unknown, so a missing one proves nothing.
    lacks_operation: Cell<bool>,
    /// The operations whose parameters are being resolved.
    resolving: RefCell<Vec<String>>,
    sources: &'a Files,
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
        let inference = Inference::new(api, functions, all, keys, place, &resources, sources);
        let Some(resource) = inference.map(Inference::resource) else {
            continue;
        };
        check_unique(&resource, &resources, place);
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

/// A resource also takes its plural, for a data source.
fn check_unique(resource: &Resource, earlier: &[Resource], place: &Place) {
    for other in earlier {
        let mut shared = resource.views.iter().filter(|view| {
            other
                .views
                .iter()
                .any(|one| one.type_name == view.type_name)
        });
        if let Some(view) = shared.next() {
            let key = ["resource", "data_source", "action"]
                .into_iter()
                .find(|key| place.json().get(key).is_some());
            place
                .at(key.unwrap_or_default())
                .mistake(format!("{} defines `{}` too", other.source, view.type_name));
        }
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
        sources: &'a Files,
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
            lacks_operation: Cell::new(false),
            resolving: RefCell::default(),
            sources,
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
            // The file that should define it is reported already.
            None if self.is_unreadable(&format!("{OVERRIDES}/{name}.yaml")) => None,
            None => place.unknown("resource", name, self.all.iter().filter_map(name_of)),
        }
    }

    fn is_unreadable(&self, path: &str) -> bool {
        let is_loaded = self
            .all
            .iter()
            .any(|file| file.place.path() == path && file.keys.is_some());
        self.sources.contains_key(path) && !is_loaded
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
            return None;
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
        let Some((reference, place)) = self.main_read() else {
            let has_own_reads = self
                .keys
                .attributes
                .values()
                .any(|one| one.expanded().from.is_some());
            if self.role == Role::Action || self.role == Role::Query && has_own_reads {
                return Some(Shape::default());
            }
            let key = if self.role == Role::Query {
                "data_source"
            } else {
                "resource"
            };
            self.place
                .at(key)
                .mistake("this needs `read.list` or `read.get`");
            return None;
        };
        let (_, _, shape) = self.reading(reference, &place)?;
        if self.keys.read.list.is_some() && !matches!(shape.form, Form::List(_)) {
            place.mistake(format!(
                "`{reference}` is not a list; add `.field` if the list is inside it"
            ));
            return None;
        }
        Some(shape.element().clone())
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
