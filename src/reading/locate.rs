//! Finds one object, and decides when it is gone.
//!
//! Gone means that a well-formed answer lacks the object and a second, later one agrees.
//! No failure ever counts as absence.

use std::time::Duration;

use tfplugin::Value;
use tokio::time::Instant;

use super::Reader;
use crate::api::{ApiError, ErrorKind};
use crate::fault::Fault;
use crate::private::Private;
use crate::session::Freshness;
use crate::spec::{Endpoint, ID, Resource, STATUS};
use crate::values::{is_zero, parent_id, response, text, walk};

/// The gap between the two lists that must both lack an object.
const SECOND_OPINION: Duration = Duration::from_secs(1);

/// How long a list may lack an object that exists.
const LIST_LAG: Duration = Duration::from_secs(60);

/// What one answer showed of one object.
pub struct Sighting {
    pub tick: u64,
    pub received: Instant,
    pub object: Result<Option<Value>, ApiError>,
    /// The list had other objects, so their parent exists.
    has_neighbours: bool,
}

impl Resource {
    /// Whether an object that the API shows counts as one of this type.
    pub fn exists(&self, object: &Value) -> bool {
        let gone = self.status.as_ref().and_then(|status| status.gone);
        let is_present = self.present.is_empty()
            || self
                .present
                .iter()
                .any(|field| !is_zero(&walk(object, field)));
        is_present && gone != Some(response::status(object))
    }

    pub fn is_deleting(&self, object: &Value) -> bool {
        self.status
            .as_ref()
            .is_some_and(|status| status.deleting == response::status(object))
    }

    pub fn is_gone_or_going(&self, seen: Option<&Value>) -> bool {
        seen.is_none_or(|object| self.is_deleting(object))
    }

    pub fn id_of(&self, object: &Value) -> String {
        text(object.get(self.id_field.unwrap_or(ID)))
    }
}

impl Reader<'_> {
    /// One look through the shared list, or through the own GET where there is no list.
    pub async fn look(&self, values: &Value, freshness: Freshness) -> Result<Sighting, Fault> {
        let resource = self.resource;
        let (Some(list), Some(id_field)) = (&resource.list, resource.id_field) else {
            return self.look_directly(values, freshness).await;
        };
        let reading = self.fetch(list, values, freshness).await?;
        let object = reading.find(list.path, id_field, &text(values.get(ID)));
        Ok(Sighting {
            tick: reading.tick,
            received: reading.received,
            object: object.map(|object| object.filter(|object| resource.exists(object)).cloned()),
            has_neighbours: !resource.is_setting()
                && reading
                    .items(list.path)
                    .is_ok_and(|items| !items.is_empty()),
        })
    }

    /// One look through the own GET. A status endpoint gives an object with only its status.
    async fn look_directly(&self, values: &Value, freshness: Freshness) -> Result<Sighting, Fault> {
        let get = self
            .resource
            .get
            .as_ref()
            .ok_or_else(|| Fault::Because("This type cannot be read.".to_owned()))?;
        let reading = self.fetch(get, values, freshness).await?;
        let object = match &reading.answer {
            Ok(answer) => self
                .own_answer(get, answer, values)
                .map(|object| Some(object).filter(|object| self.resource.exists(object))),
            Err(error) if error.kind == ErrorKind::NotFound && self.resource.list.is_some() => {
                Ok(None)
            }
            Err(error) => Err(error.clone()),
        };
        Ok(Sighting {
            tick: reading.tick,
            received: reading.received,
            object,
            has_neighbours: false,
        })
    }

    fn own_answer(
        &self,
        get: &Endpoint,
        answer: &Value,
        values: &Value,
    ) -> Result<Value, ApiError> {
        match walk(answer, get.path).into_owned() {
            Value::String(status) if !status.trim().is_empty() => {
                Ok([(STATUS, status.trim().into())].into_iter().collect())
            }
            object if self.resource.list.is_none() && object.entries().next().is_some() => {
                Ok(object)
            }
            object if self.resource.id_of(&object) == text(values.get(ID)) => Ok(object),
            _ => Err(ApiError::malformed("is not the object that was asked for")),
        }
    }

    /// The object as it is now, by the most direct request, which a lagging list cannot fool.
    pub async fn peek(&self, values: &Value) -> Result<Option<Value>, Fault> {
        let sighting = match self.resource.get {
            Some(_) => self.look_directly(values, self.fresh()).await?,
            None => self.look(values, self.fresh()).await?,
        };
        Ok(sighting.object?)
    }

    /// The whole object, or `None` if it is gone.
    pub async fn locate(&self, values: &Value) -> Result<Option<Value>, Fault> {
        let started = Instant::now();
        let mut sighting = self.look(values, Freshness::Current).await?;
        loop {
            match sighting.object {
                Ok(Some(object)) => return Ok(Some(object)),
                // The API refuses to list what a missing parent had.
                Err(error)
                    if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Refused)
                        && self.is_orphan(values).await =>
                {
                    return Ok(None);
                }
                Err(error) => return Err(error.into()),
                Ok(None) if !sighting.has_neighbours && self.is_orphan(values).await => {
                    return Ok(None);
                }
                Ok(None) => {}
            }
            let later = Freshness::After(sighting.tick);
            if self.resource.get.is_some() {
                match self.look_directly(values, later).await?.object? {
                    Some(object)
                        if self.resource.list.is_some()
                            && self.resource.id_of(&object).is_empty() => {}
                    whole_or_gone => return Ok(whole_or_gone),
                }
                if started.elapsed() > LIST_LAG {
                    return Err(
                        ApiError::malformed("keeps leaving out an object that exists").into(),
                    );
                }
            }
            self.bounded(tokio::time::sleep_until(sighting.received + SECOND_OPINION))
                .await?;
            sighting = self.look(values, later).await?;
            if self.resource.get.is_none() {
                return Ok(sighting.object?);
            }
        }
    }

    /// As [`locate`](Self::locate), but gives the list time to show an object that it never has.
    pub async fn locate_stored(
        &self,
        values: &Value,
        private: &Private,
    ) -> Result<Option<Value>, Fault> {
        loop {
            let age = private
                .unlisted_since
                .map(|since| self.session.now().duration_since(since).unsigned_abs());
            match self.locate(values).await? {
                None if age.is_some_and(|age| age < LIST_LAG) => self.sleep(SECOND_OPINION).await?,
                whole_or_gone => return Ok(whole_or_gone),
            }
        }
    }

    /// Whether the parent is known to be gone or going.
    async fn is_orphan(&self, values: &Value) -> bool {
        let (Some(parent), Some(id)) = (&self.resource.parent, parent_id(self.resource, values))
        else {
            return false;
        };
        let (reader, stub) = (self.of(parent.resource), parent.resource.stub(&id));
        let located = reader.locate_parent(&stub).await;
        located.is_ok_and(|seen| parent.resource.is_gone_or_going(seen.as_ref()))
    }

    /// A parent has no parent, a list and a GET of its own.
    async fn locate_parent(&self, values: &Value) -> Result<Option<Value>, Fault> {
        match self.look(values, Freshness::Current).await?.object? {
            Some(object) if self.resource.get.is_none() => Ok(Some(object)),
            _ => Ok(self
                .look_directly(values, Freshness::Current)
                .await?
                .object?),
        }
    }
}
