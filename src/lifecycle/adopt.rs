//! Sends a create so that it makes exactly one object, although the API has no idempotency keys.
//!
//! After an unclear answer, the object is looked for rather than made again. It must equal the
//! request, be absent from the list taken before, belong to no other create, and be new enough.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tfplugin::Value;

use super::Run;
use super::send::may_send_again;
use super::watch::Backoff;
use crate::api::{ApiError, ErrorKind};
use crate::fault::Fault;
use crate::inputs::Scene;
use crate::mapping::{self, condition, merged, response, same, walk};
use crate::reading::Reader;
use crate::session::{Freshness, Reading};
use crate::spec::{Adopt, Duplicates, Endpoint, Origin, Step};

const SEARCH: Duration = Duration::from_secs(20);

/// The API may take three minutes over a create that the gateway gave up on.
const SEARCH_WHEN_TAKEN: Duration = Duration::from_mins(4);

const LAST_LOOK: Duration = Duration::from_millis(1500);

/// `created_at` and the `Date` header are cut to seconds, and may come from different machines.
const CLOCK_TOLERANCE: SignedDuration = SignedDuration::from_secs(2);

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
        let mut last_made = self
            .reader
            .bounded(self.reader.session.creates.acquire(self.quest_name(adopt)))
            .await?;
        if duplicates != Duplicates::Possible {
            self.refuse_duplicate(&quest, last_made.as_deref()).await?;
        }
        let outcome = self.attempt(&mut quest).await;
        if !self.state.is_null() {
            *last_made = Some(self.id());
        }
        outcome
    }

    pub(super) fn quest_name(&self, adopt: &Adopt) -> String {
        let spell = |name: &&str| {
            self.wanted
                .get(name)
                .to_json()
                .to_string()
                .to_lowercase()
                .replace(".\"", "\"")
        };
        let values: Vec<_> = adopt.by.iter().map(spell).collect();
        format!(
            "{} {:?} {values:?}",
            self.resource.name,
            mapping::parent_id(self.resource, &self.wanted)
        )
    }

    /// Two resources must never own one object, whatever the API would make of the request.
    async fn refuse_duplicate(&self, quest: &Quest, last_made: Option<&str>) -> Result<(), Fault> {
        let resource = self.resource;
        let is_twin = |object: &Value| {
            resource.exists(object)
                && self.agrees(object, quest.adopt.by, self.scene())
                && !resource.is_deleting(object)
                && !resource.is_platform_owned(&self.shown(object))
        };
        let listed = quest
            .before
            .iter()
            .flat_map(|before| before.items(quest.list.path).unwrap_or_default());
        let listed = listed
            .filter(|object| is_twin(object))
            .map(|object| resource.id_of(object));
        let given = resource.id_from.map(|_| self.given_id());
        let suspects: Vec<_> = listed
            .chain(last_made.map(str::to_owned))
            .filter(|id| !self.reader.session.has_deleted(resource, id))
            .collect();
        for id in given.into_iter().chain(suspects) {
            let values = merged(&self.wanted, &resource.stub(&id));
            if self
                .reader
                .peek(&values)
                .await?
                .is_some_and(|object| is_twin(&object))
            {
                return Err(self.exists_already(&values));
            }
        }
        Ok(())
    }

    fn exists_already(&self, values: &Value) -> Fault {
        let id = mapping::import_id(self.resource, values);
        let detail = format!(
            "If no other resource manages it, import it with the id {id:?}. Otherwise remove one of the two."
        );
        Fault::said(
            format!("Can't create {}: it already exists", self.mention()),
            detail,
        )
    }

    async fn attempt(&mut self, quest: &mut Quest) -> Result<Option<Value>, Fault> {
        let mut attempts = 0;
        loop {
            attempts += 1;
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
                && may_send_again(&error, attempts);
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
        let is_successor = quest.doubt.is_none()
            && self
                .reader
                .session
                .has_vacated(&self.quest_name(quest.adopt));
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

    fn id_in(&self, step: &Step, answer: &Value) -> Option<String> {
        Some(
            self.resource
                .id_of(&walk(answer, step.object.unwrap_or_default())),
        )
        .filter(|id| !id.is_empty())
    }

    fn accept(&mut self, quest: &Quest, id: &str, answer: Value) -> Result<Value, Fault> {
        let since = quest.since().or(self.sent_at);
        if quest.duplicates == Duplicates::Returned
            && since.is_some_and(|since| is_older(&answer, since))
        {
            return Err(self.exists_already(&merged(&self.wanted, &self.resource.stub(id))));
        }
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

    /// Looks until a well-formed list at the end of `window` still lacks the object.
    async fn search(&mut self, quest: &Quest, window: Duration) -> Result<bool, Fault> {
        let mut watch = self.watch();
        let mut polled = false;
        loop {
            let looked = async {
                // Whatever the gateway gave up on needs a moment, as does a limiter.
                self.reader
                    .sleep(if polled {
                        Duration::ZERO
                    } else {
                        Duration::from_millis(250)
                    })
                    .await?;
                let freshness = watch.turn(self).await?;
                let is_last = watch.elapsed() >= window;
                let freshness = if is_last {
                    self.reader.fresh()
                } else {
                    freshness
                };
                Ok((
                    self.reader
                        .fetch(quest.list, &self.wanted, freshness)
                        .await?,
                    is_last,
                ))
            };
            let (reading, is_last) = match looked.await {
                Ok(looked) => looked,
                Err(fault) => return self.look_one_last_time(quest, &fault).await,
            };
            polled = true;
            watch.took(reading.tick, reading.received);
            match reading.items(quest.list.path) {
                Ok(objects) if self.adopt_from(quest, objects)? => return Ok(true),
                Ok(_) if is_last => return Ok(false),
                _ => {}
            }
        }
    }

    async fn look_one_last_time(&mut self, quest: &Quest, ending: &Fault) -> Result<bool, Fault> {
        let reader: Reader = self.reader.unstoppable(LAST_LOOK);
        if let Ok(reading) = reader.fetch(quest.list, &self.wanted, reader.fresh()).await
            && let Ok(objects) = reading.items(quest.list.path)
            && self.adopt_from(quest, objects)?
        {
            return Ok(true);
        }
        Err(self.lost(quest, Some(ending)))
    }

    fn adopt_from(&mut self, quest: &Quest, objects: &[Value]) -> Result<bool, Fault> {
        let noun = self.resource.noun;
        let answer = quest
            .doubt
            .as_ref()
            .map(|(_, error)| error.to_string())
            .unwrap_or_default();
        match &self.candidates(quest, objects)[..] {
            [] => Ok(false),
            [id] => {
                self.enter_state(id);
                let detail = format!(
                    "{answer}\nThe create had run all the same: the new {noun} {id} equals the request, and is now in state."
                );
                self.warn(
                    format!("Adopted {} after an unclear answer", self.mention()),
                    detail,
                );
                Ok(true)
            }
            several => Err(Fault::Because(format!(
                "{answer}\nThe create may have run, and several new objects equal the request: {}. \
                 Import the {noun} that is this resource's before you apply again.",
                several.join(", "),
            ))),
        }
    }

    fn candidates(&self, quest: &Quest, objects: &[Value]) -> Vec<String> {
        let (resource, session) = (self.resource, self.reader.session);
        let compared: Vec<_> = resource
            .covered_by(quest.step)
            .into_iter()
            .chain(quest.adopt.by.iter().copied())
            .collect();
        let is_new = |id: &str| {
            quest.before.as_ref().is_none_or(|before| {
                let earlier =
                    before.find(quest.list.path, resource.id_field.unwrap_or_default(), id);
                matches!(earlier, Ok(None)) && !session.is_claimed(resource, id)
            })
        };
        let fitting = objects.iter().filter(|object| {
            resource.exists(object)
                && !resource.is_deleting(object)
                && is_new(&resource.id_of(object))
                && !quest
                    .doubt
                    .as_ref()
                    .is_some_and(|(since, _)| is_older(object, *since))
                && self.agrees(object, &compared, Scene::of(resource, &self.wanted))
        });
        fitting
            .map(|object| resource.id_of(object))
            .filter(|id| !id.is_empty())
            .collect()
    }

    /// Whether an object has the wanted value of each of these attributes that a list shows.
    fn agrees(&self, object: &Value, names: &[&str], scene: Scene) -> bool {
        self.resource.attributes_named(names).all(|attribute| {
            let wanted = self.wanted.get(attribute.name);
            let is_comparable = matches!(attribute.origin, Origin::Object)
                && wanted.is_wholly_known()
                && condition::is_met(attribute.applies_when, &self.wanted)
                && condition::applies(self.resource, attribute, &self.wanted) == Some(true);
            !is_comparable
                || same(
                    attribute,
                    wanted,
                    &response::from_api(attribute, object, Scene::of(self.resource, &self.wanted)),
                    scene,
                )
        })
    }

    /// Says exactly what to look for, when the create may have run and nothing was found.
    fn lost(&self, quest: &Quest, ending: Option<&Fault>) -> Fault {
        let Some((since, error)) = &quest.doubt else {
            return ending.cloned().unwrap_or(Fault::Stopped);
        };
        let names = self
            .resource
            .parent
            .iter()
            .map(|parent| &parent.attribute)
            .chain(quest.adopt.by);
        let values: Vec<_> = names
            .map(|name| format!("{name} = {}", self.wanted.get(name).to_json()))
            .collect();
        let ending = ending
            .map(|fault| format!("\nThen: {}", fault.detail()))
            .unwrap_or_default();
        Fault::Because(format!(
            "{error}{ending}\nThe create may have run, although no list has shown its result. Before you apply \
             again, look in the dashboard for a {} with {}, created at about {since:.0}. If there is one, import or delete it.",
            self.resource.noun,
            values.join(", "),
        ))
    }
}

fn is_taken(fault: &Fault) -> bool {
    fault.api().is_some_and(|error| error.says(&TAKEN))
}

fn is_older(object: &Value, since: Timestamp) -> bool {
    let created = object
        .get("created_at")
        .as_str()
        .and_then(|time| time.parse::<Timestamp>().ok());
    created.is_some_and(|created| since.duration_since(created) > CLOCK_TOLERANCE)
}
