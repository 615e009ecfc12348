//! Streams a resource's bytes to the address that a step's answer gives.

use std::io;
use std::sync::{Arc, Mutex};

use futures::TryStreamExt;
use reqwest::Body;
use sha2::{Digest, Sha256};
use tfplugin::{Diagnostic, Value};
use tokio::fs::File;
use tokio_util::io::ReaderStream;

use super::{Change, Journal, answer, write};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::lock;
use crate::reading::payload::{Bytes, Measurement, about, was_rewritten};
use crate::retry::{self, Reupload, Write};
use crate::session::Freshness;
use crate::spec::{Payload, Step};
use crate::transport::{Failure, FailureKind};
use crate::values::text;
use crate::wait::{Probe, Waiter};

const CHUNK: usize = 256 * 1024;

pub async fn upload(
    change: &mut Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    step: &'static Step,
) -> Result<(), Fault> {
    if let Some(payload) = &change.resource.payload {
        let measured = measure(change, payload).await?;
        let seen = change.subject().poll(Freshness::Recent).await?;
        let stored = seen.answer.ok().flatten();
        let shown = stored.as_ref().map(|object| change.shown(object));
        if (shown.as_ref()).is_some_and(|shown| is_stored(change, payload, &measured, shown)) {
            measured.store_in(payload, &mut change.wanted);
            waiter.note_object(&change.subject(), stored.as_ref());
        } else {
            change.overwritten = shown.unwrap_or_else(|| change.prior.clone());
            if was_rewritten(payload, &change.overwritten, change.prior) {
                journal.warn(Diagnostic::warning(
                    format!("Overwriting {}", change.mention()),
                    "Someone else has written it since it was last refreshed. \
                     In a bucket with versioning, their version can be restored.",
                ));
            }
            let upload = Upload {
                change,
                journal,
                step,
                payload,
                measured: Some(measured),
            };
            retry::send(upload, Reupload::default(), waiter).await?;
        }
        journal.record(change, &[payload.size, payload.text, payload.file]);
        journal.record(change, payload.trigger.as_slice());
    }
    journal.record(change, step.attributes);
    Ok(())
}

async fn measure(change: &Change<'_>, payload: &Payload) -> Result<Measurement, Fault> {
    let bytes = Bytes::of(payload, &change.wanted).unwrap_or(Bytes::Unknown);
    let measured = change.reader.bounded(bytes.measure()).await?;
    measured.map_err(|error| unreadable(payload, &error))
}

/// A file that was only moved, or built again the same, needs no upload.
fn is_stored(change: &Change, payload: &Payload, measured: &Measurement, shown: &Value) -> bool {
    let (prior, wanted) = (change.prior, &change.wanted);
    prior.get(payload.digest).as_str() == Some(&measured.digest)
        && prior.get(payload.media_type) == wanted.get(payload.media_type)
        && !was_rewritten(payload, shown, prior)
}

/// One attempt: it asks for a new address, and puts the bytes there.
struct Upload<'u, 'a> {
    change: &'u mut Change<'a>,
    journal: &'u mut Journal,
    step: &'static Step,
    payload: &'static Payload,
    /// For the first attempt. A later one measures again, since the file may have changed.
    measured: Option<Measurement>,
}

impl Write<Result<(), ApiError>> for Upload<'_, '_> {
    async fn send(&mut self, waiter: &mut Waiter<'_>) -> Result<Result<(), ApiError>, Fault> {
        let measured = match self.measured.take() {
            Some(measured) => measured,
            None => measure(self.change, self.payload).await?,
        };
        let length = measured.size;
        measured.store_in(self.payload, &mut self.change.wanted);
        let answer = write::send(self.change, waiter, self.journal, self.step).await?;
        let answer = answer.unwrap_or_default();
        answer::keep(self.change, self.step, &answer)?;

        let (session, payload) = (self.change.reader.session, self.payload);
        let sent = Arc::<Mutex<Sha256>>::default();
        let body = match Bytes::of(payload, &self.change.wanted) {
            Some(Bytes::File(path)) => {
                let opened = open(path, length, Arc::clone(&sent)).await;
                match opened.map_err(|error| unreadable(payload, &about(path, &error)))? {
                    Some(body) => body,
                    None => return Ok(Err(still_changing(path))),
                }
            }
            _ => {
                let content = text(self.change.wanted.get(payload.text));
                lock(&sent).update(&content);
                content.into()
            }
        };
        let media_type = text(self.change.wanted.get(payload.media_type));
        let put = (session.client.inner).upload(&answer.upload_url, &media_type, length, body);
        let verdict = self.change.reader.bounded(put).await;
        let verdict = verdict.map(|verdict| verdict.map_err(ApiError::from));
        session.reads.mark_stale(self.change.resource.touches);
        waiter.note_write(session.reads.tick(), None);
        if matches!(verdict, Ok(Ok(()))) {
            let digest = format!("{:x}", lock(&sent).finalize_reset());
            self.change.wanted.set(payload.digest, digest.into());
        }
        // The bytes may be there, so a new object must be in state whatever comes next.
        if !matches!(&verdict, Ok(Err(error)) if !error.may_have_run()) {
            self.journal.record(self.change, &[]);
        }
        verdict
    }
}

/// The file as a body that hashes what it gives, or `None` if it no longer has this length.
async fn open(path: &str, length: u64, sent: Arc<Mutex<Sha256>>) -> io::Result<Option<Body>> {
    let file = File::open(path).await?;
    let metadata = file.metadata().await?;
    // Files that the system makes up have no size.
    if ![0, length].contains(&metadata.len()) {
        return Ok(None);
    }
    let mut left = length;
    let chunks = ReaderStream::with_capacity(file, CHUNK).and_then(move |chunk| {
        lock(&sent).update(&chunk);
        let rest = left.checked_sub(chunk.len() as u64);
        left = rest.unwrap_or(0);
        let grown = || io::Error::other("the file has grown during the upload");
        std::future::ready(rest.map(|_| chunk).ok_or_else(grown))
    });
    Ok(Some(Body::wrap_stream(chunks)))
}

fn still_changing(path: &str) -> ApiError {
    ApiError::from(Failure {
        kind: FailureKind::NotSent,
        message: format!(
            "The file {path:?} keeps changing its size. Make this resource depend on what writes it."
        ),
    })
}

fn unreadable(payload: &Payload, error: &io::Error) -> Fault {
    Fault::Because(format!(
        "The file of `{}` cannot be read: {error}. Put it back or correct the path, and apply again.",
        payload.file
    ))
}
