//! The images in a project. Only a push makes one.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::immutability::gone;
use super::{Project, page, ready};
use crate::api::Call;
use crate::api::names::consists_of;
use crate::reply::{Outcome, reject_if};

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
    let repositories = pushes.iter().map(|(name, times)| {
        json!({ "name": name, "artifact_count": times.len(), "pull_count": 0, "created_at": times.first(), "updated_at": times.last() })
    });
    page(call, "repositories", repositories.collect())
}

pub fn list(call: &mut Call) -> Outcome {
    let project = ready(call, "browse its images")?;
    let repository = call.query("repository");
    let valid = !repository.is_empty()
        && consists_of(&repository, "._-/")
        && !repository.contains(char::is_uppercase);
    reject_if(!valid, "repository", "Invalid repository")?;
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
