//! The endpoints that CONTRIBUTING.md imagines, in front of the sandbox.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, put};
use axum::{Json, Router};
use cloider_sandbox::Sandbox;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

type Keys = Arc<Mutex<Vec<Value>>>;

pub struct Api {
    pub url: String,
    keys: Keys,
    _server: Runtime,
}

impl Api {
    pub fn in_front_of(sandbox: &Sandbox) -> Self {
        let keys = Keys::default();
        let router = Router::new()
            .route("/api/ssh-keys", get(list).post(create))
            .route("/api/ssh-keys/{id}", put(update).delete(delete))
            .with_state(keys.clone())
            .fallback_service(sandbox.router());
        let server = Runtime::new().unwrap();
        let listener = server.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/api", listener.local_addr().unwrap());
        server.spawn(axum::serve(listener, router).into_future());
        Self {
            url,
            keys,
            _server: server,
        }
    }

    pub fn keys(&self) -> MutexGuard<'_, Vec<Value>> {
        self.keys.lock().unwrap()
    }
}

async fn list(State(keys): State<Keys>) -> Json<Vec<Value>> {
    Json(keys.lock().unwrap().clone())
}

async fn create(State(keys): State<Keys>, Json(mut key): Json<Value>) -> Json<Value> {
    let mut keys = keys.lock().unwrap();
    key["hashed_id"] = format!("key{}", keys.len()).into();
    key["comment"] = "".into();
    key["created_at"] = jiff::Timestamp::now().to_string().into();
    keys.push(key.clone());
    Json(key)
}

/// As in the real API, an omitted field is read as empty.
async fn update(
    State(keys): State<Keys>,
    Path(id): Path<String>,
    Json(change): Json<Value>,
) -> StatusCode {
    let mut keys = keys.lock().unwrap();
    let Some(key) = keys.iter_mut().find(|key| key["hashed_id"] == id) else {
        return StatusCode::NOT_FOUND;
    };
    for field in ["key_name", "comment"] {
        key[field] = change[field].as_str().unwrap_or_default().into();
    }
    StatusCode::NO_CONTENT
}

async fn delete(State(keys): State<Keys>, Path(id): Path<String>) -> StatusCode {
    keys.lock().unwrap().retain(|key| key["hashed_id"] != id);
    StatusCode::NO_CONTENT
}
