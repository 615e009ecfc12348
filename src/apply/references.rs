//! What the objects that an argument names mean for an apply.

use tfplugin::{ApplyRequest, Diagnostic};

use super::Change;
use crate::fault::Fault;
use crate::generated::conventions::TAKEN;
use crate::planning::handover::{in_two_steps, unique_key};
use crate::reading::references::{blame, dangling};
use crate::reading::{Reader, find};
use crate::spec::argument_at;
use crate::values::references::{Referent, former_owners, new_referents};
use crate::values::walk;

/// Whether the object of an update has been deleted with an owner that it is about to leave.
pub async fn went_with_owner(reader: &Reader<'_>, request: &ApplyRequest) -> bool {
    let (prior, planned) = (&request.prior_state, &request.planned_state);
    if planned.is_null() {
        return false;
    }
    for Referent { reference, id } in former_owners(reader.resource, prior, planned) {
        let owner = reference.resource;
        let is_gone = reader.session.has_deleted(owner, &id)
            || (find::current(&reader.of(owner), &owner.stub(&id)).await)
                .is_ok_and(|seen| owner.is_gone_or_going(seen.as_ref()));
        if is_gone {
            return true;
        }
    }
    false
}

/// Refuses a wrong reference before a create has made anything.
pub async fn require(change: &Change<'_>) -> Result<(), Fault> {
    let referents = new_referents(change.resource, &change.wanted, change.prior);
    let first = dangling(&change.reader, referents).await.into_iter().next();
    first.map_or(Ok(()), |one| Err(one.error.into()))
}

/// Restates a refusal in terms of the configuration, where that can be done.
pub async fn explain(change: &Change<'_>, fault: Fault) -> Fault {
    let (resource, Some(error)) = (change.resource, fault.api()) else {
        return fault;
    };
    let summary = format!("Can't {} {}", change.operation, change.mention());
    let mut remedies = resource.remedies.iter();
    if let Some(remedy) = remedies.find(|remedy| error.says(&[remedy.phrase])) {
        let value = walk(&change.wanted, remedy.path).to_json();
        let detail = format!("`{}` is {value}. {}", remedy.path, remedy.text);
        return (Diagnostic::error(summary, detail).at(argument_at(remedy.path))).into();
    }
    let [old, new] = [change.prior, &change.wanted].map(|values| unique_key(resource, values));
    if old.is_some() && old != new && error.is_objection() && error.says(TAKEN) {
        let advice = in_two_steps(resource);
        let detail = format!("{error}\nIf two resources are to swap places: {advice}");
        return Fault::error(summary, detail);
    }
    blame(&change.reader, &change.wanted, fault).await
}
