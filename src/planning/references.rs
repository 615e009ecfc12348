//! What the objects that an argument names mean for a plan.

use tfplugin::{Diagnostic, Path, Severity, Value};

use crate::reading::Reader;
use crate::reading::references::dangling;
use crate::spec::{Joins, Mode, Origin, Reference, Resource, argument_at};
use crate::values::references::{Referent, former_owners, ids, owners};
use crate::values::{given_id, text};

/// A name in place of an id is an error. Anything else is a warning, and an error at apply: the
/// object may exist by then, and an error here would also stop a `destroy`.
pub async fn check(reader: &Reader<'_>, mut referents: Vec<Referent>) -> Vec<Diagnostic> {
    let forecast = &reader.session.forecast;
    referents.retain(|Referent { reference, id }| {
        reference.resource.id_from.is_none() || !forecast.is_coming(reference.resource, id)
    });
    let found = dangling(reader, referents).await.into_iter();
    let judged = found.map(|mut one| {
        if !one.is_name {
            one.error.severity = Severity::Warning;
            (one.error.detail).push_str(" As it is, the apply will fail.");
        }
        one.error
    });
    judged.collect()
}

/// Lets later plans tell an object that is on its way from one that is missing.
pub fn announce(reader: &Reader, planned: &Value) {
    let resource = reader.resource;
    let name = match resource.id_from {
        Some(_) => Some(given_id(resource, planned)),
        None => resource.known_name(planned),
    };
    if let (Some(name), None) = (name, &resource.parent) {
        reader.session.forecast.note_coming(resource, &name);
    }
}

/// An object can't be made from itself: a replacement deletes it first.
pub fn to_itself(resource: &'static Resource, planned: &Value, id: &str) -> Option<Diagnostic> {
    let mut references = resource.references.iter();
    let own = references.find(|reference| {
        std::ptr::eq(reference.resource, resource)
            && ids(resource, reference, planned).contains(&id.to_owned())
    })?;
    let (noun, name, path) = (resource.noun, resource.name, own.path);
    let outermost = path.split('.').next().unwrap_or(path);
    let detail = format!(
        "`{path}` is {id:?}, this {noun}'s own id. A replacement would delete it before anything is made from it. \
         Move `{outermost}` to a second `cloider_{name}` resource, and keep this one until that has taken over."
    );
    let error = Diagnostic::error(format!("The {noun} refers to itself"), detail);
    Some(error.at(argument_at(path)))
}

/// Whether the plan replaces an owner with one of the same id. That deletes this object although
/// none of its arguments changes.
pub fn loses_owner(reader: &Reader, prior: &Value) -> bool {
    let is_remade =
        |one: &Referent| (reader.session.forecast).is_remade(one.reference.resource, &one.id);
    owners(reader.resource, prior).iter().any(is_remade)
}

/// An update that leaves an owner makes the object anew if that owner is deleted first, so it can
/// promise no computed value.
pub fn allow_for_renewal(resource: &'static Resource, prior: &Value, planned: &mut Value) {
    if !former_owners(resource, prior, planned).is_empty() {
        forget_computed(resource, planned);
    }
}

pub fn forget_computed(resource: &Resource, planned: &mut Value) {
    for attribute in resource.attributes {
        if attribute.mode == Mode::Computed && !planned.get(attribute.name).is_null() {
            planned.set(attribute.name, Value::Unknown);
        }
    }
}

/// Warns of each list that this object joins, and whose own resource would take it out again.
pub fn unlisted_memberships(reader: &Reader, planned: &Value) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for attribute in reader.resource.attributes {
        if let Origin::Joins(joins) = &attribute.origin {
            let ids = planned.get(attribute.name).items().iter();
            let unlisted = ids.filter_map(|id| unlisted(reader, joins, id.as_str()?, planned));
            warnings.extend(unlisted.map(|one| one.at(Path::attribute(attribute.name))));
        }
    }
    warnings
}

fn unlisted(reader: &Reader, joins: &Joins, id: &str, planned: &Value) -> Option<Diagnostic> {
    let (resource, other) = (reader.resource, joins.resource);
    let values = reader.session.forecast.values(other, id)?;
    let is_to_us = |one: &&Reference| std::ptr::eq(one.resource, resource);
    let forms = || other.references.iter().filter(is_to_us);
    let (by_name, name) = (
        forms().find(|one| one.by_name)?,
        resource.known_name(planned)?,
    );
    let is_listed = forms().any(|form| {
        let own = match form.by_name {
            true => name.clone(),
            false => text(planned.get(crate::spec::ID)),
        };
        ids(other, form, &values).contains(&own)
    });
    if is_listed || !values.get(by_name.path).is_wholly_known() {
        return None;
    }
    let (ours, theirs) = (resource.mention(planned), other.mention(&values));
    let (path, entry) = (by_name.path, format!("{}{name}", by_name.prefix));
    Some(Diagnostic::warning(
        format!("`{path}` of {theirs} lacks {ours}"),
        format!(
            "Add {entry:?} to it. Without that, one apply admits the {} and the next locks it out again.",
            resource.noun
        ),
    ))
}
