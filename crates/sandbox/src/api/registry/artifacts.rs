//! The images in a project. Only a push makes one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::immutability::gone;
use super::{Project, page, ready};
use crate::api::Call;
use crate::api::names::consists_of;
use crate::reply::{Outcome, refuse_if, reject_if, success};
use crate::status::find_mut;

/// The size that every image is given.
const SIZE: u64 = 25 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Artifact {
    pub repository: String,
    pub digest: String,
    pub tags: Vec<String>,
    pub pushed_at: Timestamp,
}

impl Project {
    /// Adds an image, which takes its tags from any that had them.
    pub fn push(&mut self, artifact: Artifact) {
        for earlier in self
            .artifacts
            .iter_mut()
            .filter(|earlier| earlier.repository == artifact.repository)
        {
            earlier.tags.retain(|tag| !artifact.tags.contains(tag));
        }
        let now = artifact.pushed_at;
        self.artifacts.push(artifact);
        self.sample_size(now);
    }

    pub(super) fn sample_size(&mut self, now: Timestamp) {
        self.shown.size_bytes = SIZE * self.artifacts.len() as u64;
        self.shown.size_sampled_at = Some(now);
    }
}

pub fn repositories(call: &mut Call) -> Outcome {
    let wanted = call.query("q");
    let mut pushes = BTreeMap::<_, Vec<_>>::new();
    for artifact in ready(call, "browse its images")?
        .artifacts
        .iter()
        .filter(|artifact| artifact.repository.contains(&wanted))
    {
        pushes
            .entry(&artifact.repository)
            .or_default()
            .push(artifact.pushed_at);
    }
    let mut pushes = Vec::from_iter(pushes);
    pushes.sort_by_key(|(_, times)| Reverse(times.last().copied()));
    let repositories = pushes.iter().map(|(name, times)| {
        json!({ "name": name, "artifact_count": times.len(), "pull_count": 0, "created_at": times.first(), "updated_at": times.last() })
    });
    page(call, "repositories", repositories.collect())
}

pub fn list(call: &mut Call) -> Outcome {
    let project = ready(call, "browse its images")?;
    let repository = call.query("repository");
    check_repository(&repository)?;
    let show = |Artifact {
                    digest,
                    tags,
                    pushed_at,
                    ..
                }: &Artifact| {
        let tags = tags.iter().map(|tag| json!({ "name": tag, "pushed_at": pushed_at, "immutable": project.protects(&repository, tag) }));
        json!({
            "digest": digest,
            "tags": tags.collect::<Vec<_>>(),
            "size": SIZE,
            "pushed_at": pushed_at,
            "pulled_at": null,
            "type": "IMAGE",
            "platforms": [{ "os": "linux", "architecture": "amd64" }],
        })
    };
    let artifacts: Vec<_> = project
        .artifacts
        .iter()
        .rev()
        .filter(|artifact| artifact.repository == repository)
        .map(show)
        .collect();
    if artifacts.is_empty() {
        Err(gone())
    } else {
        page(call, "artifacts", artifacts)
    }
}

fn check_repository(name: &str) -> Outcome<()> {
    let valid = !name.is_empty() && consists_of(name, "._-/") && !name.contains(char::is_uppercase);
    reject_if(!valid, "repository", "Invalid repository")
}

fn is_digest(text: &str) -> bool {
    let hex = text.strip_prefix("sha256:").unwrap_or_default();
    hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn delete_repository(call: &mut Call) -> Outcome {
    delete(call, None, None)
}

pub fn delete_artifact(call: &mut Call) -> Outcome {
    let digest: String = call.field("digest")?;
    refuse_if(!is_digest(&digest), "Invalid repository or image")?;
    delete(call, Some(digest), None)
}

/// An image that this leaves untagged stays, as it does until the night in the real registry.
pub fn delete_tag(call: &mut Call) -> Outcome {
    let (digest, tag): (String, String) = (call.field("digest")?, call.field("tag")?);
    let valid = is_digest(&digest) && !tag.is_empty() && consists_of(&tag, "._-");
    refuse_if(!valid, "Invalid repository, image or tag")?;
    delete(call, Some(digest), Some(tag))
}

/// Deletes the repository in the body, one image of it, or one tag of that.
fn delete(call: &mut Call, digest: Option<String>, tag: Option<String>) -> Outcome {
    let (project, repository) = (
        ready(call, "browse its images")?,
        call.field::<String>("repository")?,
    );
    refuse_if(
        project.shown.apps,
        "This project holds your apps' images and is managed by Cloider. Deleting an app deletes its images.",
    )?;
    check_repository(&repository)?;
    let is_meant = |one: &Artifact| {
        one.repository == repository
            && digest.as_ref().is_none_or(|digest| one.digest == *digest)
            && tag.as_ref().is_none_or(|tag| one.tags.contains(tag))
    };
    let is_lost = |own: &String| tag.as_ref().is_none_or(|tag| own == tag);
    let meant: Vec<_> = project
        .artifacts
        .iter()
        .filter(|one| is_meant(one))
        .collect();
    meant.first().ok_or_else(gone)?;
    let mut tags = meant.iter().flat_map(|one| &one.tags);
    refuse_if(
        tags.any(|own| is_lost(own) && project.protects(&repository, own)),
        "A tag immutability rule protects this tag. Disable the rule in the Policy tab to delete it.",
    )?;
    let (id, now) = (call.id(), call.now);
    let project = find_mut(&mut call.account.projects, id).ok_or_else(gone)?;
    if tag.is_some() {
        for artifact in project.artifacts.iter_mut().filter(|one| is_meant(one)) {
            artifact.tags.retain(|own| !is_lost(own));
        }
    } else {
        project.artifacts.retain(|one| !is_meant(one));
    }
    project.sample_size(now);
    success()
}
