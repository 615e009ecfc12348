//! The handle through which a test or the command line drives a sandbox.

use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::clock::Clock;
use crate::gateway::Gateway;
use crate::limiter::Budget;
use crate::reply::JSON;
use crate::scenario::Scenario;
use crate::service::{Request, Service};
use crate::store::Store;
use crate::world::World;
use crate::{Config, Document, Error, Exchange, Fault, FaultRule, RequestInfo};

/// A local Cloider API. Clones share one state.
#[derive(Clone)]
pub struct Sandbox(Arc<Mutex<State>>);

pub struct State {
    pub service: Service,
    pub gateway: Gateway,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

impl Sandbox {
    pub fn new(config: Config) -> Self {
        let mut clock = Clock::starting_at(config.epoch.unwrap_or_else(SystemTime::now));
        let world = World::new(config.seed, clock.now());
        let service = Service {
            config,
            document: Document::bundled(),
            clock,
            world,
            scenario: Scenario::default(),
            store: None,
            has_unsaved_files: false,
            address: (Ipv4Addr::LOCALHOST, 80).into(),
        };
        Self(Arc::new(Mutex::new(State {
            service,
            gateway: Gateway::default(),
        })))
    }

    /// A sandbox that keeps its accounts in a file, which is made if it is missing.
    pub fn open(config: Config, path: &Path) -> Result<Self, Error> {
        let store = Store::lock(path)?;
        let sandbox = Self::new(config);
        let mut state = sandbox.state();
        let service = &mut state.service;
        match store.load()? {
            Some((world, saved_at)) => {
                let behind = saved_at.duration_since(service.clock.now());
                service.clock.advance(behind.try_into().unwrap_or_default());
                service.world = world;
            }
            None => store.save(&service.world, service.clock.now())?,
        }
        service.store = Some(store);
        drop(state);
        Ok(sandbox)
    }

    /// From now on, serves this document's operations beside the hand-written ones.
    pub fn serve_document(&self, document: Document) {
        self.state().service.document = document;
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A Read & Write token.
    pub fn token(&self) -> String {
        self.state().service.world.accounts[0].write_token.clone()
    }

    /// A Read token of the same account.
    pub fn read_token(&self) -> String {
        self.state().service.world.accounts[0].read_token.clone()
    }

    /// A Read & Write token of a second account, which competes for globally unique names.
    pub fn other_account_token(&self) -> String {
        self.state().service.world.accounts[1].write_token.clone()
    }

    /// Acts as someone in the dashboard, past faults, the limiter, latency, list lag and the log.
    ///
    /// `path` is relative to `/api` and may have a query. A `Null` body sends none. A text answer
    /// comes back as a JSON string.
    pub fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        self.call_as(&self.token(), method, path, body)
    }

    /// Like [`Sandbox::call`], with another token.
    pub fn call_as(&self, token: &str, method: &str, path: &str, body: Value) -> (u16, Value) {
        let Ok(method) = method.parse() else {
            return (405, "Method Not Allowed".into());
        };
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        let authorization = format!("Bearer {token}");
        let service = &mut self.state().service;
        let request = Request {
            method: &method,
            route: service.document.find(&method, path),
            path,
            query,
            body: body.as_bytes(),
            authorization: Some(authorization.as_bytes()),
            direct: true,
            to_storage: false,
            s3_operation: None,
            uri: &format!("http://{}", service.address)
                .parse()
                .unwrap_or_default(),
            headers: &http::HeaderMap::new(),
        };
        let reply = service.serve(&request).reply;
        let json = (reply.content_type == JSON)
            .then(|| serde_json::from_slice(&reply.body).ok())
            .flatten();
        (
            reply.status,
            json.unwrap_or_else(|| String::from_utf8_lossy(&reply.body).into()),
        )
    }

    /// Changes settings. A different limiter starts with a fresh budget.
    pub fn configure(&self, change: impl FnOnce(&mut Config)) {
        let mut state = self.state();
        let limiter = state.service.config.limiter;
        change(&mut state.service.config);
        if state.service.config.limiter != limiter {
            state.gateway.budget = Budget::default();
        }
    }

    /// Finishes every pending transition and brings lagging lists up to date, without moving the clock.
    pub fn settle(&self) {
        let service = &mut self.state().service;
        service.world.settle(service.clock.now());
    }

    /// Moves the sandbox's clock forward.
    pub fn advance(&self, by: Duration) {
        self.state().service.clock.advance(by);
    }

    pub fn now(&self) -> SystemTime {
        self.state().service.clock.system_time()
    }

    /// Adds a fault rule, unless it names an operation that does not exist.
    pub fn inject(&self, rule: FaultRule) -> Result<(), Error> {
        let mut state = self.state();
        if let Some(operation) = &rule.operation {
            state.service.document.check_operation(operation)?;
        }
        state.gateway.rules.push(rule);
        Ok(())
    }

    /// Asks `source` about each request that the limiter admits and no rule strikes.
    /// It must not call the sandbox.
    pub fn set_fault_source(
        &self,
        source: impl FnMut(&RequestInfo) -> Option<Fault> + Send + 'static,
    ) {
        self.state().gateway.fault_source = Some(Box::new(source));
    }

    /// Removes all rules and the fault source.
    pub fn clear_faults(&self) {
        let gateway = &mut self.state().gateway;
        gateway.rules.clear();
        gateway.fault_source = None;
    }

    /// The request log, oldest first.
    pub fn requests(&self) -> Vec<Exchange> {
        self.state().gateway.log.iter().cloned().collect()
    }

    /// How many requests of one operation the log holds.
    pub fn count(&self, operation: &str) -> usize {
        self.state()
            .gateway
            .log
            .iter()
            .filter(|exchange| exchange.operation == operation)
            .count()
    }

    pub fn clear_requests(&self) {
        self.state().gateway.log.clear();
    }

    /// Shows `observer` each exchange as it happens, whatever the log keeps. It must not call the sandbox.
    pub fn set_observer(&self, observer: impl FnMut(&Exchange) + Send + 'static) {
        self.state().gateway.observer = Some(Box::new(observer));
    }

    /// How many requests the limiter has refused.
    pub fn refusals(&self) -> u64 {
        self.state().gateway.refusals
    }

    /// Gives the limiter a fresh budget, and counts refusals from zero.
    pub fn reset_limiter(&self) {
        let gateway = &mut self.state().gateway;
        gateway.budget = Budget::default();
        gateway.refusals = 0;
    }

    /// How many TCP connections its servers have accepted.
    pub fn connections(&self) -> u64 {
        self.state().gateway.connections
    }
}
