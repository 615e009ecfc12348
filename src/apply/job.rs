//! Steps that start background work, such as a build.

use tfplugin::{Diagnostic, Path};

use super::{Change, Journal, write};
use crate::api::Pages;
use crate::fault::Fault;
use crate::reading::find;
use crate::session::Freshness;
use crate::spec::{ID, Job, JobState, Receipt, Step};
use crate::values::{condition, parent_id, text};
use crate::wait::{self, JobEnd, JobProbe, Seen, Waiter};

const LOG_LINES: usize = 30;
const LOG_LINE_LENGTH: usize = 400;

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

/// Runs the newest job again if it has failed, and says whether it did.
pub async fn retry_failed(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    job: &'static Job,
) -> Result<bool, Fault> {
    let (Some(retry), Some(name)) = (job.retry, job.id) else {
        return Ok(false);
    };
    let newest = wait::newest_job(waiter, &Jobs { change, job }).await?;
    let Some(failed) = newest.filter(|one| job.failed.contains(&one.status.as_str())) else {
        return Ok(false);
    };
    change.wanted.set(name, failed.id);
    write::send(change, waiter, journal, retry).await?;
    follow(change, waiter, job, &[], Some(&Receipt::default())).await?;
    Ok(true)
}

/// The ids of the jobs so far, which tell a new one apart.
pub async fn ids_so_far(change: &Change<'_>, job: &'static Job) -> Result<Vec<String>, Fault> {
    if job.id.is_none() {
        return Ok(Vec::new());
    }
    let seen = Jobs { change, job }.poll(change.reader.fresh()).await?;
    Ok(seen.answer?.iter().map(|one| text(&one.id)).collect())
}

/// As [`run`], where a job that fails ends the operation.
pub async fn follow(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    job: &'static Job,
    earlier: &[String],
    answer: Option<&Receipt>,
) -> Result<(), Fault> {
    run(change, waiter, job, earlier, answer)
        .await?
        .unwrap_or(Ok(()))
}

/// Follows the job with the kept id, or else the oldest that is not among `earlier`. `answer` is
/// the write's, unless that was lost. Gives the job's own outcome, if one ran.
pub async fn run(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    job: &'static Job,
    earlier: &[String],
    answer: Option<&Receipt>,
) -> Result<Option<Result<(), Fault>>, Fault> {
    let starts_none = |answer: &Receipt| condition::is_met(job.unless, &answer.job_fields);
    if !job.unless.is_empty() && answer.is_some_and(starts_none) {
        return Ok(None);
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
    // The object's status follows the job's, so only a later look counts.
    waiter.note_write(change.reader.session.reads.tick(), None);
    Ok(match end {
        JobEnd::NeverStarted => None,
        JobEnd::Failed(own) => Some(Err(failure(change, job, own).await)),
        JobEnd::Done(_) => Some(Ok(())),
    })
}

/// The arguments that make the object of its kind, which are what its jobs work on.
fn sources(change: &Change) -> &'static [&'static str] {
    let kind = condition::kind(change.resource, &change.wanted);
    kind.ok().flatten().map_or(&[], |kind| kind.needs)
}

async fn failure(change: &Change<'_>, job: &'static Job, own: JobState) -> Fault {
    let code = own
        .exit_code
        .as_i64()
        .map(|code| format!(", with the exit code {code}"));
    let code = code.unwrap_or_default();
    let mut lines = vec![format!("The {} ended as {}{code}.", job.name, own.status)];
    lines.extend(Some(own.reason).filter(|reason| !reason.is_empty()));
    let sources = sources(change);
    if !sources.is_empty() {
        let spelled = |name: &&str| format!("`{name} = {:?}`", text(change.wanted.get(name)));
        let spelled: Vec<_> = sources.iter().map(spelled).collect();
        lines.push(format!("Its source is {}.", spelled.join(" with ")));
    }
    // Before there is an object, nothing but the source can be at fault.
    if let Some(name) = sources.first().filter(|_| change.id().is_empty()) {
        lines.push("Check the spelling, and that Cloider has access to it.".to_owned());
        let summary = format!("Can't create {}", change.mention());
        return (Diagnostic::error(summary, lines.join("\n")).at(Path::attribute(*name))).into();
    }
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
pub struct Jobs<'a> {
    pub change: &'a Change<'a>,
    pub job: &'static Job,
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

    async fn poll_busy_status(&self, freshness: Freshness) -> Result<Option<Seen<String>>, Fault> {
        let (change, job) = (self.change, self.job);
        // An action's jobs are its parent's.
        let (owner, values) = match &change.resource.parent {
            Some(parent) if !change.resource.run.is_empty() => {
                let id = parent_id(change.resource, &change.wanted).unwrap_or_default();
                (parent.resource, &parent.resource.stub(&id))
            }
            _ => (change.resource, &change.wanted),
        };
        // A job that ends in the object's own word is one that its status follows.
        let is_copied =
            (owner.status.as_ref()).is_some_and(|words| job.done.contains(&words.ready));
        if !is_copied || owner.list.is_none() || text(values.get(ID)).is_empty() {
            return Ok(None);
        }
        let sighting = find::in_list(&change.reader.of(owner), values, freshness).await?;
        let object = sighting.object.ok().flatten();
        let busy = object.filter(|object| !wait::is_settled(owner, object));
        Ok(busy.map(|object| Seen {
            tick: sighting.tick,
            received: sighting.received,
            answer: Ok(object.status),
        }))
    }
}
