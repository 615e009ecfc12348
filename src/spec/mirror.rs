//! A resource that keeps a local folder's files in its parent, over S3.

/// The attributes of the parent that address its storage.
pub struct Mirror {
    pub bucket: &'static str,
    pub region: &'static str,
    pub endpoint: &'static str,
}

/// The attributes that each such resource has.
impl Mirror {
    pub const SOURCE: &str = "source_dir";
    pub const TRIGGER: &str = "source_hash";
    pub const ACCESS_KEY: &str = "access_key";
    pub const SECRET_KEY: &str = "secret_key";
    pub const PREFIX: &str = "prefix";
    pub const EXCLUDE: &str = "exclude";
    pub const CACHE_CONTROL: &str = "cache_control";
    pub const CONTENT_TYPES: &str = "content_types";
    pub const COUNT: &str = "file_count";
    pub const DIGEST: &str = "sha256";
    pub const OUT_OF_SYNC: &str = "out_of_sync";
    pub const MANIFEST: &str = "manifest";

    /// The arguments that decide which files there are, and their headers.
    pub const SELECTION: [&str; 4] = [
        Self::SOURCE,
        Self::EXCLUDE,
        Self::CACHE_CONTROL,
        Self::CONTENT_TYPES,
    ];
}
