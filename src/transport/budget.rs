//! The ledger that processes share through a locked file. Whatever is wrong with that file,
//! the worst that follows is that a process paces itself alone.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use tokio::time::{Instant, sleep};
use url::Url;

use super::ledger::Ledger;
use super::{Limits, lock};

/// Keeps the file small. A higher limit holds for each process alone.
const MOST_ENTRIES: usize = 1_000;
const LARGEST_FILE: u64 = 64 << 10;
const LOCK_PATIENCE: Duration = Duration::from_millis(500);
const LOCK_RETRY: Duration = Duration::from_millis(2);
/// How long an unusable file is left alone.
const REST: Duration = Duration::from_secs(30);

/// Whose requests count towards the limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Budget {
    /// This transport's.
    Alone,
    /// Those of all that use this file.
    Shared(PathBuf),
}

impl Budget {
    /// Shared with this user's other processes that call the same host and port.
    pub fn for_api(api_url: &str) -> Self {
        let path = || {
            let url = Url::parse(api_url).ok()?;
            let host = url.host_str()?.replace(
                |c: char| !c.is_ascii_alphanumeric() && !".-".contains(c),
                "_",
            );
            let name = format!("budget-{host}-{}.json", url.port_or_known_default()?);
            Some(dirs::cache_dir()?.join(env!("CARGO_PKG_NAME")).join(name))
        };
        path().map_or(Self::Alone, Self::Shared)
    }
}

pub(super) struct BudgetFile {
    path: PathBuf,
    resting_until: Mutex<Instant>,
}

impl BudgetFile {
    pub fn new(budget: Budget, limits: Limits) -> Option<Self> {
        match budget {
            Budget::Shared(path)
                if limits.per_second.min(limits.per_minute) as usize <= MOST_ENTRIES =>
            {
                Some(Self {
                    path,
                    resting_until: Mutex::new(Instant::now()),
                })
            }
            _ => None,
        }
    }

    /// Runs `change` on the ledger and the time, unless the file is unusable.
    /// Nothing is awaited once it has run, so a cancelled call has changed nothing.
    pub async fn update<T>(&self, change: impl FnOnce(&mut Ledger, u64) -> T) -> Option<T> {
        if Instant::now() < *lock(&self.resting_until) {
            return None;
        }
        let outcome = self.open_locked().await.and_then(|file| {
            let outcome = rewrite(&file, change);
            // Closing is not enough while a child process that is starting holds a copy.
            file.unlock().and(outcome)
        });
        outcome
            .inspect_err(|error| {
                tracing::debug!(
                    "pacing alone, since {} is unusable: {error}",
                    self.path.display()
                );
                *lock(&self.resting_until) = Instant::now() + REST;
            })
            .ok()
    }

    async fn open_locked(&self) -> io::Result<File> {
        match (fs::symlink_metadata(&self.path), self.path.parent()) {
            // A pipe would block, and a link may lead to a file that is not ours to overwrite.
            (Ok(found), _) if !found.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            (Err(_), Some(directory)) => fs::create_dir_all(directory)?,
            _ => {}
        }
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&self.path)?;
        let give_up = Instant::now() + LOCK_PATIENCE;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) if Instant::now() < give_up => {
                    sleep(LOCK_RETRY).await
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
}

fn rewrite<T>(mut file: &File, change: impl FnOnce(&mut Ledger, u64) -> T) -> io::Result<T> {
    let mut before = Vec::new();
    file.take(LARGEST_FILE).read_to_end(&mut before)?;
    let now = wall_clock();
    let stored = serde_json::from_slice::<Ledger>(&before).ok();
    let mut ledger = stored
        .filter(|ledger| ledger.is_plausible(now))
        .unwrap_or_default();
    let outcome = change(&mut ledger, now);
    ledger.keep_latest(MOST_ENTRIES);
    let after = serde_json::to_vec(&ledger)?;
    if after != before {
        file.rewind()?;
        file.write_all(&after)?;
        file.set_len(after.len() as u64)?;
    }
    Ok(outcome)
}

/// Milliseconds since 1970, moved along with tokio's clock where a simulation has paused that.
fn wall_clock() -> u64 {
    let (simulated, real) = (Instant::now().into_std(), std::time::Instant::now());
    let wall = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let moved = (wall + simulated.saturating_duration_since(real))
        .saturating_sub(real.saturating_duration_since(simulated));
    moved.as_millis() as u64
}
