//! What bucket keys and registry tokens share: a label, and the objects that they reach.

use super::Call;
use crate::reply::Problems;
use crate::status::{Resource, Status, find};

pub fn check_label(label: &str, problems: &mut Problems) {
    problems.add_if(label.trim().is_empty(), "label", "Name must not be empty");
    problems.add_if(
        label.chars().count() > 64,
        "label",
        "Name must not exceed 64 characters",
    );
}

/// The ids to store for a credential that reaches `all` objects, or else the `chosen` ones.
pub fn reach(
    call: &Call,
    all: bool,
    chosen: &[String],
    objects: &[impl Resource],
    noun: &str,
    problems: &mut Problems,
) -> Vec<String> {
    if all {
        return Vec::new();
    }
    let key = format!("{noun}s");
    let gone = |id: &String| {
        find(objects, id).is_none_or(|object| *object.status() == Status::Terminating)
    };
    problems.add_if(
        chosen.is_empty(),
        &key,
        format!("Choose at least one {noun}"),
    );
    problems.add_if(
        chosen.iter().any(gone),
        &key,
        format!("One of the {key} doesn't exist any more, reload and try again"),
    );
    let first_mentions = chosen
        .iter()
        .enumerate()
        .filter(|(index, id)| !chosen[..*index].contains(id));
    call.reordered(first_mentions.map(|(_, id)| id.clone()).collect())
}

/// Whether a credential is in a status in which it cannot be deleted.
pub fn is_busy(status: &Status) -> bool {
    matches!(status, Status::Creating | Status::Terminating)
}
