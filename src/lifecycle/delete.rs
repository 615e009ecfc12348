//! Deletes an object. It leaves state only once the API has said that it is gone.

use tfplugin::Value;

use super::Run;
use super::send::Attempts;
use super::watch::{Backoff, GRACE};
use crate::fault::Fault;
use crate::planning::protection;
use crate::spec::{Duplicates, Step};
use crate::values::response::status;

const ALREADY_DELETING: [&str; 1] = ["already being deleted"];

impl Run<'_> {
    pub(super) async fn delete(&mut self) -> Result<(), Fault> {
        if let Some(refusal) = protection::refusal_at_apply(self.resource, self.prior) {
            return Err(refusal.into());
        }
        let adopt = self.resource.adopt.as_ref();
        let last_made = match adopt.map(|adopt| adopt.duplicates) {
            Some(Duplicates::Possible) => None,
            _ => Some(self.occupy_place().await?),
        };
        if last_made.as_deref() == Some(&Some(self.id())) {
            tracing::info!("keeping {}: this apply has made it anew", self.mention());
        } else {
            self.tear_down().await?;
        }
        self.state = Value::Null;
        Ok(())
    }

    async fn tear_down(&mut self) -> Result<(), Fault> {
        let takes_time = self
            .resource
            .status
            .as_ref()
            .is_some_and(|words| words.gone.is_some());
        // A second DELETE would restart the teardown.
        let is_under_way = takes_time && self.is_gone_or_going().await?;
        if !is_under_way {
            for step in self.resource.delete {
                self.remove(step).await?;
            }
        }
        self.reader.session.note_deleted(self.resource, &self.id());
        if takes_time && (!is_under_way || self.object.is_some()) {
            self.await_gone().await?;
            self.reader.session.note_vacated(self.place());
        }
        self.leave_others().await
    }

    async fn is_gone_or_going(&mut self) -> Result<bool, Fault> {
        let object = match self.resource.get {
            Some(_) => self.reader.peek(&self.wanted).await?,
            None => self.reader.locate(&self.wanted).await?,
        };
        self.note(object.as_ref());
        match object {
            Some(object) => Ok(self.resource.is_deleting(&object)),
            None => self
                .reader
                .session
                .may_trust_absence(&self.private)
                .map(|()| true),
        }
    }

    async fn remove(&mut self, step: &'static Step) -> Result<(), Fault> {
        let (mut attempts, mut backoff) = (Attempts::default(), Backoff::default());
        loop {
            let error = match self.send(step).await {
                Ok(answer) => return self.keep_from(step, &answer),
                Err(fault) if fault.is_not_found() => {
                    return self.reader.session.may_trust_absence(&self.private);
                }
                Err(Fault::Api(error)) if error.says(&ALREADY_DELETING) => return Ok(()),
                Err(Fault::Api(error)) if error.may_have_run() || error.is_objection() => error,
                Err(fault) => return Err(fault),
            };
            if error.may_have_run() {
                self.reader.sleep(backoff.next()).await?;
            }
            // A setting's steps are harmless to repeat, and it may look gone before the last.
            if !(self.resource.is_setting() && error.may_have_run()) {
                match self.is_gone_or_going().await {
                    Ok(true) => return Ok(()),
                    Ok(false) => {}
                    Err(Fault::Api(_)) if !self.resource.is_setting() => return Err(error.into()),
                    Err(Fault::Api(_))
                        if self
                            .reader
                            .locate(&self.wanted)
                            .await
                            .is_ok_and(|object| object.is_none()) =>
                    {
                        return Ok(());
                    }
                    Err(Fault::Api(_)) => return Err(error.into()),
                    Err(fault) => return Err(fault),
                }
            }
            let is_busy = error.is_objection()
                && self
                    .object
                    .as_ref()
                    .is_some_and(|object| !self.is_settled(object));
            if !(is_busy || error.may_have_run()) || !attempts.try_again_after(&error) {
                return Err(error.into());
            }
            if is_busy {
                self.await_settled().await?;
            }
        }
    }

    async fn await_gone(&mut self) -> Result<(), Fault> {
        let failed = self
            .resource
            .status
            .as_ref()
            .map_or("", |words| words.failed);
        let (mut watch, mut has_begun) = (self.watch(), false);
        while let Some(object) = self.poll_until_gone(&mut watch).await? {
            has_begun |= self.resource.is_deleting(&object);
            // Until the teardown shows, Failed may be the status from before the delete.
            if status(&object) == failed && (has_begun || watch.elapsed() > GRACE * 2) {
                return Err(Fault::Because(format!(
                    "It is {failed}: the API could not delete it. Try again."
                )));
            }
        }
        Ok(())
    }
}
