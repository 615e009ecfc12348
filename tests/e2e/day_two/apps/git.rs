//! An app whose repository or connection changes, or whose name predates the rules.

use serde_json::json;

use crate::e2e::apps::{APP, git_app, image_app, live};
use crate::e2e::dashboard::assert_fields;
use crate::e2e::support::{Steps, assert_blames, project};

#[test]
fn a_renamed_repository_or_a_lost_connection_is_a_warning() {
    let project = project();
    let (sandbox, old) = (project.sandbox(), git_app("main", ""));
    project.applies(&old).never_says("Warning: The app");
    let id = project.id(APP);
    sandbox
        .rename_repository("acme/api", "acme/service")
        .unwrap();
    sandbox.push_to_repository("acme/service").unwrap();

    // The second apply starts from a state that has the new name.
    for arguments in ["", "replicas = 3"] {
        (project.applies(git_app("main", arguments)))
            .says("Set `git_repository = \"acme/service\"`")
            .says("0 destroyed");
    }
    sandbox.reconnect_git("github");
    (project.applies(old.replace("acme/api", "acme/service")))
        .says("No changes")
        .says("git connection is gone")
        .never_says("Set `git_repository");
    assert_fields(&live(&project), json!({ "hashed_id": id, "replicas": 3 }));

    let other = old.replace("acme/api", "acme/web");
    project
        .write(other)
        .try_plan()
        .succeeds()
        .says("must be replaced");
}

#[test]
fn a_gitlab_project_that_the_list_leaves_out_is_given_by_its_id() {
    let project = project();
    project.sandbox().truncate_repositories(1);
    let web = |more: &str| {
        git_app("main", &format!("git_provider = \"gitlab\"\n{more}"))
            .replace("acme/api", "acme/web")
    };
    (project.write(web("")).apply().fails())
        .says("truncated")
        .says("Set `git_project_id`");
    project.converges(web("git_project_id = 102"));
    assert_eq!(live(&project)["repo_full_name"], "acme/web");
}

#[test]
fn a_name_from_before_the_present_limit_still_plans() {
    let project = project();
    let name = "a".repeat(60);
    let long = image_app("").replace("name = \"api\"", &format!("name = {name:?}"));
    project.refuses(&long).says("50");
    project.applies(image_app(""));
    project
        .sandbox()
        .rename_app(&project.id(APP), &name)
        .unwrap();
    project.write(long).assert_empty_plan();
}

#[test]
fn a_source_that_cannot_be_fetched_is_named() {
    let project = project();
    let output = project.write(git_app("missing", "")).apply();
    (output.fails()).says(r#"`git_repository = "acme/api"` with `git_branch = "missing"`"#);
    assert_blames(&output, r#"git_repository = "acme/api""#);
}
