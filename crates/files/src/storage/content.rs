//! A file as the body of a request, with the digest of what is really sent.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use futures::TryStreamExt;
use reqwest::Body;
use sha2::{Digest as _, Sha256};
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

use super::Error;
use crate::Digest;

/// A file up to this size is read in one go, and a larger one is streamed in such pieces.
const CHUNK: usize = 128 * 1024;

pub(super) struct Content {
    pub size: u64,
    /// The digest and the number of the bytes that the body has given.
    given: Arc<Mutex<(Sha256, u64)>>,
}

enum Opened {
    Whole(Vec<u8>),
    Large(File, u64),
}

impl Content {
    pub async fn open(path: &Path) -> Result<(Self, Body), Error> {
        let owned = path.to_owned();
        let opened = tokio::task::spawn_blocking(move || open(&owned)).await;
        let opened = (opened.map_err(io::Error::from).flatten())
            .map_err(|cause| Error::Unusable(crate::Error::unreadable(path, cause).to_string()))?;
        let given = Arc::<Mutex<(Sha256, u64)>>::default();
        let shared = Arc::clone(&given);
        let count = move |bytes: &[u8]| {
            let mut given = shared.lock().unwrap_or_else(PoisonError::into_inner);
            given.0.update(bytes);
            given.1 += bytes.len() as u64;
        };
        let (size, body) = match opened {
            Opened::Whole(bytes) => {
                count(&bytes);
                (bytes.len() as u64, bytes.into())
            }
            Opened::Large(file, size) => {
                let file = tokio::fs::File::from_std(file).take(size);
                let chunks = ReaderStream::with_capacity(file, CHUNK);
                (
                    size,
                    Body::wrap_stream(chunks.inspect_ok(move |one| count(one))),
                )
            }
        };
        Ok((Self { size, given }, body))
    }

    pub fn sent(self) -> Result<Digest, Error> {
        let mut given = self.given.lock().unwrap_or_else(PoisonError::into_inner);
        if given.1 != self.size {
            return Err(Error::malformed("came before the whole file was sent"));
        }
        Ok(Digest(given.0.finalize_reset().into()))
    }
}

fn open(path: &Path) -> io::Result<Opened> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > CHUNK as u64 {
        return Ok(Opened::Large(file, size));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(Opened::Whole(bytes))
}
