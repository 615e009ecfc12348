//! Lists the files of a folder, with names that are the same on each system.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder};

use crate::{Error, Limits, Rules};

/// How many files past the limit are looked at, to tell where most of them are.
const SURVEYED: usize = 20_000;

const CHUNK: u64 = 64 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The path below the folder, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
    /// Always false on Windows, which has no such bit.
    pub executable: bool,
}

impl File {
    /// Hands the content to `take` in chunks, and fails if it no longer has the listed size.
    pub fn read(&self, mut take: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        let unreadable = |cause| Error::unreadable(&self.path, cause);
        let mut file = fs::File::open(&self.path).map_err(unreadable)?;
        let mut chunk = vec![0; self.size.saturating_add(1).min(CHUNK) as usize];
        let mut left = self.size;
        loop {
            match file.read(&mut chunk) {
                Ok(0) if left == 0 => return Ok(()),
                Ok(length) if length == 0 || length as u64 > left => {
                    return Err(Error::Changed(self.path.clone()));
                }
                Ok(length) => {
                    left -= length as u64;
                    take(&chunk[..length])?;
                }
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(unreadable(cause)),
            }
        }
    }
}

#[derive(Debug)]
pub struct Folder {
    /// The regular files, sorted by name. There may be none.
    pub files: Vec<File>,
    /// The links that were not followed, sorted by name, without those that a pattern leaves out.
    pub skipped_links: Vec<String>,
}

impl Folder {
    /// Lists `root`, and opens no file. It blocks, as all that reads the disk here does.
    pub fn walk(root: &Path, rules: &Rules, limits: Limits) -> Result<Self, Error> {
        let real_root = real_folder(root)?;
        let (skip, skipped) = mpsc::channel();
        let filter = Filter {
            root: root.to_owned(),
            real_root,
            rules: rules.clone(),
            skip,
        };
        let walk = WalkBuilder::new(filter.real_root.clone())
            .standard_filters(false)
            .follow_links(rules.follows_links)
            .filter_entry({
                let filter = filter.clone();
                move |entry| filter.keeps(entry)
            })
            .build();

        let (mut files, mut complete) = (Vec::new(), true);
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    files.push(filter.file(entry)?)
                }
                Ok(_) => {}
                Err(error) => filter.excuse(error)?,
            }
            if files.len() > limits.files.saturating_add(SURVEYED) {
                complete = false;
                break;
            }
        }
        files.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        if let Some(excess) = limits.excess(&files, complete) {
            return Err(Error::TooLarge(excess));
        }
        let mut skipped_links: Vec<_> = skipped.try_iter().collect();
        skipped_links.sort_unstable();
        Ok(Self {
            files,
            skipped_links,
        })
    }
}

fn real_folder(root: &Path) -> Result<PathBuf, Error> {
    match fs::canonicalize(root) {
        Ok(real) if real.is_dir() => Ok(real),
        Ok(_) => Err(Error::NotAFolder(root.to_owned())),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Err(Error::Missing(root.to_owned())),
        Err(cause) => Err(Error::unreadable(root, cause)),
    }
}

/// Judges the entries of one walk.
#[derive(Clone)]
struct Filter {
    /// As the user wrote it, for messages.
    root: PathBuf,
    real_root: PathBuf,
    rules: Rules,
    skip: mpsc::Sender<String>,
}

impl Filter {
    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.real_root).unwrap_or(path)
    }

    fn keeps(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        if self.rules.leave_out(
            self.relative(path),
            entry.file_type().is_some_and(|kind| kind.is_dir()),
        ) {
            return false;
        }
        let stays_inside =
            || fs::canonicalize(path).is_ok_and(|target| target.starts_with(&self.real_root));
        let kept = !entry.path_is_symlink() || (self.rules.follows_links && stays_inside());
        if !kept {
            self.skip_link(path);
        }
        kept
    }

    fn skip_link(&self, path: &Path) {
        // The receiver outlives the walk.
        let _ = self.skip.send(with_slashes(self.relative(path)));
    }

    fn file(&self, entry: DirEntry) -> Result<File, Error> {
        let relative = self.relative(entry.path());
        let path = self.root.join(relative);
        if relative.to_str().is_none() {
            return Err(Error::NotUtf8(path));
        }
        let facts = fs::metadata(entry.path()).map_err(|cause| Error::unreadable(&path, cause))?;
        Ok(File {
            name: with_slashes(relative),
            path,
            size: facts.len(),
            executable: is_executable(&facts),
        })
    }

    /// Passes over a link that leads nowhere or in a circle. Any other error would lose files.
    fn excuse(&self, error: ignore::Error) -> Result<(), Error> {
        let path = path_of(&error).unwrap_or(&self.real_root).to_owned();
        let relative = self.relative(&path);
        if self.rules.leave_out(relative, path.is_dir()) {
            return Ok(());
        }
        let leads_to_files = error.is_io()
            && fs::canonicalize(&path).is_ok_and(|to| to.starts_with(&self.real_root));
        if path.is_symlink() && !leads_to_files {
            self.skip_link(&path);
            return Ok(());
        }
        let cause = error.io_error().map_or(ErrorKind::Other, io::Error::kind);
        Err(Error::unreadable(&self.root.join(relative), cause.into()))
    }
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } | ignore::Error::Loop { child: path, .. } => {
            Some(path)
        }
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

fn with_slashes(relative: &Path) -> String {
    relative
        .iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

/// The owner's bit decides, as in git, so that the umask changes nothing.
#[cfg(unix)]
fn is_executable(facts: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&facts.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
