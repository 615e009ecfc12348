//! Sends a create so that it makes exactly one object, although the API has no idempotency keys.
//! After an unclear answer, the object is looked for rather than made again.

mod duplicates;
mod search;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tfplugin::Value;

use super::Run;
use super::send::Attempts;
use super::watch::Backoff;
use crate::api::{ApiError, ErrorKind};
use crate::fault::Fault;
use crate::session::{Freshness, Reading};
use crate::spec::{Adopt, Duplicates, Endpoint, Step};
use crate::values::{condition, merged, walk};

const SEARCH: Duration = Duration::from_secs(20);

/// The API may take three minutes over a create that the gateway gave up on.
const SEARCH_WHEN_TAKEN: Duration = Duration::from_mins(4);

/// Phrases of a refusal that our own first attempt may have caused.
const TAKEN: [&str; 5] = [
    "already",
    "taken",
    "coexist",
    "takes the whole domain",
    "more than one",
];

/// One create, and what tells its object from others.
struct Quest {
    step: &'static Step,
    adopt: &'static Adopt,
    duplicates: Duplicates,
    list: &'static Endpoint,
    before: Option<Arc<Reading>>,
    /// The server's time of the first attempt that may have run, and the answer to the last.
    doubt: Option<(Timestamp, ApiError)>,
}

impl Quest {
    fn since(&self) -> Option<Timestamp> {
        self.doubt.as_ref().map(|(since, _)| *since)
    }
}

impl Run<'_> {
    /// Puts the new object in state, and gives the create's answer unless that was lost.
    pub(super) async fn create_once(
        &mut self,
        step: &'static Step,
        adopt: &'static Adopt,
    ) -> Result<Option<Value>, Fault> {
        let list = self
            .resource
            .list
            .as_ref()
            .ok_or_else(|| Fault::Because("This type has no list.".to_owned()))?;
        let is_exception =
            !adopt.except.is_empty() && condition::is_met(adopt.except, &self.wanted);
        let duplicates = if is_exception {
            Duplicates::Possible
        } else {
            adopt.duplicates
        };
        let mut quest = Quest {
            step,
            adopt,
            duplicates,
            list,
            before: None,
            doubt: None,
        };
        if duplicates != Duplicates::Returned {
            // Such creates need no other list, so a fresh one for each would double their cost.
            let is_cheap = duplicates == Duplicates::Refused && step.object.is_some();
            let freshness = if is_cheap {
                Freshness::Recent
            } else {
                self.reader.fresh()
            };
            let before = self.reader.fetch(list, &self.wanted, freshness).await?;
            before.find(list.path, self.resource.id_field.unwrap_or_default(), "")?;
            quest.before = Some(before);
        }
        let mut last_made = self.occupy_place().await?;
        if duplicates != Duplicates::Possible {
            self.refuse_duplicate(&quest, last_made.as_deref()).await?;
        }
        let outcome = self.attempt(&mut quest).await;
        self.note_if_made(&mut last_made);
        outcome
    }

    async fn attempt(&mut self, quest: &mut Quest) -> Result<Option<Value>, Fault> {
        let mut attempts = Attempts::default();
        loop {
            let error = match self.send_when_name_is_free(quest).await {
                Ok(answer) => match self.id_in(quest.step, &answer) {
                    Some(id) => return self.accept(quest, &id, answer).map(Some),
                    None if self.pick_from(quest, &answer) => return Ok(Some(answer)),
                    None => ApiError::malformed("does not name the new object"),
                },
                Err(Fault::Api(error)) if !self.resource.id_of(&error.data).is_empty() => {
                    self.enter_state(&self.resource.id_of(&error.data));
                    return Err(error.into());
                }
                Err(Fault::Api(error)) if error.may_have_run() => error,
                Err(fault) if quest.doubt.is_none() => return Err(fault),
                Err(fault) => {
                    let window = if is_taken(&fault) {
                        SEARCH_WHEN_TAKEN
                    } else {
                        SEARCH
                    };
                    let found = self.search(quest, window).await?;
                    return found
                        .then_some(None)
                        .ok_or_else(|| self.lost(quest, Some(&fault)));
                }
            };
            let is_safe_to_repeat = quest.duplicates != Duplicates::Possible;
            let repeats = (is_safe_to_repeat || error.kind == ErrorKind::Gateway)
                && attempts.try_again_after(&error);
            let since = quest.since().or(self.sent_at);
            quest.doubt = Some((since.unwrap_or_else(|| self.reader.session.now()), error));
            let window = if repeats && is_safe_to_repeat {
                Duration::ZERO
            } else {
                SEARCH
            };
            if self.search(quest, window).await? {
                return Ok(None);
            }
            if !repeats {
                return Err(self.lost(quest, None));
            }
        }
    }

    /// A list that lags can end the wait for a delete while the old object still has the name.
    async fn send_when_name_is_free(&mut self, quest: &Quest) -> Result<Value, Fault> {
        let is_successor = quest.doubt.is_none() && self.reader.session.has_vacated(&self.place());
        let (watch, mut backoff) = (self.watch(), Backoff::default());
        loop {
            match self.send(quest.step).await {
                Err(fault)
                    if is_successor && is_taken(&fault) && watch.elapsed() < SEARCH_WHEN_TAKEN =>
                {
                    self.reader.sleep(backoff.next()).await?;
                }
                other => return other,
            }
        }
    }

    /// The values that address an object in the same parent.
    fn wanted_with_id(&self, id: &str) -> Value {
        merged(&self.wanted, &self.resource.stub(id))
    }

    fn id_in(&self, step: &Step, answer: &Value) -> Option<String> {
        Some(
            self.resource
                .id_of(&walk(answer, step.object.unwrap_or_default())),
        )
        .filter(|id| !id.is_empty())
    }

    fn accept(&mut self, quest: &Quest, id: &str, answer: Value) -> Result<Value, Fault> {
        self.refuse_earlier_object(quest, id, &answer)?;
        self.enter_state(id);
        // Without a GET of its own, nothing else could tell a lagging list from a deletion.
        self.private.unlisted_since = self.sent_at.filter(|_| self.resource.get.is_none());
        Ok(answer)
    }

    /// For a create that answers with the whole collection.
    fn pick_from(&mut self, quest: &Quest, answer: &Value) -> bool {
        if quest.step.endpoint.operation.path != quest.list.operation.path {
            return false;
        }
        let found = self.candidates(quest, walk(answer, quest.list.path).items());
        if let [id] = &found[..] {
            self.enter_state(id);
        }
        found.len() == 1
    }
}

fn is_taken(fault: &Fault) -> bool {
    fault.api().is_some_and(|error| error.says(&TAKEN))
}
