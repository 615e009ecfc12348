use base64::prelude::{BASE64_STANDARD, Engine};
use cloider_sandbox::Config;
use harness::tools::{HELM_PROVIDER, KUBERNETES_PROVIDER};
use harness::{Action, Cli, Feature, Peers, Project};
use serde_json::Value;

use super::kube_server::KubeServer;

const CLUSTER: &str = "cloider_cluster.main";
const DATABASE: &str = "cloider_database.orders";

fn example(peers: &Peers, kube: &KubeServer, variant: &str) -> Project {
    let project = Project::builder(crate::BIN)
        .plugin(peers.plugin(KUBERNETES_PROVIDER))
        .plugin(peers.plugin(HELM_PROVIDER))
        .sandbox(Config {
            kubeconfig: Some(kube.kubeconfig.clone()),
            ..Config::default()
        })
        .build();
    project
        .copy(format!("examples/kubernetes/{variant}"), ".")
        .copy("examples/kubernetes/chart", "../chart")
        // Given no host, both providers would try port 80 of this machine.
        .env("KUBE_HOST", project.api_url());
    project
}

/// Checks what Kubernetes holds, and returns the database's password.
fn assert_handed_over(project: &Project, kube: &KubeServer) -> String {
    let path = format!("/database/password?id={}", project.id(DATABASE));
    let (status, password) = project.sandbox().call("GET", &path, Value::Null);
    assert_eq!(status, 200);
    let password = password.as_str().unwrap();
    let secret = kube.get("namespaces/shop/secrets/database");
    assert_eq!(secret["data"]["password"], BASE64_STANDARD.encode(password));

    let settings = kube.get("namespaces/shop/configmaps/shop");
    assert_eq!(
        settings["data"]["databaseHost"],
        project.resource(DATABASE)["private_host"]
    );
    assert_eq!(project.resource("helm_release.shop")["status"], "deployed");
    password.to_owned()
}

fn assert_destroys(project: &Project, kube: &KubeServer) {
    project.destroy().succeeds();
    assert_eq!(kube.get("namespaces/shop")["reason"], "NotFound");
    assert_eq!(project.sandbox().count("deleteCluster"), 1);
}

#[test]
fn one_apply_fills_a_new_cluster_and_pausing_keeps_its_credentials_known() {
    let Some(peers) = Peers::requested() else {
        return;
    };
    let kube = KubeServer::start(&peers);
    let project = example(&peers, &kube, "stored");
    project.apply().succeeds();
    assert_handed_over(&project, &kube);
    let credentials = project.resource(CLUSTER)["kube_config"].clone();
    assert_eq!(credentials["client_key"], kube.client_key);

    let pause = project.env("TF_VAR_paused", "true").plan();
    assert_eq!(pause.actions(), [(CLUSTER, Action::Update)].into());
    assert!(!pause.is_unknown(CLUSTER, "kube_config"));
    assert_eq!(pause.after(CLUSTER)["kube_config"], credentials);
    pause.apply().succeeds();
    assert_eq!(project.resource(CLUSTER)["status"], "Paused");

    // The guide's way to resume, since a paused cluster cannot answer a refresh.
    let resume = ["apply", "-auto-approve", "-target", CLUSTER];
    project.env_remove("TF_VAR_paused").run(&resume).succeeds();
    project.assert_empty_plan();
    assert_destroys(&project, &kube);
}

#[test]
fn ephemeral_credentials_reach_kubernetes_but_neither_state_nor_a_saved_plan() {
    let Some(peers) = Peers::requested() else {
        return;
    };
    if !Cli::current().has(Feature::WriteOnlyAttributes) {
        return;
    }
    let kube = KubeServer::start(&peers);
    let project = example(&peers, &kube, "ephemeral");
    let first = project.plan();
    first.apply().succeeds();
    let password = assert_handed_over(&project, &kube);
    // Only now do the credentials exist while a plan is made.
    let second = project.plan();
    second.says("No changes.");

    let secrets = [
        ("password", password.as_str()),
        ("encoded password", &BASE64_STANDARD.encode(&password)),
        ("client key", kube.client_key.lines().nth(1).unwrap()),
        (
            "encoded client key",
            &BASE64_STANDARD.encode(&kube.client_key)[40..100],
        ),
        ("kubeconfig", "client-key-data"),
    ];
    for (place, text) in [
        ("state", project.state().to_string()),
        ("first plan", first.unpacked()),
        ("second plan", second.unpacked()),
    ] {
        assert!(
            text.contains("cloider_database"),
            "the {place} is unreadable"
        );
        for (name, secret) in secrets {
            assert!(!text.contains(secret), "the {place} holds the {name}");
        }
    }
    assert_destroys(&project, &kube);
}
