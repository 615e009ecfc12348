//! Tells the user what an action's job has done.

use tfplugin::Diagnostic;

use super::{Change, Journal};
use crate::fault::Fault;
use crate::spec::{Job, JobReport};
use crate::values::text;
use crate::wait::Waiter;

/// The job has succeeded, so a report that cannot be read is only a warning.
pub async fn tell(
    change: &mut Change<'_>,
    waiter: &Waiter<'_>,
    journal: &mut Journal,
    job: &'static Job,
) {
    let Some(report) = &job.report else {
        return;
    };
    if let Err(fault) = tell_parts(change, waiter, job, report).await {
        journal.warn(Diagnostic::warning(
            format!("Can't read what the {} has done", job.name),
            format!(
                "{}\nIt has succeeded, and the dashboard shows its result.",
                fault.detail()
            ),
        ));
    }
}

async fn tell_parts(
    change: &mut Change<'_>,
    waiter: &Waiter<'_>,
    job: &Job,
    report: &'static JobReport,
) -> Result<(), Fault> {
    let reader = &change.reader;
    let reading = reader.read(report.parts, &change.wanted, reader.fresh());
    let ids = reading.await?.map(report.parts)?;
    if ids.items().is_empty() {
        waiter.say(&format!("The {} found nothing to work on.", job.name));
    }
    for id in ids.items() {
        change.wanted.set(report.name, id.clone());
        let told = reader.require(change.context(), report.text).await?;
        text(&told).lines().for_each(|line| waiter.say(line));
    }
    Ok(())
}
