//! Packs files into a zip whose bytes depend only on their names, content and executable bits.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use futures::{Stream, stream};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::digest::Tree;
use crate::{Digest, Error, Excess, File, in_units};

const CHUNK: u64 = 256 * 1024;

/// A zip in a temporary file, which has no name and so outlasts no process.
#[derive(Clone)]
pub struct Archive {
    file: Arc<Mutex<fs::File>>,
    pub size: u64,
    /// As [`Digest::of_files`], of the very bytes that were packed.
    pub digest: Digest,
}

impl Archive {
    /// Stops as soon as the zip is larger than `limit`.
    pub fn pack(files: &[File], limit: u64) -> Result<Self, Error> {
        let file = tempfile::tempfile().map_err(Error::Temporary)?;
        let checked_size = || {
            let size = file.metadata().map_err(Error::Temporary)?.len();
            if size <= limit {
                return Ok(size);
            }
            let fact = format!(
                "Zipped, the folder is over the limit of {}.",
                in_units(limit)
            );
            Err(Error::TooLarge(Excess::by_size(fact, files)))
        };
        let of_zip = |error: zip::result::ZipError| Error::Temporary(error.into());
        let (mut zip, mut tree) = (ZipWriter::new(&file), Tree::default());
        for one in files {
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .last_modified_time(DateTime::default())
                .unix_permissions(if one.executable { 0o755 } else { 0o644 });
            zip.start_file(&one.name, options).map_err(of_zip)?;
            tree.begin(one);
            one.read(|chunk| {
                tree.add(chunk);
                zip.write_all(chunk).map_err(Error::Temporary)?;
                checked_size().map(drop)
            })?;
        }
        zip.finish().map_err(of_zip)?;
        Ok(Self {
            size: checked_size()?,
            digest: tree.finish(),
            file: Arc::new(Mutex::new(file)),
        })
    }

    /// Whether the zip is within `limit` even if nothing compresses, so that none need be made to tell.
    pub fn surely_fits(files: &[File], limit: u64) -> bool {
        // Deflate adds less than a byte in 256, and each file has two headers with its name.
        let most = |file: &File| file.size + file.size / 256 + 2 * file.name.len() as u64 + 256;
        files.iter().map(most).sum::<u64>() <= limit
    }

    /// The bytes from their start. Several such streams do not disturb each other.
    pub fn chunks(&self) -> impl Stream<Item = io::Result<Bytes>> + use<> {
        stream::try_unfold((self.clone(), 0), |(archive, start)| async move {
            if start >= archive.size {
                return Ok(None);
            }
            let reading = archive.clone();
            let chunk = tokio::task::spawn_blocking(move || reading.chunk_at(start)).await??;
            Ok(Some((chunk, (archive, start + CHUNK))))
        })
    }

    fn chunk_at(&self, start: u64) -> io::Result<Bytes> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut chunk = vec![0; CHUNK.min(self.size - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut chunk)?;
        Ok(chunk.into())
    }
}

#[cfg(test)]
mod tests;
