//! A database that trusts the app which uses it, and restores.

use std::time::Duration;

use harness::Project;
use serde_json::{Value, json};

use super::{APP, deploys, image_app, variables};
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields, column};

const DATABASE: &str = "cloider_database.orders";

fn database(trusted_sources: &str) -> String {
    format!(
        r#"
        resource "cloider_database" "orders" {{
          name            = "orders"
          engine          = "postgresql"
          trusted_sources = [{trusted_sources}]
        }}
        "#
    )
}

fn client() -> String {
    image_app(
        r#"
        secret_env = { DATABASE_URL = cloider_database.orders.private_uri }
        trusted_by = [cloider_database.orders.id]
        "#,
    )
}

fn trusted(project: &Project) -> Vec<String> {
    let shown = Dashboard(project).get(&format!("/databases/{}", project.id(DATABASE)));
    column(&shown["trusted_sources"], "code")
}

#[test]
fn an_app_and_the_database_that_trusts_only_it_come_up_in_one_apply() {
    let project = Project::new(BIN);
    project.write(database(r#""app-name:api""#) + &client());
    project.apply().succeeds();
    project.assert_empty_plan();

    assert_eq!(trusted(&project), [project.id(APP)]);
    assert_eq!(deploys(&project), [1, 0, 0]);
    assert_eq!(
        variables(&project, "env")["DATABASE_URL"],
        project.resource(DATABASE)["private_uri"],
    );
    let requests = project.sandbox().requests();
    let position = |operation| requests.iter().position(|one| one.operation == operation);
    let created = &requests[position("createDatabase").unwrap()];
    assert_eq!(created.request_json()["trusted_sources"], json!([]));
    assert!(position("setDatabaseTrustedSources").unwrap() < position("listBuilds").unwrap());

    let first = project.id(APP);
    let replace = ["apply", "-auto-approve", "-replace", APP];
    project.run(&replace).succeeds();
    assert_ne!(project.id(APP), first);
    assert_eq!(trusted(&project), [project.id(APP)]);
    project.assert_empty_plan();
    project.destroy().succeeds().says("2 destroyed");
}

#[test]
fn the_app_stays_trusted_through_changes_to_the_list_from_either_side() {
    let project = Project::new(BIN);
    project.write(database(r#""app-name:api""#) + &client());
    project.apply().succeeds();

    let path = format!("/databases/{}/trusted-sources", project.id(DATABASE));
    Dashboard(&project).put(&path, json!({ "trusted_sources": [] }));
    project.apply().succeeds();
    assert_eq!(trusted(&project), [project.id(APP)]);

    project.write(database(r#""app-name:api", "203.0.113.0/24""#) + &client());
    project.apply().succeeds().says("1 changed");
    let mut expected = [project.id(APP), "203.0.113.0/24".into()];
    expected.sort();
    assert_eq!(trusted(&project), expected);
    project.assert_empty_plan();
    assert_eq!(deploys(&project), [1, 0, 0]);
}

#[test]
fn apps_that_join_one_database_together_all_end_up_trusted() {
    let project = Project::new(BIN);
    let apps = client().replace("name = \"api\"", "count = 4\nname = \"api-${count.index}\"");
    project.write(database(r#"for n in range(4) : "app-name:api-${n}""#) + &apps);
    project.apply().succeeds();
    let ids = column(&Dashboard(&project).get("/apps"), "hashed_id");
    assert_eq!((ids.len(), trusted(&project)), (4, ids));
    project.assert_empty_plan();
}

fn copy(address: &str, arguments: &str, point_in_time: &str) -> String {
    format!(
        r#"
        resource "cloider_database" "{address}" {{
          name            = "orders"
          trusted_sources = ["203.0.113.0/24"]
          {arguments}
          restore_from = {{
            database_id   = data.cloider_database.source.id
            point_in_time = {point_in_time}
          }}
        }}
        "#
    )
}

fn project_with_source() -> (Project, String) {
    let project = Project::new(BIN);
    let id = Dashboard(&project).database("orders", json!([]));
    project.sandbox().advance(Duration::from_secs(3600));
    let source = format!(
        r#"
        data "cloider_database" "source" {{ id = "{id}" }}
        data "cloider_database_recovery_window" "source" {{ database_id = "{id}" }}
        "#
    );
    project.file("source.tf", source);
    (project, id)
}

#[test]
fn a_database_is_restored_from_the_latest_data_or_a_point_in_time() {
    let (project, source) = project_with_source();
    let earliest = "data.cloider_database_recovery_window.source.earliest";
    let larger = "engine = \"postgresql\"\nlabel = \"rehearsal\"\nplan = \"basic\"";
    project.write(
        copy("latest", "engine = \"postgresql\"", "null")
            + &copy("earlier", larger, &format!("timeadd({earliest}, \"10m\")")),
    );
    project.apply().succeeds();
    project.assert_empty_plan();

    let sandbox = project.sandbox();
    assert_eq!(sandbox.count("createDatabase"), 0);
    let request_for = |name: &str| -> Value {
        let id = Some(project.id(&format!("cloider_database.{name}")));
        let made = sandbox.requests().into_iter().find(|one| one.created == id);
        made.unwrap().request_json()
    };
    assert_eq!(request_for("latest")["latest"], true);
    let earlier = project.resource("cloider_database.earlier");
    let time = &earlier["restore_from"]["point_in_time"];
    assert_eq!(&request_for("earlier")["target_time"], time);

    let dashboard = Dashboard(&project);
    assert_fields(
        &project.resource("cloider_database.latest"),
        json!({ "user": "owner", "plan": "starter", "password": dashboard.password(&source) }),
    );
    let shown = dashboard.get(&format!(
        "/databases/{}",
        project.id("cloider_database.earlier")
    ));
    assert_fields(
        &shown,
        json!({ "database_label": "rehearsal", "database_plan": "Basic" }),
    );
    assert_eq!(
        column(&shown["trusted_sources"], "code"),
        ["203.0.113.0/24"]
    );
}

#[test]
fn a_restore_that_cannot_give_what_is_configured_makes_nothing() {
    let (project, _) = project_with_source();
    project.write(copy("copy", "engine = \"mysql\"", "null"));
    project.try_plan().fails().says("`engine`");

    let too_early = "\"2001-01-01T00:00:00Z\"";
    project.write(copy("copy", "engine = \"postgresql\"", too_early));
    project.apply().fails().says("Pick a point in time between");
    let databases = Dashboard(&project).get("/databases");
    assert_eq!(column(&databases, "database_label"), ["orders"]);
}
