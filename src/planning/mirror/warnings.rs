//! What the plan of a mirror says beside its changes.

use std::collections::BTreeMap;

use files::{Difference, Site};
use tfplugin::{Diagnostic, Path, Value};

use crate::fault::Fault;
use crate::reading::Reader;
use crate::reading::mirror::{explain, remote};
use crate::spec::{Mirror, Resource};
use crate::values::mirror::{self, MOST_OUT_OF_SYNC, listed};

type Differences<'a> = BTreeMap<&'a str, Difference>;

/// Names the files where the refresh could not: it knew other arguments, or did not run.
pub fn unnamed(
    resource: &Resource,
    planned: &Value,
    prior: &Value,
    differences: &Differences,
) -> Option<Diagnostic> {
    let named = prior.get(Mirror::OUT_OF_SYNC);
    let is_named = mirror::selection(planned) == mirror::selection(prior)
        && named.entries().count() == differences.len().min(MOST_OUT_OF_SYNC);
    if differences.is_empty() || is_named {
        return None;
    }
    let lines = differences.iter();
    let lines = lines.map(|(name, one)| format!("{name:?}: {}", mirror::reason(*one)));
    let detail = format!(
        "`{}` does not show them, since no refresh has compared the folder under these arguments:\n{}",
        Mirror::OUT_OF_SYNC,
        listed(lines)
    );
    let summary = format!("Files change in {}", resource.mention(planned));
    Some(Diagnostic::warning(summary, detail))
}

/// New files that commonly hold secrets.
pub fn secrets(differences: &Differences) -> Option<Diagnostic> {
    let risky = added(differences).filter(|name| files::is_commonly_private(name));
    about_files(risky, |files| {
        let detail = format!(
            "If the bucket is public, anyone can read them. Add them to `{}`:\n{files}",
            Mirror::EXCLUDE
        );
        Diagnostic::warning("Files that may hold secrets will be uploaded", detail)
    })
}

pub fn links(site: &Site) -> Option<Diagnostic> {
    about_files(site.skipped_links.iter().map(String::as_str), |links| {
        let detail = format!(
            "They lead out of the folder, nowhere, or in a circle. Copy their files into it, or add them to `{}`:\n{links}",
            Mirror::EXCLUDE
        );
        Diagnostic::warning("Some links are not uploaded", detail)
    })
}

/// Files that another resource of this plan writes too.
pub fn shared(reader: &Reader, planned: &Value, site: &Site) -> Option<Diagnostic> {
    let (resource, holdings) = (reader.resource, &reader.session.holdings);
    let place = mirror::place(resource, planned)?;
    let names = site.files.iter().map(|file| &*file.name);
    let shared = names.filter(|name| !holdings.note_planned(resource, &format!("{place}{name}")));
    about_files(shared, |files| {
        let detail = format!(
            "Each overwrites what the other wrote. Add them to `{}`, or take them out of the other:\n{files}",
            Mirror::EXCLUDE
        );
        let summary = format!("Two resources write files of {}", resource.mention(planned));
        Diagnostic::warning(summary, detail)
    })
}

/// New files whose keys hold someone else's objects.
pub async fn overwriting(
    reader: &Reader<'_>,
    planned: &Value,
    differences: &Differences<'_>,
) -> Result<Option<Diagnostic>, Fault> {
    let (resource, holdings) = (reader.resource, &reader.session.holdings);
    let Some(place) = mirror::place(resource, planned) else {
        return Ok(None);
    };
    // Whoever has an object in state gives it up, which the plan shows, or is a second writer.
    let new = added(differences);
    let new = new.filter(|name| !holdings.is_in_state(resource, &format!("{place}{name}")));
    let new: Vec<_> = new.collect();
    if new.is_empty() || !mirror::has_key(planned) {
        return Ok(None);
    }
    let Some(remote) = remote(reader, planned).await? else {
        return Ok(None);
    };
    let names = new.iter().map(|name| (*name).to_owned()).collect();
    let mention = resource.mention(planned);
    Ok(match reader.bounded(remote.list(&names)).await? {
        Ok(listing) => {
            let taken = new.iter().copied().filter(|one| listing.contains_key(*one));
            about_files(taken, |files| {
                let detail = format!(
                    "They exist already, and this resource did not upload them. The apply replaces them, \
                     and destroying the resource removes them. To keep one, add it to `{}`:\n{files}",
                    Mirror::EXCLUDE
                );
                Diagnostic::warning(format!("Overwriting files with {mention}"), detail)
            })
        }
        Err(error) => Some(Diagnostic::warning(
            format!("Can't tell whether {mention} overwrites files"),
            explain(&error).detail(),
        )),
    })
}

fn added<'a>(differences: &Differences<'a>) -> impl Iterator<Item = &'a str> {
    let added = differences
        .iter()
        .filter(|(_, one)| **one == Difference::Added);
    added.map(|(name, _)| *name)
}

/// The warning about these files, if there are any.
fn about_files<'a>(
    names: impl Iterator<Item = &'a str>,
    warning: impl FnOnce(String) -> Diagnostic,
) -> Option<Diagnostic> {
    let files = listed(names.map(|name| format!("{name:?}")));
    (!files.is_empty()).then(|| warning(files).at(Path::attribute(Mirror::SOURCE)))
}
