//! One request's attempts: what is sent again, and what never is.

use std::time::Duration;

use http::StatusCode;
use reqwest::Request;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::answer::{ATTEMPT_LIMIT, Answer};
use super::pacer::{Outcome, Permit};
use super::{Failure, FailureKind, Scope, Transport, WireError};
use crate::credentials::address;

const ATTEMPTS: u32 = 4;
const MOST_REDIRECTS: u32 = 3;
/// Waiting longer than this would look like a hang.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(600);

pub(super) struct Exchange<'a> {
    transport: &'a Transport,
    url: Url,
    is_read: bool,
    /// Only a write has one.
    scope: Option<Scope>,
    asked: Instant,
    failures: u32,
    redirects: u32,
}

enum Next {
    Finish(Result<Answer, Failure>),
    SendAgain(Duration),
}

impl<'a> Exchange<'a> {
    pub async fn run(transport: &'a Transport, mut request: Request) -> Result<Answer, Failure> {
        let is_read = request.method().is_safe();
        let mut exchange = Self {
            transport,
            url: request.url().clone(),
            is_read,
            scope: Scope::current().filter(|_| !is_read),
            asked: Instant::now(),
            failures: 0,
            redirects: 0,
        };
        let mut pause = Duration::ZERO;
        loop {
            let permit = exchange.await_turn(pause).await?;
            let spare = request.try_clone();
            let result = exchange.attempt(request, permit).await?;
            match exchange.judge(result) {
                Next::Finish(result) => return result,
                Next::SendAgain(after) => pause = after,
            }
            request = spare.ok_or_else(|| {
                Failure::new(FailureKind::NotSent, "The API did not take the request, and its streamed body can't be sent twice. Try again.")
            })?;
            request.url_mut().clone_from(&exchange.url);
        }
    }

    async fn await_turn(&self, pause: Duration) -> Result<Permit, Failure> {
        let turn = async {
            if !pause.is_zero() {
                sleep(pause).await;
            }
            self.transport.inner.pacer.acquire(self.asked).await
        };
        let Some(scope) = &self.scope else {
            return turn.await;
        };
        let permit = scope.unless_ended(turn).await?;
        scope.record_sending(self.transport.server_now());
        Ok(permit)
    }

    /// The outer error is an answer that never ended, which is too slow to try again.
    async fn attempt(
        &self,
        request: Request,
        permit: Permit,
    ) -> Result<Result<Answer, Failure>, Failure> {
        let inner = &self.transport.inner;
        let (method, started) = (request.method().clone(), Instant::now());
        let result = timeout(ATTEMPT_LIMIT, Answer::fetch(&*inner.wire, request)).await;
        let answer = result.as_ref().ok().and_then(|result| result.as_ref().ok());
        let status = answer
            .as_ref()
            .map_or("no answer", |answer| answer.status.as_str());
        tracing::debug!(
            "{method} {}: {status} in {:.0?}",
            self.url.path(),
            started.elapsed()
        );
        if let Some(date) = answer.and_then(Answer::date) {
            self.transport.set_server_time(date);
        }
        let outcome = match answer {
            Some(answer) if answer.is_refusal() => Outcome::Refused {
                retry_after: self
                    .retry_after(answer)
                    .filter(|wait| *wait <= LONGEST_RETRY_AFTER),
            },
            Some(_) => Outcome::GotThrough,
            None => Outcome::NoAnswer,
        };
        inner.pacer.settle(permit, outcome).await;
        result.map_err(|_| {
            WireError::Broke("it had not ended after two minutes".to_owned())
                .into_failure(&self.url)
        })
    }

    fn judge(&mut self, result: Result<Answer, Failure>) -> Next {
        let may_retry = match &result {
            Ok(answer) if answer.is_redirect() => return self.follow(answer),
            // A 503 from the gateway can also mean that the API went away in the middle of a write.
            Ok(answer)
                if answer.is_refusal()
                    && (self.is_read || answer.status == StatusCode::TOO_MANY_REQUESTS) =>
            {
                return self.after_refusal(answer);
            }
            Ok(answer) => self.is_read && answer.is_passing_fault(),
            Err(failure) => {
                failure.kind == FailureKind::NotSent
                    || (self.is_read && failure.kind == FailureKind::Broken)
            }
        };
        self.failures += 1;
        if !may_retry || self.failures == ATTEMPTS {
            return Next::Finish(result);
        }
        let asked_for = result.ok().and_then(|answer| self.retry_after(&answer));
        let backoff = self.transport.inner.pacer.backoff(self.failures - 1);
        Next::SendAgain(backoff.max(asked_for.unwrap_or_default().min(Duration::from_secs(60))))
    }

    fn after_refusal(&self, answer: &Answer) -> Next {
        match self.retry_after(answer) {
            Some(wait) if wait > LONGEST_RETRY_AFTER => Next::Finish(Err(Failure::new(
                FailureKind::NotSent,
                format!(
                    "The API refuses requests for the next {} minutes ({}). Try again then.",
                    wait.as_secs().div_ceil(60),
                    answer.status
                ),
            ))),
            // The pacer holds every request, this one included.
            _ => Next::SendAgain(Duration::ZERO),
        }
    }

    fn follow(&mut self, answer: &Answer) -> Next {
        let target = answer.location(&self.url);
        let shown = target
            .as_ref()
            .map_or("no valid address".to_owned(), address::base);
        let why = match target.filter(|target| target.origin() == self.url.origin()) {
            _ if !self.is_read => "A write never follows a redirect",
            None => "The token goes only to the configured server",
            Some(_) if self.redirects == MOST_REDIRECTS => "There were too many redirects",
            Some(target) => {
                self.redirects += 1;
                self.url = target;
                return Next::SendAgain(Duration::ZERO);
            }
        };
        // "See Other" is how a server points at the result of a write that it has carried out.
        let may_have_run = !self.is_read && answer.status == StatusCode::SEE_OTHER;
        Next::Finish(Err(Failure::new(
            if may_have_run {
                FailureKind::Broken
            } else {
                FailureKind::Rejected
            },
            format!(
                "{} redirects ({}) to {shown}. {why}: set `api_url` to the API's final address.",
                address::base(&self.url),
                answer.status
            ),
        )))
    }

    fn retry_after(&self, answer: &Answer) -> Option<Duration> {
        answer.retry_after(self.transport.server_now().try_into().ok()?)
    }
}
