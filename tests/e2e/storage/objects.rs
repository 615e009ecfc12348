use std::time::Duration;

use cloider_sandbox::{Fault, Readings};
use serde_json::json;

use super::project_with_bucket;
use crate::e2e::dashboard::assert_fields;

const FILE: &str = "cloider_bucket_object.file";
const FROM_FILE: &str = r#"
    resource "cloider_bucket_object" "file" {
      bucket_id = local.bucket
      key       = "images/logo.png"
      source    = "logo.png"
    }
"#;

#[test]
fn text_and_files_are_uploaded_with_their_type_and_without_the_api_token() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let mut random = fastrand::Rng::with_seed(7);
    let image: Vec<_> = (0..3 << 20).map(|_| random.u8(..)).collect();
    project.file("logo.png", &image).file("file.tf", FROM_FILE);
    project.write(
        r#"
        resource "cloider_bucket_object" "text" {
          for_each     = { "index.html" = "<p>é</p>", "a b/ü+%.css" = "p {}", "empty" = "", "feed.txt" = "[]" }
          bucket_id    = local.bucket
          key          = each.key
          content      = each.value
          content_type = each.key == "feed.txt" ? "application/json" : null
        }
        "#,
    );
    project.apply().succeeds();
    project.assert_empty_plan();

    let sandbox = project.sandbox();
    let expected = [
        ("images/logo.png", &image[..], "image/png"),
        ("index.html", "<p>é</p>".as_bytes(), "text/html"),
        ("a b/ü+%.css", b"p {}", "text/css"),
        ("empty", b"", "application/octet-stream"),
        ("feed.txt", b"[]", "application/json"),
    ];
    for (key, bytes, content_type) in expected {
        let stored = sandbox.object(&bucket, key).expect(key);
        assert!(stored.bytes == bytes, "{key}");
        assert_eq!(stored.content_type.split(';').next(), Some(content_type));
    }
    assert_fields(
        &project.resource(FILE),
        json!({ "size": image.len(), "sha256": harness::sha256(&image), "content": null }),
    );
    let requests = sandbox.requests().into_iter();
    let uploads = requests.filter(|one| one.operation == "storageUpload");
    let authorized: Vec<_> = uploads.map(|one| one.had_authorization).collect();
    assert_eq!(authorized, [false; 5]);

    (sandbox.put_object(&bucket, "images/theirs.png", b"x", "image/png")).unwrap();
    project.destroy().succeeds();
    assert!(
        expected
            .iter()
            .all(|(key, ..)| sandbox.object(&bucket, key).is_none())
    );
    assert!(sandbox.object(&bucket, "images/theirs.png").is_some());
}

#[test]
fn an_object_is_uploaded_again_when_either_side_changes() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let sandbox = project.sandbox();
    let stored = || sandbox.object(&bucket, "images/logo.png").unwrap().bytes;
    project
        .write(FROM_FILE)
        .file("logo.png", "one")
        .apply()
        .succeeds();

    project
        .file("logo.png", "two")
        .apply()
        .succeeds()
        .says("1 changed");
    assert_eq!(stored(), "two");

    sandbox.advance(Duration::from_secs(60));
    (sandbox.put_object(&bucket, "images/logo.png", b"owt", "image/png")).unwrap();
    project.apply().succeeds().says("1 changed");
    assert_eq!(stored(), "two");

    project.write(FROM_FILE.replace("\"logo.png\"", "\"moved.png\""));
    project.file("moved.png", "two").apply().succeeds();
    assert_eq!(sandbox.count("storageUpload"), 3);
}

#[test]
fn a_refused_upload_is_offered_again_and_its_signed_url_is_never_shown() {
    let (project, bucket) = project_with_bucket(Readings::default());
    let sandbox = project.sandbox();
    project
        .write(FROM_FILE)
        .file("logo.png", "one")
        .apply()
        .succeeds();

    sandbox
        .inject(Fault::status(403).on("storageUpload"))
        .unwrap();
    project.file("logo.png", "two");
    project.apply().fails().says("403").never_says("signature=");
    project.apply().succeeds().says("1 changed");
    assert_eq!(
        sandbox.object(&bucket, "images/logo.png").unwrap().bytes,
        "two"
    );
}
