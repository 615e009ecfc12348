//! Locks by name, made when first asked for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use crate::lock;

pub struct Locks<T>(Mutex<HashMap<String, Arc<AsyncMutex<T>>>>);

impl<T> Default for Locks<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Default> Locks<T> {
    pub async fn acquire(&self, name: String) -> OwnedMutexGuard<T> {
        let named = Arc::clone(lock(&self.0).entry(name).or_default());
        named.lock_owned().await
    }
}
