//! Every GET goes through here, so that all who want the same answer share one request.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tfplugin::Value;
use tokio::time::Instant;

use super::Locks;
use crate::api::{ApiError, ErrorKind, Parameters, Request};
use crate::generated::client::Client;
use crate::lock;
use crate::spec::{Operation, Paging};
use crate::values::{text, walk};

const LIFETIME: Duration = Duration::from_secs(30);

/// Long enough that a failing list is not asked for once per resource.
const FAILURE_LIFETIME: Duration = Duration::from_secs(2);

const PAGE_SIZE: usize = 100;
const MAX_PAGES: usize = 1000;

/// Which earlier answer a reader will take.
#[derive(Clone, Copy)]
pub enum Freshness {
    /// Any success.
    Lasting,
    /// One of the last 30 seconds.
    Recent,
    /// A recent one, requested after the last write that could change it.
    Current,
    /// A recent one, requested after this tick.
    After(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pages {
    All,
    First,
}

type Index = Arc<HashMap<String, usize>>;

pub struct Reading {
    /// Orders the request among all reads and writes; instants can tie.
    pub tick: u64,
    pub received: Instant,
    pub answer: Result<Value, ApiError>,
    indexes: Mutex<HashMap<(&'static str, &'static str), Option<Index>>>,
}

impl Reading {
    pub fn value(&self) -> Result<&Value, ApiError> {
        self.answer.as_ref().map_err(ApiError::clone)
    }

    /// The list at `path`, where `null` is an empty one.
    pub fn items(&self, path: &str) -> Result<&[Value], ApiError> {
        let names = path.split('.').filter(|name| !name.is_empty());
        Ok(names.fold(self.value()?, Value::get).items())
    }

    /// The element with an id, in constant time, from a list whose elements all have one.
    pub fn find(
        &self,
        path: &'static str,
        id_field: &'static str,
        id: &str,
    ) -> Result<Option<&Value>, ApiError> {
        let items = self.items(path)?;
        let build = || {
            let ids = items
                .iter()
                .map(|item| Some(text(&walk(item, id_field))).filter(|id| !id.is_empty()));
            ids.zip(0..)
                .map(|(id, position)| Some((id?, position)))
                .collect::<Option<_>>()
                .map(Arc::new)
        };
        let index = lock(&self.indexes)
            .entry((path, id_field))
            .or_insert_with(build)
            .clone();
        let index = index.ok_or_else(|| ApiError::malformed("lists an object without an id"))?;
        Ok(index.get(id).map(|position| &items[*position]))
    }
}

#[derive(Default)]
pub struct SharedReads {
    clock: AtomicU64,
    /// The tick of the last write that touched each operation.
    written: Mutex<HashMap<&'static str, u64>>,
    readings: Locks<Option<Arc<Reading>>>,
}

impl SharedReads {
    pub fn tick(&self) -> u64 {
        self.clock.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Call when a write has ended, whatever its outcome.
    pub fn mark_stale(&self, operations: &[&'static str]) {
        let tick = self.tick();
        lock(&self.written).extend(operations.iter().map(|operation| (*operation, tick)));
    }

    pub async fn read(
        &self,
        client: &Client,
        operation: &Operation,
        parameters: Parameters,
        pages: Pages,
        freshness: Freshness,
    ) -> Arc<Reading> {
        // Only writes that ended before this call count, or a stream of them would defeat sharing.
        let after = match freshness {
            Freshness::Lasting | Freshness::Recent => 0,
            Freshness::Current => lock(&self.written).get(operation.id).copied().unwrap_or(0),
            Freshness::After(tick) => tick,
        };
        let mut slot = self
            .readings
            .acquire(format!("{} {parameters:?} {pages:?}", operation.id))
            .await;
        let is_usable = |reading: &&Arc<Reading>| {
            let lifetime = match (&reading.answer, freshness) {
                (Ok(_), Freshness::Lasting) => Duration::MAX,
                (Err(error), _) if error.kind != ErrorKind::NotFound => FAILURE_LIFETIME,
                _ => LIFETIME,
            };
            reading.tick > after && reading.received.elapsed() < lifetime
        };
        if let Some(reading) = slot.as_ref().filter(is_usable) {
            return Arc::clone(reading);
        }
        // The old answer may be large, and is of no further use.
        *slot = None;
        let tick = self.tick();
        let answer = fetch(client, operation, parameters, pages).await;
        Arc::clone(slot.insert(Arc::new(Reading {
            tick,
            received: Instant::now(),
            answer,
            indexes: Mutex::default(),
        })))
    }
}

/// The whole answer, with the lists of all its pages joined.
async fn fetch(
    client: &Client,
    operation: &Operation,
    parameters: Parameters,
    pages: Pages,
) -> Result<Value, ApiError> {
    let mut request = Request {
        parameters,
        body: Value::Null,
    };
    if operation.paging == Paging::Numbered {
        request
            .parameters
            .insert("page_size", PAGE_SIZE.to_string());
    }
    let mut whole = Value::Null;
    for next_page in 2..=MAX_PAGES {
        let page = (operation.call)(client, &request).await?;
        let longest = |page: &Value| {
            page.entries()
                .map(|(_, entry)| entry.items().len())
                .max()
                .unwrap_or(0)
        };
        let (token, total, is_empty) = (
            text(page.get("next_token")),
            page.get("total").as_i64(),
            longest(&page) == 0,
        );
        append(&mut whole, page);
        let has_all = is_empty
            || total.is_none_or(|total| usize::try_from(total).unwrap_or(0) <= longest(&whole));
        match operation.paging {
            _ if pages == Pages::First => return Ok(whole),
            Paging::Cursor if !token.is_empty() => request.parameters.insert("token", token),
            Paging::Numbered if !has_all => {
                request.parameters.insert("page", next_page.to_string())
            }
            _ => return Ok(whole),
        };
    }
    Err(ApiError::malformed(format!(
        "goes on for more than {MAX_PAGES} pages"
    )))
}

fn append(whole: &mut Value, page: Value) {
    match (whole, page) {
        (Value::Map(whole), Value::Map(page)) => {
            for (key, entry) in page {
                append(whole.entry(key).or_default(), entry);
            }
        }
        (Value::List(whole), Value::List(more)) => whole.extend(more),
        (whole, page) => *whole = page,
    }
}
