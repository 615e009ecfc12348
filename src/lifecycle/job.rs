//! Follows the background work that a write starts, such as a build, to its end.

use std::time::Duration;

use tfplugin::Value;

use super::Run;
use super::watch::Watch;
use crate::fault::Fault;
use crate::session::Pages;
use crate::spec::{Job, Resend, Step};
use crate::values::{condition, response, text, walk};

/// How long to look for a job when the answer that would have named it was lost.
const SEARCH: Duration = Duration::from_secs(10);

const LOG_LINES: usize = 30;
const LOG_LINE_LENGTH: usize = 400;

impl Run<'_> {
    /// The API stores such a change before its job runs, so until the job has succeeded, state
    /// keeps the old values and remembers to send the new ones again.
    pub(super) async fn perform_with_job(
        &mut self,
        step: &'static Step,
        job: &'static Job,
    ) -> Result<(), Fault> {
        let earlier = self.jobs_so_far(job).await?;
        let unfinished = self.private.unfinished.clone();
        let changed = self.hold_back(step.attributes);
        let sent = if step.resend == Resend::Never {
            self.send_once(step).await.map(Some)
        } else {
            self.send_until_it_lands(step, step.attributes).await
        };
        let is_second_try = changed.iter().any(|name| unfinished.contains(*name));
        // Some refusals say that the values "were saved" and only the job did not start.
        if let Err(Fault::Api(error)) = &sent
            && error.is_objection()
            && !error.says(&["saved"])
        {
            self.private.unfinished = unfinished;
        }
        let answer = sent?;
        self.keep_from(step, answer.as_ref().unwrap_or(&Value::Null))?;
        if !self.follow(job, &earlier, answer.as_ref()).await? && is_second_try {
            self.retry_failed(job).await?;
        }
        self.private
            .unfinished
            .retain(|name| !step.attributes.contains(&name.as_str()));
        self.record(step.attributes);
        Ok(())
    }

    /// A value that one step stores and another step's job puts into effect is not done yet.
    pub(super) fn leave_to_later_jobs(&mut self, step: &Step) {
        let with_jobs = self
            .resource
            .update
            .iter()
            .filter(|other| other.follow.is_some());
        let shared = with_jobs
            .flat_map(|other| other.attributes)
            .filter(|name| step.attributes.contains(name));
        self.hold_back(&shared.copied().collect::<Vec<_>>());
    }

    /// Marks those of these arguments that an update changes as unfinished, and names them.
    fn hold_back(&mut self, names: &[&str]) -> Vec<&'static str> {
        let changed = self
            .resource
            .attributes_named(names)
            .filter(|one| !self.prior.is_null() && self.context().changes(one));
        let changed: Vec<_> = changed.map(|attribute| attribute.name).collect();
        for name in &changed {
            self.state.set(name, self.prior.get(name).clone());
            self.private.unfinished.insert((*name).to_owned());
        }
        changed
    }

    /// The API starts nothing for values that it already has, although their job failed.
    async fn retry_failed(&mut self, job: &'static Job) -> Result<(), Fault> {
        let (Some(retry), Some((name, id_field))) = (job.retry, job.id) else {
            return Ok(());
        };
        let jobs = self.poll_job(job, &mut self.watch()).await?;
        if let Some(newest) = jobs
            .items()
            .first()
            .filter(|newest| job.failed.contains(&response::status(newest)))
        {
            self.wanted.set(name, newest.get(id_field).clone());
            self.send_once(retry).await?;
            self.follow(job, &[], Some(&Value::Null)).await?;
        }
        Ok(())
    }

    /// The ids of the jobs so far, which tell a new one apart.
    pub(super) async fn jobs_so_far(&mut self, job: &'static Job) -> Result<Vec<String>, Fault> {
        let Some((_, id_field)) = job.id else {
            return Ok(Vec::new());
        };
        let reading = self
            .reader
            .fetch_pages(&job.read, &self.wanted, Pages::First, self.reader.fresh())
            .await?;
        Ok(reading
            .items(job.read.path)?
            .iter()
            .map(|one| text(one.get(id_field)))
            .collect())
    }

    /// `answer` is the write's, unless that was lost. Says whether a job ran.
    pub(super) async fn follow(
        &mut self,
        job: &'static Job,
        earlier: &[String],
        answer: Option<&Value>,
    ) -> Result<bool, Fault> {
        if answer
            .is_some_and(|answer| !job.unless.is_empty() && condition::is_met(job.unless, answer))
        {
            return Ok(false);
        }
        let (mut watch, mut last) = (self.watch(), String::new());
        loop {
            let shown = self.poll_job(job, &mut watch).await?;
            let Some(own) = self.own_job(job, &shown, earlier) else {
                if answer.is_none() && watch.elapsed() > SEARCH {
                    return Ok(false);
                }
                continue;
            };
            let status = response::status(own);
            if status != last {
                self.say(&format!("The {} is {status}.", job.name));
                status.clone_into(&mut last);
            }
            if job.failed.contains(&status) {
                return Err(self.job_failure(job, own).await);
            }
            if job.done.contains(&status) {
                // The object's status follows the job's, so only a later look counts.
                (self.written, self.object) = (self.reader.session.reads.tick(), None);
                return Ok(true);
            }
            self.last_status = Some(format!("{status}, in its {}", job.name));
        }
    }

    async fn poll_job(&mut self, job: &'static Job, watch: &mut Watch) -> Result<Value, Fault> {
        loop {
            let freshness = watch.turn(self).await?;
            let reading = self
                .reader
                .fetch_pages(&job.read, &self.wanted, Pages::First, freshness)
                .await?;
            watch.took(reading.tick, reading.received);
            match reading.value() {
                Ok(answer) => return Ok(walk(answer, job.read.path).into_owned()),
                Err(error)
                    if error.kind == crate::api::ErrorKind::NotFound
                        && watch.elapsed() > SEARCH =>
                {
                    return Err(error.into());
                }
                Err(error) => self.last_poll_error = Some(error),
            }
        }
    }

    /// The job with the kept id, or else the oldest new one, whose id is then kept.
    fn own_job<'j>(
        &mut self,
        job: &Job,
        shown: &'j Value,
        earlier: &[String],
    ) -> Option<&'j Value> {
        let Some((name, id_field)) = job.id else {
            return Some(shown);
        };
        let kept = text(self.wanted.get(name));
        let is_own = |id: String| {
            if kept.is_empty() {
                !earlier.contains(&id)
            } else {
                id == kept
            }
        };
        let own = shown
            .items()
            .iter()
            .rev()
            .find(|one| is_own(text(one.get(id_field))))?;
        self.wanted.set(name, own.get(id_field).clone());
        Some(own)
    }

    async fn job_failure(&self, job: &'static Job, own: &Value) -> Fault {
        let reason = job
            .reason
            .map(|field| text(own.get(field)))
            .filter(|reason| !reason.is_empty());
        let mut lines = vec![format!(
            "The {} ended as {}.",
            job.name,
            response::status(own)
        )];
        lines.extend(reason);
        if let Some(log) = &job.log
            && let Ok(reading) = self
                .reader
                .fetch(log, &self.wanted, self.reader.fresh())
                .await
            && let Ok(log) = reading.value()
        {
            // Scrubbed whole, since a secret may span lines or the cut.
            let log = crate::redact::scrub(&text(log));
            let all: Vec<_> = log.lines().collect();
            let tail = &all[all.len().saturating_sub(LOG_LINES)..];
            lines.extend((!tail.is_empty()).then(|| "\nThe end of its log:".to_owned()));
            lines.extend(tail.iter().map(|line| {
                format!(
                    "  {}",
                    line.chars().take(LOG_LINE_LENGTH).collect::<String>()
                )
            }));
        }
        Fault::Because(lines.join("\n"))
    }
}
