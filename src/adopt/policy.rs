//! Decides after each answer to a create: take its object, look for it, send again, or give up.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::api::{ApiError, ErrorKind};
use crate::fault::Fault;
use crate::generated::conventions::TAKEN;
use crate::retry::{Attempts, Next, Policy};
use crate::session::Freshness;
use crate::spec::{Duplicates, Receipt};
use crate::wait::{Backoff, Seen, Waiter};

/// Whatever the gateway gave up on needs a moment, as does a limiter.
const BEFORE_SEARCH: Duration = Duration::from_millis(250);

const SEARCH: Duration = Duration::from_secs(20);

/// The API may take three minutes over a create that the gateway gave up on.
const SEARCH_WHEN_TAKEN: Duration = Duration::from_mins(4);

/// The object that a create asks for.
pub struct Sought {
    pub noun: &'static str,
    /// What to look for in the dashboard, as `name = value`.
    pub values: Vec<String>,
    pub duplicates: Duplicates,
    /// This run has deleted an object with the same natural key.
    pub is_successor: bool,
}

/// The places where a create's object may show. Each gives the ids of those that fit, and were
/// not made before `since`.
pub trait Search {
    fn sought(&self) -> Sought;

    /// The server's time.
    fn now(&self) -> Timestamp;

    /// The object that the answer names. It is an error if that is from before `sent_at`.
    fn named_in(
        &self,
        answer: &Receipt,
        sent_at: Option<Timestamp>,
    ) -> Result<Option<String>, Fault>;

    /// For a create that answers with the whole collection.
    fn listed_in(&self, answer: &Receipt, since: Option<Timestamp>) -> Vec<String>;

    /// The object that a half-finished create left behind.
    fn left_by(&self, error: &ApiError) -> Option<String>;

    /// Reads the list once. Without `freshness`, only a new request will do.
    async fn poll(
        &self,
        freshness: Option<Freshness>,
        since: Timestamp,
    ) -> Result<Seen<Vec<String>>, Fault>;

    /// One short read, even after an interrupt or the time limit.
    async fn last_look(&self, since: Timestamp) -> Vec<String>;
}

/// How the id of a new object became known.
pub enum Created {
    Named(Receipt),
    /// The answer is a list with one new object, or a success after which the list had one.
    Listed(Receipt),
    /// The create failed, but made its object.
    HalfFinished(ApiError),
    /// The answer was this unclear one, and a list showed the object.
    Adopted(ApiError),
}

/// An attempt may have run.
struct Doubt {
    /// The server's time of the first such attempt.
    since: Timestamp,
    /// The answer to the last.
    error: ApiError,
}

pub struct Adoption<'a, S> {
    search: &'a S,
    sought: Sought,
    /// A success need not name the object.
    may_lack_id: bool,
    doubt: Option<Doubt>,
    attempts: Attempts,
    started: Instant,
    backoff: Backoff,
}

impl<S: Search> Policy for Adoption<'_, S> {
    type Outcome = (String, Created);

    async fn judge(
        &mut self,
        answer: Result<Receipt, Fault>,
        waiter: &mut Waiter<'_>,
    ) -> Result<Next<Self::Outcome>, Fault> {
        let since = self.doubt.as_ref().map(|doubt| doubt.since);
        let first_sent = since.or(waiter.sent_at());
        let fault = match answer {
            Ok(answer) => {
                if let Some(id) = self.search.named_in(&answer, first_sent)? {
                    return Ok(Next::Done((id, Created::Named(answer))));
                }
                if let [id] = &self.search.listed_in(&answer, since)[..] {
                    return Ok(Next::Done((id.clone(), Created::Listed(answer))));
                }
                if self.may_lack_id {
                    let id = self.await_listing(first_sent, waiter).await?;
                    return Ok(Next::Done((id, Created::Listed(answer))));
                }
                mark!("a create succeeded without naming its object");
                ApiError::malformed("does not name the new object").into()
            }
            Err(fault) if self.is_blocked_by_predecessor(&fault) => {
                mark!("a deleted object still has the name");
                return Ok(Next::SendAfter(self.backoff.next()));
            }
            Err(fault) => fault,
        };
        match (fault, &self.doubt) {
            (Fault::Api(error), _) if let Some(id) = self.search.left_by(&error) => {
                mark!("a create failed, but left its object");
                Ok(Next::Done((id, Created::HalfFinished(error))))
            }
            (Fault::Api(error), _) if error.may_have_run() => {
                let since = first_sent.unwrap_or_else(|| self.search.now());
                self.after_unclear(Doubt { since, error }, waiter).await
            }
            (fault, Some(doubt)) => self.after_failed_repeat(doubt, &fault, waiter).await,
            (fault, None) => Err(fault),
        }
    }
}

impl<'a, S: Search> Adoption<'a, S> {
    pub fn new(search: &'a S) -> Self {
        Self {
            search,
            sought: search.sought(),
            may_lack_id: false,
            doubt: None,
            attempts: Attempts::default(),
            started: Instant::now(),
            backoff: Backoff::default(),
        }
    }

    pub fn lacking_id(self, may_lack_id: bool) -> Self {
        Self {
            may_lack_id,
            ..self
        }
    }

    /// The create has succeeded, so it is never sent again, and its object may take a while.
    async fn await_listing(
        &self,
        sent: Option<Timestamp>,
        waiter: &Waiter<'_>,
    ) -> Result<String, Fault> {
        let doubt = Doubt {
            since: sent.unwrap_or_else(|| self.search.now()),
            error: ApiError::invalid("The API accepted the create, and named no object."),
        };
        let found = self.look_for(&doubt, SEARCH_WHEN_TAKEN, waiter).await?;
        found.ok_or_else(|| self.lost(&doubt, None))
    }

    /// A list that lags can end the wait for a delete while the old object still has the name.
    fn is_blocked_by_predecessor(&self, fault: &Fault) -> bool {
        self.sought.is_successor
            && self.doubt.is_none()
            && is_taken(fault)
            && self.started.elapsed() < SEARCH_WHEN_TAKEN
    }

    async fn after_unclear(
        &mut self,
        doubt: Doubt,
        waiter: &Waiter<'_>,
    ) -> Result<Next<(String, Created)>, Fault> {
        let is_safe_to_repeat = self.sought.duplicates != Duplicates::Possible;
        let repeats = (is_safe_to_repeat || doubt.error.kind == ErrorKind::Gateway)
            && self.attempts.try_again_after(&doubt.error);
        let window = if repeats && is_safe_to_repeat {
            Duration::ZERO
        } else {
            SEARCH
        };
        match self.look_for(&doubt, window, waiter).await? {
            Some(id) => {
                mark!("an unclear create is adopted");
                Ok(Next::Done((id, Created::Adopted(doubt.error))))
            }
            None if repeats => {
                mark!("an unclear create is sent again");
                self.doubt = Some(doubt);
                Ok(Next::SendNow)
            }
            None => {
                mark!("an unclear create is given up");
                Err(self.lost(&doubt, None))
            }
        }
    }

    /// Whatever became of the repeat, the attempt before it may have made the object.
    async fn after_failed_repeat(
        &self,
        doubt: &Doubt,
        fault: &Fault,
        waiter: &Waiter<'_>,
    ) -> Result<Next<(String, Created)>, Fault> {
        let window = if is_taken(fault) {
            mark!("a repeated create finds its name taken");
            SEARCH_WHEN_TAKEN
        } else {
            SEARCH
        };
        match self.look_for(doubt, window, waiter).await? {
            Some(id) => {
                mark!("a create is adopted after its repeat failed");
                Ok(Next::Done((id, Created::Adopted(doubt.error.clone()))))
            }
            None => {
                mark!("a create is given up after its repeat failed");
                Err(self.lost(doubt, Some(fault)))
            }
        }
    }

    async fn look_for(
        &self,
        doubt: &Doubt,
        window: Duration,
        waiter: &Waiter<'_>,
    ) -> Result<Option<String>, Fault> {
        let (found, ending) = match self.poll_list(doubt.since, window, waiter).await {
            Ok(found) => (found, None),
            Err(ending) => {
                mark!("a search is cut short");
                (self.search.last_look(doubt.since).await, Some(ending))
            }
        };
        match (&found[..], ending) {
            ([], None) => Ok(None),
            ([], Some(ending)) => Err(self.lost(doubt, Some(&ending))),
            ([id], _) => Ok(Some(id.clone())),
            (several, _) => {
                mark!("a search finds several objects");
                Err(Fault::Because(format!(
                    "{}\nThe create may have run, and several new objects equal the request: {}. \
                 Import the {} that is this resource's before you apply again.",
                    doubt.error,
                    several.join(", "),
                    self.sought.noun,
                )))
            }
        }
    }

    /// Polls until there is a candidate, or a well-formed list at the end of `window` has none.
    async fn poll_list(
        &self,
        since: Timestamp,
        window: Duration,
        waiter: &Waiter<'_>,
    ) -> Result<Vec<String>, Fault> {
        let mut schedule = waiter.schedule();
        waiter.deadline().sleep(BEFORE_SEARCH).await?;
        loop {
            let shared = schedule.turn(waiter.deadline()).await?;
            let is_last = schedule.elapsed() >= window;
            let seen = self
                .search
                .poll((!is_last).then_some(shared), since)
                .await?;
            match schedule.take(seen) {
                Ok(found) if is_last || !found.is_empty() => return Ok(found),
                _ => {}
            }
        }
    }

    /// Says exactly what to look for, when the create may have run and nothing was found.
    fn lost(&self, doubt: &Doubt, ending: Option<&Fault>) -> Fault {
        let Doubt { since, error } = doubt;
        let ending = ending.map_or(String::new(), |fault| format!("\nThen: {}", fault.detail()));
        Fault::Because(format!(
            "{error}{ending}\nThe create may have run, although no list has shown its result. Before you apply \
             again, look in the dashboard for a {} with {}, created at about {since:.0}. If there is one, import or delete it.",
            self.sought.noun,
            self.sought.values.join(", "),
        ))
    }
}

fn is_taken(fault: &Fault) -> bool {
    fault.api().is_some_and(|error| error.says(TAKEN))
}
