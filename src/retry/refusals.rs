//! Waits out the refusals that pass with time. This holds for every step, whatever its policy
//! for unclear answers, since a refused write did nothing.

use std::time::Duration;

use http::StatusCode;

use super::{Next, Policy};
use crate::api::{ApiError, ErrorKind};
use crate::fault::Fault;
use crate::generated::conventions::PASSING;
use crate::spec::{Receipt, Repeat, Step};
use crate::wait::{Backoff, Waiter};

pub struct WaitOut<'a> {
    step: &'a Step,
    backoff: Backoff,
}

impl<'a> WaitOut<'a> {
    pub fn new(step: &'a Step) -> Self {
        Self {
            step,
            backoff: Backoff::default(),
        }
    }
}

impl Policy for WaitOut<'_> {
    type Outcome = Receipt;

    async fn judge(
        &mut self,
        answer: Result<Receipt, Fault>,
        waiter: &mut Waiter<'_>,
    ) -> Result<Next<Receipt>, Fault> {
        let (step, Err(Fault::Api(error))) = (self.step, &answer) else {
            return answer.map(Next::Done);
        };
        if !error.may_have_run() && error.says(step.accept) {
            return Ok(Next::Done(Receipt {
                was_needless: true,
                ..Receipt::default()
            }));
        }
        let pause = match &step.repeat {
            Some(repeat) if !is_final(error, repeat) => Duration::from_secs(repeat.seconds),
            _ if is_passing(error, step) => {
                mark!("a refusal is waited out");
                self.backoff.next()
            }
            _ => return answer.map(Next::Done),
        };
        let operation = step.write.id();
        tracing::info!("waiting to send {operation} again: {error}");
        if let (None, Some((_, message))) = (waiter.last_error(), error.messages.first()) {
            waiter.say(&format!("Waiting, since the API says: {message}"));
        }
        waiter.note_refusal(error.clone());
        Ok(Next::SendAfter(pause))
    }
}

fn is_passing(error: &ApiError, step: &Step) -> bool {
    error.is_objection()
        && (error.status == Some(StatusCode::CONFLICT) && !step.at_rest
            || error.says(PASSING)
            || error.says(step.wait_out))
}

fn is_final(error: &ApiError, repeat: &Repeat) -> bool {
    let is_refused_for_good =
        matches!(error.kind, ErrorKind::NotFound | ErrorKind::Refused) && !error.is_objection();
    is_refused_for_good || error.says(repeat.unless)
}
