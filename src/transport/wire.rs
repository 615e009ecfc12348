//! One exchange with a server, and nothing more.

use std::error::Error;
use std::sync::OnceLock;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use reqwest::{Client, ClientBuilder, Request, Response};
use url::Url;

use super::{Failure, FailureKind};
use crate::credentials::address::is_loopback;

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
/// Shorter than gateways keep a connection: a write on one that is just closing has no clear outcome.
const IDLE_LIMIT: Duration = Duration::from_secs(30);

/// Sends a request once, without following redirects.
pub trait Wire: Send + Sync {
    fn send(&self, request: Request) -> BoxFuture<'static, Result<Response, WireError>>;
}

/// Each variant holds the cause.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WireError {
    #[error("never connected: {0}")]
    NeverConnected(String),
    #[error("broke after sending: {0}")]
    Broke(String),
}

impl WireError {
    pub(super) fn into_failure(self, url: &Url) -> Failure {
        let server = url.origin().ascii_serialization();
        match self {
            Self::NeverConnected(cause) => {
                let remedy = if cause.contains("certificate") {
                    "Add the server's CA to the system's certificates, or name it in SSL_CERT_FILE."
                } else {
                    "Check the URL, the network and the proxy variables."
                };
                Failure::new(
                    FailureKind::NotSent,
                    format!("Can't connect to {server}: {cause}. {remedy}"),
                )
            }
            Self::Broke(cause) => Failure::new(
                FailureKind::Broken,
                format!(
                    "The connection to {server} failed before the answer was complete: {cause}. Check the network and try again."
                ),
            ),
        }
    }
}

impl From<reqwest::Error> for WireError {
    fn from(error: reqwest::Error) -> Self {
        let unsent = error.is_connect() || error.is_builder();
        // The query of a presigned URL is a secret.
        let error = error.without_url();
        let outermost: &dyn Error = error.source().unwrap_or(&error);
        let causes = std::iter::successors(Some(outermost), |&cause| cause.source());
        let mut causes: Vec<_> = causes.map(ToString::to_string).collect();
        causes.dedup();
        let cause = causes.join(": ");
        if unsent {
            Self::NeverConnected(cause)
        } else {
            Self::Broke(cause)
        }
    }
}

/// The network.
///
/// Each kind of destination has one client, built on first use: loading the system's CAs is slow
/// and can fail, so plain HTTP does without, and a proxy cannot reach this machine's loopback.
#[derive(Debug)]
pub struct HttpWire {
    insecure: bool,
    /// Indexed by whether CAs are needed, then by whether the host is loopback.
    clients: [[OnceLock<Result<Client, WireError>>; 2]; 2],
}

impl HttpWire {
    /// `insecure` turns the checking of certificates off.
    pub fn new(insecure: bool) -> Self {
        Self {
            insecure,
            clients: Default::default(),
        }
    }

    fn client_for(&self, url: &Url) -> Result<Client, WireError> {
        let direct = is_loopback(url);
        let tls = url.scheme() == "https" || (!direct && proxy_uses_tls());
        let build = || {
            let mut builder = Client::builder()
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never())
                .connect_timeout(CONNECT_LIMIT)
                .pool_idle_timeout(IDLE_LIMIT)
                .tls_danger_accept_invalid_certs(self.insecure);
            if !tls {
                builder = builder.tls_certs_only([]);
            }
            if direct {
                builder = builder.no_proxy();
            }
            Ok(builder.build()?)
        };
        self.clients[usize::from(tls)][usize::from(direct)]
            .get_or_init(build)
            .clone()
    }
}

impl Wire for HttpWire {
    fn send(&self, request: Request) -> BoxFuture<'static, Result<Response, WireError>> {
        let client = self.client_for(request.url());
        async move { Ok(client?.execute(request).await?) }.boxed()
    }
}

fn proxy_uses_tls() -> bool {
    ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"]
        .iter()
        .any(|name| std::env::var(name).is_ok_and(|proxy| proxy.starts_with("https://")))
}

/// A cheap client for code that only builds requests and leaves the sending to the transport.
pub fn request_builder() -> reqwest::Result<Client> {
    ClientBuilder::new().tls_certs_only([]).no_proxy().build()
}
