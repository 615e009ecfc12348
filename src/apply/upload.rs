//! Streams a resource's bytes to the address that a step's answer gives.

use std::io;

use reqwest::Body;
use tokio_util::io::ReaderStream;

use super::{Change, Journal, answer, write};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::planning::payload::measure;
use crate::retry::{self, Reupload, Write};
use crate::spec::{Payload, Step};
use crate::values::text;
use crate::wait::Waiter;

const CHUNK: usize = 256 * 1024;

pub async fn upload(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    if let Some(payload) = &change.resource.payload {
        let length = confirm_planned_bytes(change, payload).await?;
        let upload = Upload {
            change,
            journal,
            step,
            payload,
            length,
        };
        retry::send(upload, Reupload::default(), waiter).await?;
        journal.record(change, &[payload.size, payload.text, payload.file]);
    }
    journal.record(change, step.attributes);
    Ok(())
}

/// Measures the bytes again, and gives their length.
async fn confirm_planned_bytes(change: &mut Change<'_>, payload: &Payload) -> Result<u64, Fault> {
    let measured = change
        .reader
        .bounded(measure(payload, &change.wanted))
        .await?;
    let (size, digest) = measured.map_err(unreadable)?.unwrap_or_default();
    let planned = change.wanted.get(payload.digest).as_str();
    if planned.is_some() && planned != digest.as_str() {
        return Err(Fault::Because(
            "The file has changed since the plan. Plan again.".to_owned(),
        ));
    }
    let length = size.as_i64().unwrap_or_default().unsigned_abs();
    change.wanted.set(payload.size, size);
    change.wanted.set(payload.digest, digest);
    Ok(length)
}

/// One attempt: it asks for a new address, and puts the bytes there.
struct Upload<'u, 'a> {
    change: &'u mut Change<'a>,
    journal: &'u mut Journal,
    step: &'static Step,
    payload: &'static Payload,
    length: u64,
}

impl Write<Result<(), ApiError>> for Upload<'_, '_> {
    async fn send(&mut self, waiter: &mut Waiter<'_>) -> Result<Result<(), ApiError>, Fault> {
        let answer = write::send(self.change, waiter, self.journal, self.step).await?;
        let answer = answer.unwrap_or_default();
        answer::keep(self.change, self.step, &answer)?;
        let (change, session) = (&*self.change, self.change.reader.session);
        let url = answer.upload_url;
        let media_type = text(change.wanted.get(self.payload.media_type));
        let body = body(change, self.payload).await.map_err(unreadable)?;
        let put = session
            .client
            .inner
            .upload(&url, &media_type, self.length, body);
        let verdict = change.reader.bounded(put).await;
        let verdict = verdict.map(|verdict| verdict.map_err(ApiError::from));
        session.reads.mark_stale(change.resource.touches);
        waiter.note_write(session.reads.tick(), None);
        // The bytes may be there, so a new object must be in state whatever comes next.
        if !matches!(&verdict, Ok(Err(error)) if !error.may_have_run()) {
            self.journal.record(change, &[]);
        }
        verdict
    }
}

async fn body(change: &Change<'_>, payload: &Payload) -> io::Result<Body> {
    let Some(path) = change.wanted.get(payload.file).as_str() else {
        return Ok(text(change.wanted.get(payload.text)).into());
    };
    let file = tokio::fs::File::open(path).await?;
    Ok(Body::wrap_stream(ReaderStream::with_capacity(file, CHUNK)))
}

fn unreadable(error: io::Error) -> Fault {
    Fault::Because(format!("The file to upload cannot be read: {error}"))
}
