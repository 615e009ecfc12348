//! The plan says what an apply will lose.

use serde_json::json;

use super::{plan_replacing, taint};
use crate::e2e::apps::{APP, image_app};
use crate::e2e::support::*;

const HOLDERS: [(&str, &str); 6] = [
    (CLUSTER, "its workloads"),
    (DATABASE, "all its backups"),
    (BUCKET, "every object in it"),
    (REGISTRY, "every image in it"),
    (DOMAIN, "all its DNS records"),
    (APP, "its builds"),
];

#[test]
fn a_replacement_that_terraform_asks_for_warns_like_any_other() {
    let project = project();
    let five = [cluster, database, bucket, registry, domain].map(|block| block(&[]));
    // Terraform drops the warnings of a `-replace`, so they go out with a later resource's plan.
    let addresses = HOLDERS.map(|(address, _)| address);
    let later = format!("depends_on = [{}]", addresses.join(", "));
    project.applies(five.concat() + &image_app("") + &key(&[&later]));

    let requested = plan_replacing(&project, &addresses);
    let destroyed = project.run(&["plan", "-destroy"]);
    taint(&project, &addresses);
    for (plan, cause) in [
        (requested, "`-replace` or `replace_triggered_by` asks"),
        (project.try_plan(), "It is tainted; `terraform untaint`"),
    ] {
        assert_eq!(plan.succeeds().text().matches(cause).count(), 6, "{plan}");
        for (_, lost) in HOLDERS {
            plan.says(lost);
        }
        plan.says("`cloider_bucket_policy`, `cloider_target` of it");
    }
    destroyed
        .succeeds()
        .says("This plan deletes the app api, and all that belongs to it")
        .says("`cloider_dns_record`, `cloider_domain_verification`, `cloider_target` of it");
}

#[test]
fn a_second_object_of_the_same_name_is_no_replacement() {
    let project = project();
    project.applies(cluster(&["count = 3"]));
    let plan = project.write(cluster(&["count = 6"])).plan();
    plan.says("3 to add").never_says("Warning");
}

#[test]
fn a_protected_database_that_grew_in_the_dashboard_is_told_its_plan() {
    let sized = |plan| database(&[plan, "deletion_protection = true"]);
    let project = project();
    project.applies(sized(r#"plan = "basic""#));
    let path = format!("/databases/{}/plan", project.id(DATABASE));
    project.dashboard("PUT", &path, json!({ "database_plan": "Plus" }));
    project.sandbox().settle();

    project
        .refuses(sized(r#"plan = "basic""#))
        .says(r#"`plan` is "plus" now"#)
        .says(r#"to keep the database, set `plan = "plus"`"#);
    project.write(sized(r#"plan = "plus""#)).assert_empty_plan();
}

#[test]
fn emptying_the_trusted_sources_warns() {
    let project = project();
    project
        .applies(database(&[r#"trusted_sources = ["203.0.113.0/24"]"#]))
        .never_says("Warning");
    project
        .applies(database(&["trusted_sources = []"]))
        .says("This plan cuts every client off from the database");
    assert_eq!(project.listed("/databases", "trusted_sources"), [json!([])]);
    project.plan().never_says("Warning");
}

#[test]
fn an_app_that_its_database_does_not_list_is_told_what_to_add() {
    let listing = |name: &str| {
        database(&[&format!("trusted_sources = [\"app-name:{name}\"]")])
            + &image_app("trusted_by = [cloider_database.main.id]")
    };
    let project = project();
    let advice = r#"Add "app-name:api" to it"#;
    project.applies(listing("apy")).says(advice);
    project.plan().says(advice);

    project.converges(listing("api")).never_says("Warning");
    let sources = &project.listed("/databases", "trusted_sources")[0];
    assert_eq!(sources[0]["code"], project.id(APP));
}
