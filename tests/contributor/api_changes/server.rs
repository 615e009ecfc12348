//! The fixture's endpoints, all under `/lab`, in front of the sandbox.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use cloider_sandbox::Sandbox;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

const PREFIX: &str = "/api/lab";
pub const ID: &str = "hashed_id";

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// Without the prefix, such as `/memos/memos-1`.
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub body: Value,
}

pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// Null for none.
    pub body: Value,
}

impl Answer {
    pub fn new(status: u16, body: Value) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body,
        }
    }
}

/// What the server holds, and the requests that it got.
#[derive(Default)]
pub struct Store {
    collections: BTreeMap<String, Vec<Value>>,
    made: usize,
    pub requests: Vec<Request>,
}

impl Store {
    pub fn all(&mut self, collection: &str) -> &mut Vec<Value> {
        self.collections.entry(collection.to_owned()).or_default()
    }

    /// Stores an object under a new id, and gives it back.
    pub fn add(&mut self, collection: &str, mut object: Value) -> Value {
        self.made += 1;
        object[ID] = format!("{collection}-{}", self.made).into();
        self.all(collection).push(object.clone());
        object
    }

    /// The bodies of the requests with this method, oldest first.
    pub fn bodies(&self, method: &str) -> Vec<Value> {
        let requests = self.requests.iter().filter(|one| one.method == method);
        requests.map(|one| one.body.clone()).collect()
    }

    /// Plain collections at `/{collection}` and `/{collection}/{id}`. An update stores the fields
    /// that it is sent, and keeps the others.
    pub fn serve(&mut self, request: &Request) -> Answer {
        let path = request.path.trim_start_matches('/');
        let (collection, id) = path.split_once('/').unwrap_or((path, ""));
        let position = self.all(collection).iter().position(|one| one[ID] == id);
        let body = match (request.method.as_str(), position) {
            ("GET", None) if id.is_empty() => self.all(collection).clone().into(),
            ("POST", None) if id.is_empty() => self.add(collection, request.body.clone()),
            ("GET", Some(position)) => self.all(collection)[position].clone(),
            ("PUT" | "PATCH", Some(position)) => {
                let object = &mut self.all(collection)[position];
                for (field, value) in request.body.as_object().into_iter().flatten() {
                    object[field] = value.clone();
                }
                object.clone()
            }
            ("DELETE", Some(position)) => {
                self.all(collection).remove(position);
                return Answer::new(204, Value::Null);
            }
            _ => return Answer::new(404, json!({ "errors": { "_": ["Not found"] } })),
        };
        Answer::new(200, body)
    }
}

pub struct Server {
    pub url: String,
    store: Arc<Mutex<Store>>,
    _runtime: Runtime,
}

impl Server {
    /// `behaviour` answers each request, mostly by way of [`Store::serve`].
    pub fn in_front_of(
        sandbox: &Sandbox,
        behaviour: impl Fn(&mut Store, &Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let (store, behaviour) = (Arc::<Mutex<Store>>::default(), Arc::new(behaviour));
        let shared = Arc::clone(&store);
        let handle = move |method: Method, uri: Uri, body: Bytes| {
            let (request, mut store) = (request(&method, &uri, &body), shared.lock().unwrap());
            store.requests.push(request.clone());
            std::future::ready(response(behaviour(&mut store, &request)))
        };
        let router = Router::new()
            .route(&format!("{PREFIX}/{{*rest}}"), any(handle))
            .fallback_service(sandbox.router());
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/api", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, router).into_future());
        Self {
            url,
            store,
            _runtime: runtime,
        }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap()
    }
}

fn request(method: &Method, uri: &Uri, body: &[u8]) -> Request {
    let url = reqwest::Url::parse(&format!("http://localhost{uri}")).unwrap();
    Request {
        method: method.to_string(),
        path: uri.path()[PREFIX.len()..].to_owned(),
        query: url.query_pairs().into_owned().collect(),
        body: serde_json::from_slice(body).unwrap_or_default(),
    }
}

fn response(answer: Answer) -> Response {
    let status = StatusCode::from_u16(answer.status).unwrap();
    let headers = AppendHeaders(answer.headers);
    match answer.body {
        Value::Null => (status, headers, ()).into_response(),
        body => (status, headers, Json(body)).into_response(),
    }
}
