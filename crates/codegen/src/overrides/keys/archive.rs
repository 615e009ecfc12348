//! The keys of a local folder that steps upload as a zip.

use schemars::JsonSchema;
use serde::Deserialize;

/// The value of `archive`. A step of `prepare` and one of `update` upload it, each with `confirm`. Their requests can take the digest, `archive_size` and `archive_uploaded`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Archive {
    /// The argument with the folder's path. Its `.gitignore` and `.cloiderignore` say what is left out.
    /// Example: `folder: source_dir`
    pub folder: String,
    /// The computed attribute that reads the digest of the live files from the object. A job with the same field can be found again if the answer that started it is lost.
    /// Example: `digest: source_sha256`
    pub digest: String,
    /// An argument that, where it is set, tells in the folder's place when the folder has changed.
    /// Example: `trigger: source_hash`
    pub trigger: Option<String>,
    /// How many files the folder may have.
    /// Example: `max_files: 2000`
    pub max_files: u32,
    /// How many MiB they may hold.
    /// Example: `max_mib: 500`
    pub max_mib: u32,
    /// How many MiB the zip may have.
    /// Example: `max_zip_mib: 100`
    pub max_zip_mib: u32,
}
