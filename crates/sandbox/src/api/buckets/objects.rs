//! The files in a bucket. Their bytes travel through presigned URLs.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use bytes::Bytes;
use jiff::Timestamp;
use s3s::crypto::{Checksum, Md5};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Bucket;
use crate::api::Call;
use crate::reply::{Outcome, Reply, ok, refuse_if, reject_if, success};
use crate::status::{Status, find_mut};
use crate::storage::{Access, Grant};

const PAGE: usize = 200;

/// An uploaded file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredObject {
    #[serde(with = "base64_text")]
    pub bytes: Bytes,
    pub content_type: String,
    pub last_modified: Timestamp,
}

/// An uploaded file, with what only S3 shows of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    #[serde(flatten)]
    pub content: StoredObject,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    #[serde(skip)]
    etag: OnceLock<String>,
}

impl From<StoredObject> for File {
    fn from(content: StoredObject) -> Self {
        Self {
            content,
            headers: BTreeMap::new(),
            etag: OnceLock::new(),
        }
    }
}

impl File {
    pub fn size(&self) -> usize {
        self.content.bytes.len()
    }

    pub fn etag(&self) -> &str {
        self.etag.get_or_init(|| {
            format!(
                "{:032x}",
                u128::from_be_bytes(Md5::checksum(&self.content.bytes))
            )
        })
    }
}

mod base64_text {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use bytes::Bytes;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &Bytes, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Bytes, D::Error> {
        BASE64_STANDARD
            .decode(String::deserialize(from)?)
            .map(Bytes::from)
            .map_err(D::Error::custom)
    }
}

impl Bucket {
    pub fn put(&mut self, key: String, file: impl Into<File>) {
        let file = file.into();
        let now = file.content.last_modified;
        self.set_current(key, Some(file), now);
    }
}

pub(super) fn browsable<'a>(call: &'a mut Call) -> Outcome<&'a mut Bucket> {
    let id = call.id();
    let bucket = find_mut(&mut call.account.buckets, id)
        .ok_or_else(|| Reply::error(404, "_", "Bucket not found!"))?;
    if bucket.shown.status == Status::Ready {
        Ok(bucket)
    } else {
        Err(Reply::error(409, "_", "The bucket isn't ready!"))
    }
}

pub(super) fn is_key(key: &str) -> bool {
    (1..=1024).contains(&key.chars().count()) && !key.starts_with('/') && !key.contains("//")
}

fn is_folder(prefix: &str) -> bool {
    is_key(prefix) && prefix.ends_with('/')
}

pub fn list(call: &mut Call) -> Outcome {
    let place = (call.query("prefix"), call.query("token"));
    let show =
        |file: &File| json!({ "size": file.size(), "last_modified": file.content.last_modified });
    one_level(place, browsable(call)?.objects.iter(), show)
}

/// A page of one folder, by its prefix and token. A token is the last name on the page before, in hex.
pub(super) fn one_level<'a, T: 'a>(
    (prefix, token): (String, String),
    entries: impl Iterator<Item = (&'a String, &'a T)>,
    show: impl Fn(&T) -> Value,
) -> Outcome {
    refuse_if(!prefix.is_empty() && !is_folder(&prefix), "Invalid folder!")?;
    let mut level = BTreeMap::new();
    for (key, object) in entries {
        if let Some(name) = key
            .strip_prefix(&prefix)
            .and_then(|rest| rest.split_inclusive('/').next())
        {
            level.insert(name, object);
        }
    }
    let hex = |name: &str| {
        name.bytes()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    let rest: Vec<_> = level
        .into_iter()
        .skip_while(|(name, _)| hex(name) <= token)
        .collect();
    let next_token = if rest.len() > PAGE {
        hex(rest[PAGE - 1].0)
    } else {
        String::new()
    };
    let (mut folders, mut objects) = (Vec::new(), Vec::new());
    for (name, object) in rest.into_iter().take(PAGE) {
        let key = format!("{prefix}{name}");
        match name.strip_suffix('/') {
            Some(name) => folders.push(json!({ "prefix": key, "name": name })),
            None => {
                let mut shown = show(object);
                (shown["key"], shown["name"]) = (key.into(), name.into());
                objects.push(shown);
            }
        }
    }
    ok(
        json!({ "prefix": prefix, "folders": folders, "objects": objects, "next_token": next_token }),
    )
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Upload {
    key: String,
    size: u64,
    content_type: String,
}

pub fn start_upload(call: &mut Call) -> Outcome {
    browsable(call)?;
    let Upload {
        key,
        size,
        content_type,
    } = call.body()?;
    refuse_if(!is_key(&key) || key.ends_with('/'), "Invalid file name!")?;
    refuse_if(
        size > 5 << 30,
        "Files over 5 GB can't be uploaded from the dashboard, use an S3 client!",
    )?;
    let content_type = if content_type.is_empty() {
        "application/octet-stream".to_owned()
    } else {
        content_type
    };
    ok(json!({ "url": Grant::url(call, key, Access::Upload(size, content_type)) }))
}

/// A URL is issued whether or not the file exists.
pub fn download(call: &mut Call) -> Outcome {
    browsable(call)?;
    let key = call.query("key");
    refuse_if(!is_key(&key), "Invalid file!")?;
    let access = Access::Download(call.query("version_id"));
    ok(json!({ "url": Grant::url(call, key, access) }))
}

/// A folder is an empty object that its prefix names.
pub fn create_folder(call: &mut Call) -> Outcome {
    let prefix: String = call.field("prefix")?;
    let folder = StoredObject {
        bytes: Bytes::new(),
        content_type: "application/x-directory".to_owned(),
        last_modified: call.now,
    };
    let bucket = browsable(call)?;
    reject_if(!is_folder(&prefix), "prefix", "Invalid folder name")?;
    bucket.put(prefix, folder);
    success()
}

pub fn delete(call: &mut Call) -> Outcome {
    let (keys, prefixes): (Vec<String>, Vec<String>) =
        (call.field("keys")?, call.field("prefixes")?);
    let now = call.now;
    let bucket = browsable(call)?;
    refuse_if(keys.is_empty() && prefixes.is_empty(), "Nothing to delete!")?;
    refuse_if(
        keys.len() + prefixes.len() > 1000,
        "Too many files at once, select fewer!",
    )?;
    refuse_if(!keys.iter().all(|key| is_key(key)), "Invalid file!")?;
    for prefix in &prefixes {
        refuse_if(!is_folder(prefix), "Invalid folder!")?;
        let count = bucket
            .objects
            .keys()
            .filter(|key| key.starts_with(prefix))
            .count();
        refuse_if(
            count > 10_000,
            format!("The folder \"{prefix}\" holds over 10000 files, delete it with an S3 client!"),
        )?;
    }
    let is_named =
        |key: &&String| keys.contains(key) || prefixes.iter().any(|prefix| key.starts_with(prefix));
    let named: Vec<_> = bucket.objects.keys().filter(is_named).cloned().collect();
    for key in named {
        bucket.set_current(key, None, now);
    }
    ok(json!({ "failed": [] }))
}
