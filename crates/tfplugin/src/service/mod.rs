//! Translates between gRPC calls and a [`Provider`](crate::Provider).
//!
//! A handler adds to `report` whatever should accompany its reply, and returns an error when it
//! has no reply. `rpc` redacts both and puts them on the wire.

mod catalog;
mod configuration;
mod configured;
mod erased;
mod layout;
mod operations;
mod resources;
mod rpc;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::watch;

use crate::{Diagnostic, Kind, Redact};
use configured::Configured;
use erased::Erased;
use layout::Layout;

type Handled<T> = Result<T, Diagnostic>;

pub(crate) struct Service {
    provider: Box<dyn Erased>,
    redact: Redact,
    layouts: Mutex<HashMap<(Kind, String), Arc<Layout>>>,
    configured: Configured,
    /// Learnt in validation, which precedes every plan.
    client_has_write_only: AtomicBool,
    /// Each running call holds a receiver.
    running: watch::Sender<()>,
}

impl Service {
    pub fn new(provider: Box<dyn Erased>, redact: Redact) -> Arc<Self> {
        Arc::new(Self {
            provider,
            redact,
            layouts: Mutex::default(),
            configured: Configured::default(),
            client_has_write_only: AtomicBool::new(false),
            running: watch::Sender::new(()),
        })
    }

    pub fn stop(&self) {
        self.provider.stop();
    }

    /// Stops the calls that are still running, and waits for them.
    pub async fn drain(&self) {
        if !self.running.is_closed() {
            self.stop();
            self.running.closed().await;
        }
    }

    fn layout(&self, kind: Kind, type_name: &str) -> Handled<Arc<Layout>> {
        let mut layouts = self.layouts.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (kind, type_name.to_owned());
        if let Some(layout) = layouts.get(&key) {
            return Ok(layout.clone());
        }
        let identity = match kind {
            Kind::Resource => self.provider.identity_schema(type_name),
            _ => None,
        };
        let layout = Arc::new(Layout::new(self.schema(kind, type_name)?, identity));
        layouts.insert(key, layout.clone());
        Ok(layout)
    }

    fn schema(&self, kind: Kind, type_name: &str) -> Handled<crate::Schema> {
        match self.provider.schema(kind, type_name) {
            Some(schema) => Ok(schema),
            None if kind == Kind::Provider => Ok(crate::Schema::default()),
            None => Err(Diagnostic::error(
                format!("Unknown {kind} type"),
                format!(
                    "This version of the provider has no {kind} {type_name:?}. Check the name, \
                     or upgrade the provider."
                ),
            )),
        }
    }
}
