//! Changes to the scaffolded volume and database user that their examples do not make.

use std::path::Path;

use cloider_sandbox::{Document, Fault};
use harness::{Action, Project};
use serde_json::Value;

const VOLUME: &str = "cloider_volume.main";
const USER: &str = "cloider_database_user.main";
const ROTATE: &str = "rotateDatabaseUserPassword";

pub fn work(provider: &Path, document: &str) {
    let project = Project::new(provider);
    // The harness knows only the project's own document.
    project.allow_contract_violations();
    let document = Document::parse(document).unwrap();
    project.sandbox().serve_document(document);
    let apply = |cluster, size, version| {
        project.write(configuration(cluster, size, version));
        project.apply()
    };
    let held = |address, field: &str| {
        let (stored, id) = (project.sandbox().stored(), project.id(address));
        let mut objects = stored["objects"].as_array().unwrap().iter();
        objects.find(|one| one["id"] == id).unwrap()["fields"][field].clone()
    };
    let password = || project.resource(USER)["password"].clone();

    apply("cloider_cluster.two[0].id", 10, 1).succeeds();
    let (volume, first) = (project.id(VOLUME), password());
    assert_eq!(project.sandbox().count(ROTATE), 0);

    // The API attaches only a volume that is detached.
    apply("cloider_cluster.two[1].id", 20, 2).succeeds();
    assert_eq!(project.id(VOLUME), volume);
    assert_eq!(held(VOLUME, "size_gb"), 20);
    let (_, clusters) = project.sandbox().call("GET", "/clusters", Value::Null);
    let mut clusters = clusters.as_array().unwrap().iter();
    let second = clusters
        .find(|one| one["cluster_name"] == "number-1")
        .unwrap();
    assert_eq!(held(VOLUME, "cluster_id"), second["hashed_id"]);
    assert_ne!(password(), first);
    assert_eq!(password(), held(USER, "password"));

    let lost_answer = Fault::status(502).after().on(ROTATE);
    project.sandbox().inject(lost_answer).unwrap();
    apply("null", 20, 3)
        .fails()
        .says("Apply again to get another");
    assert_eq!(held(VOLUME, "cluster_id").as_str().unwrap_or_default(), "");
    assert_eq!(project.sandbox().count(ROTATE), 2);
    assert_eq!(password(), Value::Null);

    // Taking the change back does not bring back the old password.
    apply("null", 20, 2).succeeds();
    assert!(password().is_string());
    assert_eq!(password(), held(USER, "password"));

    project.write(configuration("null", 10, 2));
    let plan = project.plan();
    plan.assert_action(VOLUME, Action::Replace);
    assert!(
        plan.actions()
            .get(USER)
            .is_none_or(|one| *one == Action::NoOp)
    );
}

fn configuration(cluster: &str, size: u32, version: u32) -> String {
    format!(
        r#"
resource "cloider_cluster" "two" {{
  count = 2
  name  = "number-${{count.index}}"
}}

resource "cloider_volume" "main" {{
  name       = "data"
  size_gb    = {size}
  cluster_id = {cluster}
}}

resource "cloider_database" "main" {{
  name   = "orders"
  engine = "postgresql"
}}

resource "cloider_database_user" "main" {{
  database_id      = cloider_database.main.id
  name             = "reader"
  password_version = {version}
}}
"#
    )
}
