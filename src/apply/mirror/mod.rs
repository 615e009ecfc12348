//! Makes storage hold a folder's files, and takes them out again.

pub mod sharing;
mod transfer;

use std::collections::BTreeSet;
use std::sync::Mutex;

use files::{Manifest, Site};
use tfplugin::{ApplyRequest, Diagnostic, Value};

use super::{Change, Journal, references};
use crate::fault::Fault;
use crate::lock;
use crate::private::Private;
use crate::reading::mirror::{note_in_state, remote, site};
use crate::spec::{ID, Mirror};
use crate::values::mirror;
use transfer::Transfer;

pub async fn apply(
    change: &mut Change<'_>,
    journal: &mut Journal,
    request: &ApplyRequest,
) -> Result<(), Fault> {
    if request.planned_state.is_null() {
        let successor = Private::decode(&request.planned_private).successor;
        return delete(change, journal, successor.as_deref()).await;
    }
    if change.is_create() {
        references::require(change).await?;
    }
    write(change, journal).await
}

async fn write(change: &mut Change<'_>, journal: &mut Journal) -> Result<(), Fault> {
    let (resource, session) = (change.resource, change.reader.session);
    change
        .wanted
        .set(ID, mirror::id(resource, &change.wanted).into());
    let before = match change.is_create() {
        true => session.mirrors.inherit(&change.id()).unwrap_or_default(),
        false => mirror::manifest(change.prior).map_err(Fault::Diagnostic)?,
    };
    let (manifest, mut has_listed) = (Mutex::new(before), false);
    let site = site(Some(&change.reader), &change.wanted).await;
    let (site, outcome) = match site {
        Ok(site) => {
            let outcome = synchronise(change, journal, &site, &manifest, &mut has_listed).await;
            (Some(site), outcome)
        }
        Err(unfit) => (None, Err(unfit.into())),
    };
    session.reads.mark_stale(resource.touches);

    let manifest = lock(&manifest);
    // State keeps a key that works, and gains no resource that holds nothing.
    let is_untouched = match change.is_create() {
        true => manifest.is_empty(),
        false => !has_listed,
    };
    if outcome.is_err() && is_untouched {
        return outcome;
    }
    let place = mirror::place(resource, &change.wanted).unwrap_or_default();
    let own = manifest.own().map(|name| format!("{place}{name}"));
    session.mirrors.note_written(own, true);
    let mut state = change.wanted.clone();
    mirror::store(&manifest, &mut state);
    let (digest, left) = match outcome {
        Ok(()) => (manifest.digest().to_string().into(), Default::default()),
        Err(_) => (Value::Null, manifest.differences(site.as_ref())),
    };
    state.set(Mirror::DIGEST, digest);
    state.set(Mirror::OUT_OF_SYNC, mirror::out_of_sync(&left));
    journal.set_state(state);
    outcome
}

/// No page is stored before all that it may refer to, and nothing is deleted while an old page is left.
async fn synchronise(
    change: &Change<'_>,
    journal: &mut Journal,
    site: &Site,
    manifest: &Mutex<Manifest>,
    has_listed: &mut bool,
) -> Result<(), Fault> {
    let gone = || Fault::Because("The bucket is gone. Plan and apply again.".to_owned());
    let transfer = Transfer {
        change,
        remote: (remote(&change.reader, &change.wanted).await?).ok_or_else(gone)?,
        manifest,
    };
    let listing = transfer.observe(Some(site)).await?;
    *has_listed = true;
    let due = (site.files.iter()).filter(|file| lock(manifest).lacks(file).is_some());
    let (pages, assets): (Vec<_>, Vec<_>) = due.partition(|file| file.is_page());
    make_way(&transfer, journal, site).await?;
    transfer.upload(&assets, &listing).await?;
    transfer.upload(&pages, &listing).await?;
    remove(&transfer, journal, |name| site.has(name)).await?;
    // Only a listing tells the time of a write, which is all that a change of headers moves. A
    // refresh makes up for one that fails.
    if !(pages.is_empty() && assets.is_empty())
        && let Err(fault) = transfer.observe(None).await
    {
        tracing::info!("the uploads were not listed: {}", fault.detail());
    }
    Ok(())
}

/// Where a folder has become a file, takes the folder away first. SeaweedFS refuses the file otherwise.
async fn make_way(
    transfer: &Transfer<'_>,
    journal: &mut Journal,
    site: &Site,
) -> Result<(), Fault> {
    let mut folders = BTreeSet::new();
    for name in lock(transfer.manifest).own() {
        folders.extend(blocking_folders(name, site).map(str::to_owned));
    }
    if folders.is_empty() {
        return Ok(());
    }
    let is_out_of_the_way = |name: &str| blocking_folders(name, site).next().is_none();
    remove(transfer, journal, is_out_of_the_way).await?;
    transfer.delete_folders(folders).await
}

/// The folders above this name, from the first that is a file of the site, each with its `/`.
fn blocking_folders<'a>(name: &'a str, site: &Site) -> impl Iterator<Item = &'a str> {
    let slashes = name.match_indices('/').map(|(at, _)| at);
    let blocking = slashes.skip_while(move |&at| !site.has(&name[..at]));
    blocking.map(|at| &name[..=at])
}

/// Deletes the resource's own files but those that stay, and forgets those of others.
async fn remove(
    transfer: &Transfer<'_>,
    journal: &mut Journal,
    stays: impl Fn(&str) -> bool + Copy,
) -> Result<(), Fault> {
    let (change, manifest) = (transfer.change, transfer.manifest);
    let place = mirror::place(change.resource, &change.wanted).unwrap_or_default();
    let mirrors = &change.reader.session.mirrors;
    lock(manifest).retain(|name| stays(name) || !mirrors.is_written(&format!("{place}{name}")));

    let unconfirmed = Vec::from_iter(lock(manifest).unconfirmed().map(str::to_owned));
    for name in unconfirmed.iter().filter(|name| !stays(name)) {
        transfer.examine(name).await?;
    }
    let seen = lock(manifest).clone();
    let own: Vec<_> = seen.own().filter(|name| !stays(name)).collect();
    transfer.delete(&own).await?;
    lock(manifest).retain(stays);
    let foreign = seen.overwritten().filter(|name| !stays(name));
    let foreign = mirror::listed(foreign.map(|name| format!("{name:?}")));
    if !foreign.is_empty() {
        journal.warn(Diagnostic::warning(
            format!("Some files stay behind {}", change.mention()),
            format!("Someone else has written these since they were uploaded, so they are not deleted:\n{foreign}"),
        ));
    }
    Ok(())
}

/// `successor` is the id of the resource that replaces this one, if the plan knew it.
async fn delete(
    change: &Change<'_>,
    journal: &mut Journal,
    successor: Option<&str>,
) -> Result<(), Fault> {
    let session = change.reader.session;
    let manifest = mirror::manifest(change.prior).map_err(Fault::Diagnostic)?;
    let is_handed_over = successor == Some(&change.id()) && hand_over(change, manifest.clone());
    if !is_handed_over && !manifest.is_empty() {
        let manifest = Mutex::new(manifest);
        let outcome = empty(change, journal, &manifest).await;
        session.reads.mark_stale(change.resource.touches);
        if outcome.is_err() {
            let (mut state, manifest) = (change.prior.clone(), lock(&manifest));
            mirror::store(&manifest, &mut state);
            if state != *change.prior {
                state.set(Mirror::DIGEST, Value::Null);
            }
            journal.set_state(state);
            return outcome;
        }
    }
    journal.set_state(Value::Null);
    Ok(())
}

/// A replacement in the same place takes the files over, so the site is never down. It goes on where
/// a failed apply ended, and otherwise uploads everything, as whoever asked for it expects.
fn hand_over(change: &Change, mut manifest: Manifest) -> bool {
    note_in_state(&change.reader, change.prior, &manifest);
    if !change.prior.get(Mirror::DIGEST).is_null() {
        manifest.doubt();
    }
    (change.reader.session.mirrors).bequeath(&change.id(), manifest)
}

async fn empty(
    change: &Change<'_>,
    journal: &mut Journal,
    manifest: &Mutex<Manifest>,
) -> Result<(), Fault> {
    let Some(remote) = remote(&change.reader, change.prior).await? else {
        return change.reader.session.may_trust_absence(journal.private());
    };
    let transfer = Transfer {
        change,
        remote,
        manifest,
    };
    transfer.observe(None).await?;
    remove(&transfer, journal, |_| false).await
}
