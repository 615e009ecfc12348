//! The sequences of statuses that several kinds of object share.

use std::mem::take;
use std::time::Duration;

use jiff::Timestamp;

use super::Call;
use crate::account::Change;
use crate::clock::after;
use crate::reply::{Outcome, Reply, not_found, refuse_if};
use crate::status::{Resource, Status};

impl Call<'_> {
    /// Takes an object through `steps`: the first at once, the last after the provisioning time.
    pub fn transition(&mut self, id: &str, steps: &[Status]) -> Timestamp {
        self.transition_after(Duration::ZERO, id, steps)
    }

    /// The same, with the old status showing for `lag`. Returns the time of the last step.
    pub fn transition_after(&mut self, lag: Duration, id: &str, steps: &[Status]) -> Timestamp {
        let current = self.account.status_mut(id).cloned();
        // Nothing calls off a delete.
        if current == Some(Status::Terminating) {
            return self.now;
        }
        let current = current.filter(|_| !lag.is_zero());
        self.account
            .override_status(id, current.unwrap_or_else(|| steps[0].clone()));
        let times = self.spread(after(self.now, lag), steps.len());
        for (at, step) in times.iter().zip(steps).skip(usize::from(lag.is_zero())) {
            self.account.schedule(*at, id, Change::Status(step.clone()));
        }
        times[steps.len() - 1]
    }

    /// The times of `count` steps, the first at `start` and the last a provisioning time later.
    pub fn spread(&self, start: Timestamp, count: usize) -> Vec<Timestamp> {
        let gaps = count.max(2) as u32 - 1;
        let total = self.config.provisioning_time;
        (0..count as u32)
            .map(|step| after(start, total.saturating_mul(step) / gaps))
            .collect()
    }

    /// How a create ends.
    pub fn created_status(&mut self) -> Status {
        if take(&mut self.scenario.create_fails) {
            Status::Failed
        } else {
            Status::Ready
        }
    }

    pub fn provision(&mut self, id: &str) {
        let end = self.created_status();
        self.transition(id, &[Status::Creating, Status::Starting, end]);
    }

    /// Provisions a bucket or a registry project.
    pub fn provision_storage(&mut self, id: &str) {
        let end = self.created_status();
        self.transition(id, &[Status::Creating, end]);
        self.occupy(id);
    }

    /// Claims the bucket or project in the path for a write, unless an earlier one still has it.
    pub fn begin_change(&mut self, noun: &str) -> Outcome<()> {
        refuse_if(
            self.account.is_busy(self.id()),
            format!("Another change to this {noun} is in progress, try again in a moment!"),
        )?;
        self.occupy(self.id());
        Ok(())
    }

    fn occupy(&mut self, id: &str) {
        self.account
            .schedule(after(self.now, self.config.busy_time), id, Change::Idle);
    }

    pub fn pause(&mut self) {
        self.transition(self.id(), &[Status::Pausing, Status::Paused]);
    }

    pub fn resume(&mut self) {
        self.transition(self.id(), &[Status::Starting, Status::Ready]);
    }

    pub fn terminate(&mut self) {
        let lag = match self.account.status_mut(self.id()) {
            Some(Status::Failed) => self.config.readings.status_lag,
            _ => Duration::ZERO,
        };
        self.transition_after(lag, self.id(), &[Status::Terminating, Status::Terminated]);
    }

    /// The object in the path, which may be one that reads as `Terminated`.
    pub fn readable<'o, T: Resource>(&self, objects: &'o [T]) -> Option<&'o T> {
        let hidden =
            |object: &T| self.config.readings.deleted_404 && *object.status() == Status::Terminated;
        objects
            .iter()
            .find(|object| object.id() == self.id() && !hidden(object))
    }

    /// Checks that the cluster or database in the path exists and takes writes.
    pub fn writable<T: Resource>(&self, objects: &[T], noun: &str) -> Outcome<()> {
        let status = crate::status::find(objects, self.id())
            .ok_or_else(not_found)?
            .status();
        if self.config.readings.refuse_in_transition && status.is_transitional() {
            return Err(Reply::error(
                409,
                "_",
                format!("The {noun} is busy, try again in a moment!"),
            ));
        }
        Ok(())
    }
}

/// Refuses to delete a bucket or project that is coming or going.
pub fn deletable(status: &Status, noun: &str) -> Outcome<()> {
    refuse_if(
        *status == Status::Creating,
        format!("This {noun} is still being created!"),
    )?;
    refuse_if(
        *status == Status::Terminating,
        format!("This {noun} is already being deleted!"),
    )
}
