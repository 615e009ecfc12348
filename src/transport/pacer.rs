//! Decides when each request may leave: first come, first served, inside the limits,
//! and more slowly after the server has refused one.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::budget::BudgetFile;
use super::ledger::{Ledger, MINUTE};
use super::spending::Spending;
use super::{Budget, Failure, FailureKind, Limits, lock};

/// How long refusals may last, with no request getting through, before requests fail.
const PATIENCE: Duration = Duration::from_secs(120);
const NARROWEST_SPACING: u64 = 25;
const NOTABLE_WAIT: Duration = Duration::from_millis(500);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Pacer {
    limits: Limits,
    origin: Instant,
    /// Held by the request whose turn is next. Tokio's mutex is fair.
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
    shared: Option<BudgetFile>,
    spending: Mutex<Spending>,
}

struct State {
    /// Kept beside the shared one, so that the limits hold whatever happens to the file.
    ledger: Ledger,
    jitter: fastrand::Rng,
    /// Counts slowdowns. Requests that were in flight together cause only one.
    round: u64,
    refusals: Option<Refusals>,
    logged_at: Option<Instant>,
}

/// The refusals since a request last got through.
struct Refusals {
    first: Instant,
    last: Instant,
    rounds: u32,
}

/// The right to send one request.
pub(super) struct Permit {
    round: u64,
    sent: u64,
    /// The same moment on the shared ledger's clock.
    sent_shared: Option<u64>,
}

pub(super) enum Outcome {
    GotThrough,
    Refused { retry_after: Option<Duration> },
    NoAnswer,
}

impl Pacer {
    pub fn new(limits: Limits, budget: Budget, jitter_seed: u64) -> Self {
        Self {
            limits,
            origin: Instant::now(),
            queue: tokio::sync::Mutex::default(),
            state: Mutex::new(State {
                ledger: Ledger::default(),
                jitter: fastrand::Rng::with_seed(jitter_seed),
                round: 0,
                refusals: None,
                logged_at: None,
            }),
            shared: BudgetFile::new(budget, limits),
            spending: Mutex::default(),
        }
    }

    /// Waits for the turn of a request that was asked for at `asked`. Cancelling costs no budget.
    pub async fn acquire(&self, asked: Instant) -> Result<Permit, Failure> {
        self.check_patience(asked)?;
        let _turn = self.queue.lock().await;
        loop {
            self.check_patience(asked)?;
            match self.try_acquire().await {
                Ok(permit) => return Ok(permit),
                Err(wait) => {
                    self.log_wait(wait);
                    sleep(wait).await;
                    lock(&self.spending).note_wait(wait);
                }
            }
        }
    }

    pub fn note_request(&self, operation: &'static str) {
        lock(&self.spending).note_request(operation);
    }

    /// A provider is not told when a plan ends, so the report comes once no request is waiting.
    pub fn take_spending_report(&self) -> Option<String> {
        let _idle = self.queue.try_lock().ok()?;
        lock(&self.spending).take_report(self.limits)
    }

    pub async fn settle(&self, permit: Permit, outcome: Outcome) {
        let slowdown = {
            let mut state = lock(&self.state);
            state.ledger.answer(permit.sent, self.now());
            match outcome {
                Outcome::Refused { retry_after } => {
                    Some(self.slow_down(&mut state, &permit, retry_after))
                }
                Outcome::GotThrough => {
                    state.refusals = None;
                    None
                }
                Outcome::NoAnswer => None,
            }
        };
        if let (Some(shared), Some(sent)) = (&self.shared, permit.sent_shared) {
            let settle = |ledger: &mut Ledger, now| {
                ledger.answer(sent, now);
                if let Some((hold, spacing)) = slowdown {
                    ledger.slow_down(now, hold.min(MINUTE), spacing);
                }
            };
            shared.update(settle).await;
        }
    }

    /// The pause after `failures` earlier ones in a row: 1, 2, 4, then 8 seconds, plus jitter.
    pub fn backoff(&self, failures: u32) -> Duration {
        lock(&self.state).stretch(backoff(failures))
    }

    async fn try_acquire(&self) -> Result<Permit, Duration> {
        let ready = |ledger: &Ledger, now| match ledger.wait(now, self.limits) {
            0 => Ok(()),
            wait => Err(Duration::from_millis(wait)),
        };
        ready(&lock(&self.state).ledger, self.now())?;
        let take = |ledger: &mut Ledger, now| {
            ready(ledger, now).map(|()| {
                ledger.send(now);
                now
            })
        };
        let sent_shared = match &self.shared {
            Some(shared) => shared.update(take).await.transpose()?,
            None => None,
        };
        // Asked again, since a refusal may have come while the file was locked.
        let mut state = lock(&self.state);
        Ok(Permit {
            sent: take(&mut state.ledger, self.now())?,
            sent_shared,
            round: state.round,
        })
    }

    /// Returns the hold and the spacing, in milliseconds.
    fn slow_down(
        &self,
        state: &mut State,
        permit: &Permit,
        retry_after: Option<Duration>,
    ) -> (u64, u64) {
        let (instant, now) = (Instant::now(), self.now());
        let refusals = state.refusals.get_or_insert(Refusals {
            first: instant,
            last: instant,
            rounds: 0,
        });
        refusals.last = instant;
        let mut hold = retry_after.unwrap_or_default();
        let mut spacing = state.ledger.spacing(now);
        if permit.round == state.round {
            hold = retry_after.unwrap_or(backoff(refusals.rounds));
            // Only a refusal that follows a success shows that the pace was too fast.
            if refusals.rounds == 0 {
                spacing += spacing / 2;
            }
            refusals.rounds += 1;
            state.round += 1;
        }
        // A little slower than the minute's limit spread evenly, which a leaky bucket accepts.
        let even = MINUTE / u64::from(self.limits.per_minute.max(1));
        let spacing = spacing
            .max(even + even / 50 + state.jitter.u64(0..=even / 20))
            .max(NARROWEST_SPACING);
        let hold = state.stretch(hold).as_millis() as u64;
        state.ledger.slow_down(now, hold, spacing);
        (hold, spacing)
    }

    fn check_patience(&self, asked: Instant) -> Result<(), Failure> {
        match &lock(&self.state).refusals {
            Some(refusals) if refusals.last >= refusals.first.max(asked) + PATIENCE => {
                Err(Failure::new(
                    FailureKind::NotSent,
                    "The API has refused every request for two minutes with 429 or 503. It is unavailable, or other \
                 clients on this network are using up its rate limit. Try again later.",
                ))
            }
            _ => Ok(()),
        }
    }

    fn log_wait(&self, wait: Duration) {
        let mut state = lock(&self.state);
        if wait < NOTABLE_WAIT
            || state
                .logged_at
                .is_some_and(|at| at.elapsed() < LOG_INTERVAL)
        {
            return;
        }
        state.logged_at = Some(Instant::now());
        let Limits {
            per_second,
            per_minute,
        } = self.limits;
        let why = match state.ledger.spacing(self.now()) {
            0 => format!("{per_second} requests a second and {per_minute} a minute"),
            _ => "slowed down after a refusal".to_owned(),
        };
        tracing::info!("waiting {wait:.1?} for the API's rate limit ({why})");
    }

    fn now(&self) -> u64 {
        self.origin.elapsed().as_millis() as u64
    }
}

impl State {
    /// Adds up to a quarter, and at most two seconds, so that clients do not return in step.
    fn stretch(&mut self, wait: Duration) -> Duration {
        wait + (wait / 4)
            .min(Duration::from_secs(2))
            .mul_f64(self.jitter.f64())
    }
}

fn backoff(failures: u32) -> Duration {
    Duration::from_secs(1 << failures.min(3))
}
