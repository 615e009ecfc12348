//! Several resources in one bucket, and one that takes another's place.

use super::*;

fn declare_object(site: &mut Site, address: &str, key: &str) {
    let arguments = json!({ "bucket_id": site.bucket, "key": key, "content": key });
    let object = Declaration::new(Type::named("bucket_object"), arguments);
    site.terraform.configuration.insert(address.into(), object);
}

/// The address decides which of the two Terraform starts first.
#[tokio::test(start_paused = true)]
async fn a_file_moves_between_resources_in_one_apply() {
    for other in ["before", "later"] {
        let mut site = Site::of(&["index.html"]);
        declare_object(&mut site, other, "a");
        site.succeed().await;

        site.terraform.configuration.remove(other);
        site.write("a", "a");
        site.succeed().await;
        assert_eq!(site.keys(), ["a", "index.html"], "from an object");

        site.remove("a");
        site.declare(other, &["a", "b"]);
        site.succeed().await;
        assert_eq!(site.keys(), ["a", "b", "index.html"], "to a directory");

        site.terraform.configuration.remove(other);
        site.write("a", "a");
        site.succeed().await;
        assert_eq!(site.keys(), ["a", "index.html"], "from a directory");

        site.remove("a");
        declare_object(&mut site, other, "a");
        site.succeed().await;
        assert_eq!(site.keys(), ["a", "index.html"], "to an object");
        site.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_plan_warns_of_two_writers_and_of_what_it_overwrites() {
    let mut site = Site::of(&["a", "b"]);
    site.put_elsewhere("b", "theirs");
    declare_object(&mut site, "object", "a");
    let said = site.terraform.plan().await.1.to_string();
    assert!(said.contains("Two resources write"), "{said}");
    assert!(
        said.contains("To keep one, add it to `exclude`:\n- \"b\"\n"),
        "{said}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_replacement_in_place_uploads_everything_and_never_takes_the_site_down() {
    for create_before_destroy in [false, true] {
        let mut site = Site::of(&["a", "b"]);
        site.succeed().await;
        site.remove("b");
        site.terraform.options.replace.insert(IT.into());
        site.terraform.options.create_before_destroy = create_before_destroy;
        site.succeed().await;
        assert_eq!(site.writes(), ["PUT /site/a", "DELETE /site/b"]);
        site.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_site_follows_its_bucket_to_another() {
    let mut site = Site::of(&["a"]);
    site.succeed().await;
    let (_, made) = (site.sandbox).call("POST", "/buckets", json!({ "bucket_name": "other" }));
    site.sandbox.settle();
    site.set(IT, json!({ "bucket_id": made["hashed_id"] }));
    site.succeed().await;
    assert_eq!(site.writes(), ["DELETE /site/a", "PUT /other/a"]);
}
