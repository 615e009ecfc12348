//! Follows the background work that a write starts, such as a build, to its end.

use std::time::Duration;

use super::{LISTING_LIMIT, Schedule, Seen, Waiter};
use crate::api::ErrorKind;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Job, JobState};

/// How long to look for a job when the answer that would have named it was lost.
const SEARCH: Duration = Duration::from_secs(10);

/// Reads the jobs of one object once, newest first.
pub trait JobProbe {
    async fn poll(&self, freshness: Freshness) -> Result<Seen<Vec<JobState>>, Fault>;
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
    loop {
        let jobs = next_jobs(waiter, probe, &mut schedule).await?;
        let own = jobs.into_iter().rfind(|one| match &followed {
            Some(followed) => one.id == followed.id,
            None => is_own(one),
        });
        let Some(own) = own else {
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
        if status != followed.as_ref().map_or("", |last| &last.status) {
            waiter.say(&format!("The {} is {status}.", job.name));
        }
        if job.failed.contains(&status) {
            mark!("a job fails");
            return Ok(JobEnd::Failed(own));
        }
        if job.done.contains(&status) {
            return Ok(JobEnd::Done(own));
        }
        waiter.last_status = Some(format!("{status}, in its {}", job.name));
        followed = Some(own);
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
