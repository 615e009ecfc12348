//! Ephemeral resources: a lookup with its credentials, the answer to a write, or an object that lives until close.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::join_all;
use tfplugin::{ApplyRequest, Diagnostics, OpenEphemeralResponse, PlanRequest, Value};
use tokio_util::sync::CancellationToken;

use crate::reading::Reader;
use crate::session::Session;
use crate::spec::{Role, View};
use crate::values;
use crate::{apply, lock, planning};

/// After an interrupt, a revocation has this long to be sent. Its answer is then awaited.
const REVOKE_WHEN_STOPPED: Duration = Duration::from_millis(500);

/// Terraform kills a provider two seconds after asking it to end.
const REVOKE_AT_EXIT: Duration = Duration::from_millis(1500);

/// The objects that were created at open and not yet deleted. Terraform skips the close when a
/// resource that uses one fails, and a close may fail itself.
#[derive(Clone, Default)]
pub struct Temporaries(Arc<Mutex<Vec<Temporary>>>);

struct Temporary {
    session: Arc<Session>,
    view: &'static View,
    private: Vec<u8>,
}

impl Temporaries {
    pub(super) fn remember(
        &self,
        session: Arc<Session>,
        view: &'static View,
        opened: &OpenEphemeralResponse,
    ) {
        if view.role == Role::Temporary
            && view.resource.run.is_empty()
            && !opened.diagnostics.has_error()
        {
            let private = opened.private.clone();
            lock(&self.0).push(Temporary {
                session,
                view,
                private,
            });
        }
    }

    pub(super) fn forget(&self, view: &View, private: &[u8]) {
        lock(&self.0)
            .retain(|open| open.view.type_name != view.type_name || open.private != private);
    }

    pub async fn revoke_all(&self) {
        let left = std::mem::take(&mut *lock(&self.0));
        let closes = join_all(
            left.iter()
                .map(|open| close(&open.session, open.view, &open.private)),
        );
        match tokio::time::timeout(REVOKE_AT_EXIT, closes).await {
            Ok(outcomes) => outcomes
                .iter()
                .flatten()
                .for_each(|problem| tracing::warn!("{problem}")),
            Err(_) => tracing::warn!("there was no time to revoke every ephemeral key and token"),
        }
    }
}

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
    if !view.resource.run.is_empty() {
        return apply::open(reader, &config).await;
    }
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
    let created = apply::create_untainted(reader, &request).await;
    response.diagnostics.extend(created.diagnostics);
    response.private = values::identity(view.resource, &created.new_state)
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
    let identity = serde_json::from_slice(private).unwrap_or_default();
    let request = ApplyRequest {
        prior_state: Value::from_json(&identity),
        ..ApplyRequest::default()
    };
    if request.prior_state.is_null() {
        return Diagnostics::default();
    }
    let mut reader = Reader::new(session, view.resource);
    let late_stop = CancellationToken::new();
    reader.stop = late_stop.clone();
    let mut deletion = Box::pin(apply::apply(reader, &request));
    let grace = async {
        session.stop.cancelled().await;
        tokio::time::sleep(REVOKE_WHEN_STOPPED).await;
    };
    tokio::select! {
        biased;
        deleted = &mut deletion => return deleted.diagnostics,
        () = grace => late_stop.cancel(),
    }
    deletion.await.diagnostics
}
