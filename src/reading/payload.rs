//! Compares the bytes that a resource uploaded with those in storage and on disk.

use std::io;

use sha2::{Digest, Sha256};
use tfplugin::Value;

use super::Reader;
use crate::fault::Fault;
use crate::spec::Payload;

/// Where the bytes to upload are.
#[derive(Clone, Copy)]
pub enum Bytes<'a> {
    Text(&'a str),
    File(&'a str),
    Unknown,
}

pub struct Measurement {
    pub size: u64,
    pub digest: String,
}

impl<'a> Bytes<'a> {
    /// `None` after an import, and where `ignore_changes` keeps an argument null.
    pub fn of(payload: &Payload, values: &'a Value) -> Option<Self> {
        match (values.get(payload.text), values.get(payload.file)) {
            (Value::Unknown, _) | (_, Value::Unknown) => Some(Self::Unknown),
            (_, Value::String(path)) if !path.is_empty() => Some(Self::File(path)),
            (Value::String(text), _) => Some(Self::Text(text)),
            (_, Value::String(path)) => Some(Self::File(path)),
            _ => None,
        }
    }

    pub async fn measure(self) -> io::Result<Measurement> {
        match self {
            Self::Text(text) => hash(text.as_bytes()),
            Self::File(path) => {
                let owned = path.to_owned();
                let hashing = move || hash(std::fs::File::open(owned)?);
                let hashed = tokio::task::spawn_blocking(hashing).await?;
                hashed.map_err(|error| about(path, &error))
            }
            Self::Unknown => Err(io::Error::other("its path is not known yet")),
        }
    }
}

impl Measurement {
    pub fn store_in(self, payload: &Payload, values: &mut Value) {
        let size = i64::try_from(self.size).unwrap_or(i64::MAX);
        values.set(payload.size, size.into());
        values.set(payload.digest, self.digest.into());
    }
}

pub fn about(path: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{path:?}: {error}"))
}

fn hash(mut bytes: impl io::Read) -> io::Result<Measurement> {
    let mut hasher = Sha256::new();
    Ok(Measurement {
        size: io::copy(&mut bytes, &mut hasher)?,
        digest: format!("{:x}", hasher.finalize()),
    })
}

/// The API shows no checksum, so a new size or time is the only sign of other content.
pub fn was_rewritten(payload: &Payload, shown: &Value, prior: &Value) -> bool {
    let has_moved = |name: &&str| !prior.get(name).is_null() && shown.get(name) != prior.get(name);
    [payload.size, payload.modified].iter().any(has_moved)
}

/// Whether an argument, and not the file itself, tells when the file has changed.
pub fn has_trigger(payload: &Payload, values: &Value) -> bool {
    (payload.trigger).is_some_and(|name| !values.get(name).is_null())
}

/// Whether the file holds the bytes with this digest. A refresh and its plan share one reading.
pub async fn file_matches(reader: Option<&Reader<'_>>, path: &str, digest: &Value) -> bool {
    let Some(digest) = digest.as_str() else {
        return false;
    };
    let holdings = reader.map(|reader| &reader.session.holdings);
    if holdings.is_some_and(|holdings| holdings.take_matching_file(path, digest)) {
        return true;
    }
    let measured = Bytes::File(path).measure().await;
    measured.is_ok_and(|measured| measured.digest == digest)
}

/// Clears the arguments that no longer describe the stored bytes. Terraform then sees that they
/// differ from the configuration, which is the only kind of change that `ignore_changes` holds back.
pub async fn notice_drift(
    reader: &Reader<'_>,
    state: &mut Value,
    prior: &Value,
) -> Result<(), Fault> {
    let Some(payload) = &reader.resource.payload else {
        return Ok(());
    };
    if was_rewritten(payload, state, prior) {
        state.set(payload.digest, Value::Null);
    }
    let digest = state.get(payload.digest);
    let is_described = match (Bytes::of(payload, state), digest.as_str()) {
        (_, None) => false,
        (Some(Bytes::File(path)), Some(text)) if !has_trigger(payload, state) => {
            let matches = reader.bounded(file_matches(None, path, digest)).await?;
            if matches {
                reader.session.holdings.note_matching_file(path, text);
            }
            matches
        }
        _ => true,
    };
    if !is_described {
        state.set(payload.text, Value::Null);
        state.set(payload.file, Value::Null);
    }
    Ok(())
}
