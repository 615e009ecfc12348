//! Follows the background work that a write starts, such as a build, to its end.

use std::time::Duration;

use tfplugin::Value;

use super::Run;
use super::watch::Watch;
use crate::fault::Fault;
use crate::mapping::{condition, response, text, walk};
use crate::session::Pages;
use crate::spec::Job;

/// How long to look for a job when the answer that would have named it was lost.
const SEARCH: Duration = Duration::from_secs(10);

const LOG_LINES: usize = 30;
const LOG_LINE_LENGTH: usize = 400;

impl Run<'_> {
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

    /// `answer` is the write's, unless that was lost.
    pub(super) async fn follow(
        &mut self,
        job: &'static Job,
        earlier: &[String],
        answer: Option<&Value>,
    ) -> Result<(), Fault> {
        if answer
            .is_some_and(|answer| !job.unless.is_empty() && condition::is_met(job.unless, answer))
        {
            return Ok(());
        }
        let (mut watch, mut last) = (self.watch(), String::new());
        loop {
            let shown = self.poll_job(job, &mut watch).await?;
            let Some(own) = self.own_job(job, &shown, earlier) else {
                if answer.is_none() && watch.elapsed() > SEARCH {
                    return Ok(());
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
                return Ok(());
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
