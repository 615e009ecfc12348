//! The policy for requests to S3, each of which can be sent any number of times.

use std::time::Duration;

use files::storage::Error;
use tokio::time::Instant;

use super::{ATTEMPTS, ATTEMPTS_THROUGH_LIMITER, Next, Policy, Write};
use crate::fault::Fault;
use crate::wait::{Backoff, Waiter};

/// How long storage may take to learn of a new key or bucket.
const KEY_LAG: Duration = Duration::from_secs(30);

/// Makes each attempt by calling a function.
pub struct Anew<F>(pub F);

impl<A, F: FnMut() -> R, R: Future<Output = A>> Write<A> for Anew<F> {
    async fn send(&mut self, waiter: &mut Waiter<'_>) -> Result<A, Fault> {
        waiter.deadline().bound((self.0)()).await
    }
}

pub struct InStorage {
    /// When this run last changed something that a key's rights can depend on.
    last_change: Option<Instant>,
    /// The transport has tried a read again already.
    is_write: bool,
    failures: u32,
    backoff: Backoff,
    may_have_run: bool,
}

pub struct GivenUp {
    pub last: Error,
    /// Whether any of the attempts may have.
    pub may_have_run: bool,
}

impl InStorage {
    pub fn write(last_change: Option<Instant>) -> Self {
        Self {
            last_change,
            is_write: true,
            failures: 0,
            backoff: Backoff::default(),
            may_have_run: false,
        }
    }

    pub fn read(last_change: Option<Instant>) -> Self {
        Self {
            is_write: false,
            ..Self::write(last_change)
        }
    }

    fn is_worth_another_try(&mut self, error: &Error) -> bool {
        if !error.may_pass() {
            let codes = ["InvalidAccessKeyId", "AccessDenied", "NoSuchBucket"];
            return codes.iter().any(|code| error.has_code(code))
                && self.last_change.is_some_and(|at| at.elapsed() < KEY_LAG);
        }
        self.failures += 1;
        let is_throttled = matches!(error.status().map(u16::from), Some(429 | 503));
        let attempts = match is_throttled {
            true => ATTEMPTS_THROUGH_LIMITER,
            false => ATTEMPTS,
        };
        self.is_write && self.failures < attempts
    }
}

impl<T> Policy<Result<T, Error>> for InStorage {
    type Outcome = Result<T, GivenUp>;

    async fn judge(
        &mut self,
        answer: Result<Result<T, Error>, Fault>,
        _: &mut Waiter<'_>,
    ) -> Result<Next<Self::Outcome>, Fault> {
        let last = match answer? {
            Ok(done) => return Ok(Next::Done(Ok(done))),
            Err(error) => error,
        };
        self.may_have_run |= last.may_have_run();
        if self.is_worth_another_try(&last) {
            return Ok(Next::SendAfter(self.backoff.next()));
        }
        let may_have_run = self.may_have_run;
        Ok(Next::Done(Err(GivenUp { last, may_have_run })))
    }
}
