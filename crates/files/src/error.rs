use std::io;
use std::path::{Path, PathBuf};

use crate::Excess;

/// Why a folder can't be used. Each message is a sentence that names the cause, to which the caller
/// adds the remedy that its arguments offer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The folder {0:?} does not exist.")]
    Missing(PathBuf),
    #[error("{0:?} is not a folder.")]
    NotAFolder(PathBuf),
    #[error("Can't read {path:?}: {cause}.")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("The name of {0:?} is not UTF-8.")]
    NotUtf8(PathBuf),
    #[error("{place} is not a valid pattern: {cause}.")]
    Pattern { place: String, cause: String },
    #[error("{0:?} changed while it was read.")]
    Changed(PathBuf),
    #[error("Can't write a file in {folder:?}: {0}.", folder = std::env::temp_dir())]
    Temporary(io::Error),
    #[error("{0}")]
    TooLarge(Excess),
}

impl Error {
    pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::Unreadable {
            path: path.to_owned(),
            cause,
        }
    }
}
