//! Warns when one resource of a plan gives up what another wants. Terraform does not order the two.

use tfplugin::{Diagnostic, Value};

use crate::reading::Reader;
use crate::session::Side;
use crate::spec::{Duplicates, Resource, argument_at};
use crate::values::condition;
use crate::values::references::{Referent, natural_key};

/// The natural key, if it is known and only one object can have it.
pub fn unique_key(resource: &'static Resource, values: &Value) -> Option<String> {
    let adopt = resource.adopt.as_ref()?;
    let parent = resource.parent.iter().map(|parent| &parent.attribute);
    let is_known = (parent.chain(adopt.by)).all(|name| values.get(name).is_wholly_known());
    let is_exception = !adopt.except.is_empty() && condition::is_met(adopt.except, values);
    (adopt.duplicates != Duplicates::Possible && !values.is_null() && is_known && !is_exception)
        .then(|| natural_key(resource, values))
}

/// For an object whose unique key goes from `old` to `new`. `values` names it in the warning.
pub fn of_key(
    reader: &Reader,
    values: &Value,
    old: Option<&str>,
    new: Option<&str>,
) -> Option<Diagnostic> {
    let (resource, forecast) = (reader.resource, &reader.session.forecast);
    if old == new {
        return None;
    }
    let gives_up = old.is_some_and(|key| forecast.meets(key, Side::GivesUp));
    let wants = new.is_some_and(|key| forecast.meets(key, Side::Wants));
    (gives_up || wants).then(|| {
        Diagnostic::warning(
            format!("Two {}s trade places in this plan", resource.noun),
            format!(
                "One resource takes the {} that another gives up, and {} is one of them. The API refuses that until the other has let go. \
                 {} If only the address of the resource changes, write a `moved` block instead.",
                key_in_words(resource),
                resource.mention(values),
                in_two_steps(resource),
            ),
        )
    })
}

fn key_in_words(resource: &Resource) -> String {
    let by = resource.adopt.as_ref().map_or(&[][..], |adopt| adopt.by);
    format!("`{}`", by.join("` and `"))
}

pub fn in_two_steps(resource: &Resource) -> String {
    format!(
        "Do it in two steps: first remove one of the two, or give it a {} that no other {} has, and apply; then apply the final configuration.",
        key_in_words(resource),
        resource.noun
    )
}

fn topic(resource: &Resource, id: &str) -> String {
    format!("{} {id}", resource.name)
}

/// For an object that the plan deletes, whose id goes with it.
pub fn of_deleted(reader: &Reader, id: &str) -> Option<Diagnostic> {
    let resource = reader.resource;
    let is_wanted = resource.parent.is_none()
        && (reader.session.forecast).meets(&topic(resource, id), Side::GivesUp);
    is_wanted.then(|| wanted_and_deleted(resource, id))
}

pub fn of_referent(reader: &Reader, Referent { reference, id }: &Referent) -> Option<Diagnostic> {
    let (resource, forecast) = (reference.resource, &reader.session.forecast);
    let is_deleted = forecast.meets(&topic(resource, id), Side::Wants);
    is_deleted.then(|| wanted_and_deleted(resource, id).at(argument_at(reference.path)))
}

fn wanted_and_deleted(resource: &Resource, id: &str) -> Diagnostic {
    let noun = resource.noun;
    Diagnostic::warning(
        format!("This plan deletes the {noun} {id}, which another resource is about to use"),
        format!(
            "The {noun} may be gone before it is used. Keep it in this apply, and remove it in a later one."
        ),
    )
}
