//! Looks for the object of a create whose answer was lost. It must equal the request, be absent
//! from the list taken before, belong to no other create, and be new enough.

use std::time::Duration;

use jiff::Timestamp;
use tfplugin::Value;

use super::Quest;
use crate::fault::Fault;
use crate::lifecycle::{Run, predates};
use crate::reading::Reader;
use crate::session::Reading;
use crate::spec::Origin;
use crate::values::inputs::Context;
use crate::values::{condition, response, same};

const LAST_LOOK: Duration = Duration::from_millis(1500);

impl Run<'_> {
    /// Looks until a well-formed list at the end of `window` still lacks the object.
    pub(super) async fn search(&mut self, quest: &Quest, window: Duration) -> Result<bool, Fault> {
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
            match self.finds_in(&self.reader, quest, &reading).await {
                Ok(found) if self.adopt(quest, &found)? => return Ok(true),
                Ok(_) if is_last => return Ok(false),
                _ => {}
            }
        }
    }

    async fn look_one_last_time(&mut self, quest: &Quest, ending: &Fault) -> Result<bool, Fault> {
        let reader: Reader = self.reader.unstoppable(LAST_LOOK);
        if let Ok(reading) = reader.fetch(quest.list, &self.wanted, reader.fresh()).await
            && let Ok(found) = self.finds_in(&reader, quest, &reading).await
            && self.adopt(quest, &found)?
        {
            return Ok(true);
        }
        Err(self.lost(quest, Some(ending)))
    }

    /// The candidates in a list, which may lag, less those that their own GET shows to be deleted.
    async fn finds_in(
        &self,
        reader: &Reader<'_>,
        quest: &Quest,
        list: &Reading,
    ) -> Result<Vec<String>, Fault> {
        let resource = self.resource;
        let mut found = Vec::new();
        for id in self.candidates(quest, list.items(quest.list.path)?) {
            let is_deleted = resource.get.is_some() && {
                let seen = reader.peek(&self.wanted_with_id(&id)).await;
                seen.is_ok_and(|seen| resource.is_gone_or_going(seen.as_ref()))
            };
            found.extend((!is_deleted).then_some(id));
        }
        Ok(found)
    }

    fn adopt(&mut self, quest: &Quest, found: &[String]) -> Result<bool, Fault> {
        let noun = self.resource.noun;
        let answer = quest
            .doubt
            .as_ref()
            .map(|(_, error)| error.to_string())
            .unwrap_or_default();
        match found {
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

    pub(super) fn candidates(&self, quest: &Quest, objects: &[Value]) -> Vec<String> {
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
                && self.agrees(object, &compared, Context::of(resource, &self.wanted))
        });
        fitting
            .map(|object| resource.id_of(object))
            .filter(|id| !id.is_empty())
            .collect()
    }

    /// Whether an object has the wanted value of each of these attributes that a list shows.
    pub(super) fn agrees(&self, object: &Value, names: &[&str], context: Context) -> bool {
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
                    &response::from_api(
                        attribute,
                        object,
                        Context::of(self.resource, &self.wanted),
                    ),
                    context,
                )
        })
    }

    /// Says exactly what to look for, when the create may have run and nothing was found.
    pub(super) fn lost(&self, quest: &Quest, ending: Option<&Fault>) -> Fault {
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

pub(super) fn is_older(object: &Value, since: Timestamp) -> bool {
    predates(object.get("created_at"), since)
}
