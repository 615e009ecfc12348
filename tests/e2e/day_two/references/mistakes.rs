//! A wrong reference gets an error on its argument, with the value and the remedy.

use harness::Feature;
use serde_json::Value;

use crate::e2e::apps::image_app;
use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::*;

fn block(kind: &str, arguments: &[&str]) -> String {
    resource(&format!("cloider_{kind}.wrong"), arguments)
}

#[test]
fn a_name_where_an_id_belongs_is_refused_at_plan() {
    let project = project();
    let bucket = Dashboard(&project).bucket("assets");
    let lines = [
        r#"bucket_id = "assets""#,
        r#"buckets = ["assets"]"#,
        "registry_id = cloider_registry.main.name",
        "projects = [cloider_registry.main.name]",
        "app_id = cloider_app.api.name",
        "trusted_by = [cloider_database.main.name]",
        r#"trusted_sources = ["cluster:${cloider_cluster.main.name}"]"#,
    ];
    let selectors = r#"repositories = { match = "matching", patterns = ["a"] }
        tags = { match = "matching", patterns = ["b"] }"#;
    let worker = "name = \"worker\"\nimage = \"nginx\"\nport = 80";
    let refusal = project.refuses(
        [registry, database, cluster].map(|one| one(&[])).concat()
            + &image_app("")
            + &block("bucket_object", &[lines[0], "key = \"a\"\ncontent = \"a\""])
            + &block("bucket_key", &[lines[1], r#"label = "ci""#])
            + &block("registry_immutability_rule", &[lines[2], selectors])
            + &block("registry_token", &[lines[3], r#"label = "ci""#])
            + &target(&[lines[4]])
            + &block("app", &[lines[5], worker])
            + &block(
                "database",
                &[lines[6], "name = \"b-db\"\nengine = \"mysql\""],
            ),
    );
    for line in lines {
        assert_blames(&refusal, line);
    }
    let advice = "which is a name where an id belongs. Use the `.id` of";
    assert_eq!(refusal.text().matches(advice).count(), lines.len());
    refusal
        .says(r#"`bucket_id` has "assets""#)
        .says(&format!("this bucket's is {bucket:?}"));
}

#[test]
fn an_object_that_the_account_lacks_warns_at_plan_and_stops_the_apply_before_any_write() {
    let project = project();
    let domain = r#"domain = "example.org""#;
    let txt = "type = \"TXT\"\nvalues = [\"a\"]\nttl = 300";
    project.write(
        block("dns_record", &[domain, txt])
            + &block("domain_verification", &[domain])
            + &block("target", &[domain, r#"app_id = "gone""#])
            + &image_app(r#"trusted_by = ["gone"]"#),
    );
    project.plan().says("As it is, the apply will fail.");
    let failed = project.apply();
    let missing =
        r#"`domain` has "example.org", and the account has no such domain. Add a `cloider_domain`"#;
    failed.fails().says(missing);
    assert_eq!(
        failed.stderr.matches("No such domain").count(),
        3,
        "{failed}"
    );
    assert_blames(&failed, domain);
    assert_blames(&failed, r#"trusted_by = ["gone"]"#);
    assert_eq!(project.take_writes(), [""; 0]);
    project.destroy().succeeds();
}

#[test]
fn a_data_source_blames_the_reference() {
    let project = project();
    Dashboard(&project).registry("images");
    let line = r#"registry_id = "images""#;
    let image = block(
        "registry_image",
        &[line, "repository = \"api\"\ntag = \"v1\""],
    );
    let refusal = project.refuses(image.replacen("resource", "data", 1));
    assert_blames(refusal.says("a name where an id belongs"), line);
}

#[test]
fn an_action_blames_the_reference() {
    let project = project();
    if !project.cli().has(Feature::Actions) {
        return;
    }
    let restart = "action \"cloider_restart_app\" \"api\" {\nconfig {\napp_id = \"api\"\n}\n}\n";
    project.applies(image_app("") + restart);
    let invoke = "-invoke=action.cloider_restart_app.api";
    (project.run(&["apply", "-auto-approve", invoke]).fails())
        .says(r#"`app_id` has "api", which is a name where an id belongs"#);
}

#[test]
fn a_refusal_that_speaks_of_the_dashboard_is_put_in_terms_of_the_configuration() {
    let project = project();
    let to_bucket = "bucket_id = cloider_bucket.main.id";
    let unverified = "domain = cloider_domain.main.name";
    project.write(
        bucket(&[])
            + &target(&[to_bucket])
            + &domain(&[])
            + &image_app("")
            + &block("target", &[unverified, "app_id = cloider_app.api.id"]),
    );
    let failed = project.apply();
    failed
        .fails()
        .says("`website = true`")
        .says("`cloider_domain_verification`")
        .never_says("Settings")
        .never_says("domain page");
    assert_blames(&failed, to_bucket);
    assert_blames(&failed, unverified);
    let targets = project.listed("/targets?domain_name=example.com", "path");
    assert_eq!(targets, Vec::<Value>::new());

    let site = |website| bucket(&["public = true", website]) + &target(&[to_bucket]);
    project.applies(site("website = true"));
    let failed = project.write(site("website = false")).apply();
    assert_blames(
        failed.fails().says("A target routes to the website"),
        "website = false",
    );
}
