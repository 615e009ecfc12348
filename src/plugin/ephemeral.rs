//! Ephemeral resources: a lookup with its credentials, or an object that lives until close.

use std::time::Duration;

use tfplugin::{ApplyRequest, Diagnostics, OpenEphemeralResponse, PlanRequest, Value};

use crate::mapping::{self, literal};
use crate::reading::Reader;
use crate::session::Session;
use crate::spec::{Role, View};
use crate::{lifecycle, planning};

/// After an interrupt, a credential is still worth a short wait to revoke.
const REVOKE_WHEN_STOPPED: Duration = Duration::from_secs(10);

pub async fn open(session: &Session, view: &View, config: Value) -> OpenEphemeralResponse {
    if view.role == Role::Credentials {
        let (result, diagnostics) = super::query(session, view, &config).await;
        return OpenEphemeralResponse {
            result,
            diagnostics,
            ..OpenEphemeralResponse::default()
        };
    }
    let reader = Reader::new(session, view.resource);
    let request = PlanRequest {
        proposed_new_state: config.clone(),
        config,
        ..PlanRequest::default()
    };
    let plan = planning::plan(view.resource, Some(reader.clone()), true, &request).await;
    let mut response = OpenEphemeralResponse {
        diagnostics: plan.diagnostics,
        ..OpenEphemeralResponse::default()
    };
    if response.diagnostics.has_error() {
        return response;
    }
    let request = ApplyRequest {
        planned_state: plan.planned_state,
        config: request.config,
        ..ApplyRequest::default()
    };
    let created = lifecycle::create_temporary(reader, &request).await;
    response.diagnostics.extend(created.diagnostics);
    response.private = mapping::identity(view.resource, &created.new_state)
        .to_json()
        .to_string()
        .into_bytes();
    // Terraform does not close what failed to open.
    if response.diagnostics.has_error() {
        response
            .diagnostics
            .extend(close(session, view, &response.private).await);
    } else {
        response.result = created.new_state;
    }
    response
}

pub async fn close(session: &Session, view: &View, private: &[u8]) -> Diagnostics {
    let request = ApplyRequest {
        prior_state: literal(&String::from_utf8_lossy(private)),
        ..ApplyRequest::default()
    };
    if request.prior_state.is_null() {
        return Diagnostics::default();
    }
    let mut reader = Reader::new(session, view.resource);
    if session.stop.is_cancelled() {
        reader = reader.unstoppable(REVOKE_WHEN_STOPPED);
    }
    let deleted = reader
        .bounded(lifecycle::apply(reader.clone(), &request))
        .await;
    let left_behind = |fault: crate::fault::Fault| {
        fault
            .during(format!(
                "Can't revoke {}",
                view.resource.mention(&request.prior_state)
            ))
            .into()
    };
    deleted.map_or_else(left_behind, |deleted| deleted.diagnostics)
}
