//! A listening sandbox, whose exchanges must all agree with the OpenAPI document.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver};

use cloider_sandbox::{AnsweredBy, Config, Exchange, Sandbox, Server};
use contract::{Contract, Difference};

pub struct Api {
    pub sandbox: Sandbox,
    pub checked: Cell<bool>,
    pub server: Server,
    observed: Receiver<Exchange>,
}

impl Api {
    pub fn start(config: Config) -> Self {
        let sandbox = Sandbox::new(config);
        let (sender, observed) = mpsc::channel();
        sandbox.set_observer(move |exchange| drop(sender.send(exchange.clone())));
        let server = sandbox.spawn().expect("a free port on loopback");
        Self {
            sandbox,
            checked: Cell::new(true),
            server,
            observed,
        }
    }

    pub fn url(&self) -> String {
        self.server.api_url()
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        if !self.checked.get() || std::thread::panicking() {
            return;
        }
        // Both, since a test may clear the log or replace the observer.
        let exchanges = self.observed.try_iter().chain(self.sandbox.requests());
        let found: BTreeSet<_> = exchanges
            .filter(|exchange| exchange.answered_by == AnsweredBy::Api && exchange.status != 0)
            .flat_map(|exchange| differences(&exchange))
            .map(|difference| format!("\n  {difference}"))
            .collect();
        assert!(
            found.is_empty(),
            "exchanges differ from the OpenAPI document:{}",
            String::from_iter(found)
        );
    }
}

fn differences(exchange: &Exchange) -> Vec<Difference> {
    let separator = if exchange.query.is_empty() { "" } else { "?" };
    Contract::bundled().check(&contract::Exchange {
        method: exchange.method.as_str(),
        path_and_query: &format!("{}{separator}{}", exchange.path, exchange.query),
        request_body: exchange.request_body.as_bytes(),
        status: exchange.status,
        content_type: Some(exchange.content_type.as_str()).filter(|text| !text.is_empty()),
        response_body: exchange.response_body.as_bytes(),
    })
}
