//! Scripted answers for tests on the paused clock.

use std::cell::Cell;
use std::time::Duration;

use http::StatusCode;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Probe, Seen, Waiter};
use crate::api::ApiError;
use crate::deadline::Deadline;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Object, Receipt, Resource};

pub const TIME_LIMIT: Duration = Duration::from_mins(10);

pub fn waiter(resource: &'static Resource) -> Waiter<'static> {
    let deadline = Deadline {
        at: Instant::now() + TIME_LIMIT,
        stop: CancellationToken::new(),
    };
    Waiter::new(resource, deadline, 0)
}

/// Whole seconds since [`waiter`] made it.
pub fn seconds(waiter: &Waiter) -> u64 {
    (waiter.deadline.at - TIME_LIMIT).elapsed().as_secs()
}

pub fn error(status: u16, message: &str) -> ApiError {
    ApiError::from_answer(StatusCode::from_u16(status).unwrap(), message.as_bytes())
}

pub fn object(status: &str) -> Object {
    Object::with_status(status)
}

/// The answer to a write that names an object.
pub fn receipt(id: &str) -> Receipt {
    let mut receipt = Receipt::default();
    id.clone_into(&mut receipt.object.id);
    receipt
}

/// Gives its entries in order, and then the last one for ever.
pub struct Script<T> {
    entries: Vec<T>,
    pub calls: Cell<usize>,
}

impl<T: Clone> Script<T> {
    pub fn new(entries: &[T]) -> Self {
        Self {
            entries: entries.to_vec(),
            calls: Cell::new(0),
        }
    }

    pub fn next(&self) -> T {
        let call = self.calls.replace(self.calls.get() + 1);
        self.entries[call.min(self.entries.len() - 1)].clone()
    }

    /// An answer that has just come, whose tick is its number.
    pub fn seen<A>(&self, answer: Result<A, ApiError>) -> Seen<A> {
        Seen {
            tick: self.calls.get() as u64,
            received: Instant::now(),
            answer,
        }
    }
}

/// An object whose list and own GET each show a series of statuses, `absent`, or a failing HTTP code.
pub struct FakeObject {
    pub list: Script<&'static str>,
    pub get: Script<&'static str>,
}

impl FakeObject {
    pub fn new(list: &[&'static str], get: &[&'static str]) -> Self {
        Self {
            list: Script::new(list),
            get: Script::new(get),
        }
    }
}

fn answer(word: &str) -> Result<Option<Object>, ApiError> {
    match word.parse() {
        Ok(status) => Err(error(status, "")),
        Err(_) => Ok((word != "absent").then(|| object(word))),
    }
}

impl Probe for FakeObject {
    fn mention(&self) -> String {
        "the thing".to_owned()
    }

    async fn poll(&self, _: Freshness) -> Result<Seen<Option<Object>>, Fault> {
        Ok(self.list.seen(answer(self.list.next())))
    }

    async fn read_now(&self) -> Result<Option<Object>, Fault> {
        Ok(answer(self.get.next())?)
    }

    async fn locate(&self) -> Result<Option<Object>, Fault> {
        Ok(answer(self.list.next())?)
    }
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Fault>, expected: &str) {
    let detail = result.err().expect("it should fail").detail();
    assert!(detail.contains(expected), "{detail:?} lacks {expected:?}");
}
