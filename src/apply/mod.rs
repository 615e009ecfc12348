//! Creates, updates and deletes every resource, and runs every action.
//!
//! The functions here go from top to bottom, and leave every loop to `wait`, `retry` and `adopt`.
//! They work with three things: the [`Change`] that is wanted, the [`Waiter`](crate::wait::Waiter)
//! that knows what the API has shown, and the [`Journal`] of what Terraform will be told.

mod action;
mod answer;
mod change;
mod create;
mod delete;
mod job;
mod journal;
mod landing;
mod membership;
mod report;
mod step;
mod update;
mod upload;
mod write;

pub use action::invoke;
use change::Change;
use journal::Journal;
use tfplugin::{ApplyRequest, ApplyResponse, Value};

use crate::planning::with_write_only;
use crate::reading::{Reader, secrets};

pub async fn apply(reader: Reader<'_>, request: &ApplyRequest) -> ApplyResponse {
    let (prior, planned) = (&request.prior_state, &request.planned_state);
    let (resource, config) = (reader.resource, &request.config);
    let (operation, wanted) = match (prior, planned) {
        (_, Value::Null) => ("delete", prior.clone()),
        (Value::Null, _) => ("create", with_write_only(resource, planned, config)),
        _ => ("update", with_write_only(resource, planned, config)),
    };
    secrets::remember_all(resource.attributes, &wanted);
    let mut change = Change::new(reader, operation, prior, config, wanted);
    let mut waiter = change.waiter();
    let mut journal = Journal::new(&change, &request.planned_private);
    change.unfinished = journal.private().unfinished_value();
    let outcome = match operation {
        "create" => Box::pin(create::create(&mut change, &mut waiter, &mut journal)).await,
        "update" => Box::pin(update::update(&mut change, &mut waiter, &mut journal)).await,
        _ => Box::pin(delete::delete(&mut change, &mut waiter, &mut journal)).await,
    };
    if waiter.was_listed() {
        journal.set_unlisted_since(None);
    }
    match outcome {
        Ok(()) => journal.keep_promises(planned),
        Err(fault) => journal.fail(fault, &change, &waiter),
    }
    journal.into_response(&change)
}

/// A create whose object no state will hold, so that a failure must not speak of tainting.
pub async fn create_temporary(reader: Reader<'_>, request: &ApplyRequest) -> ApplyResponse {
    let mut response = apply(reader, request).await;
    response
        .diagnostics
        .0
        .iter_mut()
        .for_each(report::omit_taint);
    response
}
