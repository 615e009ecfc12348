//! Runs an action: one write that is never repeated, followed to its end.

use tfplugin::{Diagnostics, Progress, Value};

use super::Run;
use crate::fault::Fault;
use crate::planning::with_defaults;
use crate::reading::Reader;
use crate::values::{condition, merged, parent_id, without_unknowns};

pub async fn invoke(reader: Reader<'_>, config: &Value, progress: Progress<'_>) -> Diagnostics {
    let wanted = without_unknowns(&with_defaults(reader.resource, config));
    let mut run = Run::new(reader, "run", &Value::Null, config, wanted);
    run.failure = format!("Can't {}", run.resource.noun);
    run.progress = Some(progress);
    if let Err(fault) = Box::pin(run.act()).await {
        run.report(fault);
    }
    run.diagnostics
}

impl Run<'_> {
    async fn act(&mut self) -> Result<(), Fault> {
        // Conditions and waits are about the parent, which the action works on.
        let mut subject = None;
        if let (Some(parent), Some(id)) = (
            &self.resource.parent,
            parent_id(self.resource, &self.wanted),
        ) {
            let reader = self.reader.of(parent.resource);
            let values = reader.by_id(&parent.resource.stub(&id)).await?;
            self.wanted = merged(&values, &self.wanted);
            subject = Some(Run::new(
                reader,
                "update",
                &Value::Null,
                &Value::Null,
                values,
            ));
        }
        let Some(step) = condition::first_step(self.resource.run, &self.wanted) else {
            return Err(Fault::Because(
                "The action does not apply to this object.".to_owned(),
            ));
        };
        let earlier = match &step.follow {
            Some(job) => self.jobs_so_far(job).await?,
            None => Vec::new(),
        };
        let answer = self.send_once(step).await?;
        if answer.is_null() && !step.accept.is_empty() {
            self.say("There was nothing to do.");
            return Ok(());
        }
        self.say("The API has accepted the request.");
        self.keep_from(step, &answer)?;
        if let Some(job) = &step.follow {
            self.follow(job, &earlier, Some(&answer)).await?;
        }
        if let Some(mut subject) = subject.filter(|_| step.restarts) {
            (subject.written, subject.progress) = (self.written, self.progress);
            subject.await_restart(&[]).await?;
        }
        Ok(())
    }
}
