use std::time::Duration;

use cloider_sandbox::Config;
use harness::{Cli, Feature, Peers, Project};
use serde_json::Value;

use harness::S3Server;
use harness::tools::SEAWEEDFS;

const BUCKET: &str = "shop-state";
const STATE: &str = "shop/terraform.tfstate";
const LOCK: &str = "shop/terraform.tfstate.tflock";

/// A new checkout of the project, set up as the guide says.
fn checkout(bootstrap: &Project) -> Project {
    let output = |name| bootstrap.output(name).as_str().unwrap().to_owned();
    let project = bootstrap.sibling();
    project
        .copy("examples/state-in-bucket/project", ".")
        .file("bucket.tfbackend", output("backend"))
        .env("AWS_ACCESS_KEY_ID", output("access_key"))
        .env("AWS_SECRET_ACCESS_KEY", output("secret_key"))
        .run(&["init", "-backend-config=bucket.tfbackend"])
        .succeeds();
    project
}

#[test]
fn a_bucket_stores_and_locks_state() {
    let Some(peers) = Peers::requested() else {
        return;
    };
    if !Cli::current().has(Feature::S3Lockfile) {
        return;
    }
    let s3 = S3Server::start(&peers.program(SEAWEEDFS), BUCKET);
    let config = Config {
        s3_endpoint: Some(s3.endpoint.clone()),
        s3_credentials: Some(s3.credentials.clone()),
        ..Config::default()
    };
    let bootstrap = Project::builder(crate::BIN).sandbox(config).build();
    bootstrap
        .copy("examples/state-in-bucket/bootstrap", ".")
        .env("TF_VAR_bucket", BUCKET)
        .apply()
        .succeeds();
    // Or the backend would go to another server than this test's.
    assert_eq!(
        bootstrap.resource("cloider_bucket.state")["endpoint"],
        s3.endpoint
    );
    let (mine, colleagues) = (checkout(&bootstrap), checkout(&bootstrap));

    // The apply holds the lock until the cluster is let through.
    let sandbox = bootstrap.sandbox();
    sandbox.configure(|config| config.provisioning_time = Duration::from_secs(3600));
    let mut apply = mine.start(&["apply", "-auto-approve"]);
    apply.wait_until(|| sandbox.count("createCluster") == 1);
    assert!(s3.object(LOCK).is_some());
    colleagues
        .try_plan()
        .fails()
        .says("Error acquiring the state lock");
    sandbox.settle();
    apply.wait().succeeds();

    assert_eq!(s3.object(LOCK), None);
    let stored: Value = serde_json::from_str(&s3.object(STATE).unwrap()).unwrap();
    assert_eq!(stored["resources"][0]["type"], "cloider_cluster");
    assert_eq!(mine.state(), Value::Null);
    colleagues.assert_empty_plan();
}
