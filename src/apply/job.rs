//! Steps that start background work, such as a build.

use super::{Change, Journal, answer, write};
use crate::api::Pages;
use crate::fault::Fault;
use crate::generated::conventions::SAVED;
use crate::session::Freshness;
use crate::spec::{Job, JobState, Receipt, Step};
use crate::values::{condition, text};
use crate::wait::{self, JobEnd, JobProbe, Seen, Waiter};

const LOG_LINES: usize = 30;
const LOG_LINE_LENGTH: usize = 400;

/// The API stores such a change before its job runs, so until the job has succeeded, state keeps
/// the old values and remembers to send the new ones again.
pub async fn send_and_follow(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
    job: &'static Job,
) -> Result<(), Fault> {
    let earlier = ids_so_far(change, job).await?;
    let changed = change.changed_among(step.attributes);
    let unfinished = &journal.private().unfinished;
    let is_second_try = changed.iter().any(|name| unfinished.contains(*name));
    let sent = write::send(change, waiter, journal, step).await;
    if !matches!(&sent, Err(Fault::Api(error)) if error.is_objection() && !error.says(SAVED)) {
        journal.hold_back(change, &changed);
    }
    let answer = sent?;
    answer::keep(change, step, answer.as_ref().unwrap_or(&Receipt::default()))?;
    let has_run = follow(change, waiter, job, &earlier, answer.as_ref()).await?;
    if !has_run && is_second_try {
        retry_failed(change, waiter, journal, job).await?;
    }
    journal.finish(change, step.attributes);
    Ok(())
}

/// The arguments that this step stores, and that only another step's job puts into effect.
pub fn left_to_later_jobs(change: &Change, step: &Step) -> Vec<&'static str> {
    let shared: Vec<_> = (change.resource.update.iter())
        .filter(|other| other.follow.is_some())
        .flat_map(|other| other.attributes)
        .filter(|name| step.attributes.contains(name))
        .copied()
        .collect();
    change.changed_among(&shared)
}

/// The API starts nothing for values that it already has, although their job failed.
async fn retry_failed(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    job: &'static Job,
) -> Result<(), Fault> {
    let (Some(retry), Some(name)) = (job.retry, job.id) else {
        return Ok(());
    };
    let newest = wait::newest_job(waiter, &Jobs { change, job }).await?;
    if let Some(failed) = newest.filter(|one| job.failed.contains(&one.status.as_str())) {
        change.wanted.set(name, failed.id);
        write::send(change, waiter, journal, retry).await?;
        follow(change, waiter, job, &[], Some(&Receipt::default())).await?;
    }
    Ok(())
}

/// The ids of the jobs so far, which tell a new one apart.
pub async fn ids_so_far(change: &Change<'_>, job: &'static Job) -> Result<Vec<String>, Fault> {
    if job.id.is_none() {
        return Ok(Vec::new());
    }
    let seen = Jobs { change, job }.poll(change.reader.fresh()).await?;
    Ok(seen.answer?.iter().map(|one| text(&one.id)).collect())
}

/// Follows the job with the kept id, or else the oldest that is not among `earlier`. `answer` is
/// the write's, unless that was lost. Says whether a job ran.
pub async fn follow(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    job: &'static Job,
    earlier: &[String],
    answer: Option<&Receipt>,
) -> Result<bool, Fault> {
    let starts_none = |answer: &Receipt| condition::is_met(job.unless, &answer.job_fields);
    if !job.unless.is_empty() && answer.is_some_and(starts_none) {
        return Ok(false);
    }
    let kept = job.id.map(|name| text(change.wanted.get(name)));
    let is_own = |one: &JobState| match kept.as_deref() {
        None => true,
        Some("") => !earlier.contains(&text(&one.id)),
        Some(kept) => text(&one.id) == kept,
    };
    let jobs = Jobs { change, job };
    let end = wait::until_job_ends(waiter, &jobs, job, is_own, answer.is_some()).await?;
    if let (Some(name), JobEnd::Done(own) | JobEnd::Failed(own)) = (job.id, &end) {
        change.wanted.set(name, own.id.clone());
    }
    match end {
        JobEnd::NeverStarted => Ok(false),
        JobEnd::Failed(own) => Err(failure(change, job, own).await),
        JobEnd::Done(_) => {
            // The object's status follows the job's, so only a later look counts.
            waiter.note_write(change.reader.session.reads.tick(), None);
            Ok(true)
        }
    }
}

async fn failure(change: &Change<'_>, job: &'static Job, own: JobState) -> Fault {
    let mut lines = vec![format!("The {} ended as {}.", job.name, own.status)];
    lines.extend(Some(own.reason).filter(|reason| !reason.is_empty()));
    // Scrubbed whole, since a secret may span lines or the cut.
    let log = crate::redact::scrub(&read_log(change, job).await.unwrap_or_default());
    let all: Vec<_> = log.lines().collect();
    let tail = &all[all.len().saturating_sub(LOG_LINES)..];
    lines.extend((!tail.is_empty()).then(|| "\nThe end of its log:".to_owned()));
    for line in tail {
        let start: String = line.chars().take(LOG_LINE_LENGTH).collect();
        lines.push(format!("  {start}"));
    }
    Fault::Because(lines.join("\n"))
}

async fn read_log(change: &Change<'_>, job: &'static Job) -> Option<String> {
    let (reader, log) = (&change.reader, job.log?);
    let reading = reader.read(log, &change.wanted, reader.fresh()).await;
    Some(text(&reading.ok()?.map(log).ok()?))
}

/// The jobs of one kind that the API shows for an object.
struct Jobs<'a> {
    change: &'a Change<'a>,
    job: &'static Job,
}

impl JobProbe for Jobs<'_> {
    async fn poll(&self, freshness: Freshness) -> Result<Seen<Vec<JobState>>, Fault> {
        let (Change { reader, wanted, .. }, job) = (self.change, self.job);
        let parameters = reader.parameters(job.read, wanted).await?;
        let reading = reader
            .read_with(job.read, parameters, Pages::First, freshness)
            .await?;
        Ok(Seen {
            tick: reading.tick,
            received: reading.received,
            answer: reading.map(job.read),
        })
    }
}
