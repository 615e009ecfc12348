//! One apply writes a key or a setting through one resource, and destroys another that had it.

use cloider_sandbox::Readings;
use harness::Project;

use super::project_with_bucket;

const SHARED: &str = "which another resource keeps";

fn object(name: &str, more: &str) -> String {
    format!(
        r#"
        resource "cloider_bucket_object" "{name}" {{
          bucket_id = local.bucket
          key       = "index.html"
          content   = "hello"
          {more}
        }}
        "#
    )
}

fn content(project: &Project, bucket: &str, key: &str) -> Option<String> {
    let stored = project.sandbox().object(bucket, key)?;
    Some(String::from_utf8(stored.bytes.to_vec()).unwrap())
}

#[test]
fn create_before_destroy_does_not_delete_the_new_object() {
    let (project, bucket) = project_with_bucket(Readings::default());
    project.write(object("page", "lifecycle { create_before_destroy = true }"));
    project.apply().succeeds();

    let replace = "-replace=cloider_bucket_object.page";
    project
        .run(&["apply", "-auto-approve", replace])
        .succeeds()
        .never_says(SHARED);
    assert_eq!(content(&project, &bucket, "index.html").unwrap(), "hello");
    project.assert_empty_plan();

    project.destroy().succeeds().never_says(SHARED);
    assert_eq!(content(&project, &bucket, "index.html"), None);
}

#[test]
fn removing_the_first_of_a_counted_list_keeps_all_the_others() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let keys: Vec<_> = (0..16).map(|number| format!("page-{number}")).collect();
    project.write(
        r#"
        resource "cloider_bucket_object" "page" {
          count     = length(local.keys)
          bucket_id = local.bucket
          key       = local.keys[count.index]
          content   = local.keys[count.index]
        }
        "#,
    );
    for keys in [&keys[..], &keys[1..]] {
        project.file("keys.tf", format!("locals {{ keys = {keys:?} }}"));
        project.apply().succeeds().never_says(SHARED);
    }
    assert_eq!(content(&project, &bucket, &keys[0]), None);
    for key in &keys[1..] {
        assert_eq!(content(&project, &bucket, key).as_ref(), Some(key));
    }
    project.assert_empty_plan();
}

#[test]
fn a_plan_warns_before_it_destroys_an_object_that_was_imported_to_another_address() {
    let (project, bucket) = project_with_bucket(Readings::default());
    project.write(object("old", "")).apply().succeeds();
    project.write(object("new", ""));
    let id = format!("{bucket}/index.html");
    project
        .run(&["import", "cloider_bucket_object.new", &id])
        .succeeds();
    project
        .run(&["plan"])
        .succeeds()
        .says(SHARED)
        .says("terraform state rm");

    project
        .run(&["state", "rm", "cloider_bucket_object.old"])
        .succeeds();
    project.apply().succeeds().never_says(SHARED);
    assert_eq!(content(&project, &bucket, "index.html").unwrap(), "hello");
}
