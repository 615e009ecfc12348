//! The steps of an update that each deploy, taken as one deploy.
//!
//! The API stores a change and then deploys it alone, which may fail for want of a later change.
//! So a failure stands only if no later step makes up for it: a job puts all that is stored into
//! effect, and a rollout all that needs no job. Until then, state keeps the old values.

use std::mem::{replace, take};

use tfplugin::Diagnostic;

use super::rollout::{self, Rollout};
use super::{Change, Journal, answer, archive, job, step, write};
use crate::fault::Fault;
use crate::generated::conventions::SAVED;
use crate::spec::{Origin, Receipt, Step};
use crate::wait::{self, RolloutEnd, Waiter};

/// What is stored, and not yet known to be live.
#[derive(Default)]
struct Deploy {
    /// The object had failed before the first step.
    had_failed: bool,
    has_run_job: bool,
    needing_job: Vec<&'static Step>,
    failed_job: Option<(&'static Step, Fault)>,
    needing_rollout: Vec<&'static Step>,
    /// An earlier apply left some of those unfinished, so the API may see nothing new in them.
    is_second_rollout: bool,
    /// The newest rollout, and its end if that was awaited.
    rollout: Option<(Rollout, Option<RolloutEnd>)>,
}

pub async fn perform_all(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    steps: &[&'static Step],
) -> Result<(), Fault> {
    let mut deploy = Deploy {
        had_failed: is_failed(change, waiter),
        ..Deploy::default()
    };
    let deploys = |step: &Step| step.follow.is_some() || step.replicas.is_some();
    for step in steps {
        if !deploys(step) {
            step::perform(change, waiter, journal, step, step.restarts).await?;
        } else if let Err(fault) = deploy.send(change, waiter, journal, step).await {
            // Otherwise the step's job may be running, and yet succeed.
            if stored_nothing(&fault) {
                deploy.wind_up(change, waiter, journal).await;
                step::announce_failure(change, journal, step, &fault);
            }
            return Err(fault);
        }
    }
    if let Some((step, fault)) = deploy.failed_job.take() {
        deploy.wind_up(change, waiter, journal).await;
        step::announce(change, journal, step);
        return Err(fault);
    }
    if steps.iter().any(|step| deploys(step)) {
        deploy.retry_job(change, waiter, journal).await?;
        deploy.conclude_rollout(change, waiter, journal).await?;
        until_ready(change, waiter).await?;
        finish(change, journal, &deploy.needing_job);
        finish(change, journal, &deploy.needing_rollout);
    }
    Ok(())
}

impl Deploy {
    /// Sends a step and follows its job, since the API takes no other change during one. A rollout
    /// is not awaited: the old version may be down until the next step replaces it.
    async fn send(
        &mut self,
        change: &mut Change<'_>,
        waiter: &mut Waiter<'_>,
        journal: &mut Journal,
        step: &'static Step,
    ) -> Result<(), Fault> {
        step::announce(change, journal, step);
        let mut rollout = None;
        if step.restarts {
            // Or the replicas of the last rollout would pass for those of this one.
            if let Some((last, end @ None)) = self.rollout.as_mut().filter(|_| !self.had_failed)
                && *end.insert(last.end(change, change, waiter).await?) == RolloutEnd::Live
            {
                finish(change, journal, &take(&mut self.needing_rollout));
                self.is_second_rollout = false;
            }
            rollout = Some(Rollout::begin(change, step).await?);
        }
        let earlier = match &step.follow {
            Some(job) => job::ids_so_far(change, job).await?,
            None => Vec::new(),
        };
        let (changed, private) = (change.changed_among(step.attributes), journal.private());
        let (again_for_rollout, again_for_job): (Vec<&str>, Vec<&str>) = (changed.iter())
            .filter(|name| private.unfinished.contains(**name))
            .partition(|name| step.follow.is_none() || private.unfinished_rollout.contains(**name));

        let sent = match &step.confirm {
            Some(confirm) => {
                Box::pin(archive::send(
                    change, waiter, journal, step, confirm, &earlier,
                ))
                .await
            }
            None => step::send(change, waiter, journal, step).await,
        };
        if !sent.as_ref().is_err_and(stored_nothing) {
            journal.hold_back(change, &changed);
        }
        let answer = match sent {
            // The values are stored and only their deploy did not start, so a later job serves.
            Err(Fault::Api(error)) if error.is_objection() && error.says(SAVED) => {
                journal.set_needs_rollout(&changed, step.restarts && again_for_job.is_empty());
                self.needing_job.push(step);
                self.failed_job = Some((step, error.into()));
                return Ok(());
            }
            other => other?,
        };
        answer::keep(change, step, answer.as_ref().unwrap_or(&Receipt::default()))?;
        if let Some(job) = &step.follow {
            journal.set_needs_rollout(&changed, false);
            match job::run(change, waiter, job, &earlier, answer.as_ref()).await? {
                Some(Ok(())) => {
                    self.needing_job.push(step);
                    self.note_job_done(change, journal);
                    return Ok(());
                }
                Some(Err(failure)) => {
                    self.needing_job.push(step);
                    self.failed_job = Some((step, failure));
                    return Ok(());
                }
                None => {}
            }
        }
        let rollout = rollout.filter(|one| !answer.is_some_and(|it| one.is_ruled_out_by(&it)));
        if !again_for_job.is_empty() {
            self.needing_job.push(step);
        } else if rollout.is_some() || !again_for_rollout.is_empty() {
            journal.set_needs_rollout(&changed, true);
            self.needing_rollout.push(step);
            self.is_second_rollout |= !again_for_rollout.is_empty();
        } else {
            journal.finish(change, step.attributes);
        }
        if let Some(rollout) = rollout {
            self.rollout = Some((rollout, None));
        }
        Ok(())
    }

    fn note_job_done(&mut self, change: &Change, journal: &mut Journal) {
        let done = take(self);
        self.has_run_job = true;
        finish(change, journal, &done.needing_job);
        finish(change, journal, &done.needing_rollout);
    }

    /// The API starts no job for values that it already has, nor for an object whose first job failed.
    async fn retry_job(
        &mut self,
        change: &mut Change<'_>,
        waiter: &mut Waiter<'_>,
        journal: &mut Journal,
    ) -> Result<(), Fault> {
        let has_replicas = (self.rollout.as_ref()).is_some_and(|(one, _)| one.had_replicas());
        let is_stuck = self.had_failed && !self.has_run_job && !has_replicas;
        let steps = if is_stuck {
            change.resource.update.iter().collect()
        } else {
            self.needing_job.clone()
        };
        let Some(job) = steps.iter().find_map(|step| step.follow.as_ref()) else {
            return Ok(());
        };
        if job::retry_failed(change, waiter, journal, job).await? {
            self.note_job_done(change, journal);
        } else if let Some(step) = self.needing_job.iter().find(|one| one.replicas.is_some()) {
            // No job has failed, so what the earlier apply left may be a rollout.
            self.needing_rollout.push(step);
            self.is_second_rollout = true;
        }
        Ok(())
    }

    async fn conclude_rollout(
        &mut self,
        change: &Change<'_>,
        waiter: &mut Waiter<'_>,
        journal: &mut Journal,
    ) -> Result<(), Fault> {
        let mut end = match self.rollout.take() {
            Some((rollout, end)) => {
                step::announce(change, journal, rollout.step);
                match end {
                    Some(end) => end,
                    None => rollout.end(change, change, waiter).await?,
                }
            }
            None if self.needing_rollout.is_empty() => return Ok(()),
            None => RolloutEnd::Unseen,
        };
        let last = self.needing_rollout.last();
        let retry = last.and_then(|step| Some((*step, step.replicas.as_ref()?.retry?)));
        if let Some((step, retry)) = retry.filter(|_| self.is_second_rollout)
            && end == RolloutEnd::Unseen
        {
            let rollout = Rollout::begin(change, step).await?;
            if !rollout.is_possible(change) {
                return Ok(());
            }
            // The API restarts only what is running.
            until_ready(change, waiter).await?;
            write::send(change, waiter, journal, retry).await?;
            end = rollout.end(change, change, waiter).await?;
        }
        if let Some(warning) = rollout::verdict(end, change)? {
            journal.warn(warning);
        }
        Ok(())
    }

    /// After a step has failed for good, sees to the rollout that did not wait for it. One that has
    /// worked enters state, and one that has taken the object down is undone.
    async fn wind_up(
        self,
        change: &mut Change<'_>,
        waiter: &mut Waiter<'_>,
        journal: &mut Journal,
    ) {
        let Some((rollout, end)) = self.rollout.filter(|_| !self.had_failed) else {
            return;
        };
        let wound_up = async {
            let end = match end {
                Some(end) => end,
                None if rollout.has_left_none_ready(change).await? => {
                    RolloutEnd::Down(String::new())
                }
                None => rollout.end(change, change, waiter).await?,
            };
            match end {
                RolloutEnd::Live => finish(change, journal, &self.needing_rollout),
                RolloutEnd::Down(_) if can_undo(change, rollout.step) => {
                    undo(change, waiter, journal, rollout.step).await?;
                }
                _ => {}
            }
            Ok::<_, Fault>(())
        };
        if let Err(fault) = wound_up.await {
            let summary = format!("The failed change may have left {} down", change.mention());
            journal.warn(Diagnostic::warning(summary, fault.detail()));
        }
    }
}

fn finish(change: &Change, journal: &mut Journal, steps: &[&'static Step]) {
    for step in steps {
        journal.finish(change, step.attributes);
    }
}

/// Only what the object itself shows is sure to have its former value in state.
fn can_undo(change: &Change, step: &Step) -> bool {
    let mut attributes = change.resource.attributes_named(step.attributes);
    !change.changed_among(step.attributes).is_empty()
        && attributes.all(|one| matches!(one.origin, Origin::Object))
}

async fn undo(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    let (names, mut former) = (change.changed_among(step.attributes), change.wanted.clone());
    for name in &names {
        former.set(name, change.prior.get(name).clone());
    }
    let wanted = replace(&mut change.wanted, former);
    let undone = async {
        let rollout = Rollout::begin(change, step).await?;
        write::send(change, waiter, journal, step).await?;
        rollout::verdict(rollout.end(change, change, waiter).await?, change)
    };
    let undone = undone.await;
    change.wanted = wanted;
    undone?;
    let (names, mention) = (names.join("`, `"), change.mention());
    journal.warn(Diagnostic::warning(
        format!("Put back the former `{names}` of {mention}"),
        "The running version went down with the new value, and the version that was to replace it \
         failed. The old one serves again, and the next plan offers the whole change.",
    ));
    Ok(())
}

/// A lagging list may still show a failure that a later step has mended.
async fn until_ready(change: &Change<'_>, waiter: &mut Waiter<'_>) -> Result<(), Fault> {
    match wait::until_ready(waiter, &change.subject()).await {
        Err(Fault::Because(_)) if is_failed(change, waiter) => {
            wait::until_ready(waiter, &change.subject()).await
        }
        other => other,
    }
}

pub fn is_failed(change: &Change, waiter: &Waiter) -> bool {
    let words = change.resource.status.as_ref();
    words.is_some_and(|words| waiter.last_status() == Some(words.failed))
}

fn stored_nothing(fault: &Fault) -> bool {
    match fault {
        Fault::Api(error) => !error.may_have_run() && !error.says(SAVED),
        Fault::Diagnostic(_) => true,
        Fault::Stopped | Fault::TimedOut | Fault::Because(_) => false,
    }
}
