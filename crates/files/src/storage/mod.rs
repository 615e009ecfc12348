//! Lists, uploads and deletes below one prefix of an S3 bucket.
//!
//! Each write is one attempt, and a [`Line`] carries it. Requests are presigned, so their URLs are
//! secrets, and no error holds one.

mod content;
mod error;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures::future::BoxFuture;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Request, StatusCode};
use rusty_s3::actions::{DeleteObjectsResponse, ListObjectsV2, ObjectIdentifier};
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use sha2::{Digest as _, Sha256};
use url::Url;

use crate::{Digest, SiteFile};
use content::Content;
pub use error::Error;

/// The most bytes that a key can have, with its prefix.
pub const LONGEST_KEY: usize = 1024;

const DELETED_AT_ONCE: usize = 1000;

/// Each upload has this header, which tells it from other objects if its answer is lost.
const MARK: HeaderName = HeaderName::from_static("x-amz-meta-uploaded-by");
const UPLOADER: &str = "terraform-provider-cloider";

/// Only the start of a request must fall in this time, so the rest is for a clock that is behind.
const SIGNED_FOR: Duration = Duration::from_mins(30);

/// Sends a request, and follows no redirect.
pub trait Line: Sync {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>>;
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

pub struct Address<'a> {
    pub endpoint: Url,
    pub region: &'a str,
    pub bucket: &'a str,
    /// Empty, or with a final `/`.
    pub prefix: &'a str,
    pub access_key: &'a str,
    pub secret_key: &'a str,
}

/// Short digests of an object's ETag and of the time of its last write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub(crate) etag: u64,
    pub(crate) time: u64,
}

/// By name, without the prefix.
pub type Listing = HashMap<String, Stamp>;

pub struct Uploaded {
    /// Of the bytes that were sent, whatever the file held before.
    pub(crate) digest: Digest,
    pub(crate) etag: Option<u64>,
}

pub struct Remote<'a> {
    line: &'a dyn Line,
    bucket: Bucket,
    credentials: Credentials,
    prefix: String,
}

impl<'a> Remote<'a> {
    pub fn new(line: &'a dyn Line, address: Address) -> Result<Self, Error> {
        let (name, region) = (address.bucket.to_owned(), address.region.to_owned());
        let bucket = Bucket::new(address.endpoint, UrlStyle::Path, name, region)
            .map_err(|cause| Error::Unusable(format!("The storage has no address: {cause}.")))?;
        Ok(Self {
            line,
            bucket,
            credentials: Credentials::new(address.access_key, address.secret_key),
            prefix: address.prefix.to_owned(),
        })
    }

    /// The objects that have these names. Others cost no memory.
    pub async fn list(&self, names: &HashSet<String>) -> Result<Listing, Error> {
        // SeaweedFS stores a backslash as a slash.
        let respelled: HashMap<_, _> = (names.iter().filter(|name| name.contains('\\')))
            .map(|name| (name.replace('\\', "/"), name))
            .collect();
        let (mut listing, mut followed) = (Listing::new(), HashSet::new());
        let mut token: Option<String> = None;
        loop {
            let mut action = self.bucket.list_objects_v2(Some(&self.credentials));
            if !self.prefix.is_empty() {
                action.with_prefix(&*self.prefix);
            }
            if let Some(token) = token {
                action.with_continuation_token(token);
            }
            let request = Request::new(Method::GET, action.sign(SIGNED_FOR));
            let reply = self.send(request).await?;
            let page = ListObjectsV2::parse_response(&String::from_utf8_lossy(&reply.body))
                .map_err(|_| Error::malformed("is no list of objects"))?;
            for object in page.contents {
                let Some(name) = object.key.strip_prefix(&self.prefix) else {
                    continue;
                };
                let stamp = || {
                    let [etag, time] = [&object.etag, &object.last_modified]
                        .map(|text| short_digest(text.as_deref().unwrap_or_default()));
                    Stamp { etag, time }
                };
                if names.contains(name) {
                    listing.insert(name.to_owned(), stamp());
                } else if let Some(&name) = respelled.get(name) {
                    listing.entry(name.clone()).or_insert_with(stamp);
                }
            }
            token = page.next_continuation_token;
            match &token {
                None => return Ok(listing),
                Some(token) if followed.insert(token.clone()) => {}
                Some(_) => return Err(Error::malformed("leads back to an earlier page")),
            }
        }
    }

    /// Stores the file as it is now.
    pub async fn put(&self, file: &SiteFile) -> Result<Uploaded, Error> {
        let (content, body) = Content::open(&file.path).await?;
        let key = self.key(&file.name);
        let headers = [
            (header::CONTENT_TYPE, Some(&*file.content_type)),
            (header::CACHE_CONTROL, file.cache_control.as_deref()),
            (MARK, Some(UPLOADER)),
        ];
        let action = self.bucket.put_object(Some(&self.credentials), &key);
        let mut request = signed(Method::PUT, action, &headers)?;
        (request.headers_mut()).insert(header::CONTENT_LENGTH, content.size.into());
        *request.body_mut() = Some(body);
        let reply = self.send(request).await?;
        let etag = reply.headers.get(header::ETAG);
        Ok(Uploaded {
            digest: content.sent()?,
            etag: etag.and_then(|etag| etag.to_str().ok()).map(short_digest),
        })
    }

    /// Whether there is an object of this name that [`put`](Self::put) did not store.
    pub async fn is_foreign(&self, name: &str) -> Result<bool, Error> {
        let key = self.key(name);
        let url = (self.bucket.head_object(Some(&self.credentials), &key)).sign(SIGNED_FOR);
        match self.send(Request::new(Method::HEAD, url)).await {
            Ok(reply) => Ok(reply.headers.get(MARK).is_none_or(|mark| mark != UPLOADER)),
            Err(error) if error.status() == Some(StatusCode::NOT_FOUND) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Divides names into those that one request can delete. XML can't be trusted with the control
    /// characters of a key or the spaces at its ends, and only a URL has its backslashes respelled.
    pub fn batches<'n>(&self, names: &[&'n str]) -> Vec<Vec<&'n str>> {
        let (plain, odd): (Vec<_>, Vec<_>) = names.iter().copied().partition(|name| {
            let key = self.key(name);
            let is_odd = |c: char| c.is_control() || matches!(c, '\\' | '\u{fffe}' | '\u{ffff}');
            key.trim() == key && !key.contains(is_odd)
        });
        let batches = plain.chunks(DELETED_AT_ONCE).chain(odd.chunks(1));
        batches.map(<[_]>::to_vec).collect()
    }

    /// Deletes one of the [`batches`](Self::batches). After an error, any of it may be left.
    pub async fn delete(&self, batch: &[&str]) -> Result<(), Error> {
        let credentials = Some(&self.credentials);
        if let [name] = batch {
            let url = (self.bucket.delete_object(credentials, &self.key(name))).sign(SIGNED_FOR);
            return match self.send(Request::new(Method::DELETE, url)).await {
                Err(error) if !error.has_code("NoSuchKey") => Err(error),
                _ => Ok(()),
            };
        }
        let objects = (batch.iter()).map(|name| ObjectIdentifier::new(self.key(name)));
        let objects: Vec<_> = objects.collect();
        let request = {
            let mut action = self.bucket.delete_objects(credentials, objects.iter());
            action.set_quiet(true);
            let (body, md5) = action.clone().body_with_md5();
            let headers = [(HeaderName::from_static("content-md5"), Some(&*md5))];
            let mut request = signed(Method::POST, action, &headers)?;
            *request.body_mut() = Some(body.into());
            request
        };
        let reply = self.send(request).await?;
        let answer = DeleteObjectsResponse::parse(&String::from_utf8_lossy(&reply.body))
            .map_err(|_| Error::malformed("does not say what was deleted"))?;
        let mut left = answer.errors.iter().filter(|one| one.code != "NoSuchKey");
        left.next()
            .map_or(Ok(()), |one| Err(Error::of_key(&one.key, &one.code)))
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    async fn send(&self, request: Request) -> Result<Reply, Error> {
        let reply = self.line.send(request).await?;
        if reply.status.is_success() {
            Ok(reply)
        } else {
            Err(Error::of_reply(&reply))
        }
    }
}

/// A request whose signature covers these headers.
fn signed<'a>(
    method: Method,
    mut action: impl S3Action<'a>,
    headers: &[(HeaderName, Option<&str>)],
) -> Result<Request, Error> {
    let mut sent = HeaderMap::new();
    for (name, value) in headers {
        let Some(value) = value else { continue };
        let invalid = |_| Error::Unusable(format!("{value:?} is no value for {name}."));
        sent.insert(name, HeaderValue::from_str(value).map_err(invalid)?);
        (action.headers_mut()).insert(name.to_string(), (*value).to_owned());
    }
    let mut request = Request::new(method, action.sign(SIGNED_FOR));
    *request.headers_mut() = sent;
    Ok(request)
}

/// Headers and lists differ in how they quote an ETag, and a proxy may mark one as weak.
fn short_digest(text: &str) -> u64 {
    let digest = Sha256::digest(text.trim_start_matches("W/").trim_matches('"'));
    (digest.iter().take(6)).fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}
