//! The requests of one apply to storage, and the manifest that each of them keeps true.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use files::storage::{self, Listing, Remote};
use files::{Manifest, Site, SiteFile};
use futures::future::join_all;

use crate::apply::Change;
use crate::fault::Fault;
use crate::lock;
use crate::reading::mirror::explain;
use crate::retry::{self, Anew, GivenUp, InStorage};

const UPLOADS_AT_ONCE: usize = 16;

pub struct Transfer<'a> {
    pub change: &'a Change<'a>,
    pub remote: Remote<'a>,
    pub manifest: &'a Mutex<Manifest>,
}

impl Transfer<'_> {
    /// Lists the files of the manifest and of the site, and notes what is there.
    pub async fn observe(&self, site: Option<&Site>) -> Result<Listing, Fault> {
        let mut names: HashSet<_> = lock(self.manifest).names().map(str::to_owned).collect();
        names.extend(
            site.iter()
                .flat_map(|site| &site.files)
                .map(|file| file.name.clone()),
        );
        let listing = self.list(&names).await?;
        lock(self.manifest).observe(&listing);
        Ok(listing)
    }

    /// After a failure, the uploads that are under way finish and no other starts.
    pub async fn upload(&self, files: &[&SiteFile], listing: &Listing) -> Result<(), Fault> {
        let queue = Mutex::new(files.iter());
        let uploaders = (0..UPLOADS_AT_ONCE).map(|_| self.work_off(&queue, listing));
        join_all(uploaders).await.into_iter().collect()
    }

    async fn work_off(
        &self,
        queue: &Mutex<std::slice::Iter<'_, &SiteFile>>,
        listing: &Listing,
    ) -> Result<(), Fault> {
        let next = || lock(queue).next().copied();
        while let Some(file) = next() {
            let uploaded = self.upload_one(file, listing).await;
            uploaded.inspect_err(|_| *lock(queue) = [].iter())?;
        }
        Ok(())
    }

    async fn upload_one(&self, file: &SiteFile, listing: &Listing) -> Result<(), Fault> {
        let before = lock(self.manifest).begin(&file.name, listing);
        let put = Anew(|| self.remote.put(file));
        match retry::send(put, self.policy(), &mut self.change.waiter()).await? {
            Ok(uploaded) => lock(self.manifest).confirm(file, uploaded),
            Err(GivenUp { last, may_have_run }) => {
                if !may_have_run {
                    lock(self.manifest).undo(&file.name, before);
                }
                return Err(failed(&format!("upload {:?}", file.name), &last));
            }
        }
        Ok(())
    }

    /// Finds out whether the object under an unconfirmed upload's name is that upload.
    pub async fn examine(&self, name: &str) -> Result<(), Fault> {
        let asking = self.change.reader.bounded(self.remote.is_foreign(name));
        if (asking.await?).map_err(|error| failed(&format!("read {name:?}"), &error))? {
            lock(self.manifest).disown(name);
        }
        Ok(())
    }

    pub async fn delete(&self, names: &[&str]) -> Result<(), Fault> {
        for batch in self.remote.batches(names) {
            let delete = Anew(|| self.remote.delete(&batch));
            let deleted = retry::send(delete, self.policy(), &mut self.change.waiter()).await?;
            deleted.map_err(|failure| failed("delete the files", &failure.last))?;
            let mut manifest = lock(self.manifest);
            batch.iter().for_each(|name| manifest.forget(name));
        }
        Ok(())
    }

    /// Deletes empty folders, the deepest first. One that is listed is someone's object, and stays.
    pub async fn delete_folders(&self, folders: BTreeSet<String>) -> Result<(), Fault> {
        let listing = self.list(&folders.iter().cloned().collect()).await?;
        for folder in folders
            .iter()
            .rev()
            .filter(|one| !listing.contains_key(*one))
        {
            self.delete(&[folder]).await?;
        }
        Ok(())
    }

    async fn list(&self, names: &HashSet<String>) -> Result<Listing, Fault> {
        let list = Anew(|| self.remote.list(names));
        let policy = InStorage::read(self.change.reader.session.mirrors.last_change());
        let listing = retry::send(list, policy, &mut self.change.waiter()).await?;
        listing.map_err(|failure| failed("list the files", &failure.last))
    }

    fn policy(&self) -> InStorage {
        InStorage::write(self.change.reader.session.mirrors.last_change())
    }
}

fn failed(task: &str, error: &storage::Error) -> Fault {
    Fault::Because(format!("Can't {task}. {}", explain(error).detail()))
}
