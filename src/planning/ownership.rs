//! Warns before a write overwrites what is not the resource's own.
//!
//! Where the API has no create, nothing is refused as a duplicate: the write takes the place of
//! whatever is there.

use tfplugin::{Diagnostic, Value};

use crate::fault::Fault;
use crate::reading::{Reader, find, values_of};
use crate::session::Freshness;
use crate::spec::Resource;
use crate::values::{given_id, import_id, merged, parent_id, text};

pub async fn warning(
    reader: Option<&Reader<'_>>,
    planned: &Value,
    prior: &Value,
) -> Option<Diagnostic> {
    let reader =
        reader.filter(|one| one.resource.create.is_empty() && one.resource.mirror.is_none())?;
    let (resource, session) = (reader.resource, reader.session);
    let own_id = given_id(resource, planned);
    if own_id.is_empty() || resource.parent.is_some() && parent_id(resource, planned).is_none() {
        return None;
    }
    let values = merged(planned, &resource.stub(&own_id));
    let id = import_id(resource, &values);
    if !session.holdings.note_planned(resource, &id) {
        return Some(two_writers(resource, &values));
    }
    if !prior.is_null() && import_id(resource, prior) == id {
        return foreign_bytes(resource, planned, prior);
    }
    // Whoever has it in state is destroyed, which the plan shows, or becomes a second writer.
    if session.holdings.is_in_state(resource, &id) {
        return None;
    }
    let sighting = find::in_list(reader, &values, Freshness::Recent).await;
    match sighting.and_then(|sighting| Ok(sighting.object?)) {
        Ok(found) => Some(takeover(
            resource,
            &values_of(resource, &found?, &values),
            &id,
        )),
        Err(fault) if fault.is_not_found() => None,
        Err(fault) => Some(unchecked(resource, &values, &fault)),
    }
}

fn takeover(resource: &Resource, shown: &Value, id: &str) -> Diagnostic {
    let detail = format!(
        "It exists already{}, and this resource did not write it. The apply replaces all of it, and \
         destroying the resource removes it. To keep what is there, import it first with the id {id:?}.",
        stored_bytes(resource, shown),
    );
    Diagnostic::warning(format!("Overwriting {}", resource.mention(shown)), detail)
}

/// The object is the resource's, but someone else has filled it.
fn foreign_bytes(resource: &Resource, planned: &Value, prior: &Value) -> Option<Diagnostic> {
    let payload = resource.payload.as_ref()?;
    if !prior.get(payload.digest).is_null() || planned.get(payload.digest).is_null() {
        return None;
    }
    let mut arguments = [payload.file, payload.text].into_iter();
    let argument = arguments.find(|name| !planned.get(name).is_null())?;
    let detail = format!(
        "It holds content{} that this resource is not known to have uploaded. To keep that, add \
         `lifecycle {{ ignore_changes = [{argument}] }}`.",
        stored_bytes(resource, prior),
    );
    let summary = format!("Overwriting {}", resource.mention(prior));
    Some(Diagnostic::warning(summary, detail))
}

fn stored_bytes(resource: &Resource, shown: &Value) -> String {
    resource.payload.as_ref().map_or(String::new(), |payload| {
        let [size, time] = [payload.size, payload.modified].map(|name| text(shown.get(name)));
        format!(" ({size} bytes, written at {time})")
    })
}

fn two_writers(resource: &Resource, values: &Value) -> Diagnostic {
    Diagnostic::warning(
        format!("Two resources write {}", resource.mention(values)),
        "Each overwrites all that the other wrote, and destroying either removes it. Put what both \
         should hold in one, and forget the other with `terraform state rm` or a `removed` block.",
    )
}

fn unchecked(resource: &Resource, values: &Value, fault: &Fault) -> Diagnostic {
    Diagnostic::warning(
        format!(
            "Can't tell whether {} exists already",
            resource.mention(values)
        ),
        format!("{}\nIf it does, the apply overwrites it.", fault.detail()),
    )
}
