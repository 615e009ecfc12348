//! Every GET goes through here, so that all who want the same answer share one request.

mod bookmarks;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bookmarks::Bookmarks;
use tokio::time::Instant;

use super::Locks;
use crate::api::{Answer, ApiError, ErrorKind, Get, Pages, Parameters};
use crate::generated::client::Client;
use crate::lock;
use crate::spec::{Listing, Reads};

const LIFETIME: Duration = Duration::from_secs(30);

/// Long enough that a failing list is not asked for once per resource.
const FAILURE_LIFETIME: Duration = Duration::from_secs(2);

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

impl Freshness {
    /// Whether a success is too old. `Current` and `Lasting` are left to the whole list.
    fn rules_out(self, tick: u64, received: Instant) -> bool {
        match self {
            Self::Lasting | Self::Current => false,
            Self::Recent => received.elapsed() >= LIFETIME,
            Self::After(after) => tick <= after || received.elapsed() >= LIFETIME,
        }
    }
}

pub struct Reading {
    /// Orders the request among all reads and writes; instants can tie.
    pub tick: u64,
    pub received: Instant,
    /// For each page that another follows, the entries up to its end and what asks for the next.
    pub continuations: Vec<(usize, Parameters)>,
    answer: Result<Answer, ApiError>,
    /// By the address of the read that mapped it, so that a long list is mapped once.
    listings: Mutex<HashMap<usize, Arc<Listing>>>,
}

impl Reading {
    pub fn answer(&self) -> Result<&Answer, ApiError> {
        self.answer.as_ref().map_err(ApiError::clone)
    }

    pub fn map<T>(&self, read: Reads<T>) -> Result<T, ApiError> {
        Ok(read.map(self.answer()?))
    }

    pub fn listing(&self, list: Reads<Listing>) -> Result<Arc<Listing>, ApiError> {
        let (answer, mut listings) = (self.answer()?, lock(&self.listings));
        let listing = listings.entry(std::ptr::from_ref(list).addr());
        Ok(Arc::clone(
            listing.or_insert_with(|| Arc::new(list.map(answer))),
        ))
    }
}

#[derive(Default)]
pub struct SharedReads {
    pub bookmarks: Bookmarks,
    clock: AtomicU64,
    /// The tick of the last write that touched each operation.
    written: Mutex<HashMap<&'static str, u64>>,
    /// How many writes that touch each operation are on their way.
    writing: Mutex<HashMap<&'static str, usize>>,
    /// How many pages each list last had, where that is more than one.
    pages: Mutex<HashMap<String, u32>>,
    has_written: AtomicBool,
    /// When the answers of each operation were last given up for their age.
    renewed: Mutex<HashMap<&'static str, Instant>>,
    readings: Locks<Option<Arc<Reading>>>,
}

/// A write on its way. Dropping it outdates the answers that it touches.
pub struct Writing<'a>(&'a SharedReads, &'a [&'static str]);

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        let Self(reads, operations) = *self;
        reads.mark_stale(operations);
        for operation in operations {
            *lock(&reads.writing).entry(operation).or_insert(1) -= 1;
        }
    }
}

fn key(operation: &dyn Get, parameters: &Parameters, pages: Pages) -> String {
    format!("{} {parameters:?} {pages:?}", operation.id())
}

impl SharedReads {
    pub fn tick(&self) -> u64 {
        self.clock.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Call when a write has ended, whatever its outcome.
    pub fn mark_stale(&self, operations: &[&'static str]) {
        self.has_written.store(true, Ordering::Relaxed);
        self.outdate(operations);
    }

    pub fn begin_write<'a>(&'a self, operations: &'a [&'static str]) -> Writing<'a> {
        for operation in operations {
            *lock(&self.writing).entry(operation).or_default() += 1;
        }
        Writing(self, operations)
    }

    /// Whether a write that touches this operation is on its way, or has ended since the tick.
    pub fn is_written(&self, operation: &dyn Get, since: u64) -> bool {
        let id = operation.id();
        lock(&self.writing).get(id).is_some_and(|count| *count > 0)
            || lock(&self.written).get(id).is_some_and(|at| *at > since)
    }

    /// How many requests a whole list is likely to take.
    pub fn pages(&self, operation: &dyn Get, parameters: &Parameters) -> u32 {
        let key = key(operation, parameters, Pages::All);
        lock(&self.pages).get(&key).copied().unwrap_or(1)
    }

    /// Whether this run has sent any write.
    pub fn has_written(&self) -> bool {
        self.has_written.load(Ordering::Relaxed)
    }

    /// Outdates these operations' answers, at most once in each `period`.
    pub fn outdate_every(&self, period: Duration, operations: &[&'static str]) {
        for operation in operations {
            let mut renewed = lock(&self.renewed);
            let last = renewed.entry(operation).or_insert_with(Instant::now);
            if last.elapsed() > period {
                *last = Instant::now();
                self.outdate(&[operation]);
            }
        }
    }

    /// From now on, no earlier answer of these operations is [`Freshness::Current`].
    pub fn outdate(&self, operations: &[&'static str]) {
        let tick = self.tick();
        lock(&self.written).extend(operations.iter().map(|operation| (*operation, tick)));
    }

    pub async fn read(
        &self,
        client: &Client,
        operation: &dyn Get,
        parameters: Parameters,
        pages: Pages,
        freshness: Freshness,
    ) -> Arc<Reading> {
        // Only writes that ended before this call count, or a stream of them would defeat sharing.
        let after = match freshness {
            Freshness::Lasting | Freshness::Recent => 0,
            Freshness::Current => lock(&self.written)
                .get(operation.id())
                .copied()
                .unwrap_or(0),
            Freshness::After(tick) => tick,
        };
        let key = key(operation, &parameters, pages);
        let mut slot = self.readings.acquire(key.clone()).await;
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
        let mut continuations = Vec::new();
        let fetched = operation.get(client, parameters, pages).await;
        let answer = fetched.map(|fetched| {
            if fetched.pages > 1 {
                lock(&self.pages).insert(key, fetched.pages);
            }
            continuations = fetched.continuations;
            fetched.answer
        });
        Arc::clone(slot.insert(Arc::new(Reading {
            tick,
            received: Instant::now(),
            continuations,
            answer,
            listings: Mutex::default(),
        })))
    }
}
