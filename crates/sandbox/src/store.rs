//! Keeps the world in a file across restarts.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::world::World;

pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Saved<W> {
    version: u64,
    saved_at: Timestamp,
    world: W,
}

#[derive(Deserialize)]
struct Header {
    version: u64,
}

pub struct Store {
    path: PathBuf,
    /// On a file beside the state, since each save replaces that.
    _lock: File,
}

impl Store {
    pub fn lock(path: &Path) -> Result<Self, Error> {
        let failed = |source| Error::StateIo {
            path: path.to_owned(),
            cause: source,
        };
        // A save must replace the file that a link leads to, not the link.
        let real = fs::canonicalize(path)
            .or_else(|_| std::path::absolute(path))
            .map_err(failed)?;
        let lock = File::create(real.with_added_extension("lock")).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self {
                path: real,
                _lock: lock,
            }),
            Err(TryLockError::WouldBlock) => Err(Error::StateInUse(path.to_owned())),
            Err(TryLockError::Error(source)) => Err(failed(source)),
        }
    }

    /// The world and when it was saved, unless there is no file yet.
    pub fn load(&self) -> Result<Option<(World, Timestamp)>, Error> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|source| self.failed(source))?,
        };
        let (json, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        if is_garbled {
            let sound = json
                .lines()
                .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
            return Err(Error::StateDamaged {
                path: self.path.clone(),
                line: sound.count() + 1,
            });
        }
        // Only the position is kept: serde's message can quote a secret.
        let damaged = |error: serde_json::Error| Error::StateDamaged {
            path: self.path.clone(),
            line: error.line(),
        };
        let Header { version } = serde_json::from_str(&json).map_err(damaged)?;
        if version != VERSION {
            return Err(Error::StateVersion {
                path: self.path.clone(),
                version,
            });
        }
        let saved: Saved<World> = serde_json::from_str(&json).map_err(damaged)?;
        Ok(Some((saved.world, saved.saved_at)))
    }

    pub fn save(&self, world: &World, saved_at: Timestamp) -> Result<(), Error> {
        self.replace(&Saved {
            version: VERSION,
            saved_at,
            world,
        })
        .map_err(|source| self.failed(source))
    }

    fn replace(&self, saved: &Saved<&World>) -> io::Result<()> {
        // A temporary file is readable by its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))?;
        file.write_all(&serde_json::to_vec_pretty(saved)?)?;
        file.write_all(b"\n")?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        Ok(())
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::StateIo {
            path: self.path.clone(),
            cause,
        }
    }
}
