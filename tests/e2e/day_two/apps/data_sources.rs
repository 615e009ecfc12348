//! A data source sees all that it depends on.

use serde_json::json;

use crate::e2e::apps::image_app;
use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::{Steps, assert_blames, project, target};

#[test]
fn an_app_is_read_with_the_route_that_the_same_apply_gave_it() {
    let project = project();
    let readers = r#"
        data "cloider_app" "it" {
          name       = "api"
          depends_on = [cloider_target.main]
        }
        data "cloider_apps" "all" { depends_on = [cloider_target.main] }
        output "urls" { value = [data.cloider_app.it.url, data.cloider_apps.all.apps[0].url] }
    "#;
    project.applies(image_app("") + &target(&["app_id = cloider_app.api.id"]) + readers);
    let url = "https://shop.cloider.app";
    assert_eq!(project.output("urls"), json!([url, url]));
}

#[test]
fn a_bucket_that_was_made_just_after_the_last_list_is_found() {
    let project = project();
    Dashboard(&project).bucket("old");
    // Stands in for a provisioner between the first data source and the others.
    let (sandbox, mut is_made) = (project.sandbox().clone(), false);
    let (ask, asked) = std::sync::mpsc::channel();
    project.sandbox().set_fault_source(move |request| {
        let is_due = request.operation == "getBucketCors" && !std::mem::replace(&mut is_made, true);
        is_due.then(|| {
            ask.send(()).unwrap();
            cloider_sandbox::Fault::delay(std::time::Duration::from_millis(300))
        })
    });
    let maker = std::thread::spawn(move || {
        asked.recv().unwrap();
        let bucket = json!({ "bucket_name": "new", "region": "eu-central-2" });
        assert_eq!(sandbox.call("POST", "/buckets", bucket).0, 200);
    });
    project.applies(
        r#"
        data "cloider_bucket" "old" { name = "old" }
        data "cloider_bucket" "new" {
          name       = "new"
          depends_on = [data.cloider_bucket.old]
        }
        data "cloider_buckets" "all" { depends_on = [data.cloider_bucket.old] }
        output "seen" { value = [data.cloider_bucket.new.name, length(data.cloider_buckets.all.buckets)] }
        "#,
    );
    maker.join().unwrap();
    assert_eq!(project.output("seen"), json!(["new", 2]));
}

#[test]
fn the_data_sources_of_a_plan_share_their_list() {
    let project = project();
    Dashboard(&project).cluster("shared");
    project.write("data \"cloider_cluster\" \"each\" {\ncount = 25\nname = \"shared\"\n}");
    project.try_plan().succeeds();
    assert!(project.sandbox().count("listClusters") <= 2);
}

#[test]
fn an_image_that_is_not_pushed_yet_is_named() {
    let project = project();
    let id = Dashboard(&project).registry("images");
    project
        .sandbox()
        .push_artifact(&id, "api", &["v1"])
        .unwrap();
    let image = |repository: &str, tag: &str| {
        format!(
            "data \"cloider_registry_image\" {repository:?} {{\n\
             registry_id = {id:?}\nrepository = {repository:?}\ntag = {tag:?}\n}}\n"
        )
    };
    let output = project.refuses(image("web", "v1") + &image("api", "v2"));
    output.says("`depends_on`").never_says("reload");
    assert_blames(&output, r#"repository = "web""#);
    assert_blames(&output, r#"tag = "v2""#);
}
