//! Checks that the objects which arguments name exist.

use tfplugin::{Diagnostic, Value};

use super::{Reader, find, listing};
use crate::api::check_segment;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{ID, argument_at};
use crate::values::references::{Referent, new_referents};
use crate::values::text;

/// An argument that names an object which the account lacks.
pub struct Dangling {
    pub error: Diagnostic,
    /// The argument holds an object's name where its id belongs.
    pub is_name: bool,
}

/// The wrong ones among references that are about to be used. It asks the API only about those that
/// no earlier answer has shown. A read that fails shows nothing wrong.
pub async fn dangling(reader: &Reader<'_>, referents: Vec<Referent>) -> Vec<Dangling> {
    let mut found = Vec::new();
    for referent in referents {
        if !was_seen(reader, &referent).await && is_missing(reader, &referent).await {
            found.push(describe(reader, referent).await);
        }
    }
    found
}

/// A wrong reference, if that is why a request about these values was turned down.
pub async fn blame(reader: &Reader<'_>, values: &Value, fault: Fault) -> Fault {
    let is_refused = match &fault {
        Fault::Api(error) => error.status.is_some() && !error.may_have_run(),
        Fault::Diagnostic(_) => true,
        _ => false,
    };
    if is_refused {
        for referent in new_referents(reader.resource, values, &Value::Null) {
            if is_missing(reader, &referent).await {
                return describe(reader, referent).await.error.into();
            }
        }
    }
    fault
}

async fn was_seen(reader: &Reader<'_>, Referent { reference, id }: &Referent) -> bool {
    let (session, resource) = (reader.session, reference.resource);
    if session.is_claimed(resource, id) {
        return !session.has_deleted(resource, id);
    }
    let seen = find::in_list(&reader.of(resource), &resource.stub(id), Freshness::Lasting).await;
    !matches!(seen.map(|seen| seen.object), Ok(Ok(None)))
}

async fn is_missing(reader: &Reader<'_>, Referent { reference, id }: &Referent) -> bool {
    let resource = reference.resource;
    check_segment(id).is_err()
        || matches!(
            find::confirmed(&reader.of(resource), &resource.stub(id)).await,
            Ok(None)
        )
}

async fn describe(reader: &Reader<'_>, referent: Referent) -> Dangling {
    let Referent { reference, id } = &referent;
    let (resource, prefix) = (reference.resource, reference.prefix);
    let (noun, kind) = (resource.noun, format!("`cloider_{}`", resource.name));
    let held = format!("`{}` has {:?}", reference.path, format!("{prefix}{id}"));
    let use_id = format!("Use the `.id` of a {kind} resource or data source");
    let twin = id_of_namesake(reader, &referent).await;
    let is_name = resource.id_from.is_none()
        && (twin.is_some() || reader.session.forecast.is_coming(resource, id));
    let detail = match twin {
        _ if resource.id_from.is_some() => format!(
            "{held}, and the account has no such {noun}. Add a {kind} for it and refer to that, or correct the spelling."
        ),
        Some(twin) => format!(
            "{held}, which is a name where an id belongs. {use_id}; this {noun}'s is {twin:?}."
        ),
        None if is_name => format!("{held}, which is a name where an id belongs. {use_id}."),
        None => format!("{held}, and the account has no {noun} with that id. {use_id}."),
    };
    let error = Diagnostic::error(format!("No such {noun}"), detail);
    Dangling {
        error: error.at(argument_at(reference.path)),
        is_name,
    }
}

/// The id of the object whose name is what the reference holds.
async fn id_of_namesake(reader: &Reader<'_>, referent: &Referent) -> Option<String> {
    let resource = referent.reference.resource;
    let all = listing::members(&reader.of(resource), &Value::Null).await;
    let names = || resource.known_as.iter().copied().flatten();
    let is_namesake =
        |one: &Value| names().any(|name| one.get(name).as_str() == Some(&referent.id));
    Some(text(all.ok()?.into_iter().find(is_namesake)?.get(ID)))
}
