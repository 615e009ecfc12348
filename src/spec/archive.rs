//! The description of a local folder that steps upload as a zip.

use super::Step;

/// The values that an upload keeps for its requests.
pub const ARCHIVE_SIZE: &str = "archive_size";
pub const ARCHIVE_UPLOADED: &str = "archive_uploaded";

/// The names of the attributes that describe the folder, and its limits.
pub struct Archive {
    pub folder: &'static str,
    pub digest: &'static str,
    pub trigger: Option<&'static str>,
    pub max_files: usize,
    pub max_mib: u64,
    pub max_zip_mib: u64,
}

/// The request that follows the upload of an archive.
pub struct Confirmation {
    pub step: &'static Step,
    /// It can also say that the upload has failed, which ends the job that waits for it.
    pub tells_failure: bool,
}
