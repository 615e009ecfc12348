//! The name of an object in the account, whether or not a state holds it.

use std::collections::BTreeSet;
use std::fmt;

use cloider_sandbox::Sandbox;
use serde_json::Value as Json;

use super::catalog::Type;
use super::terraform::{Instance, State};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    pub ty: &'static str,
    /// Empty at the top level.
    pub parent: String,
    pub id: String,
}

impl Object {
    pub fn new(ty: &'static str, parent: &str, id: &str) -> Self {
        Self {
            ty,
            parent: parent.to_owned(),
            id: id.to_owned(),
        }
    }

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
        let Some(collection) = Type::named(self.ty).collection else {
            return false;
        };
        let path = format!("{}/{}", collection.replace("{}", &self.parent), self.id);
        (200..300).contains(&sandbox.call("DELETE", &path, Json::Null).0)
    }
}

/// The addresses at which a state has this object.
pub fn holders<'a>(state: &'a State, object: &Object) -> impl Iterator<Item = &'a String> {
    let holding =
        (state.iter()).filter(|(_, one)| one.ty.name == object.ty && Object::of(one) == *object);
    holding.map(|(address, _)| address)
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.ty, self.id)
    }
}
