//! Resolves `archive`, and the steps that upload it.

use super::declaration::{Declaration, Phase};
use super::placement::require;
use super::scope::Scope;
use super::steps;
use crate::model::{Attribute, Confirmation, Input, Origin, Resend};
use crate::overrides::{Archive, Mode, Step};
use crate::shape::Shape;
use crate::yaml::Location;

const UPLOADED: &str = "archive_uploaded";

/// The values that the runtime keeps for the requests of an upload.
pub const KEPT: [&str; 2] = ["archive_size", UPLOADED];

pub fn resolve(scope: &Scope, attributes: &[Attribute]) -> Option<Archive> {
    let Declaration { keys, location, .. } = scope.declaration;
    let (archive, location) = (keys.archive.as_ref()?, location.at("archive"));
    let names = [
        ("folder", Some(&archive.folder)),
        ("digest", Some(&archive.digest)),
        ("trigger", archive.trigger.as_ref()),
    ];
    for (key, name) in names {
        let name = name.map(std::slice::from_ref).unwrap_or_default();
        scope.names(name, &scope.visible_names(), &location.at(key));
        let Some(attribute) = attributes.iter().find(|one| name.contains(&one.name)) else {
            continue;
        };
        let (fits, need) = match (key, &attribute.origin, attribute.mode) {
            ("digest", origin, mode) => (
                matches!(origin, Origin::Object) && mode == Mode::Computed,
                "a computed attribute that the object shows",
            ),
            (_, origin, mode) => (
                matches!(origin, Origin::Local) && mode == Mode::Optional,
                "an optional argument that the API does not have",
            ),
        };
        if !fits {
            location
                .at(key)
                .mistake(format!("`{key}` must name {need}"));
        }
    }
    for phase in [Phase::Prepare, Phase::Update] {
        let steps = scope.declaration.steps(phase);
        if steps.iter().all(|(step, _)| step.confirm.is_none()) {
            let phase = phase.key();
            location.mistake(format!(
                "no step of `{phase}` uploads the archive; give one `confirm`"
            ));
        }
    }
    Some(archive.clone())
}

/// The request that follows the upload of a step.
pub fn confirmation(
    scope: &Scope,
    keys: &Step,
    phase: Phase,
    location: &Location,
) -> Option<Confirmation> {
    let (operation, archive) = (
        keys.confirm.as_ref()?,
        scope.declaration.keys.archive.as_ref(),
    );
    require(location, "confirm", archive.is_some(), "`archive`");
    let (folder, digest) = (&archive?.folder, &archive?.digest);
    let is_update = phase == Phase::Update;
    if !keys.when.contains_key(folder) {
        location.mistake(format!(
            "a step that uploads needs `when: {{ {folder}: \"*\" }}`"
        ));
    }
    if is_update && (keys.follow.is_none() || keys.on != std::slice::from_ref(digest)) {
        location.mistake(format!(
            "an update that uploads needs `on: [{digest}]`, and a job to `follow`"
        ));
    }
    let mut step = steps::retry(scope, operation, &location.at("confirm"))?;
    step.resend = Resend::Freely;
    let mut sources = step.body.iter().flat_map(|field| &field.sources);
    Some(Confirmation {
        tells_failure: sources.any(|one| matches!(one, Input::Attribute(name) if name == UPLOADED)),
        step,
    })
}

/// The field in which a job names its archive, which is the one that the object has for that.
pub fn field_of_job(scope: &Scope, job: &Shape) -> Option<String> {
    let digest = &scope.declaration.keys.archive.as_ref()?.digest;
    let field = scope.drafts.by_name.get(digest)?.fields.first()?;
    job.find(field).map(|_| field.clone())
}
