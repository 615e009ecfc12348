//! `cloider_app`, and the databases beside it.

mod databases;
mod failures;
mod folders;
mod jobs;
mod sources;
mod variables;

use harness::Project;
use serde_json::Value;

use crate::e2e::dashboard::Dashboard;

pub const APP: &str = "cloider_app.api";

pub fn image_app(arguments: &str) -> String {
    app(&format!("image = \"nginx\"\nport = 80\n{arguments}"))
}

pub fn git_app(branch: &str, arguments: &str) -> String {
    app(&format!(
        "git_repository = \"acme/api\"\ngit_branch = {branch:?}\nport = 80\n{arguments}"
    ))
}

fn app(arguments: &str) -> String {
    format!("resource \"cloider_app\" \"api\" {{\nname = \"api\"\n{arguments}\n}}\n")
}

/// How many builds, redeploys and restarts the app has had.
pub fn deploys(project: &Project) -> [u32; 3] {
    let activity = project.sandbox().app_activity(&project.id(APP)).unwrap();
    [activity.builds, activity.redeploys, activity.restarts]
}

/// The app as the API shows it.
pub fn live(project: &Project) -> Value {
    Dashboard(project).get(&format!("/apps/{}", project.id(APP)))
}

fn variables(project: &Project, list: &str) -> Value {
    Dashboard(project).variables(&project.id(APP), list)
}
