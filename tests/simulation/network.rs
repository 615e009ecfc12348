//! Carries the provider's requests to a sandbox in the same process, and remembers the writes.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bytes::Bytes;
use cloider_sandbox::{Exchange, Sandbox};
use fastrand::Rng;
use futures::FutureExt;
use futures::future::BoxFuture;
use provider::transport::{Wire, WireError};
use reqwest::{Method, Request, Response};
use serde_json::Value as Json;
use tokio::time::{Instant, sleep};

use super::inventory::{Object, id_of};
use super::terraform::{CALLER, Caller};

/// The longest that a create goes on after the gateway has given up on it.
pub const LATEST_EFFECT: Duration = Duration::from_secs(6);

#[derive(Clone)]
pub struct Network {
    sandbox: Sandbox,
    traffic: Arc<Mutex<Traffic>>,
}

#[derive(Default)]
pub struct Traffic {
    pub hazards: Option<Hazards>,
    /// The writes that the API carried out, whatever it answered.
    pub writes: Vec<Write>,
    pub last_write_ended: Option<Instant>,
    /// What strangers created while the provider was creating.
    pub intrusions: Vec<Object>,
    pub has_late_creates: bool,
    pub is_traced: bool,
}

pub struct Write {
    pub caller: Caller,
    pub operation: &'static str,
    pub path: String,
    pub created: Option<String>,
}

/// The chances of what the sandbox's own faults cannot do.
pub struct Hazards {
    pub rng: Rng,
    pub no_connection: f64,
    /// A create is answered with 504, and takes effect afterwards.
    pub late_create: f64,
    /// A stranger creates something similar at the same moment.
    pub intrusion: f64,
}

impl Network {
    pub fn to(sandbox: &Sandbox) -> Self {
        let traffic = Arc::<Mutex<Traffic>>::default();
        let (seen, started) = (traffic.clone(), Instant::now());
        sandbox.set_observer(move |exchange| seen.lock().unwrap().observe(exchange, started));
        Self {
            sandbox: sandbox.clone(),
            traffic,
        }
    }

    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap()
    }

    fn strikes(&self, chance: fn(&Hazards) -> f64) -> bool {
        self.traffic()
            .hazards
            .as_mut()
            .is_some_and(|hazards| hazards.rng.f64() < chance(hazards))
    }

    async fn carry(self, request: Request) -> Result<Response, WireError> {
        if self.strikes(|hazards| hazards.no_connection) {
            return Err(WireError::NeverConnected("connection refused".to_owned()));
        }
        let _write = (!request.method().is_safe()).then(|| InFlight(self.clone()));
        let request = buffered(request).await;
        let is_create = |caller: &Caller| {
            request.method() == Method::POST && caller.ty.is_created_at(request.uri().path())
        };
        if let Some(caller) = CALLER.try_get().ok().filter(is_create) {
            if self.strikes(|hazards| hazards.intrusion) {
                self.intrude(&caller, &request);
            }
            if self.strikes(|hazards| hazards.late_create) {
                return Ok(self.answer_early(caller, request));
            }
        }
        let response = self.sandbox.handle(request).await;
        response
            .map(Response::from)
            .map_err(|reset| WireError::Broke(reset.to_string()))
    }

    fn intrude(&self, caller: &Caller, request: &http::Request<Bytes>) {
        let ty = caller.ty;
        let Some(vary) = ty
            .vary
            .filter(|_| request.uri().path().ends_with(ty.shown_by))
        else {
            return;
        };
        let mut body = serde_json::from_slice(request.body()).unwrap();
        vary(&mut body);
        if self.sandbox.call("POST", ty.shown_by, body).0 == 200 {
            let listed = self.sandbox.call("GET", ty.shown_by, Json::Null).1;
            let newest = listed
                .as_array()
                .unwrap()
                .iter()
                .map(|fields| id_of(ty, fields))
                .next();
            let object = Object {
                ty: ty.name,
                parent: String::new(),
                id: newest.unwrap(),
            };
            self.traffic().intrusions.push(object);
        }
    }

    fn answer_early(&self, caller: Caller, request: http::Request<Bytes>) -> Response {
        let mut traffic = self.traffic();
        traffic.has_late_creates = true;
        let delay = LATEST_EFFECT.mul_f64(traffic.hazards.as_mut().unwrap().rng.f64());
        let sandbox = self.sandbox.clone();
        tokio::spawn(CALLER.scope(caller, async move {
            sleep(delay).await;
            sandbox.handle(request).await
        }));
        http::Response::builder()
            .status(504)
            .body("<html>Gateway Timeout</html>")
            .unwrap()
            .into()
    }
}

impl Wire for Network {
    fn send(&self, request: Request) -> BoxFuture<'static, Result<Response, WireError>> {
        self.clone().carry(request).boxed()
    }
}

impl Traffic {
    fn observe(&mut self, exchange: &Exchange, started: Instant) {
        let caller = CALLER.try_get().ok();
        if self.is_traced {
            let address = caller.as_ref().map_or("", |caller| &caller.address);
            let created = exchange.created.as_deref().unwrap_or_default();
            println!(
                "{:9.2?} {address:20} {exchange} {created}",
                started.elapsed()
            );
        }
        if exchange.took_effect {
            self.writes.push(Write {
                caller: caller.expect("only an apply may write"),
                operation: exchange.operation,
                path: exchange.path.clone(),
                created: exchange.created.clone(),
            });
        }
    }
}

/// Notes when a write ends, also if the provider gives it up.
struct InFlight(Network);

impl Drop for InFlight {
    fn drop(&mut self) {
        if let Ok(mut traffic) = self.0.traffic.lock() {
            traffic.last_write_ended = Some(Instant::now());
        }
    }
}

async fn buffered(request: Request) -> http::Request<Bytes> {
    let (parts, body) = http::Request::try_from(request).unwrap().into_parts();
    let bytes = Response::from(http::Response::new(body)).bytes().await;
    http::Request::from_parts(parts, bytes.unwrap())
}
