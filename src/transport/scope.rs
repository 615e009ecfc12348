use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::{Failure, FailureKind, lock};

tokio::task_local! {
    static CURRENT: Scope;
}

/// Tells the transport, across the generated client, when a write is no longer wanted.
///
/// A write that still waits its turn is then given up. One in flight is always waited for,
/// since only its answer says what it did. Reads are cancelled by dropping them.
#[derive(Clone, Debug)]
pub struct Scope {
    stop: CancellationToken,
    deadline: Instant,
    sent_at: Arc<Mutex<Option<Timestamp>>>,
}

impl Scope {
    pub fn new(stop: CancellationToken, deadline: Instant) -> Self {
        Self {
            stop,
            deadline,
            sent_at: Arc::default(),
        }
    }

    /// Covers the writes that `future` makes on its own task.
    pub async fn run<F: Future>(&self, future: F) -> F::Output {
        CURRENT.scope(self.clone(), future).await
    }

    /// The server's time when the last attempt at a write left.
    pub fn sent_at(&self) -> Option<Timestamp> {
        *lock(&self.sent_at)
    }

    pub(super) fn current() -> Option<Self> {
        CURRENT.try_with(Self::clone).ok()
    }

    pub(super) fn record_sending(&self, at: Timestamp) {
        *lock(&self.sent_at) = Some(at);
    }

    pub(super) async fn unless_ended<T>(
        &self,
        wait: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        // A timer can fire a moment after its deadline.
        let expired = async {
            if Instant::now() < self.deadline {
                sleep_until(self.deadline).await;
            }
        };
        let message = tokio::select! {
            biased;
            () = self.stop.cancelled() => "The run was interrupted before the request could be made. Apply again to continue.",
            () = expired => "The time limit passed before the request could be made. Apply again, or raise the limit in `timeouts`.",
            result = wait => return result,
        };
        Err(Failure::new(FailureKind::Stopped, message))
    }
}
