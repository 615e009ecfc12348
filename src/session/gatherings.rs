//! Operations that wait a moment for each other, so that one request serves them all.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use jiff::Timestamp;
use tfplugin::Value;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::fault::Fault;
use crate::lock;
use crate::spec::Receipt;

/// How many operations Terraform runs at once by default. With so many, no other is likely to come.
const FULL: usize = 10;

/// The open gathering of each topic. Each guest brings a `T`.
pub struct Gatherings<T>(Mutex<HashMap<String, mpsc::UnboundedSender<T>>>);

impl<T> Default for Gatherings<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Gatherings<T> {
    /// Joins the open gathering as a guest, or else opens one and gives its host.
    pub fn join(&self, topic: String, guest: T) -> Option<Host<T>> {
        let mut open = lock(&self.0);
        if open.get(&topic).is_some_and(|it| it.send(guest).is_ok()) {
            return None;
        }
        let (entrance, arrivals) = mpsc::unbounded_channel();
        open.insert(topic, entrance);
        Some(Host(arrivals))
    }
}

/// Dropping it ends the gathering, and drops what the guests brought.
pub struct Host<T>(mpsc::UnboundedReceiver<T>);

impl<T> Host<T> {
    /// Takes guests until it is full, or none has come for `patience` and none `is_expected`.
    pub async fn gather(
        mut self,
        patience: Duration,
        mut is_expected: impl FnMut() -> bool,
    ) -> Vec<T> {
        let mut guests = Vec::new();
        while guests.len() + 1 < FULL {
            match timeout(patience, self.0.recv()).await {
                Ok(Some(guest)) => guests.push(guest),
                Err(_) if is_expected() => {}
                _ => break,
            }
        }
        self.0.close();
        while let Some(guest) = self.0.recv().await {
            guests.push(guest);
        }
        guests
    }
}

/// A delete that leaves its request to another.
pub struct Passenger {
    pub id: Value,
    /// For its part of the answer, and when the request left. Dropped if it must go alone.
    pub answer: oneshot::Sender<(Result<Receipt, Fault>, Option<Timestamp>)>,
}
