//! Reading objects: finding them, completing them, listing them, and telling when they are gone.

mod details;
pub mod identify;
pub mod listing;
mod locate;
pub mod query;
pub mod refresh;

use std::sync::Arc;
use std::time::Duration;

use tfplugin::Value;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::deadline::Deadline;
use crate::fault::Fault;
use crate::session::{Freshness, Pages, Reading, Session};
use crate::spec::{Endpoint, Resource};
use crate::values::inputs::{Context, Halt, Outcome};
use crate::values::{request, walk};

/// Reads for one resource type, until a deadline or an interrupt.
#[derive(Clone)]
pub struct Reader<'a> {
    pub session: &'a Session,
    pub resource: &'static Resource,
    pub deadline: Instant,
    pub stop: CancellationToken,
}

impl<'a> Reader<'a> {
    pub fn new(session: &'a Session, resource: &'static Resource) -> Self {
        Self {
            session,
            resource,
            deadline: Instant::now() + resource.default_timeout("read"),
            stop: session.stop.clone(),
        }
    }

    pub fn of(&self, resource: &'static Resource) -> Self {
        Self {
            resource,
            ..self.clone()
        }
    }

    /// A reader for what must be tried even after an interrupt, within `limit`.
    pub fn unstoppable(&self, limit: Duration) -> Self {
        Self {
            deadline: Instant::now() + limit,
            stop: CancellationToken::new(),
            ..self.clone()
        }
    }

    pub fn limit(&self) -> Deadline {
        Deadline {
            at: self.deadline,
            stop: self.stop.clone(),
        }
    }

    pub async fn bounded<T>(&self, work: impl Future<Output = T>) -> Result<T, Fault> {
        self.limit().bound(work).await
    }

    pub async fn sleep(&self, duration: Duration) -> Result<(), Fault> {
        self.bounded(tokio::time::sleep(duration)).await
    }

    /// Accepts only answers to requests that are yet to be made.
    pub fn fresh(&self) -> Freshness {
        Freshness::After(self.session.reads.tick())
    }

    pub async fn fetch(
        &self,
        endpoint: &'static Endpoint,
        values: &Value,
        freshness: Freshness,
    ) -> Result<Arc<Reading>, Fault> {
        self.fetch_pages(endpoint, values, Pages::All, freshness)
            .await
    }

    pub async fn fetch_pages(
        &self,
        endpoint: &'static Endpoint,
        values: &Value,
        pages: Pages,
        freshness: Freshness,
    ) -> Result<Arc<Reading>, Fault> {
        let context = Context::of(self.resource, values);
        let parameters = self
            .require(context, |context| request::parameters(endpoint, context))
            .await?;
        self.read(endpoint, parameters, pages, freshness).await
    }

    async fn read(
        &self,
        endpoint: &Endpoint,
        parameters: crate::api::Parameters,
        pages: Pages,
        freshness: Freshness,
    ) -> Result<Arc<Reading>, Fault> {
        let (session, operation) = (self.session, endpoint.operation);
        let freshness = if endpoint.lasting {
            Freshness::Lasting
        } else {
            freshness
        };
        self.bounded(Box::pin(session.reads.read(
            &session.client,
            operation,
            parameters,
            pages,
            freshness,
        )))
        .await
    }

    /// Runs a pure function, loading each answer that it asks for. `None` is an unknown result.
    pub async fn resolve<T>(
        &self,
        context: Context<'_>,
        function: impl Fn(Context) -> Outcome<T>,
    ) -> Result<Option<T>, Fault> {
        let now = Some(self.session.now());
        let (mut facts, mut freshness) = (Vec::new(), Freshness::Current);
        loop {
            let outcome = function(Context {
                facts: &facts,
                now,
                ..context
            });
            let may_be_outdated = matches!(freshness, Freshness::Current)
                && facts.iter().any(|(endpoint, _)| !endpoint.lasting);
            match outcome {
                Ok(done) => return Ok(Some(done)),
                Err(Halt::Unknown) => return Ok(None),
                // Another process may just have made what a shared list lacks.
                Err(Halt::Diagnostic(diagnostic)) if diagnostic.is_error() && may_be_outdated => {
                    (facts, freshness) = (Vec::new(), self.fresh())
                }
                Err(Halt::Diagnostic(diagnostic)) => return Err(Fault::Diagnostic(diagnostic)),
                Err(Halt::Needs(endpoint, parameters)) => {
                    let reading = self
                        .read(endpoint, parameters, Pages::All, freshness)
                        .await?;
                    facts.push((endpoint, walk(reading.value()?, endpoint.path).into_owned()));
                }
            }
        }
    }

    /// As [`resolve`](Self::resolve), where every input should be known.
    pub async fn require<T>(
        &self,
        context: Context<'_>,
        function: impl Fn(Context) -> Outcome<T>,
    ) -> Result<T, Fault> {
        let resolved = self.resolve(context, function).await?;
        resolved.ok_or_else(|| {
            Fault::Because("A value that the request needs is not known yet.".to_owned())
        })
    }
}
