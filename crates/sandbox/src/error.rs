use std::io;
use std::path::PathBuf;

use crate::store::VERSION;

/// A mistake in driving the sandbox, as opposed to a refusal by its API.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no operation `{name}`; did you mean `{nearest}`?")]
    UnknownOperation { name: String, nearest: &'static str },
    #[error("the account has no object of that kind with the id `{0}`")]
    UnknownObject(String),
    #[error(
        "cannot use the state file {path}: {cause}; check that its folder exists and is writable"
    )]
    StateIo { path: PathBuf, cause: io::Error },
    #[error("another sandbox is using the state file {0}; stop it or choose another file")]
    StateInUse(PathBuf),
    #[error(
        "{path} is damaged or is not a sandbox state file (line {line}); repair it or choose another file"
    )]
    StateDamaged { path: PathBuf, line: usize },
    #[error(
        "{path} has format version {version} and this sandbox reads version {VERSION}; upgrade cloider-sandbox or choose another file"
    )]
    StateVersion { path: PathBuf, version: u64 },
}
