//! What really exists, as the dashboard shows it: past faults, lag and the provider's code.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use cloider_sandbox::Sandbox;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;

use super::catalog::{TYPES, Type};
use super::terraform::{Instance, State};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    pub ty: &'static str,
    /// Empty at the top level.
    pub parent: String,
    pub id: String,
}

/// Each object with its fields. One that is being deleted is left out.
pub type Inventory = BTreeMap<Object, Json>;

impl Object {
    pub fn of(instance: &Instance) -> Self {
        let text = |name| {
            instance
                .values
                .get(name)
                .as_str()
                .unwrap_or_default()
                .to_owned()
        };
        let parent = instance.ty.resource().parent.as_ref();
        Self {
            ty: instance.ty.name,
            parent: parent
                .map(|parent| text(parent.attribute))
                .unwrap_or_default(),
            id: text("id"),
        }
    }

    pub fn all_of(state: &State) -> BTreeSet<Self> {
        state.values().map(Self::of).collect()
    }

    /// False for a mere part of a parent, which the next write overwrites.
    pub fn is_whole(&self) -> bool {
        Type::named(self.ty).duplicates().is_some()
    }

    /// Deletes a whole object as someone in the dashboard would.
    pub fn delete(&self, sandbox: &Sandbox) -> bool {
        let ty = Type::named(self.ty);
        let collection = ty
            .deleted_under
            .unwrap_or(ty.shown_by)
            .replace("{}", &self.parent);
        self.is_whole()
            && sandbox
                .call("DELETE", &format!("{collection}/{}", self.id), Json::Null)
                .0
                == 200
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.ty, self.id)
    }
}

/// `types` must hold the parent of each of its members.
pub fn take(sandbox: &Sandbox, types: &BTreeSet<&str>) -> Inventory {
    let mut inventory = Inventory::new();
    for ty in TYPES.iter().filter(|ty| types.contains(ty.name)) {
        let parents = match ty.parent() {
            Some(parent) => inventory
                .keys()
                .filter(|one| one.ty == parent.name)
                .map(|one| one.id.clone())
                .collect(),
            None => vec![String::new()],
        };
        for parent in parents {
            inventory.extend(shown(sandbox, ty, &parent, ""));
        }
    }
    inventory
}

fn shown(sandbox: &Sandbox, ty: &'static Type, parent: &str, query: &str) -> Inventory {
    let path = ty.shown_by.replace("{}", parent) + query;
    let (status, mut answer) = sandbox.call("GET", &path, Json::Null);
    // A parent that is not ready shows no parts, and has none.
    if [400, 409].contains(&status) && answer.to_string().contains("ready") {
        return Inventory::new();
    }
    assert_eq!(status, 200, "GET {path}: {answer}");
    let object = |id| Object {
        ty: ty.name,
        parent: parent.to_owned(),
        id,
    };
    let mut in_folders = Inventory::new();
    for folder in answer["folders"].as_array().into_iter().flatten() {
        let prefix = utf8_percent_encode(folder["prefix"].as_str().unwrap(), NON_ALPHANUMERIC);
        in_folders.extend(shown(sandbox, ty, parent, &format!("?prefix={prefix}")));
    }
    let mut found = match answer.pointer_mut(ty.list).unwrap().take() {
        Json::Array(items) => items
            .into_iter()
            .map(|item| (object(id_of(ty, &item)), item))
            .collect(),
        setting => Inventory::from([(object(parent.to_owned()), setting)]),
    };
    found.retain(|_, fields| (ty.counts)(fields) && fields["status"] != "Terminating");
    found.extend(in_folders);
    found
}

pub fn id_of(ty: &Type, fields: &Json) -> String {
    fields[ty.id_field].to_string().trim_matches('"').to_owned()
}
