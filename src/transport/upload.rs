//! Puts bytes in storage, which is no part of the API.

use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, stream};
use http::{HeaderValue, Method, header};
use reqwest::{Body, Request, Response};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};
use url::Url;

use super::answer::{ATTEMPT_LIMIT, Answer, WRITE_SILENCE_LIMIT};
use super::{Failure, FailureKind, Transport, WireError};
use crate::credentials::address;

/// Small enough that a slow line still takes one well within the silence limit.
const PIECE: usize = 64 * 1024;

impl Transport {
    /// Puts `size` bytes at a presigned URL: one attempt, unpaced, without the token.
    /// It may take as long as bytes keep moving, so the caller limits the time.
    pub async fn upload(
        &self,
        url: &str,
        content_type: &str,
        size: u64,
        body: Body,
    ) -> Result<(), Failure> {
        let rejected = |message: &str| Failure::new(FailureKind::Rejected, message);
        let url = Url::parse(url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                rejected("The API gave an upload address that is no http or https URL. Try again.")
            })?;
        let content_type = HeaderValue::try_from(content_type)
            .map_err(|_| rejected("The content type has a character that HTTP does not allow. Write it like text/plain."))?;
        let mut request = Request::new(Method::PUT, url.clone());
        request.headers_mut().extend([
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_LENGTH, size.into()),
            (header::USER_AGENT, self.inner.user_agent.clone()),
        ]);
        let progress = Arc::new(Notify::new());
        *request.body_mut() = Some(watched(body, Arc::clone(&progress)));

        let started = Instant::now();
        let sent = tokio::select! {
            biased;
            sent = self.inner.wire.send(request) => sent,
            silence = until_silent(&progress) => Err(silence),
        };
        let response = sent.map_err(|error| error.into_failure(&url))?;
        let status = response.status();
        tracing::debug!(
            "PUT {}: {} in {:.0?}",
            address::base(&url),
            status.as_str(),
            started.elapsed()
        );
        if status.is_success() {
            return Ok(());
        }
        let answer = timeout(ATTEMPT_LIMIT, Answer::receive(response, &url)).await;
        let code = answer
            .ok()
            .and_then(|answer| error_code(&answer.ok()?.body));
        let kind = match status.as_u16() {
            429 => FailureKind::NotSent,
            500.. => FailureKind::Broken,
            _ => FailureKind::Rejected,
        };
        let code = code.map(|code| format!(" ({code})")).unwrap_or_default();
        let message = format!(
            "The upload to {} was answered with {status}{code}. Apply again to get a new upload address.",
            address::base(&url)
        );
        Err(Failure::new(kind, message))
    }
}

/// Tells `progress` each time that the connection takes a piece.
pub(super) fn watched(body: Body, progress: Arc<Notify>) -> Body {
    let chunks = Response::from(http::Response::new(body)).bytes_stream();
    let pieces = chunks.map_ok(|chunk| {
        let starts = (0..chunk.len()).step_by(PIECE);
        let piece = move |start: usize| chunk.slice(start..chunk.len().min(start + PIECE));
        stream::iter(starts.map(piece).map(Ok::<_, reqwest::Error>))
    });
    Body::wrap_stream(pieces.try_flatten().inspect(move |_| progress.notify_one()))
}

pub(super) async fn until_silent(progress: &Notify) -> WireError {
    while (timeout(WRITE_SILENCE_LIMIT, progress.notified()).await).is_ok() {}
    WireError::Broke(format!(
        "the server took and sent nothing for {} seconds",
        WRITE_SILENCE_LIMIT.as_secs()
    ))
}

/// The code of an S3 error. The rest of such a body repeats the URL's signature.
fn error_code(body: &[u8]) -> Option<String> {
    let (_, rest) = str::from_utf8(body).ok()?.split_once("<Code>")?;
    Some(
        rest.chars()
            .take_while(char::is_ascii_alphanumeric)
            .take(64)
            .collect(),
    )
}
