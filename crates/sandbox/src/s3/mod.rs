//! The S3 endpoint, which shares the API's port and the files of its buckets.

mod access;
mod listing;
mod objects;

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use futures::{FutureExt, StreamExt};
use http::header::{AUTHORIZATION, CONTENT_TYPE, HOST};
use http::{HeaderValue, Method};
use jiff::Timestamp;
use s3s::service::S3ServiceBuilder;
use s3s::{Body, S3Result, s3_error};

use crate::account::Account;
use crate::reply::Reply;
use crate::service::{Request, Served};

/// The names by which faults and the log know requests.
pub const OPERATIONS: [&str; 9] = [
    "s3PutObject",
    "s3GetObject",
    "s3HeadObject",
    "s3DeleteObject",
    "s3DeleteObjects",
    "s3ListObjectsV2",
    "s3ListObjects",
    "s3HeadBucket",
    "s3Other",
];

/// Query parameters that make a request another operation than its method and path suggest.
const SUBRESOURCES: &str = "acl attributes cors lifecycle location policy tagging uploadId uploads \
    versioning versions website";

/// The operation of a request with an S3 signature. A path cannot tell, since a bucket may be named `api`.
pub fn operation(http: &http::Request<Bytes>) -> Option<&'static str> {
    let query = http.uri().query().unwrap_or_default();
    let names = || query.split('&').filter_map(|pair| pair.split('=').next());
    let has = |name| names().any(|given| given == name);
    let authorization = http.headers().get(AUTHORIZATION);
    if !authorization.is_some_and(|value| value.as_bytes().starts_with(b"AWS4-"))
        && !has("X-Amz-Signature")
    {
        return None;
    }
    let is_other =
        SUBRESOURCES.split(' ').any(has) || http.headers().contains_key("x-amz-copy-source");
    let (bucket, key) = (http.uri().path().strip_prefix('/'))
        .map(|path| path.split_once('/').unwrap_or((path, "")))?;
    Some(match (http.method(), key.is_empty()) {
        _ if is_other || bucket.is_empty() => "s3Other",
        (&Method::PUT, false) => "s3PutObject",
        (&Method::GET, false) => "s3GetObject",
        (&Method::HEAD, false) => "s3HeadObject",
        (&Method::DELETE, false) => "s3DeleteObject",
        (&Method::POST, true) if has("delete") => "s3DeleteObjects",
        (&Method::GET, true) if has("list-type") => "s3ListObjectsV2",
        (&Method::GET, true) => "s3ListObjects",
        (&Method::HEAD, true) => "s3HeadBucket",
        _ => "s3Other",
    })
}

/// What one request works on. `s3s` takes no borrowed state, so the accounts move here meanwhile.
#[derive(Clone)]
struct Storage {
    accounts: Arc<Mutex<[Account; 2]>>,
    now: Timestamp,
}

impl Storage {
    fn accounts(&self) -> MutexGuard<'_, [Account; 2]> {
        self.accounts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn serve(accounts: &mut [Account; 2], request: &Request, now: Timestamp) -> Served {
    let storage = Storage {
        accounts: Arc::new(Mutex::new(mem::take(accounts))),
        now,
    };
    // Every body is in memory, so nothing has to wait.
    let reply = answer(storage.clone(), request).now_or_never().flatten();
    *accounts = mem::take(&mut storage.accounts());
    let reply = reply.unwrap_or_else(|| Reply::empty(500));
    Served {
        took_effect: reply.status < 300 && !request.method.is_safe(),
        reply,
        created: None,
    }
}

async fn answer(storage: Storage, request: &Request<'_>) -> Option<Reply> {
    let mut http = http::Request::new(Body::from(Bytes::copy_from_slice(request.body)));
    *http.method_mut() = request.method.clone();
    *http.uri_mut() = request.uri.clone();
    *http.headers_mut() = request.headers.clone();
    if let Some(authority) = request.uri.authority() {
        let host = HeaderValue::from_str(authority.as_str()).ok()?;
        http.headers_mut().entry(HOST).or_insert(host);
    }
    let mut service = S3ServiceBuilder::new(storage.clone());
    service.set_auth(storage);
    let (head, body) = service.build().call(http).await.ok()?.into_parts();
    let mut reply = Reply::new(head.status.as_u16(), "", whole(body).await.ok()?);
    for (name, value) in &head.headers {
        let value = String::from_utf8_lossy(value.as_bytes()).into_owned();
        if name == CONTENT_TYPE {
            reply.content_type = value;
        } else {
            reply.headers.push((name.to_string(), value));
        }
    }
    Some(reply)
}

async fn whole(mut body: Body) -> S3Result<Bytes> {
    if let Some(bytes) = body.bytes() {
        return Ok(bytes);
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = body.next().await {
        let chunk =
            chunk.map_err(|_| s3_error!(BadDigest, "The body is not the one that was signed"))?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes.into())
}
