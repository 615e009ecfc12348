//! Carries S3 requests: unpaced, without the token, and following no redirect.

use std::sync::Arc;
use std::time::Duration;

use files::storage::{Error, Line, Reply};
use futures::future::BoxFuture;
use http::header;
use reqwest::Request;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::answer::Answer;
use super::upload::{until_silent, watched};
use super::{Failure, FailureKind, Transport};
use crate::credentials::address;

/// The pauses before a read is tried again. Writes are left to `retry`.
const PAUSES: [Duration; 3] = [
    Duration::from_millis(250),
    Duration::from_secs(1),
    Duration::from_secs(4),
];

impl Line for Transport {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>> {
        Box::pin(async move {
            for pause in PAUSES.iter().filter(|_| request.method().is_safe()) {
                let Some(copy) = request.try_clone() else {
                    break;
                };
                match exchange(self, copy).await {
                    Ok(reply) if reply.status.is_server_error() || reply.status == 429 => {}
                    Err(error) if error.may_pass() => {}
                    done => return done,
                }
                sleep(*pause).await;
            }
            exchange(self, request).await
        })
    }
}

async fn exchange(transport: &Transport, mut request: Request) -> Result<Reply, Error> {
    let (inner, started) = (&transport.inner, Instant::now());
    let (method, url) = (request.method().clone(), request.url().clone());
    (request.headers_mut()).insert(header::USER_AGENT, inner.user_agent.clone());
    let answer = match request.body_mut().take_if(|body| body.as_bytes().is_none()) {
        None => Answer::fetch(&*inner.wire, request).await?,
        // A stream may take as long as its bytes keep moving.
        Some(body) => {
            let progress = Arc::new(Notify::new());
            *request.body_mut() = Some(watched(body, Arc::clone(&progress)));
            let sent = tokio::select! {
                biased;
                sent = inner.wire.send(request) => sent,
                silence = until_silent(&progress) => Err(silence),
            };
            Answer::receive(sent.map_err(|error| error.into_failure(&url))?, &url).await?
        }
    };
    tracing::debug!(
        "{method} {}: {} in {:.0?}",
        address::base(&url),
        answer.status.as_str(),
        started.elapsed()
    );
    Ok(Reply {
        status: answer.status,
        headers: answer.headers,
        body: answer.body,
    })
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure.kind {
            FailureKind::NotSent => Self::NotSent(failure.message),
            FailureKind::Broken | FailureKind::TooLarge => Self::Broken(failure.message),
            FailureKind::Stopped | FailureKind::Rejected => Self::Unusable(failure.message),
        }
    }
}
