//! The policy for a delete, which has landed once its object is gone or going.

use super::{Attempts, Next, Policy};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::generated::conventions::ALREADY_DELETING;
use crate::spec::{Receipt, Resource};
use crate::wait::{self, Backoff, Probe, Waiter};

pub struct UnlessGone<P> {
    probe: P,
    is_setting: bool,
    /// Whether a missing object may be believed.
    absence: Result<(), Fault>,
    attempts: Attempts,
    backoff: Backoff,
}

impl<P: Probe> UnlessGone<P> {
    pub fn new(resource: &Resource, probe: P, absence: Result<(), Fault>) -> Self {
        Self {
            probe,
            is_setting: resource.is_setting(),
            absence,
            attempts: Attempts::default(),
            backoff: Backoff::default(),
        }
    }

    /// If the read fails too, the delete's own `error` says more.
    async fn has_landed(&self, error: &ApiError, waiter: &mut Waiter<'_>) -> Result<bool, Fault> {
        // A setting's steps are harmless to repeat, and it may look gone before the last.
        if self.is_setting && error.may_have_run() {
            mark!("the delete of a setting is unclear");
            return Ok(false);
        }
        match wait::is_gone_or_going(waiter, &self.probe, &self.absence).await {
            // The API refuses to show the setting of a parent that is gone.
            Err(Fault::Api(_))
                if self.is_setting && matches!(self.probe.locate().await, Ok(None)) =>
            {
                mark!("a setting's parent is gone");
                Ok(true)
            }
            Err(Fault::Api(_)) => {
                mark!("a delete cannot be read back");
                Err(error.clone().into())
            }
            other => other,
        }
    }
}

impl<P: Probe> Policy for UnlessGone<P> {
    /// The answer, unless the object went without one.
    type Outcome = Option<Receipt>;

    async fn judge(
        &mut self,
        answer: Result<Receipt, Fault>,
        waiter: &mut Waiter<'_>,
    ) -> Result<Next<Option<Receipt>>, Fault> {
        let error = match answer {
            Err(fault) if fault.is_not_found() => {
                mark!("a delete finds nothing");
                return self.absence.clone().map(|()| Next::Done(None));
            }
            Err(Fault::Api(error)) if error.says(ALREADY_DELETING) => {
                mark!("a delete is under way already");
                return Ok(Next::Done(None));
            }
            Err(Fault::Api(error)) if error.may_have_run() || error.is_objection() => error,
            other => return other.map(Some).map(Next::Done),
        };
        if error.may_have_run() {
            waiter.deadline().sleep(self.backoff.next()).await?;
        }
        if self.has_landed(&error, waiter).await? {
            mark!("a delete that failed has landed");
            return Ok(Next::Done(None));
        }
        let is_busy = error.is_objection() && waiter.is_busy();
        if !(is_busy || error.may_have_run()) || !self.attempts.try_again_after(&error) {
            mark!("a delete is given up");
            return Err(error.into());
        }
        if is_busy {
            mark!("a delete waits for a busy object");
            wait::until_settled(waiter, &self.probe).await?;
        }
        Ok(Next::SendNow)
    }
}
