//! What a plan has learned of the objects that have no create, and of the files that fill them.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::lock;
use crate::spec::Resource;

/// Objects are given by their import ids.
#[derive(Default)]
pub struct Holdings {
    in_state: Mutex<HashSet<(&'static str, String)>>,
    planned: Mutex<HashSet<(&'static str, String)>>,
    /// Paths with the digests that a refresh found them to have.
    files: Mutex<HashSet<(String, String)>>,
}

impl Holdings {
    pub fn note_in_state(&self, resource: &Resource, id: &str) {
        lock(&self.in_state).insert((kind(resource), id.to_owned()));
    }

    pub fn is_in_state(&self, resource: &Resource, id: &str) -> bool {
        lock(&self.in_state).contains(&(kind(resource), id.to_owned()))
    }

    /// Notes that a resource will hold the object, and tells whether it is the first to.
    pub fn note_planned(&self, resource: &Resource, id: &str) -> bool {
        lock(&self.planned).insert((kind(resource), id.to_owned()))
    }

    pub fn note_matching_file(&self, path: &str, digest: &str) {
        lock(&self.files).insert((path.to_owned(), digest.to_owned()));
    }

    /// True only once for each note, since the file may change later.
    pub fn take_matching_file(&self, path: &str, digest: &str) -> bool {
        lock(&self.files).remove(&(path.to_owned(), digest.to_owned()))
    }
}

/// The files of a bucket are one kind of object, whichever type writes them.
fn kind(resource: &Resource) -> &'static str {
    match resource.stores_files() {
        true => "stored file",
        false => resource.name,
    }
}
