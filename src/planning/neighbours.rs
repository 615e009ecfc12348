//! Reviews one resource's plan beside those of the others: what it loses, what it needs, and what
//! it takes from them.

use std::time::Duration;

use tfplugin::{Diagnostic, Value};

use super::{handover, protection, references, shared_object};
use crate::reading::Reader;
use crate::session::Fate;
use crate::spec::{ID, Replace};
use crate::values::references::{Referent, new_referents};
use crate::values::{given_id, text};

/// Terraform plans an object right after it has refreshed it, unless the object is tainted.
const BETWEEN_REFRESH_AND_PLAN: Duration = Duration::from_millis(500);

pub fn of_destroy(reader: &Reader, prior: &Value) -> Vec<Diagnostic> {
    let (resource, id) = (reader.resource, text(prior.get(ID)));
    reader.session.forecast.take_up(resource, &id);
    let key = handover::unique_key(resource, prior);
    let warnings = [
        shared_object::warning(reader, prior, Fate::Destroyed),
        protection::cascade(resource, prior),
        handover::of_key(reader, prior, key.as_deref(), None),
        handover::of_deleted(reader, &id),
    ];
    warnings.into_iter().flatten().collect()
}

/// For an object that Terraform knows of no predecessor for.
pub async fn of_create(reader: &Reader<'_>, planned: &Value) -> Vec<Diagnostic> {
    let resource = reader.resource;
    let Some(tainted) = tainted_twin(reader, planned).await else {
        return of_new(reader, &Value::Null, planned).await;
    };
    let is_certain = handover::unique_key(resource, &tainted).is_some();
    let mut found = Vec::from_iter(protection::of_tainted(resource, &tainted, is_certain));
    found.extend(of_new(reader, &tainted, planned).await);
    found
}

/// For the second half of a replacement that Terraform decided on. It drops that call's warnings, so
/// they show only if another resource is planned or read later.
pub fn of_requested_replacement(reader: &Reader, id: &str, planned: &Value) {
    let warnings = [
        protection::on_request(reader.resource, planned),
        of_predecessor(reader, id, planned),
    ];
    for warning in warnings.into_iter().flatten() {
        reader.session.forecast.postpone(warning);
    }
}

/// For an object in state. `replacing` has the arguments that force a replacement, and gains the id
/// if the object is deleted with its owner.
pub async fn of_existing(
    reader: &Reader<'_>,
    prior: &Value,
    planned: &mut Value,
    replacing: &mut Vec<&'static str>,
) -> Vec<Diagnostic> {
    let (resource, forecast) = (reader.resource, &reader.session.forecast);
    let id = text(prior.get(ID));
    forecast.take_up(resource, &id);
    if replacing.is_empty() && references::loses_owner(reader, prior) {
        references::forget_computed(resource, planned);
        replacing.push(ID);
    }
    if !replacing.is_empty() {
        let mut found = of_new(reader, prior, planned).await;
        found.extend(shared_object::warning(reader, prior, Fate::Destroyed));
        return found;
    }
    let mut found = Vec::from_iter(references::to_itself(resource, planned, &id));
    found.extend(shared_object::warning(reader, prior, Fate::Kept));
    forecast.note_values(resource, planned);
    if planned != prior {
        let [old, new] = [prior, planned].map(|values| handover::unique_key(resource, values));
        let old = old.filter(|_| new.is_some());
        found.extend(handover::of_key(
            reader,
            prior,
            old.as_deref(),
            new.as_deref(),
        ));
    }
    found.extend(of_references(reader, planned, prior).await);
    references::allow_for_renewal(resource, prior, planned);
    found
}

/// For an object that will be created. `former` is the state of the one that it replaces, or null.
async fn of_new(reader: &Reader<'_>, former: &Value, planned: &Value) -> Vec<Diagnostic> {
    let (resource, mut found) = (reader.resource, Vec::new());
    if let Some(id) = former.get(ID).as_str() {
        found.extend(references::to_itself(resource, planned, id));
        found.extend(of_predecessor(reader, id, planned));
    }
    references::announce(reader, planned);
    let [old, new] = [former, planned].map(|values| handover::unique_key(resource, values));
    found.extend(handover::of_key(
        reader,
        planned,
        old.as_deref(),
        new.as_deref(),
    ));
    found.extend(of_references(reader, planned, &Value::Null).await);
    found
}

fn of_predecessor(reader: &Reader, id: &str, planned: &Value) -> Option<Diagnostic> {
    let resource = reader.resource;
    if resource.parent.is_none() && id == given_id(resource, planned) {
        reader.session.forecast.note_remade(resource, id);
        return None;
    }
    handover::of_deleted(reader, id)
}

async fn of_references(reader: &Reader<'_>, planned: &Value, prior: &Value) -> Vec<Diagnostic> {
    let resource = reader.resource;
    // An argument that only a create sends is merely recorded on an object that exists.
    let is_sent = |one: &Referent| {
        let attribute = resource.attribute(one.reference.path.split('.').next()?)?;
        Some(prior.is_null() || !matches!(attribute.replace, Replace::Always))
    };
    let mut referents = new_referents(resource, planned, prior);
    referents.retain(|one| is_sent(one) == Some(true));
    let mut found = references::unlisted_memberships(reader, planned);
    found.extend((referents.iter()).filter_map(|one| handover::of_referent(reader, one)));
    found.extend(references::check(reader, referents).await);
    found
}

/// Terraform plans a tainted object as a new one, and says nothing of the old. But it has refreshed
/// the old one, which has the same name and gets no plan of its own.
async fn tainted_twin(reader: &Reader<'_>, planned: &Value) -> Option<Value> {
    let (resource, forecast) = (reader.resource, &reader.session.forecast);
    let name = resource.known_name(planned)?;
    let is_twin = |state: &Value| {
        (resource.known_name(state)).is_some_and(|other| other.eq_ignore_ascii_case(&name))
    };
    let twins = Some(forecast.unplanned(resource, is_twin)).filter(|twins| !twins.is_empty())?;
    reader.sleep(BETWEEN_REFRESH_AND_PLAN).await.ok()?;
    twins.iter().find_map(|id| forecast.take_up(resource, id))
}
