//! The other objects that an object's values name, and the key that tells it from others.

use tfplugin::Value;

use super::{given_id, parent_id, walk};
use crate::spec::{Reference, Resource};

/// One object that an argument names.
#[derive(Clone)]
pub struct Referent {
    pub reference: &'static Reference,
    /// In the API's spelling.
    pub id: String,
}

/// The known ids that one reference holds.
pub fn ids(resource: &'static Resource, reference: &Reference, values: &Value) -> Vec<String> {
    let held = walk(values, reference.path);
    let strings = match &*held {
        Value::List(items) => &items[..],
        one => std::slice::from_ref(one),
    };
    let ids = strings.iter().filter_map(|string| {
        let id = string.as_str()?.strip_prefix(reference.prefix)?;
        match &resource.parent {
            Some(parent) if parent.attribute == reference.path => parent_id(resource, values),
            _ => Some(id.to_owned()),
        }
    });
    ids.filter(|id| !id.is_empty()).collect()
}

/// The objects that `values` names by id, and `prior` did not.
pub fn new_referents(resource: &'static Resource, values: &Value, prior: &Value) -> Vec<Referent> {
    let mut found = Vec::new();
    for reference in resource.references.iter().filter(|one| !one.by_name) {
        let earlier = ids(resource, reference, prior);
        let ids = ids(resource, reference, values).into_iter();
        let new = ids.filter(|id| !earlier.contains(id));
        found.extend(new.map(|id| Referent { reference, id }));
    }
    found
}

/// The objects whose deletion deletes this one.
pub fn owners(resource: &'static Resource, values: &Value) -> Vec<Referent> {
    let mut owners = new_referents(resource, values, &Value::Null);
    owners.retain(|one| one.reference.deleted_with_it);
    owners
}

/// The owners that an update leaves, or may. The same apply may delete them first.
pub fn former_owners(resource: &'static Resource, prior: &Value, planned: &Value) -> Vec<Referent> {
    let mut former = owners(resource, prior);
    former.retain(|one| !ids(resource, one.reference, planned).contains(&one.id));
    former
}

/// What tells an object from others before it has an id: its parent, and its given id or its
/// `adopt.by` values.
pub fn natural_key(resource: &'static Resource, values: &Value) -> String {
    let spell = |name: &&str| {
        let json = values.get(name).to_json().to_string();
        json.to_lowercase().replace(".\"", "\"")
    };
    let parts = match &resource.adopt {
        Some(adopt) => adopt.by.iter().map(spell).collect(),
        None => vec![given_id(resource, values)],
    };
    let parent = parent_id(resource, values);
    format!("{} {parent:?} {parts:?}", resource.name)
}
