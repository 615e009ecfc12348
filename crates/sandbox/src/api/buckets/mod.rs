//! Buckets, and the settings that their list shows.

pub mod keys;
pub mod objects;
pub mod policy;
pub mod rules;
pub mod versions;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Call;
use super::names::check_global_name;
use crate::reply::{Outcome, Problems, not_found, ok, refusal, refuse_if, success, text};
use crate::status::{Status, find, find_mut, live, resource};

pub const REGION: &str = "eu-central-2";
const DEFAULT_INDEX: &str = "index.html";
const NOT_PUBLIC: &str = "Make the bucket public first, its website is read without a key.";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bucket {
    pub shown: Shown,
    versioning: String,
    lifecycle: Vec<rules::LifecycleRule>,
    pub unsupported_rules: u32,
    cors: Vec<rules::CorsRule>,
    pub objects: BTreeMap<String, objects::File>,
    #[serde(default, skip_serializing_if = "versions::History::is_unused")]
    history: versions::History,
}
resource!(Bucket);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shown {
    hashed_id: String,
    pub bucket_name: String,
    public: bool,
    policy: Option<String>,
    pub status: Status,
    size_bytes: usize,
    size_sampled_at: Option<Timestamp>,
    pub website: bool,
    website_index: String,
    website_error: String,
    created_at: Timestamp,
}

#[derive(Serialize)]
struct View<'a> {
    #[serde(flatten)]
    shown: &'a Shown,
    region: &'a str,
    endpoint: String,
    url: String,
    website_url: String,
}

fn endpoint(call: &Call) -> String {
    call.config
        .s3_endpoint
        .clone()
        .unwrap_or_else(|| format!("https://s3.{REGION}.cloider.com"))
}

fn view<'a>(call: &Call, Bucket { shown, .. }: &'a Bucket) -> View<'a> {
    let name = &shown.bucket_name;
    let url = match &call.config.s3_endpoint {
        Some(endpoint) => format!("{}/{name}", endpoint.trim_end_matches('/')),
        None => format!("https://{name}.s3.{REGION}.cloider.com"),
    };
    let website_url = if shown.website {
        format!("https://{name}.s3-website.{REGION}.cloider.com")
    } else {
        String::new()
    };
    View {
        shown,
        region: REGION,
        endpoint: endpoint(call),
        url,
        website_url,
    }
}

fn bucket<'a>(call: &'a Call) -> Outcome<&'a Bucket> {
    find(&call.account.buckets, call.id()).ok_or_else(not_found)
}

/// The bucket in the path, if it is ready to `act`.
fn ready<'a>(call: &'a Call, act: &str) -> Outcome<&'a Bucket> {
    let bucket = bucket(call)?;
    refuse_if(
        bucket.shown.status != Status::Ready,
        format!("The bucket must be ready to {act}."),
    )?;
    Ok(bucket)
}

/// The bucket in the path, for a change that nothing else will refuse.
fn change<'a>(call: &'a mut Call) -> Outcome<&'a mut Bucket> {
    call.begin_change("bucket")?;
    let id = call.id();
    find_mut(&mut call.account.buckets, id).ok_or_else(not_found)
}

pub fn list(call: &mut Call) -> Outcome {
    ok(live(&call.listed().buckets)
        .map(|bucket| view(call, bucket))
        .collect::<Vec<_>>())
}

pub fn regions(call: &mut Call) -> Outcome {
    ok(json!([{ "code": REGION, "name": "Europe", "endpoint": endpoint(call) }]))
}

pub fn get(call: &mut Call) -> Outcome {
    let mut body = json!(view(call, bucket(call)?));
    let domains = call
        .account
        .routed_domains(|target| target.bucket_id == call.id());
    if !domains.is_empty() {
        body["domains"] = json!(domains);
    }
    ok(body)
}

pub fn status(call: &mut Call) -> Outcome {
    text(&bucket(call)?.shown.status)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Create {
    bucket_name: String,
    region: String,
    public: bool,
    versioning: bool,
    website: bool,
}

pub fn create(call: &mut Call) -> Outcome {
    let Create {
        bucket_name,
        region,
        public,
        versioning,
        website,
    } = call.body()?;
    let mut problems = Problems::default();
    let taken = live(&call.account.buckets)
        .chain(live(&call.other.buckets))
        .any(|other| other.shown.bucket_name == bucket_name);
    let own_rules = [
        (
            bucket_name.starts_with('-') || bucket_name.ends_with('-'),
            "Bucket name must start and end with a letter or a number",
        ),
        (is_reserved(&bucket_name), "Bucket name is reserved"),
        (taken, "This bucket name is already taken"),
    ];
    check_global_name(
        &bucket_name,
        "bucket_name",
        "Bucket name",
        &own_rules,
        &mut problems,
    );
    problems.add_if(
        !["", REGION].contains(&&*region),
        "region",
        "Invalid region",
    );
    problems.add_if(website && !public, "website", NOT_PUBLIC);
    problems.finish()?;

    let id = call.new_id();
    let website_index = if !website && call.config.readings.blank_website_index {
        ""
    } else {
        DEFAULT_INDEX
    }
    .to_owned();
    call.account.buckets.push(Bucket {
        shown: Shown {
            hashed_id: id.clone(),
            bucket_name,
            public,
            website,
            website_index,
            created_at: call.now,
            ..Shown::default()
        },
        versioning: if versioning { "Enabled" } else { "" }.to_owned(),
        ..Bucket::default()
    });
    call.provision_storage(&id);
    ok(json!({ "hashed_id": id }))
}

fn is_reserved(name: &str) -> bool {
    ["xn--", "sthree-", "amzn-s3-demo-"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
        || ["-s3alias", "--ol-s3", "--x-s3", "--table-s3"]
            .iter()
            .any(|suffix| name.ends_with(suffix))
        || name == "filemeta"
}

pub fn delete(call: &mut Call) -> Outcome {
    super::lifecycle::deletable(&bucket(call)?.shown.status, "bucket")?;
    let bucket = change(call)?;
    bucket.shown.policy = None;
    bucket.objects.clear();
    bucket.history = versions::History::default();
    let id = call.id();
    call.remove_targets(|target| target.bucket_id == id);
    for key in &mut call.account.bucket_keys {
        key.shown.scope.buckets.retain(|bucket| bucket != id);
    }
    call.terminate();
    list(call)
}

pub fn set_visibility(call: &mut Call) -> Outcome {
    let bucket = ready(call, "change its visibility")?;
    let public: bool = call.field("public")?;
    if !public {
        refuse_if(
            policy::allows_everyone(bucket),
            "The bucket's policy allows everyone (\"*\"), remove those statements first.",
        )?;
        refuse_if(
            bucket.shown.website,
            "The bucket's website needs it public, turn the website off first.",
        )?;
    }
    change(call)?.shown.public = public;
    success()
}

pub fn website(call: &mut Call) -> Outcome {
    let View {
        shown, website_url, ..
    } = view(call, bucket(call)?);
    ok(json!({
        "enabled": shown.website,
        "index_document": shown.website_index,
        "error_document": shown.website_error,
        "url": website_url,
    }))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Website {
    enabled: bool,
    index_document: String,
    error_document: String,
}

pub fn set_website(call: &mut Call) -> Outcome {
    let bucket = ready(call, "change its settings")?;
    let Website {
        enabled,
        index_document: index,
        error_document: error,
    } = call.body()?;
    let mut problems = Problems::default();
    problems.add_if(
        index.chars().count() > 255 || index.contains('/'),
        "index_document",
        "The index document is a file name without a slash, like index.html",
    );
    problems.add_if(
        error.chars().count() > 1024
            || error.starts_with('/')
            || error.split('/').any(|part| part == "." || part == ".."),
        "error_document",
        "The error document is a key in the bucket, like 404.html, not starting with a slash",
    );
    problems.finish()?;
    refuse_if(enabled && !bucket.shown.public, NOT_PUBLIC)?;
    if !enabled
        && call
            .account
            .targets
            .iter()
            .any(|target| target.shown.bucket_id == call.id())
    {
        return Err(refusal(
            "Domains still point at this website, remove their targets first.",
        ));
    }

    let blank = !enabled && call.config.readings.blank_website_index;
    let index = if index.is_empty() {
        DEFAULT_INDEX.to_owned()
    } else {
        index
    };
    let shown = &mut change(call)?.shown;
    shown.website = enabled;
    (shown.website_index, shown.website_error) = if blank {
        Default::default()
    } else {
        (index, error)
    };
    website(call)
}

pub fn versioning(call: &mut Call) -> Outcome {
    ok(json!({ "status": ready(call, "read its settings")?.versioning }))
}

pub fn set_versioning(call: &mut Call) -> Outcome {
    policy::permit(ready(call, "change its settings")?, "PutBucketVersioning")?;
    let status = if call.field("enabled")? {
        "Enabled"
    } else {
        "Suspended"
    };
    change(call)?.versioning = status.to_owned();
    versioning(call)
}
