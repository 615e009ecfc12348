//! The storage service behind presigned URLs, which is no part of the API.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use bytes::Bytes;
use http::Method;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::StoredObject;
use crate::account::Account;
use crate::api::Call;
use crate::api::apps::builds::uploads;
use crate::clock::after;
use crate::ids::fingerprint;
use crate::reply::{Outcome, Reply};
use crate::service::{Request, Served};
use crate::status::{Status, find, find_mut};

pub const PREFIX: &str = "/storage/";
/// The names by which faults and the log know requests to presigned URLs.
pub const UPLOAD: &str = "storageUpload";
pub const DOWNLOAD: &str = "storageDownload";

/// What a presigned URL permits. It travels, signed, in the URL's query.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    key: String,
    access: Access,
    expires: Timestamp,
}

#[derive(Serialize, Deserialize)]
pub enum Access {
    /// With the size and the content type.
    Upload(u64, String),
    /// With the version, which is empty for the current one.
    Download(String),
}

impl Grant {
    /// A URL for one file of the bucket in the call's path.
    pub fn url(call: &Call, key: String, access: Access) -> String {
        let grant = Self {
            key,
            access,
            expires: after(call.now, Duration::from_secs(3600)),
        };
        let grant = BASE64_URL_SAFE_NO_PAD.encode(json!(grant).to_string());
        let signature = sign(call.account, call.id(), &grant);
        format!(
            "{}{PREFIX}{}?grant={grant}&signature={signature}",
            call.request.origin(),
            call.id()
        )
    }

    fn verified(account: &Account, bucket: &str, query: &str) -> Option<Self> {
        let (grant, signature) = query.strip_prefix("grant=")?.split_once("&signature=")?;
        let json = BASE64_URL_SAFE_NO_PAD
            .decode(grant)
            .ok()
            .filter(|_| signature == sign(account, bucket, grant))?;
        serde_json::from_slice(&json).ok()
    }
}

fn sign(account: &Account, bucket: &str, grant: &str) -> String {
    fingerprint(&format!("{} {bucket} {grant}", account.write_token))
}

fn s3_error(status: u16, code: &str, message: &str) -> Reply {
    Reply::new(
        status,
        "application/xml",
        format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>"),
    )
}

pub fn serve(accounts: &mut [Account], request: &Request, now: Timestamp) -> Outcome<Served> {
    if request.authorization.is_some() {
        return Err(s3_error(
            400,
            "InvalidArgument",
            "A presigned URL takes no Authorization header",
        ));
    }
    let id = request.path.strip_prefix(PREFIX).unwrap_or_default();
    let no_bucket = || s3_error(404, "NoSuchBucket", "The bucket does not exist");
    let mismatch = || {
        s3_error(
            403,
            "SignatureDoesNotMatch",
            "The request differs from the one that was signed",
        )
    };
    if let Some(key) = id.strip_prefix(uploads::FOLDER) {
        uploads::receive(accounts, key, request).ok_or_else(mismatch)?;
        return Ok(Served {
            reply: Reply::empty(200),
            took_effect: true,
            created: None,
        });
    }
    let account = accounts
        .iter_mut()
        .find(|account| find(&account.buckets, id).is_some())
        .ok_or_else(no_bucket)?;
    let Grant {
        key,
        access,
        expires,
    } = Grant::verified(account, id, request.query).ok_or_else(mismatch)?;
    if now > expires {
        return Err(s3_error(403, "AccessDenied", "The URL has expired"));
    }
    let bucket = find_mut(&mut account.buckets, id)
        .filter(|bucket| bucket.shown.status == Status::Ready)
        .ok_or_else(no_bucket)?;
    match access {
        Access::Download(version) if request.method == Method::GET => {
            let object = bucket
                .version(&key, &version)
                .ok_or_else(|| s3_error(404, "NoSuchKey", "The file does not exist"))?
                .content;
            Ok(Reply::new(200, &object.content_type, object.bytes).into())
        }
        Access::Upload(size, content_type)
            if request.method == Method::PUT
                && request.body.len() as u64 == size
                && request.header(http::header::CONTENT_TYPE) == content_type =>
        {
            bucket.put(
                key,
                StoredObject {
                    bytes: Bytes::copy_from_slice(request.body),
                    content_type,
                    last_modified: now,
                },
            );
            Ok(Served {
                reply: Reply::empty(200),
                took_effect: true,
                created: None,
            })
        }
        _ => Err(mismatch()),
    }
}
