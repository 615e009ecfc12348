//! Replacing anything brings back, in the same apply, what the API deletes with it.

use harness::Project;
use serde_json::{Value, json};

use super::{apply_replacing, taint};
use crate::e2e::apps::{APP, image_app};
use crate::e2e::dashboard::{Dashboard, column};
use crate::e2e::support::*;

fn routes(project: &Project, domain: &str, field: &str) -> Vec<Value> {
    project.listed(&format!("/targets?domain_name={domain}"), field)
}

#[test]
fn a_renamed_app_or_bucket_keeps_its_route() {
    let site = [
        "domain = cloider_domain.site.name",
        "bucket_id = cloider_bucket.main.id",
    ];
    let hcl = image_app("")
        + &target(&["app_id = cloider_app.api.id"])
        + &bucket(&["public = true", "website = true"])
        + &resource("cloider_domain.site", &[r#"name = "site.cloider.app""#])
        + &resource("cloider_target.site", &site);
    let project = project();
    project.applies(&hcl);
    let before = [APP, BUCKET].map(|address| project.id(address));

    let renamed = hcl.replace("name = \"api\"", "name = \"shop\"");
    project
        .converges(renamed.replace("\"assets\"", "\"pages\""))
        .says("Cloider also deletes each `cloider_target` of it");
    let (app, bucket) = (project.id(APP), project.id(BUCKET));
    assert!(!before.contains(&app) && !before.contains(&bucket));
    assert_eq!(routes(&project, "shop.cloider.app", "app_id"), [app]);
    assert_eq!(routes(&project, "site.cloider.app", "bucket_id"), [bucket]);
    assert_eq!(
        routes(&project, "shop.cloider.app", "hashed_id"),
        [project.id(TARGET)]
    );
}

#[test]
fn a_route_that_moves_keeps_its_target_unless_the_old_app_goes_first() {
    let second = image_app("").replace("\"api\"", "\"next\"");
    let to = |app: &str| target(&[&format!("app_id = cloider_app.{app}.id")]);
    let project = project();
    project.applies(image_app("") + &second + &to("api"));
    let target = project.id(TARGET);
    project.take_writes();

    project.applies(image_app("") + &second + &to("next"));
    assert_eq!(project.take_writes(), ["updateTarget"]);
    assert_eq!(project.id(TARGET), target);

    project.converges(image_app("") + &to("api"));
    assert_eq!(
        routes(&project, "shop.cloider.app", "app_id"),
        [project.id(APP)]
    );
}

/// A domain's id is its name, so no argument of its records and targets changes.
#[test]
fn a_domain_that_is_made_anew_gets_its_records_and_targets_again() {
    let verified = ["domain = cloider_domain.main.name"];
    let route = [
        "domain = cloider_domain_verification.main.domain",
        "app_id = cloider_app.api.id",
    ];
    let project = project();
    project.applies(
        domain(&[])
            + &record(RECORD, "TXT", "mail", &["v=spf1 -all"])
            + &resource("cloider_domain_verification.main", &verified)
            + &image_app("")
            + &resource(TARGET, &route),
    );
    let is_whole = |old_record: &str| {
        let records = Dashboard(&project).get("/domains/example.com/dns-records");
        assert!(column(&records, "record_value").contains(&"v=spf1 -all".to_owned()));
        assert_ne!(project.id(RECORD), old_record);
        assert_eq!(routes(&project, "example.com", "app_id"), [project.id(APP)]);
    };

    let record = project.id(RECORD);
    apply_replacing(&project, &[DOMAIN]).succeeds();
    is_whole(&record);

    let record = project.id(RECORD);
    taint(&project, &[DOMAIN]);
    project.apply().succeeds().says("It is tainted");
    is_whole(&record);
    project.assert_empty_plan();
}

#[test]
fn what_lists_a_replaced_object_lists_its_successor() {
    let scoped = [r#"label = "ci""#, "buckets = [cloider_bucket.main.id]"];
    let object = [
        "bucket_id = cloider_bucket.main.id",
        r#"key = "a.txt""#,
        r#"content = "a""#,
    ];
    let project = project();
    project.applies(
        bucket(&[])
            + &resource(KEY, &scoped)
            + &resource("cloider_bucket_object.main", &object)
            + &registry(&[])
            + &token(&[])
            + &cluster(&[])
            + &target(&[SERVICE, "port = 80"])
            + &database(&[r#"trusted_sources = ["cluster:${cloider_cluster.main.id}"]"#]),
    );
    apply_replacing(&project, &[BUCKET, REGISTRY, CLUSTER]).succeeds();

    let [bucket, registry, cluster] = [BUCKET, REGISTRY, CLUSTER].map(|one| project.id(one));
    assert_eq!(project.listed("/bucket-keys", "buckets"), [json!([bucket])]);
    assert!(project.sandbox().object(&bucket, "a.txt").is_some());
    assert_eq!(
        project.listed("/registry/tokens", "projects"),
        [json!([registry])]
    );
    assert_eq!(
        routes(&project, "shop.cloider.app", "cluster_id"),
        [&*cluster]
    );
    let sources = &project.listed("/databases", "trusted_sources")[0];
    assert_eq!(column(sources, "code"), [cluster]);
    project.assert_empty_plan();
}
