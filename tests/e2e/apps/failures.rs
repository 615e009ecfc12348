use harness::Project;
use serde_json::{Value, json};

use super::{APP, deploys, git_app, image_app, live, variables};
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields, column};
use crate::e2e::support::{Steps, objection};

fn newest_build(project: &Project) -> Value {
    Dashboard(project).get(&format!("/apps/{}/builds", project.id(APP)))[0].take()
}

/// The API stores the change and the app stays `Ready`, so only the build tells of the failure.
fn a_failed_build_is_offered_again(before: &str, after: &str, argument: &str) {
    let project = Project::new(BIN);
    project.write(before).apply().succeeds();
    let log: String = (1..=500).map(|line| format!("step {line}.\n")).collect();
    let sandbox = project.sandbox();
    sandbox.fail_next_build("The app ran out of memory", &log);

    (project.write(after).apply().fails())
        .says("The app ran out of memory")
        .says("step 499. step 500.")
        .never_says("step 1.");
    assert_fields(
        &live(&project),
        json!({ "status": "Ready", "version": "1" }),
    );
    assert!(!project.is_tainted(APP));

    (project.apply().succeeds())
        .says("did not go live")
        .says(&format!("~ {argument}"))
        .says("0 added, 1 changed");
    // The change may go live as a new build or as another attempt at the failed one.
    assert_eq!(deploys(&project), [3, 0, 0]);
    assert_fields(
        &newest_build(&project),
        json!({ "status": "Ready", "version": live(&project)["version"] }),
    );
    project.assert_empty_plan();
}

#[test]
fn a_tag_whose_build_failed_is_offered_again() {
    let tagged = |tag: &str| image_app(&format!("image_tag = {tag:?}"));
    a_failed_build_is_offered_again(&tagged("1.0"), &tagged("2.0"), "image_tag");
}

#[test]
fn a_branch_whose_build_failed_is_offered_again() {
    a_failed_build_is_offered_again(&git_app("main", ""), &git_app("next", ""), "git_branch");
}

#[test]
fn a_build_argument_whose_build_failed_is_offered_again() {
    let with = |value: u32| git_app("main", &format!("build_args = {{ VERSION = {value} }}"));
    a_failed_build_is_offered_again(&with(1), &with(2), "build_args");
}

#[test]
fn a_start_command_whose_build_failed_is_offered_again() {
    let with = |command: &str| {
        git_app("main", &format!("start_command = {command:?}")).replace("acme/api", "acme/web")
    };
    a_failed_build_is_offered_again(&with("npm start"), &with("npm run serve"), "start_command");
}

#[test]
fn a_new_branch_is_still_built_after_an_earlier_step_of_the_same_apply_was_refused() {
    let project = Project::new(BIN);
    project.write(git_app("main", "")).apply().succeeds();
    project.inject(objection("_", "Not today.").on("setAppBuildArgs"));
    project.write(git_app("next", "build_args = { VERSION = 2 }"));
    project.apply().fails().says("Not today.");

    // The rebuild of the old branch fails, which the build of the new one makes up for.
    project.sandbox().fail_next_build("Image build failed", "");
    project.apply().succeeds();
    assert_fields(
        &newest_build(&project),
        json!({ "status": "Ready", "commit_message": "Work on next" }),
    );
}

#[test]
fn going_back_after_a_failed_build_puts_the_old_tag_back() {
    let project = Project::new(BIN);
    let working = image_app("image_tag = \"1.0\"");
    project.write(&working).apply().succeeds();
    (project.write(image_app("image_tag = \"broken\"")).apply())
        .fails()
        .says("error: this version is broken");

    project.write(&working).apply().succeeds();
    assert_fields(
        &live(&project),
        json!({ "image_tag": "1.0", "version": "1" }),
    );
    project.assert_empty_plan();
}

#[test]
fn a_failed_build_does_not_show_the_secrets_in_its_log() {
    let project = Project::new(BIN);
    let log = "connecting with hidden-value\nrefused\n";
    project.sandbox().fail_next_build("Deploy failed", log);
    project.write(image_app("secret_env = { TOKEN = \"hidden-value\" }"));
    (project.apply().fails())
        .says("Deploy failed")
        .says("connecting with")
        .never_says("hidden-value");
    assert!(project.is_tainted(APP));
}

#[test]
fn a_create_that_half_succeeds_keeps_the_app_in_state() {
    type Mishap = fn(&cloider_sandbox::Sandbox);
    let cases: [(Mishap, &str); 2] = [
        (|it| it.fail_next_app_env(), "could not be saved"),
        (|it| it.fail_next_app_start(), "could not be started"),
    ];
    for (mishap, message) in cases {
        let project = Project::new(BIN);
        let apps = || column(&Dashboard(&project).get("/apps"), "hashed_id");
        mishap(project.sandbox());
        project.write(image_app("env = { A = \"1\" }"));
        project.apply().fails().says(message);
        assert_eq!(apps(), [project.id(APP)]);

        project.apply().succeeds();
        assert_eq!(apps(), [project.id(APP)]);
        assert_eq!(variables(&project, "env"), json!({ "A": "1" }));
        assert_eq!(deploys(&project), [1, 0, 0]);
    }
}

#[test]
fn a_source_that_cannot_be_fetched_makes_no_app() {
    let project = Project::new(BIN);
    let unknown_project = git_app("main", "git_provider = \"gitlab\"").replace("acme/", "other/");
    for (configuration, message) in [
        (git_app("missing", ""), "its branch could not be found"),
        (unknown_project, "other/api"),
    ] {
        project.write(configuration).apply().fails().says(message);
    }
    assert_eq!(project.sandbox().count("createApp"), 0);
    assert!(project.addresses().is_empty());
}
