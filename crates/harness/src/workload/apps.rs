//! Apps, in a file of their own, so that they can join any other work.

use std::time::Duration;

use crate::Project;

/// Configures ten apps from an image, each with so many secrets.
pub fn ten(project: &Project, secrets: usize) {
    project.file(
        "apps.tf",
        format!(
            r#"resource "cloider_app" "each" {{
              count      = 10
              name       = "app-${{count.index}}"
              image      = "nginx"
              port       = 80
              secret_env = {{ for key in range({secrets}) : "KEY_${{key}}" => "hidden-${{key}}" }}
            }}"#
        ),
    );
}

/// Configures ten new apps from an image, each of which builds for `time`.
pub fn ten_building(project: &Project, time: Duration) {
    (project.sandbox()).configure(|config| config.provisioning_time = time);
    ten(project, 0);
    project.write("");
}
