//! A folder as it is to be served: each file with its digest and its headers.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use sha2::{Digest as _, Sha256};

use crate::rules::composed;
use crate::{Digest, Error, File, Folder, Limits, Rules};

/// More than this many gain nothing on one disk.
const READERS: usize = 4;

pub struct Site {
    /// Sorted by name.
    pub files: Vec<SiteFile>,
    pub skipped_links: Vec<String>,
}

pub struct SiteFile {
    pub name: String,
    pub path: PathBuf,
    pub content_type: Arc<str>,
    pub cache_control: Option<Arc<str>>,
    pub digest: Digest,
}

/// Which files of a folder are served, and how.
pub struct Serving {
    pub rules: Rules,
    pub content_types: ByPattern,
    pub cache_control: ByPattern,
}

impl Site {
    /// The number of files is what state can hold with ease, and the size is that of one S3 upload.
    pub const LIMITS: Limits = Limits {
        files: 50_000,
        bytes: u64::MAX,
        bytes_per_file: 5 << 30,
    };

    /// Reads every file, once the folder is known to be within the limits. It blocks.
    pub fn read(root: &Path, serving: &Serving) -> Result<Self, Error> {
        let folder = Folder::walk(root, &serving.rules, Self::LIMITS)?;
        let digests = digests(&folder.files)?;
        let files = folder.files.into_iter().zip(digests).map(|(file, digest)| {
            let guess = || mime_guess::from_path(&file.name).first_or_octet_stream();
            SiteFile {
                content_type: (serving.content_types.get(&file.name))
                    .unwrap_or_else(|| guess().essence_str().into()),
                cache_control: serving.cache_control.get(&file.name),
                name: file.name,
                path: file.path,
                digest,
            }
        });
        Ok(Self {
            files: files.collect(),
            skipped_links: folder.skipped_links,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        (self.files.binary_search_by(|file| (*file.name).cmp(name))).is_ok()
    }
}

fn digests(files: &[File]) -> Result<Vec<Digest>, Error> {
    let readers = thread::available_parallelism().map_or(1, |cores| cores.get().min(READERS));
    thread::scope(|scope| {
        let read = |share: &[File]| share.iter().map(Digest::of_file).collect();
        let shares = files.chunks(files.len().div_ceil(readers).max(1));
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(move || read(share)))
            .collect();
        let mut digests = Vec::with_capacity(files.len());
        for thread in threads {
            let share: Result<Vec<_>, Error> =
                (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            digests.extend(share?);
        }
        Ok(digests)
    })
}

impl SiteFile {
    /// Whether it can refer to other files, and so must be stored after them.
    pub fn is_page(&self) -> bool {
        let essence = self.content_type.split(';').next().unwrap_or_default();
        ["text/html", "application/xhtml+xml"]
            .iter()
            .any(|page| essence.trim().eq_ignore_ascii_case(page))
    }

    /// Stands for this content under the file's headers. Manifests hold these, so the form must not
    /// change.
    pub(crate) fn version_with(&self, content: Digest) -> u128 {
        let cache_control = self.cache_control.as_deref().unwrap_or_default();
        let digest = Sha256::new()
            .chain_update(content.0)
            .chain_update(format!("{}\0{cache_control}", self.content_type))
            .finalize();
        (digest.iter().take(16)).fold(0, |sum, &byte| sum << 8 | u128::from(byte))
    }
}

/// The values of one header, each for the files that a pattern of `.gitignore` matches.
pub struct ByPattern(Vec<(Gitignore, Arc<str>)>);

impl ByPattern {
    /// Where several patterns match, the longest counts, and of equally long ones the first.
    pub fn new<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(pattern, _)| Reverse(pattern.chars().count()));
        let compiled = entries.into_iter().map(|(pattern, value)| {
            let invalid = |cause: String| Error::Pattern {
                place: format!("{pattern:?}"),
                cause,
            };
            let matcher = (GitignoreBuilder::new(".").add_line(None, &composed(pattern)))
                .and_then(|builder| builder.build())
                .map_err(|cause| invalid(cause.to_string()))?;
            if matcher.num_ignores() == 0 {
                let cause = "one that is empty, or starts with `!` or `#`, matches no file";
                return Err(invalid(cause.to_owned()));
            }
            Ok((matcher, value.into()))
        });
        compiled.collect::<Result<_, _>>().map(Self)
    }

    /// An empty value stands for none.
    pub(crate) fn get(&self, name: &str) -> Option<Arc<str>> {
        let name = composed(name);
        let matches = |one: &Gitignore| one.matched_path_or_any_parents(&*name, false).is_ignore();
        let (_, value) = self.0.iter().find(|(matcher, _)| matches(matcher))?;
        (!value.is_empty()).then(|| Arc::clone(value))
    }
}

/// Whether a file of this name commonly holds secrets, or the history of all the others.
pub fn is_commonly_private(name: &str) -> bool {
    let last = name.rsplit('/').next().unwrap_or(name);
    let is_sample = [".example", ".sample", ".template"]
        .iter()
        .any(|end| last.ends_with(end));
    let is_env = last == ".env" || last.starts_with(".env.") && !is_sample;
    is_env || last.contains(".tfstate") || name.split('/').any(|part| part == ".git")
}
