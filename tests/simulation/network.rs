//! Carries the provider's requests to a sandbox in the same process, and remembers the writes.

use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bytes::Bytes;
use cloider_sandbox::{ConnectionReset, Exchange, Sandbox};
use fastrand::Rng;
use futures::FutureExt;
use futures::future::BoxFuture;
use provider::transport::{Wire, WireError};
use reqwest::{Method, Request, Response, ResponseBuilderExt};
use serde_json::{Value as Json, json};
use tokio::time::{Instant, sleep};

use super::catalog::Type;
use super::inventory::Object;
use super::stored::Account;
use super::terraform::{CALLER, Caller};

/// The longest that a create goes on after the gateway has given up on it.
pub const LATEST_EFFECT: Duration = Duration::from_secs(6);

const BUSY: &str = "It can't be deleted in this status.";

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
    /// The ids of what they deleted during its create, and of what a teardown left half deleted.
    pub damaged: Vec<String>,
    /// The addresses that got a 200 for a write that was not carried out.
    pub misled: Vec<String>,
    /// The secrets of keys and tokens, which the sandbox shows once and does not store.
    pub issued: Vec<String>,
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
    /// A stranger creates the very same just after a create whose answer is lost.
    pub twin: f64,
    /// Someone deletes an object as soon as it is created.
    pub deletion: f64,
    /// A create succeeds, and its answer is an empty object.
    pub nameless_answer: f64,
    /// The API refuses a name whose last holder it has just deleted.
    pub lingering_name: f64,
    /// A delete meets a refusal, someone else's delete, or a teardown that ends `Failed`.
    pub troubled_delete: f64,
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
        let url = request.url().clone();
        let request = buffered(request).await;
        let is_create = |caller: &Caller| {
            request.method() == Method::POST && caller.ty.is_created_at(request.uri().path())
        };
        let response = match CALLER.try_get().ok().filter(is_create) {
            Some(caller) => self.create(caller, request).await,
            None if request.method() == Method::DELETE => self.delete(request).await,
            None => self.sandbox.handle(request).await,
        };
        let response = response.map_err(|reset| WireError::Broke(reset.to_string()))?;
        // Without a URL, reqwest would parse a placeholder for each answer.
        let mut builder = http::Response::builder().url(url);
        let (mut parts, body) = response.into_parts();
        parts.extensions = take(builder.extensions_mut().unwrap());
        Ok(http::Response::from_parts(parts, body).into())
    }

    async fn create(&self, caller: Caller, request: http::Request<Bytes>) -> Answer {
        let ty = caller.ty;
        if let Some(vary) = ty
            .vary
            .filter(|_| self.strikes(|hazards| hazards.intrusion))
        {
            self.intrude(ty, &request, vary);
        }
        if self.strikes(|hazards| hazards.late_create) {
            self.send_late(caller, request);
            return Ok(gateway_timeout());
        }
        let follows_a_delete = (self.traffic().writes.iter())
            .any(|write| write.caller.ty.name == ty.name && write.operation.starts_with("delete"));
        if follows_a_delete && self.strikes(|hazards| hazards.lingering_name) {
            return Ok(refusal("This name is already taken."));
        }
        let earlier = self.traffic().writes.len();
        let answer = self.sandbox.handle(request.clone()).await;
        let own = |write: &Write| {
            write
                .created
                .clone()
                .filter(|_| write.caller.address == caller.address)
        };
        let created = self.traffic().writes[earlier..].iter().find_map(own);
        if created.is_some() && self.strikes(|hazards| hazards.nameless_answer) {
            return Ok(json_answer(200, &json!({})));
        }
        let Some(id) = created.filter(|_| ty.parent().is_none()) else {
            return answer;
        };
        if ty.vary.is_some() && self.strikes(|hazards| hazards.twin) {
            self.intrude(ty, &request, |_| {});
            return Ok(gateway_timeout());
        }
        if ["cluster", "database", "app"].contains(&ty.name)
            && self.strikes(|hazards| hazards.deletion)
        {
            let object = Object::new(ty.name, "", &id);
            // Long enough for a list that lags to show it alive.
            sleep(Duration::from_secs(2)).await;
            object.delete(&self.sandbox);
            self.traffic().damaged.push(id);
            if self.strikes(|_| 0.5) {
                return Ok(gateway_timeout());
            }
            if self.strikes(|_| 0.5) {
                self.sandbox.settle();
            }
        }
        answer
    }

    async fn delete(&self, request: http::Request<Bytes>) -> Answer {
        if !self.strikes(|hazards| hazards.troubled_delete) {
            return self.sandbox.handle(request).await;
        }
        let path = request.uri().path().replacen("/api", "", 1);
        let id = path.rsplit('/').next().unwrap().to_owned();
        let status = Account::of(&self.sandbox).status_of(&id).map(str::to_owned);
        match status.as_deref() {
            None => {}
            Some("Ready") if path.starts_with("/clusters") && self.strikes(|_| 0.5) => {
                self.sandbox
                    .call("POST", &format!("{path}/pause"), Json::Null);
                return Ok(refusal(BUSY));
            }
            Some("Ready" | "Paused" | "Failed") if self.strikes(|_| 0.5) => {
                self.sandbox.call("DELETE", &path, Json::Null);
            }
            Some("Ready" | "Paused" | "Failed") => {
                tokio::spawn(self.clone().spoil_teardown(id));
            }
            Some(_) => return Ok(refusal(BUSY)),
        }
        self.sandbox.handle(request).await
    }

    async fn spoil_teardown(self, id: String) {
        sleep(Duration::from_secs(3)).await;
        if Account::of(&self.sandbox).status_of(&id) == Some("Terminating") {
            self.sandbox.set_status(&id, "Failed").unwrap();
            self.traffic().damaged.push(id);
        }
    }

    fn intrude(&self, ty: &Type, request: &http::Request<Bytes>, vary: fn(&mut Json)) {
        let Some(path) = ty
            .collection
            .filter(|path| request.uri().path().ends_with(path))
        else {
            return;
        };
        let mut body = serde_json::from_slice(request.body()).unwrap();
        vary(&mut body);
        if self.sandbox.call("POST", path, body).0 == 200 {
            let listed = self.sandbox.call("GET", path, Json::Null).1;
            let newest = listed[0]["hashed_id"].as_str().unwrap();
            self.traffic()
                .intrusions
                .push(Object::new(ty.name, "", newest));
        }
    }

    fn send_late(&self, caller: Caller, request: http::Request<Bytes>) {
        let mut traffic = self.traffic();
        traffic.has_late_creates = true;
        let delay = LATEST_EFFECT.mul_f64(traffic.hazards.as_mut().unwrap().rng.f64());
        let sandbox = self.sandbox.clone();
        tokio::spawn(CALLER.scope(caller, async move {
            sleep(delay).await;
            sandbox.handle(request).await
        }));
    }
}

type Answer = Result<http::Response<Bytes>, ConnectionReset>;

fn gateway_timeout() -> http::Response<Bytes> {
    let page = Bytes::from("<html>Gateway Timeout</html>");
    http::Response::builder().status(504).body(page).unwrap()
}

fn refusal(message: &str) -> http::Response<Bytes> {
    json_answer(400, &json!({ "errors": { "_": [message] } }))
}

fn json_answer(status: u16, body: &Json) -> http::Response<Bytes> {
    let response = http::Response::builder().status(status);
    let response = response.header("content-type", "application/json");
    response.body(body.to_string().into()).unwrap()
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
        if ["createBucketKey", "createRegistryToken"].contains(&exchange.operation) {
            let answer = exchange.response_json();
            let secret = answer["secret_key"].as_str().or(answer["secret"].as_str());
            self.issued.extend(secret.map(str::to_owned));
        }
        if exchange.method != "GET" && exchange.status == 200 && !exchange.took_effect {
            (self.misled).extend(caller.as_ref().map(|caller| caller.address.clone()));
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
    let bytes = match body.as_bytes() {
        Some(bytes) => Bytes::copy_from_slice(bytes),
        None => Response::from(http::Response::new(body))
            .bytes()
            .await
            .unwrap(),
    };
    http::Request::from_parts(parts, bytes)
}
