//! Finds one object, and decides when it is gone.
//!
//! Gone means that a well-formed answer lacks the object and a second, later one agrees.
//! No failure ever counts as absence.

use std::time::Duration;

use tfplugin::Value;
use tokio::time::Instant;

use super::{Reader, pages};
use crate::api::{ApiError, ErrorKind};
use crate::fault::Fault;
use crate::private::Private;
use crate::session::Freshness;
use crate::spec::{Extent, ID, Object, Resource};
use crate::values::{parent_id, text};

/// The gap between the two lists that must both lack an object.
const SECOND_OPINION: Duration = Duration::from_secs(1);

/// How long a list may lack an object that exists.
const LIST_LAG: Duration = Duration::from_secs(60);

/// What one answer showed of one object.
pub struct Sighting {
    pub tick: u64,
    pub received: Instant,
    pub object: Result<Option<Object>, ApiError>,
    /// The list had other objects, so their parent exists.
    has_neighbours: bool,
}

/// By the list that all objects of the type share, or by the own GET where there is no list.
pub async fn in_list(
    reader: &Reader<'_>,
    values: &Value,
    freshness: Freshness,
) -> Result<Sighting, Fault> {
    let resource = reader.resource;
    let Some(list) = resource.list else {
        return by_get(reader, values, freshness).await;
    };
    let (parameters, id) = (reader.parameters(list, values).await?, text(values.get(ID)));
    let page = Box::pin(pages::deciding(reader, list, &parameters, &id, freshness));
    let reading = match page.await? {
        Some(page) => page,
        None => pages::all(reader, list, &parameters, freshness).await?,
    };
    let listing = reading.listing(list);
    let has_objects = listing
        .as_ref()
        .is_ok_and(|listing| !listing.objects.is_empty());
    let object = listing.and_then(|listing| {
        let object = listing.find(&id)?;
        Ok(object.filter(|object| resource.exists(object)).cloned())
    });
    Ok(Sighting {
        tick: reading.tick,
        received: reading.received,
        object,
        has_neighbours: has_objects && !resource.is_setting(),
    })
}

/// A status endpoint gives an object with only its status.
async fn by_get(
    reader: &Reader<'_>,
    values: &Value,
    freshness: Freshness,
) -> Result<Sighting, Fault> {
    let resource = reader.resource;
    let get =
        (resource.get).ok_or_else(|| Fault::Because("This type cannot be read.".to_owned()))?;
    let reading = reader.read(get, values, freshness).await?;
    let object = match reading.map(get) {
        Ok(object) if is_asked_for(resource, &object, values) => {
            Ok(Some(object).filter(|object| resource.exists(object)))
        }
        Ok(_) => Err(ApiError::malformed("is not the object that was asked for")),
        Err(error) if error.kind == ErrorKind::NotFound && resource.list.is_some() => Ok(None),
        Err(error) => Err(error),
    };
    Ok(Sighting {
        tick: reading.tick,
        received: reading.received,
        object,
        has_neighbours: false,
    })
}

fn is_asked_for(resource: &Resource, object: &Object, values: &Value) -> bool {
    match object.extent {
        Extent::Whole => resource.list.is_none() || object.id == text(values.get(ID)),
        Extent::Status => true,
        Extent::Nothing => false,
    }
}

/// The object as it is now, by the most direct request, which a lagging list cannot fool.
pub async fn current(reader: &Reader<'_>, values: &Value) -> Result<Option<Object>, Fault> {
    let sighting = match reader.resource.get {
        Some(_) => by_get(reader, values, reader.fresh()).await?,
        None => in_list(reader, values, reader.fresh()).await?,
    };
    Ok(sighting.object?)
}

/// The whole object, or `None` once a second answer has confirmed that it is gone.
pub async fn confirmed(reader: &Reader<'_>, values: &Value) -> Result<Option<Object>, Fault> {
    let (resource, started) = (reader.resource, Instant::now());
    let mut sighting = in_list(reader, values, Freshness::Current).await?;
    loop {
        match sighting.object {
            Ok(Some(object)) => return Ok(Some(object)),
            // The API refuses to list what a missing parent had.
            Err(error)
                if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Refused)
                    && is_orphan(reader, values).await =>
            {
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
            Ok(None) if !sighting.has_neighbours && is_orphan(reader, values).await => {
                return Ok(None);
            }
            Ok(None) => {}
        }
        let later = Freshness::After(sighting.tick);
        if resource.get.is_some() {
            match by_get(reader, values, later).await?.object? {
                Some(object) if resource.list.is_some() && object.extent == Extent::Status => {}
                whole_or_gone => return Ok(whole_or_gone),
            }
            if started.elapsed() > LIST_LAG {
                return Err(ApiError::malformed("keeps leaving out an object that exists").into());
            }
        }
        let due = tokio::time::sleep_until(sighting.received + SECOND_OPINION);
        reader.bounded(due).await?;
        sighting = in_list(reader, values, later).await?;
        if resource.get.is_none() {
            return Ok(sighting.object?);
        }
    }
}

/// As [`confirmed`], but gives the list time to show an object in state that it never has.
pub async fn stored(
    reader: &Reader<'_>,
    values: &Value,
    private: &Private,
) -> Result<Option<Object>, Fault> {
    loop {
        let age = private
            .unlisted_since
            .map(|since| reader.session.now().duration_since(since).unsigned_abs());
        match confirmed(reader, values).await? {
            None if age.is_some_and(|age| age < LIST_LAG) => reader.sleep(SECOND_OPINION).await?,
            whole_or_gone => return Ok(whole_or_gone),
        }
    }
}

/// Whether the parent is known to be gone or going.
pub async fn is_orphan(reader: &Reader<'_>, values: &Value) -> bool {
    let (Some(parent), Some(id)) = (&reader.resource.parent, parent_id(reader.resource, values))
    else {
        return false;
    };
    let found = find_parent(&reader.of(parent.resource), &parent.resource.stub(&id)).await;
    found.is_ok_and(|seen| parent.resource.is_gone_or_going(seen.as_ref()))
}

/// Simpler than [`confirmed`], since a parent is never a child itself. Its own GET has the last word.
async fn find_parent(reader: &Reader<'_>, values: &Value) -> Result<Option<Object>, Fault> {
    match in_list(reader, values, Freshness::Current).await?.object? {
        Some(object) if reader.resource.get.is_none() => Ok(Some(object)),
        _ => Ok(by_get(reader, values, Freshness::Current).await?.object?),
    }
}
