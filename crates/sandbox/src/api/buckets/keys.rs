//! S3 access keys.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::S3Credentials;
use crate::api::Call;
use crate::api::scope::{check_label, is_busy, reach};
use crate::ids::{LOWER, MIXED};
use crate::reply::{Outcome, Problems, not_found, ok, refuse_if};
use crate::status::{Status, find, find_mut, live, resource};

#[derive(Clone, Serialize, Deserialize)]
pub struct BucketKey {
    pub shown: Shown,
    /// Empty in a file from before the sandbox served S3.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub secret_key: String,
}
resource!(BucketKey);

#[derive(Clone, Serialize, Deserialize)]
pub struct Shown {
    hashed_id: String,
    pub access_key: String,
    #[serde(flatten)]
    pub scope: Scope,
    pub status: Status,
    created_at: Timestamp,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    label: String,
    all_buckets: bool,
    pub buckets: Vec<String>,
    read_only: bool,
}

impl Scope {
    pub fn permits(&self, bucket: &str, writes: bool) -> bool {
        (self.all_buckets || self.buckets.iter().any(|id| id == bucket))
            && !(writes && self.read_only)
    }
}

fn scope(call: &Call) -> Outcome<Scope> {
    let mut scope: Scope = call.body()?;
    let mut problems = Problems::default();
    check_label(&scope.label, &mut problems);
    scope.buckets = reach(
        call,
        scope.all_buckets,
        &scope.buckets,
        &call.account.buckets,
        "bucket",
        &mut problems,
    );
    problems.finish().map(|()| scope)
}

pub fn list(call: &mut Call) -> Outcome {
    ok(live(&call.listed().bucket_keys)
        .map(|key| &key.shown)
        .collect::<Vec<_>>())
}

pub fn create(call: &mut Call) -> Outcome {
    let scope = scope(call)?;
    refuse_if(
        call.account.bucket_keys.len() >= 50,
        "An account can have up to 50 access keys, delete one you no longer use!",
    )?;
    let S3Credentials {
        access_key,
        secret_key,
    } = call
        .config
        .s3_credentials
        .clone()
        .unwrap_or_else(|| S3Credentials {
            access_key: format!("CLDR{}", call.ids.text(LOWER, 16).to_uppercase()),
            secret_key: call.ids.text(MIXED, 40),
        });
    let shown = Shown {
        hashed_id: call.new_id(),
        access_key,
        scope,
        status: Status::Ready,
        created_at: call.now,
    };
    let body = json!({ "key": shown, "secret_key": secret_key });
    call.account
        .bucket_keys
        .push(BucketKey { shown, secret_key });
    ok(body)
}

pub fn update(call: &mut Call) -> Outcome {
    let (id, scope) = (call.id(), scope(call));
    let key = &mut find_mut(&mut call.account.bucket_keys, id)
        .ok_or_else(not_found)?
        .shown;
    refuse_if(
        key.status != Status::Ready,
        "The access key must be ready to be changed.",
    )?;
    key.scope = scope?;
    list(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    let id = call.id();
    let key = find(&call.account.bucket_keys, id).ok_or_else(not_found)?;
    refuse_if(
        is_busy(&key.shown.status),
        "The access key is busy, try again in a moment!",
    )?;
    call.account
        .bucket_keys
        .retain(|key| key.shown.hashed_id != id);
    list(call)
}
