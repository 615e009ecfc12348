//! A bucket's policy, lifecycle rules and objects.

mod objects;
mod settings;
mod successors;

use cloider_sandbox::Readings;
use harness::Project;

use crate::e2e::dashboard::{Dashboard, project_under};

/// A project with the bucket `files`, whose id it gives and has as `local.bucket`.
fn project_with_bucket(readings: Readings) -> (Project, String) {
    let project = project_under(readings);
    let bucket = Dashboard(&project).bucket("files");
    project.file("bucket.tf", format!("locals {{ bucket = {bucket:?} }}"));
    (project, bucket)
}
