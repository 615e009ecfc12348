//! Follows the background work that a write starts, such as a build, to its end.

use std::time::Duration;

use tokio::time::Instant;

use super::{LISTING_LIMIT, Schedule, Seen, Waiter};
use crate::api::ErrorKind;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Job, JobState};

/// How long to look for a job when the answer that would have named it was lost.
const SEARCH: Duration = Duration::from_secs(10);

/// The longest that a job goes unread while its object is busy, which another job may keep it.
const GAP: Duration = Duration::from_secs(60);

/// Reads the jobs of one object once, newest first.
pub trait JobProbe {
    async fn poll(&self, freshness: Freshness) -> Result<Seen<Vec<JobState>>, Fault>;

    /// The object's status, if that copies its job's and the list of all objects shows it busy.
    async fn poll_busy_status(&self, _: Freshness) -> Result<Option<Seen<String>>, Fault> {
        Ok(None)
    }
}

#[derive(Debug, PartialEq)]
pub enum JobEnd {
    NeverStarted,
    Done(JobState),
    Failed(JobState),
}

/// Follows the oldest job that `is_own` accepts. Unless one `is_promised` by the write's answer,
/// there may be none.
pub async fn until_job_ends(
    waiter: &mut Waiter<'_>,
    probe: &impl JobProbe,
    job: &Job,
    is_own: impl Fn(&JobState) -> bool,
    is_promised: bool,
) -> Result<JobEnd, Fault> {
    let (mut schedule, mut followed) = (waiter.schedule(), None::<JobState>);
    let (mut last_known, mut told) = (is_promised.then(Instant::now), String::new());
    let mut tell = |waiter: &mut Waiter, status: &str| {
        if status != told {
            waiter.say(&format!("The {} is {status}.", job.name));
            status.clone_into(&mut told);
        }
    };
    let within_job = |status: &str| Some(format!("{status}, in its {}", job.name));
    loop {
        // All waits share the list of objects, while the jobs of each take a request.
        while last_known.is_some_and(|known| known.elapsed() < GAP) {
            let freshness = schedule.turn(&waiter.deadline).await?;
            let busy = probe.poll_busy_status(freshness).await?;
            let Some(Ok(status)) = busy.map(|seen| schedule.take(seen)) else {
                break;
            };
            tell(waiter, &status);
            waiter.last_status = within_job(&status);
        }
        let jobs = next_jobs(waiter, probe, &mut schedule).await?;
        let own = jobs.into_iter().rfind(|one| match &followed {
            Some(followed) => one.id == followed.id,
            None => is_own(one),
        });
        let Some(own) = own else {
            last_known = None;
            if !is_promised && schedule.elapsed() > SEARCH {
                mark!("an unclear write started no job");
                return Ok(JobEnd::NeverStarted);
            }
            if followed.is_none() && schedule.elapsed() > LISTING_LIMIT {
                mark!("a job is never listed");
                return Err(Fault::Because(format!(
                    "The API accepted the request, but has listed no new {} for {} seconds. \
                     Look in the dashboard before you repeat it.",
                    job.name,
                    schedule.elapsed().as_secs()
                )));
            }
            continue;
        };
        let status = own.status.as_str();
        tell(waiter, status);
        if job.failed.contains(&status) {
            mark!("a job fails");
            return Ok(JobEnd::Failed(own));
        }
        if job.done.contains(&status) {
            return Ok(JobEnd::Done(own));
        }
        waiter.last_status = within_job(status);
        (followed, last_known) = (Some(own), Some(Instant::now()));
    }
}

/// Looks for the job of a write whose answer was lost, which may have started none.
pub async fn until_job_is_listed(
    waiter: &mut Waiter<'_>,
    probe: &impl JobProbe,
    is_own: impl Fn(&JobState) -> bool,
) -> Result<Option<JobState>, Fault> {
    let mut schedule = waiter.schedule();
    loop {
        let jobs = next_jobs(waiter, probe, &mut schedule).await?;
        let own = jobs.into_iter().find(&is_own);
        if own.is_some() || schedule.elapsed() > SEARCH {
            return Ok(own);
        }
    }
}

pub async fn newest_job(
    waiter: &mut Waiter<'_>,
    probe: &impl JobProbe,
) -> Result<Option<JobState>, Fault> {
    let mut schedule = waiter.schedule();
    let jobs = next_jobs(waiter, probe, &mut schedule).await?;
    Ok(jobs.into_iter().next())
}

/// The next well-formed answer.
async fn next_jobs(
    waiter: &mut Waiter<'_>,
    probe: &impl JobProbe,
    schedule: &mut Schedule,
) -> Result<Vec<JobState>, Fault> {
    loop {
        let freshness = schedule.turn(&waiter.deadline).await?;
        match schedule.take(probe.poll(freshness).await?) {
            Ok(jobs) => return Ok(jobs),
            Err(error) if error.kind == ErrorKind::NotFound && schedule.elapsed() > SEARCH => {
                mark!("the jobs are not found");
                return Err(error.into());
            }
            Err(error) => waiter.last_error = Some(error),
        }
    }
}
