//! Sends one write, and waits out the refusals that pass with time.

use std::time::Duration;

use http::StatusCode;
use tfplugin::Value;
use tokio::sync::OwnedMutexGuard;

use super::Run;
use super::watch::Backoff;
use crate::api::{ApiError, ErrorKind, Request};
use crate::fault::Fault;
use crate::spec::{Operation, Repeat, Resource, Step};
use crate::transport::Scope;
use crate::values::{parent_id, request};

/// The API has no error codes, so these phrases are what marks a refusal as passing.
const PASSING: [&str; 3] = [
    "try again in a moment",
    "not ready yet",
    "still being created",
];

/// How often a write with an unclear answer is sent, each time after a look at what it did.
const ATTEMPTS: u32 = 4;

/// The gateway's 503 is most likely its rate limiter, which alone must not fail a run.
const ATTEMPTS_THROUGH_LIMITER: u32 = 24;

/// Counts the failed attempts at one write.
#[derive(Default)]
pub struct Attempts(u32);

impl Attempts {
    /// Counts a failure, and tells whether an attempt is left.
    pub fn try_again_after(&mut self, error: &ApiError) -> bool {
        self.0 += 1;
        match error.kind {
            ErrorKind::Gateway => self.0 < ATTEMPTS_THROUGH_LIMITER,
            _ => self.0 < ATTEMPTS,
        }
    }

    pub fn is_repeat(&self) -> bool {
        self.0 > 0
    }
}

impl Run<'_> {
    /// The answer, which is null if the API says that the work is already done.
    pub(super) async fn send(&mut self, step: &'static Step) -> Result<Value, Fault> {
        self.step = Some(step);
        let _turn = self.take_turn().await?;
        let mut backoff = Backoff::default();
        loop {
            // Built under the lock, since a request may carry part of the object's present state.
            let request = self.request(step).await?;
            let error = match self
                .call(self.resource, step.endpoint.operation, &request)
                .await
            {
                Err(Fault::Api(error)) => error,
                other => return other,
            };
            let pause = match &step.repeat {
                _ if !error.may_have_run() && error.says(step.accept) => return Ok(Value::Null),
                Some(repeat) if !is_final(&error, repeat) => Duration::from_secs(repeat.seconds),
                _ if is_passing(&error, step.wait_out) => backoff.next(),
                _ => return Err(error.into()),
            };
            tracing::info!(
                "waiting to send {} again: {error}",
                step.endpoint.operation.id
            );
            // The API's objection says more than a later failure of the gateway.
            if error.is_objection() || self.last_poll_error.is_none() {
                self.last_poll_error = Some(error);
            }
            self.reader.sleep(pause).await?;
        }
    }

    async fn request(&mut self, step: &'static Step) -> Result<Request, Fault> {
        for check in step.checks {
            match self
                .read_before_write(
                    self.reader
                        .resolve(self.context(), |context| context.check(check)),
                )
                .await
            {
                Err(Fault::Diagnostic(diagnostic)) if !diagnostic.is_error() => {
                    self.diagnostics.push(*diagnostic)
                }
                other => drop(other?),
            }
        }
        self.read_before_write(
            self.reader
                .require(self.context(), |context| request::build(step, context)),
        )
        .await
    }

    /// A read that fails here must not look like a write that may have run.
    async fn read_before_write<T>(
        &self,
        read: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        read.await.map_err(|fault| match fault {
            Fault::Api(error) if error.may_have_run() => Fault::Api(ApiError {
                kind: ErrorKind::NotSent,
                ..error
            }),
            other => other,
        })
    }

    async fn take_turn(&self) -> Result<Option<OwnedMutexGuard<()>>, Fault> {
        let (owner, id) = match &self.resource.parent {
            Some(parent) if parent.shares_lock => (
                parent.resource,
                parent_id(self.resource, &self.wanted).unwrap_or_default(),
            ),
            _ => (self.resource, self.id()),
        };
        if id.is_empty() {
            return Ok(None);
        }
        self.turn_of(owner, &id).await.map(Some)
    }

    pub(super) async fn turn_of(
        &self,
        owner: &Resource,
        id: &str,
    ) -> Result<OwnedMutexGuard<()>, Fault> {
        self.reader
            .bounded(
                self.reader
                    .session
                    .writes
                    .acquire(format!("{} {id}", owner.name)),
            )
            .await
    }

    /// One write to an object of `owner`'s type. Once it is on its way, its answer is awaited
    /// even after an interrupt.
    pub(super) async fn call(
        &mut self,
        owner: &Resource,
        operation: &Operation,
        request: &Request,
    ) -> Result<Value, Fault> {
        let (session, reader) = (self.reader.session, &self.reader);
        reader.bounded(async {}).await?;
        let scope = Scope::new(reader.stop.clone(), reader.deadline);
        let answer = scope.run((operation.call)(&session.client, request)).await;
        session.reads.mark_stale(owner.touches);
        (self.written, self.object) = (session.reads.tick(), None);
        self.sent_at = scope.sent_at().or(self.sent_at);
        answer.map_err(|error| match error.kind {
            ErrorKind::Stopped if self.reader.stop.is_cancelled() => Fault::Stopped,
            ErrorKind::Stopped => Fault::TimedOut,
            _ => error.into(),
        })
    }
}

fn is_passing(error: &ApiError, further: &[&str]) -> bool {
    error.is_objection()
        && (error.status == Some(StatusCode::CONFLICT)
            || error.says(&PASSING)
            || error.says(further))
}

fn is_final(error: &ApiError, repeat: &Repeat) -> bool {
    let is_refused_for_good =
        matches!(error.kind, ErrorKind::NotFound | ErrorKind::Refused) && !error.is_objection();
    is_refused_for_good || error.says(repeat.unless)
}
