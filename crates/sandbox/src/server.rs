//! Serves a sandbox over HTTP, on loopback only.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread::JoinHandle;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use bytes::Bytes;
use tokio::sync::oneshot;

use crate::Sandbox;
use crate::stream::EventStream;

/// Uploads are held in memory.
const MAX_BODY: usize = 256 << 20;

/// A listening sandbox, which stops when dropped.
pub struct Server {
    address: SocketAddr,
    s3_endpoint: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The value for `CLOIDER_API_URL`.
    pub fn api_url(&self) -> String {
        format!("http://{}/api", self.address)
    }

    /// The value for `CLOIDER_S3_ENDPOINT`: this server, unless the config names another endpoint.
    pub fn s3_endpoint(&self) -> String {
        self.s3_endpoint.clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl Sandbox {
    /// The sandbox as a tower service. A reset shows as an error of the response's body.
    pub fn router(&self) -> Router {
        let sandbox = self.clone();
        Router::new().fallback(move |request| respond(sandbox.clone(), request))
    }

    /// Listens on a free port of 127.0.0.1, in a thread of its own.
    pub fn spawn(&self) -> io::Result<Server> {
        self.spawn_on(0)
    }

    pub fn spawn_on(&self, port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        self.state().service.address = address;
        let sandbox = self.clone();
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?.tap_io(move |stream| {
                sandbox.state().gateway.connections += 1;
                let _ = stream.set_nodelay(true);
            })
        };
        runtime.spawn(axum::serve(listener, self.router()).into_future());
        runtime.spawn(keep_saving_files(self.clone()));
        let configured = self.state().service.config.s3_endpoint.clone();
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new()
            .name("sandbox".to_owned())
            .spawn(move || {
                let _ = runtime.block_on(stopped);
            })?;
        Ok(Server {
            address,
            s3_endpoint: configured.unwrap_or_else(|| format!("http://{address}")),
            running: Some((stop, thread)),
        })
    }
}

async fn keep_saving_files(sandbox: Sandbox) {
    while sandbox.state().service.store.is_some() {
        tokio::time::sleep(Duration::from_secs(1)).await;
        sandbox.state().service.save_files();
    }
}

async fn respond(sandbox: Sandbox, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let Ok(body) = axum::body::to_bytes(body, MAX_BODY).await else {
        return (
            StatusCode::PAYLOAD_TOO_LARGE,
            "The sandbox takes complete bodies of up to 256 MiB",
        )
            .into_response();
    };
    match sandbox.handle(http::Request::from_parts(head, body)).await {
        Ok(mut response) => match response.extensions_mut().remove::<EventStream>() {
            Some(stream) => response.map(|_| Body::from_stream(stream.paced())),
            None => response.map(Body::from),
        },
        // A body that fails at once makes hyper drop the connection before it has sent the head.
        Err(reset) => Response::new(Body::from_stream(futures::stream::iter([Err::<Bytes, _>(
            reset,
        )]))),
    }
}
