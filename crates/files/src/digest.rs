//! SHA-256 of files and folders, in constant memory.

use std::fmt;

use sha2::{Digest as _, Sha256};

use crate::{Error, File};

/// A SHA-256. It displays in lowercase hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

impl Digest {
    pub fn of_file(file: &File) -> Result<Self, Error> {
        let mut content = Sha256::new();
        file.read(|chunk| {
            content.update(chunk);
            Ok(())
        })?;
        Ok(Self(content.finalize().into()))
    }

    /// Covers each file's name, executable bit and content, and nothing else.
    pub fn of_files(files: &[File]) -> Result<Self, Error> {
        let mut tree = Tree::default();
        for file in files {
            tree.begin(file);
            file.read(|chunk| {
                tree.add(chunk);
                Ok(())
            })?;
        }
        Ok(tree.finish())
    }
}

/// The digest of several files as it builds up. State holds these, so their form must not change.
#[derive(Default)]
pub(crate) struct Tree(Sha256);

impl Tree {
    pub(crate) fn begin(&mut self, file: &File) {
        // No name holds a NUL, and the size says where the content ends.
        let mode = if file.executable { "755" } else { "644" };
        self.0
            .update(format!("{mode} {} {}\0", file.size, file.name));
    }

    pub(crate) fn add(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    pub(crate) fn finish(self) -> Digest {
        Digest(self.0.finalize().into())
    }
}
