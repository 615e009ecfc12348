//! Which arguments name other objects, and what the API deletes with what.

use super::declaration::{Declaration, other_resource};
use super::first_segment;
use crate::model::{Attribute, Collection, Reference, Remedy, Role, Type};
use crate::overrides::{self, Mode, Override};
use crate::yaml::Location;

/// The parent, the memberships, and each `refers_to` and `deleted_with`.
pub fn collect(declaration: &Declaration, attributes: &[Attribute]) -> Vec<Reference> {
    let Declaration { keys, location, .. } = declaration;
    let parent = keys.parent.iter().map(|parent| Reference {
        deleted_with_it: declaration.role == Role::Resource,
        ..parse(&parent.attribute, &parent.resource)
    });
    let mut references: Vec<_> = parent.collect();
    for entry in entries(&keys.attributes, "", location) {
        if let Some(joins) = &entry.keys.joins {
            references.push(parse(&entry.path, &joins.resource));
        }
        for (reference, location) in entry.references() {
            check_referent(declaration, &reference, &location);
            check_argument(declaration, attributes, &reference, &location);
            references.push(reference);
        }
    }
    references
}

pub fn remedies(declaration: &Declaration) -> Vec<Remedy> {
    let entries = entries(&declaration.keys.attributes, "", declaration.location);
    let of_entry = |Entry { path, keys, .. }| {
        keys.remedies.into_iter().map(move |(phrase, text)| Remedy {
            path: path.clone(),
            phrase,
            text,
        })
    };
    entries.into_iter().flat_map(of_entry).collect()
}

/// The lists that change when an object of this resource is deleted: what is deleted with it leaves
/// them, and a set of ids loses one.
pub fn lists_of_dependents<'a>(declaration: &Declaration<'a>) -> Vec<&'a str> {
    let depends = |keys: &Override, location: &Location| {
        let is_child = (keys.parent.as_ref()).is_some_and(|one| one.resource == declaration.name);
        let mut entries = entries(&keys.attributes, "", location).into_iter();
        is_child
            || entries.any(|entry| {
                let is_set = matches!(entry.keys.ty, Some(overrides::TypeName::Set));
                entry.references().iter().any(|(one, _)| {
                    one.resource == declaration.name
                        && (one.deleted_with_it || is_set && one.prefix.is_empty())
                })
            })
    };
    let files = declaration.project.overrides.iter();
    let dependents = files.filter_map(|file| {
        let keys = file.keys.as_ref()?;
        (keys.resource.is_some() && depends(keys, &file.location)).then_some(keys)
    });
    let lists = dependents.filter_map(|keys| keys.read.list.as_deref());
    lists.map(first_segment).collect()
}

/// An entry of `attributes`, at any depth.
struct Entry<'a> {
    path: String,
    keys: overrides::Attribute,
    location: Location<'a>,
}

impl<'a> Entry<'a> {
    fn references(&self) -> Vec<(Reference, Location<'a>)> {
        let plain = self.keys.refers_to.as_slice().iter().enumerate();
        let plain = plain.map(|(index, form)| {
            let location = self.location.at("refers_to").nth(index);
            (parse(&self.path, form), location)
        });
        let cascading = self.keys.deleted_with.iter().map(|form| {
            let reference = Reference {
                deleted_with_it: true,
                ..parse(&self.path, form)
            };
            (reference, self.location.at("deleted_with"))
        });
        plain.chain(cascading).collect()
    }
}

fn entries<'a>(
    attributes: &overrides::Attributes,
    outer: &str,
    location: &Location<'a>,
) -> Vec<Entry<'a>> {
    let mut found = Vec::new();
    for (name, keys) in attributes {
        let (path, keys) = (format!("{outer}{name}"), keys.expanded());
        let location = location.at("attributes").at(name);
        found.extend(entries(&keys.attributes, &format!("{path}."), &location));
        found.push(Entry {
            path,
            keys,
            location,
        });
    }
    found
}

/// Reads `app`, `app:<app>` or `app-name:<app.name>`.
fn parse(path: &str, form: &str) -> Reference {
    let bracketed = form.strip_suffix('>').and_then(|rest| rest.split_once('<'));
    let (prefix, referent) = bracketed.unwrap_or(("", form));
    let named = referent.strip_suffix(".name");
    Reference {
        path: path.to_owned(),
        resource: named.unwrap_or(referent).to_owned(),
        prefix: prefix.to_owned(),
        by_name: named.is_some(),
        deleted_with_it: false,
    }
}

fn check_referent(declaration: &Declaration, reference: &Reference, location: &Location) {
    let Some(other) = other_resource(declaration.project, &reference.resource, location) else {
        return;
    };
    if other.parent.is_some() {
        location.mistake("only a resource without a parent can be referred to");
    } else if reference.by_name && other.known_as.is_empty() {
        location.mistake("that resource needs a `known_as`, to be referred to by name");
    }
}

fn check_argument(
    declaration: &Declaration,
    attributes: &[Attribute],
    reference: &Reference,
    location: &Location,
) {
    let (mut attributes, mut attribute) = (attributes, None);
    for name in reference.path.split('.') {
        attribute = attributes.iter().find(|one| one.name == name);
        attributes = attribute.map_or(&[], |one| one.ty.attributes());
    }
    let Some(attribute) = attribute else { return };
    let is_one = matches!(attribute.ty, Type::String);
    let is_many = matches!(&attribute.ty, Type::Collection(Collection::List | Collection::Set, element) if matches!(**element, Type::String));
    if attribute.mode == Mode::Computed || !is_one && !is_many {
        location.mistake("only an argument that holds strings can refer to another object");
    } else if reference.deleted_with_it
        && (!is_one || reference.by_name || declaration.role != Role::Resource)
    {
        location.mistake("only a resource's argument with one id can have this key");
    }
}
