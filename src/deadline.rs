//! When an operation must end: at its time limit, or when the user interrupts Terraform.

use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::fault::Fault;

#[derive(Clone)]
pub struct Deadline {
    pub at: Instant,
    pub stop: CancellationToken,
}

impl Deadline {
    pub async fn bound<T>(&self, work: impl Future<Output = T>) -> Result<T, Fault> {
        tokio::select! {
            biased;
            () = self.stop.cancelled() => Err(Fault::Stopped),
            () = tokio::time::sleep_until(self.at) => Err(Fault::TimedOut),
            done = work => Ok(done),
        }
    }

    pub async fn sleep(&self, duration: Duration) -> Result<(), Fault> {
        self.bound(tokio::time::sleep(duration)).await
    }
}
