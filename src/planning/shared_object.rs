//! Warns when a plan destroys an object through one resource and keeps it through another.
//!
//! The provider hears of each resource alone, so whichever is planned second gets the warning. The
//! apply cannot spare the object: Terraform does not mention a resource that has no change.

use tfplugin::{Diagnostic, Value};

use crate::reading::Reader;
use crate::session::Fate;
use crate::values::import_id;

pub fn warning(reader: &Reader, state: &Value, fate: Fate) -> Option<Diagnostic> {
    let Reader {
        session, resource, ..
    } = reader;
    if resource.delete.is_empty() {
        return None;
    }
    let id = import_id(resource, state);
    session.forecast.note_fate(resource, &id, fate).then(|| {
        Diagnostic::warning(
            format!(
                "This plan deletes {}, which another resource keeps",
                resource.mention(state)
            ),
            format!(
                "Two entries in state have the id {id:?}, and the plan destroys one of them. To keep the {}, \
                 forget that entry with `terraform state rm` or a `removed` block, and plan again.",
                resource.noun
            ),
        )
    })
}
