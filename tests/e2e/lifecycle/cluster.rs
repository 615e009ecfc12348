use std::time::Duration;

use harness::Action;
use serde_json::{Value, json};

use crate::e2e::support::*;

#[test]
fn a_cluster_is_created_paused_resumed_and_deleted() {
    let project = project_with(|config| config.provisioning_time = Duration::from_millis(300));
    project.converges(cluster(&[]));
    let (id, state) = (project.id(CLUSTER), project.resource(CLUSTER));
    let created_at = &project.listed("/clusters", "created_at")[0];
    assert_has(
        &state,
        json!({
            "name": "staging", "label": "staging", "version": "1.34",
            "status": "Ready", "paused": false, "timeouts": null,
            "created_at": format!("{}Z", &created_at.as_str().unwrap()[..19]),
        }),
    );
    let raw = project.dashboard("GET", &format!("/clusters/{id}/kubeconfig"), Value::Null);
    let host = format!("https://staging-{id}.cloider.com");
    let kube_config = &state["kube_config"];
    assert_has(
        kube_config,
        json!({ "raw": raw, "host": host, "token": null }),
    );
    for (part, ending) in [
        ("cluster_ca_certificate", "END CERTIFICATE-----\n"),
        ("client_certificate", "END CERTIFICATE-----\n"),
        ("client_key", "PRIVATE KEY-----\n"),
    ] {
        assert!(
            kube_config[part].as_str().unwrap().ends_with(ending),
            "{part}"
        );
    }

    for (paused, status) in [(true, "Paused"), (false, "Ready")] {
        project.applies(cluster(&[&format!("paused = {paused}")]));
        let expected = json!({ "id": id, "status": status, "kube_config": kube_config });
        assert_has(&project.resource(CLUSTER), expected);
        assert_eq!(project.listed("/clusters", "status"), [status]);
    }

    project.destroy().succeeds();
    let status = project.dashboard("GET", &format!("/clusters/{id}/status"), Value::Null);
    assert_eq!(status, "Terminated");
    let writes = [
        "createCluster",
        "pauseCluster",
        "resumeCluster",
        "deleteCluster",
    ];
    assert_eq!(project.take_writes(), writes);
}

#[test]
fn a_paused_cluster_stays_in_state_with_a_kubeconfig_that_the_api_withholds() {
    let project = project_reading(|readings| readings.kubeconfig_404 = true);
    let refetching = "provider \"cloider\" { refresh_credentials = true }\n".to_owned();
    project.applies(refetching + &cluster(&["paused = true"]));
    assert_eq!(project.take_writes(), ["createCluster", "pauseCluster"]);
    let before = project.resource(CLUSTER);
    assert!(before["kube_config"]["client_key"].is_string());

    project.refresh().succeeds();
    assert!(project.sandbox().count("getClusterKubeconfig") > 0);
    assert_eq!(project.resource(CLUSTER), before);
}

#[test]
fn a_kubeconfig_that_changes_on_resume_arrives_with_the_next_refresh() {
    let project = project_reading(|readings| readings.kubeconfig_changes_on_resume = true);
    project.applies(cluster(&["paused = true"]));
    let raw = || project.resource(CLUSTER)["kube_config"]["raw"].clone();
    let old = raw();

    project.applies(cluster(&[]));
    assert_eq!(raw(), old);
    project.refresh().succeeds();
    let path = format!("/clusters/{}/kubeconfig", project.id(CLUSTER));
    assert_eq!(raw(), project.dashboard("GET", &path, Value::Null));
    assert_ne!(raw(), old);
}

#[test]
fn an_update_leaves_the_kubeconfig_known_to_what_depends_on_it() {
    let project = project();
    let output = r#"
        output "kube_config" {
          value     = cloider_cluster.main.kube_config
          sensitive = true
        }"#;
    project.applies(cluster(&[]) + output);
    for change in ["paused = true", r#"timeouts = { update = "40m" }"#] {
        let plan = project.write(cluster(&[change]) + output).plan();
        plan.assert_action(CLUSTER, Action::Update);
        assert!(!plan.is_unknown(CLUSTER, "kube_config"), "{change}");
        let actions = &plan.json()["output_changes"]["kube_config"]["actions"];
        assert_eq!(*actions, json!(["no-op"]), "{change}");
    }
}

#[test]
fn an_imported_cluster_with_every_fixed_argument_set_plans_nothing() {
    let project = project();
    let body = json!({ "cluster_name": "staging", "cluster_version": "1.32" });
    let created = project.dashboard("POST", "/clusters", body);
    project.write(cluster(&[r#"version = "1.32""#]));
    project
        .import(CLUSTER, created["hashed_id"].as_str().unwrap())
        .succeeds();
    assert!(project.resource(CLUSTER)["kube_config"]["raw"].is_string());
    project.assert_empty_plan();

    let mut state = project.state();
    state["resources"][0]["instances"][0]["attributes"]["version"] = Value::Null;
    let unrefreshed = project.write_state(&state).run(&["plan", "-refresh=false"]);
    unrefreshed.succeeds().says("0 to destroy");

    let upgrade = project.write(cluster(&[r#"version = "1.33""#])).plan();
    upgrade
        .says("must be replaced")
        .says("The change of `version`");
}

#[test]
fn a_cluster_paused_or_deleted_in_the_dashboard_is_put_back() {
    let project = project();
    project.applies(cluster(&[]));
    let path = format!("/clusters/{}", project.id(CLUSTER));

    project.dashboard("POST", &format!("{path}/pause"), Value::Null);
    project.apply().succeeds();
    assert_eq!(project.listed("/clusters", "status"), ["Ready"]);

    project.dashboard("DELETE", &path, Value::Null);
    project.apply().succeeds();
    assert_eq!(
        project.take_writes(),
        ["createCluster", "resumeCluster", "createCluster"]
    );
    assert_eq!(
        project.listed("/clusters", "hashed_id"),
        [project.id(CLUSTER)]
    );
}
