//! Bytes that a resource uploads: measured when planning, streamed when applying.

use std::io;

use jiff::Timestamp;
use reqwest::Body;
use sha2::{Digest, Sha256};
use tfplugin::{Diagnostic, Path, Value};
use tokio_util::io::ReaderStream;

use super::send::Attempts;
use super::watch::Backoff;
use super::{Run, predates};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::spec::{Payload, Resource, Step};
use crate::values::{text, walk};

const CHUNK: usize = 256 * 1024;

/// Plans the size and the digest, so that changed bytes show as a change.
pub async fn plan(resource: &Resource, planned: &mut Value, prior: &Value) -> Option<Diagnostic> {
    let payload = resource.payload.as_ref()?;
    let (measured, diagnostic) = match measure(payload, planned).await {
        Ok(Some(measured)) => (measured, None),
        // After an import, the bytes are left alone until the configuration gives some.
        Ok(None) => {
            let has_changed = !prior.is_null()
                && planned.get(payload.media_type) != prior.get(payload.media_type);
            let detail = format!(
                "That takes a new upload: set `{}` or `{}`.",
                payload.text, payload.file
            );
            return has_changed.then(|| {
                Diagnostic::error(
                    format!("Can't change `{}` alone", payload.media_type),
                    detail,
                )
            });
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let detail =
                format!("{error}. The apply will fail unless something else makes the file first.");
            let warning = Diagnostic::warning("The file to upload does not exist", detail);
            ((Value::Unknown, Value::Unknown), Some(warning))
        }
        Err(error) => {
            return Some(
                Diagnostic::error("Can't read the file to upload", error.to_string())
                    .at(Path::attribute(payload.file)),
            );
        }
    };
    planned.set(payload.size, measured.0);
    planned.set(payload.digest, measured.1);
    diagnostic.map(|diagnostic| diagnostic.at(Path::attribute(payload.file)))
}

/// The size and the digest, if there are any bytes.
async fn measure(payload: &Payload, values: &Value) -> io::Result<Option<(Value, Value)>> {
    let (size, digest) = match (values.get(payload.text), values.get(payload.file)) {
        (Value::Unknown, _) | (_, Value::Unknown) => {
            return Ok(Some((Value::Unknown, Value::Unknown)));
        }
        (_, Value::String(path)) => {
            let owned = path.clone();
            let hashed =
                tokio::task::spawn_blocking(move || hash(std::fs::File::open(owned)?)).await?;
            hashed.map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?
        }
        (Value::String(content), _) => hash(content.as_bytes())?,
        _ => return Ok(None),
    };
    Ok(Some((
        i64::try_from(size).unwrap_or(i64::MAX).into(),
        digest.into(),
    )))
}

fn hash(mut bytes: impl io::Read) -> io::Result<(u64, String)> {
    let mut hasher = Sha256::new();
    let size = io::copy(&mut bytes, &mut hasher)?;
    Ok((size, format!("{:x}", hasher.finalize())))
}

/// The API shows no checksum, so a new size or time is the only sign of other content.
pub fn notice_drift(resource: &Resource, state: &mut Value, prior: &Value) {
    let Some(payload) = &resource.payload else {
        return;
    };
    let has_moved = |name: &&str| !prior.get(name).is_null() && state.get(name) != prior.get(name);
    if [payload.size, payload.modified].iter().any(has_moved) {
        state.set(payload.digest, Value::Null);
    }
}

/// The digest's name, while a read still shows the bytes from before their upload.
pub fn not_shown(
    resource: &Resource,
    shown: &Value,
    wanted: &Value,
    written: &[&str],
    sent_at: Option<Timestamp>,
) -> Option<&'static str> {
    let payload = resource
        .payload
        .as_ref()
        .filter(|payload| written.contains(&payload.digest))?;
    let is_old = sent_at.is_some_and(|sent_at| predates(shown.get(payload.modified), sent_at));
    (is_old || shown.get(payload.size) != wanted.get(payload.size)).then_some(payload.digest)
}

impl Run<'_> {
    pub(super) async fn upload(&mut self, step: &'static Step) -> Result<(), Fault> {
        let (Some(payload), Some(url_field)) = (&self.resource.payload, step.upload) else {
            return Ok(());
        };
        let measured = self
            .reader
            .bounded(measure(payload, &self.wanted))
            .await?
            .map_err(unreadable)?;
        let (size, digest) = measured.unwrap_or_default();
        if self
            .wanted
            .get(payload.digest)
            .as_str()
            .is_some_and(|planned| digest.as_str() != Some(planned))
        {
            return Err(Fault::Because(
                "The file has changed since the plan. Plan again.".to_owned(),
            ));
        }
        let length = size.as_i64().unwrap_or_default().unsigned_abs();
        self.wanted.set(payload.size, size);
        self.wanted.set(payload.digest, digest);
        let (mut attempts, mut backoff) = (Attempts::default(), Backoff::default());
        loop {
            let answer = self.send_freely(step).await?;
            self.keep_from(step, &answer)?;
            let (url, media_type) = (
                text(&walk(&answer, url_field)),
                text(self.wanted.get(payload.media_type)),
            );
            let body = self.body(payload).await.map_err(unreadable)?;
            let uploaded =
                self.reader
                    .bounded(self.reader.session.client.inner.upload(
                        &url,
                        &media_type,
                        length,
                        body,
                    ))
                    .await;
            let reads = &self.reader.session.reads;
            reads.mark_stale(self.resource.touches);
            self.written = reads.tick();
            let uploaded = uploaded
                .and_then(|uploaded| uploaded.map_err(|failure| ApiError::from(failure).into()));
            let Err(fault) = uploaded else {
                self.record(&[payload.size, payload.text, payload.file]);
                return Ok(());
            };
            // The bytes may be there, so a new object must be in state whatever comes next.
            if self.state.is_null() && fault.api().is_none_or(ApiError::may_have_run) {
                self.record(&[]);
            }
            // A second upload of the same bytes leaves the same object.
            match fault {
                Fault::Api(error)
                    if error.kind != crate::api::ErrorKind::Refused
                        && attempts.try_again_after(&error) =>
                {
                    self.reader.sleep(backoff.next()).await?
                }
                other => return Err(other),
            }
        }
    }

    async fn body(&self, payload: &Payload) -> io::Result<Body> {
        Ok(match self.wanted.get(payload.file).as_str() {
            Some(path) => Body::wrap_stream(ReaderStream::with_capacity(
                tokio::fs::File::open(path).await?,
                CHUNK,
            )),
            None => text(self.wanted.get(payload.text)).into(),
        })
    }
}

fn unreadable(error: io::Error) -> Fault {
    Fault::Because(format!("The file to upload cannot be read: {error}"))
}
