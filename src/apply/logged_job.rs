//! Follows an action's job whose log is a stream, and shows that log as progress.

use tfplugin::{Diagnostic, Value};

use super::{Change, Journal, job};
use crate::api::events::EventStream;
use crate::fault::Fault;
use crate::reading::Reader;
use crate::spec::{Context, Job, Receipt, Stream};
use crate::values::text;
use crate::wait::{Log, LogProbe, Waiter};

pub async fn follow(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    (job, stream): (&'static Job, &'static Stream),
    answer: &Receipt,
) -> Result<(), Fault> {
    let id = text(change.wanted.get(job.id.unwrap_or_default()));
    // Without it, the job and the log might be another's.
    if job.id.is_some() && id.is_empty() {
        return Err(Fault::Because(format!(
            "The API accepted the request, but did not name the {}. Look in the dashboard before you repeat it.",
            job.name
        )));
    }
    let probe = JobLog {
        reader: change.reader.clone(),
        values: change.wanted.clone(),
        stream,
    };
    let mut log = Log::new(waiter);
    let following = job::run(change, waiter, job, &[], Some(answer));
    let end = log.during(&probe, following).await;
    let trouble = match &end {
        Ok(Some(_)) => log.read_rest(&probe).await.err().map(|fault| {
            Diagnostic::warning(
                format!("The {}'s output may be incomplete", job.name),
                fault.detail(),
            )
        }),
        Ok(None) => None,
        Err(_) => Some(Diagnostic::warning(
            format!("The {} may still be going", job.name),
            format!(
                "The action no longer follows {id}, and has not stopped it. The dashboard shows how it ends."
            ),
        )),
    };
    trouble
        .into_iter()
        .for_each(|warning| journal.warn(warning));
    let last_lines = log.finish();
    (end?.unwrap_or(Ok(()))).map_err(|fault| Fault::Because(fault.detail() + &last_lines))
}

struct JobLog<'a> {
    reader: Reader<'a>,
    values: Value,
    stream: &'static Stream,
}

impl LogProbe for JobLog<'_> {
    async fn open(&self) -> Result<EventStream, Fault> {
        let Self { reader, stream, .. } = self;
        let context = Context::of(reader.resource, &self.values);
        let parameters = reader.require(context, stream.parameters).await?;
        let call = (stream.operation.call)(&reader.session.client, &parameters, &());
        let events = reader.bounded(call).await??.take();
        Ok(events.unwrap_or_else(|| Box::pin(futures::stream::empty())))
    }
}
