//! The configuration that the README starts with, through a plain `init` and mutual TLS.

use harness::Project;

#[test]
fn a_cluster_and_a_database_come_up_plan_empty_and_go() {
    let project = Project::builder(crate::BIN).needs_init().build();
    project.write(include_str!("../../examples/demo/main.tf"));
    project.init().succeeds();
    project.apply().succeeds().says("2 added");

    let cluster = project.id("cloider_cluster.staging");
    let database = project.resource("cloider_database.orders");
    assert_eq!(database["trusted_sources"][0], format!("cluster:{cluster}"));
    assert_eq!(database["status"], "Ready");
    project.assert_empty_plan();
    project.destroy().succeeds().says("2 destroyed");
}
