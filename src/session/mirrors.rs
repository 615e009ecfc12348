//! What the resources that write into one bucket must know of each other within a run.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use files::{Manifest, Site};
use tfplugin::Value;
use tokio::sync::RwLock;
use tokio::time::Instant;

use crate::lock;

#[derive(Default)]
pub struct Mirrors {
    /// Folders that one call has read for the next, by the arguments that select their files.
    sites: Mutex<HashMap<Vec<Value>, Site>>,
    /// By id, what a replaced mirror has left to its successor. `None` once one was created.
    legacies: Mutex<HashMap<String, Option<Manifest>>>,
    /// The objects that an apply of this run answers for, as `<bucket id>/<key>`, each with whether
    /// that was a mirror's.
    written: Mutex<HashMap<String, bool>>,
    turns: Mutex<HashMap<String, Arc<RwLock<()>>>>,
    /// When an apply last ended that may have made a key or a bucket, or changed what a key may do.
    last_change: Mutex<Option<Instant>>,
}

impl Mirrors {
    pub fn keep_site(&self, selection: Vec<Value>, site: Site) {
        lock(&self.sites).insert(selection, site);
    }

    /// Gives each only once, since the folder may change later.
    pub fn take_site(&self, selection: &[Value]) -> Option<Site> {
        lock(&self.sites).remove(selection)
    }

    /// False if the successor was made first, and so can take nothing.
    pub fn bequeath(&self, id: &str, manifest: Manifest) -> bool {
        let mut legacies = lock(&self.legacies);
        let is_first = !legacies.contains_key(id);
        if is_first {
            legacies.insert(id.to_owned(), Some(manifest));
        }
        is_first
    }

    pub fn inherit(&self, id: &str) -> Option<Manifest> {
        lock(&self.legacies).insert(id.to_owned(), None).flatten()
    }

    pub fn note_written(&self, objects: impl IntoIterator<Item = String>, by_mirror: bool) {
        lock(&self.written).extend(objects.into_iter().map(|object| (object, by_mirror)));
    }

    pub fn is_written(&self, object: &str) -> bool {
        lock(&self.written).contains_key(object)
    }

    pub fn is_mirrored(&self, object: &str) -> bool {
        lock(&self.written).get(object) == Some(&true)
    }

    /// A mirror has its bucket to itself, and single objects share theirs.
    pub fn turns(&self, bucket_id: String) -> Arc<RwLock<()>> {
        Arc::clone(lock(&self.turns).entry(bucket_id).or_default())
    }

    pub fn note_change(&self) {
        *lock(&self.last_change) = Some(Instant::now());
    }

    pub fn last_change(&self) -> Option<Instant> {
        *lock(&self.last_change)
    }
}
