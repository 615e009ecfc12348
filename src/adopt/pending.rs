//! One create, and the reads that tell its object from others. To be adopted, an object must equal
//! the request, be absent from the list taken before, belong to no other create, and be new enough.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tfplugin::{Diagnostic, Value};

use super::NaturalKey;
use super::matching::{agrees, may_have_been_returned, was_created_before, was_overwritten};
use super::policy::{Search, Sought};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::reading::{Reader, find, values_of};
use crate::session::Freshness;
use crate::spec::{
    Adopt, Context, Duplicates, ID, Listing, Mode, Object, Reads, Receipt, Step, Type,
};
use crate::values::{self, condition, given_id, merged, text};
use crate::wait::Seen;

const LAST_LOOK: Duration = Duration::from_millis(1500);

pub struct PendingCreate<'a> {
    reader: &'a Reader<'a>,
    wanted: Context<'a>,
    step: &'static Step,
    by: &'static [&'static str],
    duplicates: Duplicates,
    list: Reads<Listing>,
    before: Option<Arc<Listing>>,
    /// The server's time before any read that lacked the object.
    begun_at: Timestamp,
}

impl<'a> PendingCreate<'a> {
    /// Takes the list from before the create.
    pub async fn begin(
        reader: &'a Reader<'a>,
        wanted: Context<'a>,
        step: &'static Step,
        adopt: &'static Adopt,
    ) -> Result<Self, Fault> {
        let Some(list) = reader.resource.list else {
            return Err(Fault::Because("This type has no list.".to_owned()));
        };
        let is_exception =
            !adopt.except.is_empty() && condition::is_met(adopt.except, wanted.values);
        let duplicates = if is_exception {
            Duplicates::Possible
        } else {
            adopt.duplicates
        };
        let mut pending = Self {
            reader,
            wanted,
            step,
            by: adopt.by,
            duplicates,
            list,
            before: None,
            begun_at: reader.session.now(),
        };
        let freshness = match duplicates {
            Duplicates::Returned => return Ok(pending),
            // Such creates need no other list, so a fresh one for each would double their cost.
            Duplicates::Refused if step.shows_object => Freshness::Recent,
            _ => reader.fresh(),
        };
        let before = reader
            .read(list, wanted.values, freshness)
            .await?
            .listing(list)?;
        // A list that failed, or lacks an id, could not tell a new object apart.
        before.find("")?;
        pending.before = Some(before);
        Ok(pending)
    }

    /// Two resources must never own one object, whatever the API would make of the request.
    pub async fn refuse_duplicate(&self, last_made: Option<&str>) -> Result<(), Fault> {
        if self.duplicates == Duplicates::Possible {
            return Ok(());
        }
        let resource = self.reader.resource;
        let is_twin = |object: &Object| {
            let shown = || values_of(resource, object, self.wanted.values);
            agrees(object, self.by, self.wanted) && !resource.is_platform_owned(&shown())
        };
        let suspects: Vec<_> = (self.before.iter().flat_map(|list| &list.objects))
            .filter(|object| is_twin(object))
            .map(|object| object.id.clone())
            .chain(last_made.map(str::to_owned))
            .filter(|id| !self.reader.session.has_deleted(resource, id))
            .collect();
        let given = resource
            .id_from
            .map(|_| given_id(resource, self.wanted.values));
        for id in given.into_iter().chain(suspects) {
            let object = find::current(self.reader, &self.with_id(&id)).await?;
            if object.is_some_and(|object| is_twin(&object)) {
                mark!("a create would duplicate an object");
                return Err(self.exists_already(&id, ""));
            }
        }
        Ok(())
    }

    /// Where the API answers a duplicate with the object that it had, only two clocks tell that
    /// apart. They may disagree, so this is a warning and the object enters state.
    pub fn age_warning(&self, answer: &Receipt, sent_at: Option<Timestamp>) -> Option<Diagnostic> {
        let is_doubtful = self.duplicates == Duplicates::Returned
            && may_have_been_returned(&answer.object, self.begun_at, sent_at);
        let created_at = answer.object.created_at.filter(|_| is_doubtful)?;
        let mention = self.reader.resource.mention(self.wanted.values);
        let detail = format!(
            "The API dates it {created_at:.0}, shortly before the request was sent. If it is not \
             yours, forget it with `terraform state rm`, since a destroy would delete it."
        );
        let summary = format!("Someone else may have just created {mention}");
        Some(Diagnostic::warning(summary, detail))
    }

    fn exists_already(&self, id: &str, cause: &str) -> Fault {
        let resource = self.reader.resource;
        let id = values::import_id(resource, &self.with_id(id));
        let mut lists = (resource.attributes.iter())
            .filter(|one| one.mode == Mode::Required && matches!(one.ty, Type::List(Type::String)));
        let otherwise = match lists.next() {
            Some(list) => format!("put both in one resource's `{}`", list.name),
            None => "remove one of the two".to_owned(),
        };
        let detail = format!(
            "{cause}If no other resource manages it, import it with the id {id:?}. Otherwise {otherwise}. \
             If this is its replacement, turn off `create_before_destroy`."
        );
        let mention = resource.mention(self.wanted.values);
        Fault::error(format!("Can't create {mention}: it already exists"), detail)
    }

    /// The values that address an object in the same parent.
    fn with_id(&self, id: &str) -> Value {
        merged(self.wanted.values, &self.reader.resource.stub(id))
    }

    fn candidates(&self, objects: &[Object], since: Option<Timestamp>) -> Vec<String> {
        let (resource, session) = (self.reader.resource, self.reader.session);
        let compared = [&resource.covered_by(self.step), self.by].concat();
        let wanted = Context::of(resource, self.wanted.values);
        let is_new = |id: &str| {
            self.before.as_ref().is_none_or(|before| {
                matches!(before.find(id), Ok(None)) && !session.is_claimed(resource, id)
            })
        };
        let fitting = objects.iter().filter_map(|object| {
            let id = object.id.clone();
            let fits = !id.is_empty()
                && is_new(&id)
                && !was_created_before(object, since)
                && agrees(object, &compared, wanted);
            fits.then_some(id)
        });
        fitting.collect()
    }

    /// The candidates in a list, which may lag, less those that their own GET shows to be deleted.
    async fn find(
        &self,
        reader: &Reader<'_>,
        freshness: Freshness,
        since: Timestamp,
    ) -> Result<Seen<Vec<String>>, Fault> {
        let resource = reader.resource;
        let list = reader
            .read(self.list, self.wanted.values, freshness)
            .await?;
        let listed = list.listing(self.list);
        let mut answer = listed.map(|listed| self.candidates(&listed.objects, Some(since)));
        if let (Ok(ids), Some(_)) = (&mut answer, &resource.get) {
            for id in std::mem::take(ids) {
                let seen = find::current(reader, &self.with_id(&id)).await;
                if seen.is_ok_and(|seen| resource.is_gone_or_going(seen.as_ref())) {
                    mark!("a list shows a candidate that is deleted");
                } else {
                    ids.push(id);
                }
            }
        }
        Ok(Seen {
            tick: list.tick,
            received: list.received,
            answer,
        })
    }
}

impl Search for PendingCreate<'_> {
    fn sought(&self) -> Sought {
        let resource = self.reader.resource;
        let names = resource.parent.iter().map(|parent| &parent.attribute);
        let spell = |name: &&str| format!("{name} = {}", self.wanted.values.get(name).to_json());
        Sought {
            noun: resource.noun,
            values: names.chain(self.by).map(spell).collect(),
            duplicates: self.duplicates,
            is_successor: NaturalKey::of(self.wanted).was_vacated(self.reader.session),
        }
    }

    fn now(&self) -> Timestamp {
        self.reader.session.now()
    }

    fn named_in(
        &self,
        answer: &Receipt,
        sent_at: Option<Timestamp>,
    ) -> Result<Option<String>, Fault> {
        let id = answer.object.id.clone();
        if !id.is_empty() && was_overwritten(&answer.object, self.duplicates, sent_at) {
            let cause = "No list showed it yet, so the request has overwritten its values. ";
            return Err(self.exists_already(&id, cause));
        }
        Ok(Some(id).filter(|id| !id.is_empty()))
    }

    fn listed_in(&self, answer: &Receipt, since: Option<Timestamp>) -> Vec<String> {
        self.candidates(&answer.collection, since)
    }

    fn left_by(&self, error: &ApiError) -> Option<String> {
        let id = error.data.get(self.reader.resource.id_field.unwrap_or(ID));
        Some(text(id)).filter(|id| !id.is_empty())
    }

    async fn poll(
        &self,
        freshness: Option<Freshness>,
        since: Timestamp,
    ) -> Result<Seen<Vec<String>>, Fault> {
        let freshness = freshness.unwrap_or_else(|| self.reader.fresh());
        self.find(self.reader, freshness, since).await
    }

    async fn last_look(&self, since: Timestamp) -> Vec<String> {
        let reader = self.reader.unstoppable(LAST_LOOK);
        let seen = self.find(&reader, reader.fresh(), since).await;
        seen.ok()
            .and_then(|seen| seen.answer.ok())
            .unwrap_or_default()
    }
}
