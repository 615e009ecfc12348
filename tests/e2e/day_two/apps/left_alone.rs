//! What the configuration leaves to others stays as they set it, even after the plan.

use harness::Feature;
use serde_json::json;

use crate::e2e::apps::{APP, git_app, image_app, live};
use crate::e2e::dashboard::assert_fields;
use crate::e2e::support::{SERVICE, Steps, TARGET, cluster, project, target};

#[test]
fn a_saved_plan_keeps_the_tag_and_the_scaling_that_were_set_since() {
    let project = project();
    let login = if project.cli().supports(Feature::WriteOnlyAttributes) {
        "image_username = \"ci\"\nimage_password_wo = \"secret\"\nimage_password_wo_version = 2"
    } else {
        "image_username = null"
    };
    project.applies(image_app(&login.replace("= 2", "= 1")));
    let sent = |operation: &str| {
        let mut requests = project.sandbox().requests().into_iter();
        requests
            .rfind(|one| one.operation == operation)
            .unwrap()
            .request_json()
    };
    for unset in [
        "replicas",
        "max_replicas",
        "cpu_threshold",
        "memory_threshold",
    ] {
        assert_eq!(sent("createApp").get(unset), None, "{unset}");
    }
    assert_eq!(live(&project)["memory_threshold"], 70);

    let changed = image_app(&format!("{login}\nhealth_check_path = \"/up\""));
    let (plan, path) = (
        project.write(changed).plan(),
        format!("/apps/{}", project.id(APP)),
    );
    project.dashboard(
        "POST",
        &format!("{path}/builds/image"),
        json!({ "tag": "v2" }),
    );
    project.dashboard(
        "PUT",
        &format!("{path}/settings"),
        json!({ "port": 80, "replicas": 4 }),
    );
    plan.apply().succeeds().never_says("Warning: The API");
    assert_fields(
        &live(&project),
        json!({ "image_tag": "v2", "version": "2", "replicas": 4, "health_check_path": "/up" }),
    );
    assert_eq!(
        sent("setAppSettings"),
        json!({ "port": 80, "start_command": "", "schedule": "", "health_check_path": "/up" })
    );
    project.assert_empty_plan();
}

#[test]
fn a_saved_plan_keeps_the_push_switch_and_what_it_is_told_to_ignore() {
    let project = project();
    let app = |branch, more: &str| {
        let ignored = "start_command = \"first\"\nlifecycle { ignore_changes = [start_command] }";
        git_app(branch, &format!("{ignored}\n{more}"))
    };
    project.applies(app("main", ""));
    let path = format!("/apps/{}", project.id(APP));
    let set_command = |command| {
        let settings = json!({ "port": 80, "start_command": command });
        project.dashboard("PUT", &format!("{path}/settings"), settings);
    };
    set_command("second");

    let plan = project.write(app("next", "replicas = 3")).plan();
    set_command("third");
    project.dashboard(
        "PUT",
        &format!("{path}/git"),
        json!({ "branch": "main", "auto_deploy": false }),
    );
    plan.apply().succeeds();
    assert_fields(
        &live(&project),
        json!({ "repo_branch": "next", "auto_deploy": false, "start_command": "third", "replicas": 3 }),
    );
}

#[test]
fn a_saved_plan_keeps_the_protocol_that_a_target_was_given_since() {
    let project = project();
    let routed = |port: &str| cluster(&[]) + &target(&[SERVICE, port]);
    project.applies(routed("port = 80"));
    let (plan, stored) = (
        project.write(routed("port = 81")).plan(),
        project.resource(TARGET),
    );
    let body = json!({
        "target_type": "Cluster", "cluster_id": stored["cluster_id"], "cluster_name": "staging",
        "namespace": "default", "service": "web", "port": 80, "path": "/", "target_path": "/",
        "protocol": "UDP", "domain_name": "shop.cloider.app",
    });
    project.dashboard("PUT", &format!("/targets/{}", project.id(TARGET)), body);
    plan.apply().succeeds();
    assert_fields(
        &project.sandbox().stored()["targets"][0]["shown"],
        json!({ "port": 81, "protocol": "UDP" }),
    );
}
