use cloider_sandbox::{Fault, FaultBody};
use tokio::time::Instant;

use super::*;

fn refusal(status: u16, code: &str) -> Fault {
    let body = FaultBody::Given {
        content_type: "application/xml".into(),
        text: format!("<Error><Code>{code}</Code><Request>X-Amz-Signature=1</Request></Error>"),
    };
    Fault::answer(status, body)
}

#[tokio::test(start_paused = true)]
async fn assets_go_at_once_then_pages_then_deletions() {
    let mut site = Site::of(&["old.css"]);
    site.succeed().await;
    site.remove("old.css");
    site.write("a.html", "");
    (0..48).for_each(|number| site.write(&format!("z/{number}.js"), ""));
    let started = Instant::now();
    site.succeed().await;
    assert!(
        started.elapsed() < Duration::from_secs(3),
        "one by one takes 4.9 s"
    );
    assert_eq!(
        site.writes()[48..],
        ["PUT /site/a.html", "DELETE /site/old.css"]
    );

    site.assert_settled().await;
    let requests = Vec::from_iter(site.sandbox.requests().iter().map(|one| one.operation));
    assert_eq!(requests, ["whoami", "listBuckets", "s3ListObjectsV2"]);
}

#[tokio::test(start_paused = true)]
async fn lists_and_deletions_go_by_the_thousand() {
    let mut site = Site::of(&["index.html"]);
    (0..1001).for_each(|number| site.put_elsewhere(&format!("a/{number}"), ""));
    site.succeed().await;
    site.assert_settled().await;
    assert_eq!(site.sandbox.count("s3ListObjectsV2"), 2);

    site.write("b", "");
    site.write("c", "");
    site.succeed().await;
    site.terraform.configuration.clear();
    site.succeed().await;
    assert_eq!((site.writes().len(), site.keys().len()), (1, 1001));
}

#[tokio::test(start_paused = true)]
async fn an_unclear_answer_is_outlasted() {
    let faults = [
        Fault::status(500),
        refusal(503, "SlowDown"),
        Fault::reset(),
        Fault::hang(),
    ];
    for fault in faults {
        let mut site = Site::of(&["a", "b", "c"]);
        for operation in ["s3ListObjectsV2", "s3PutObject", "s3DeleteObjects"] {
            site.inject(fault.clone().after().on(operation).times(2));
        }
        site.succeed().await;
        site.remove("a");
        site.remove("b");
        site.succeed().await;
        assert_eq!(site.keys(), ["c"], "{fault:?}");
        site.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn after_a_failed_asset_the_old_site_stands_and_the_next_apply_does_the_rest() {
    let mut site = Site::of(&["index.html", "old.css"]);
    site.succeed().await;
    site.remove("old.css");
    for name in ["a.css", "b.css", "index.html"] {
        site.write(name, "new");
    }
    site.inject(refusal(400, "EntityTooLarge").on("s3PutObject").skip(1));
    site.fail("400 Bad Request (EntityTooLarge)").await;
    assert_eq!(site.stored()["index.html"], "index.html");
    assert_eq!(site.keys().len(), 3);
    let left = site.terraform.state[IT].values.get("out_of_sync");
    assert_eq!(left.entries().count(), 3);

    site.succeed().await;
    assert_eq!(site.writes().len(), 3);
    assert_eq!(site.keys(), ["a.css", "b.css", "index.html"]);
}

#[tokio::test(start_paused = true)]
async fn an_upload_without_an_answer_is_deleted_only_if_it_landed() {
    for (fault, left) in [
        (Fault::reset().after(), &["a"][..]),
        (Fault::reset(), &["a", "b"]),
    ] {
        let mut site = Site::of(&["a"]);
        site.succeed().await;
        site.put_elsewhere("b", "theirs");
        site.write("b", "ours");
        site.inject(fault.on("s3PutObject").always());
        site.fail("Can't upload \"b\"").await;
        site.sandbox.clear_faults();
        site.remove("b");
        site.succeed().await;
        assert_eq!(site.keys(), left);
    }
}

#[tokio::test(start_paused = true)]
async fn the_same_bytes_under_other_headers_are_restored() {
    let mut site = Site::of(&["a.css"]);
    site.succeed().await;
    site.put_elsewhere("a.css", "a.css");
    site.succeed().await;
    let stored = site.sandbox.object(&site.bucket, "a.css").unwrap();
    assert_eq!(stored.content_type, "text/css");
}

#[tokio::test(start_paused = true)]
async fn a_key_that_the_apply_made_gets_time_to_work() {
    let mut site = Site::of(&["a"]);
    let key = json!({ "label": "new", "all_buckets": true });
    let key = Declaration::new(Type::named("bucket_key"), key);
    site.terraform.configuration.insert("key".into(), key);
    site.set(
        IT,
        json!({ "access_key": "${key.access_key}", "secret_key": "${key.secret_key}" }),
    );
    site.inject(
        refusal(403, "InvalidAccessKeyId")
            .on("s3ListObjectsV2")
            .times(4),
    );
    site.inject(refusal(403, "AccessDenied").on("s3PutObject").times(2));
    site.succeed().await;
    assert_eq!(site.keys(), ["a"]);
}

#[tokio::test(start_paused = true)]
async fn a_failed_or_odd_list_is_never_taken_for_missing_files() {
    let mut site = Site::of(&["a"]);
    site.succeed().await;
    let before = site.terraform.state[IT].values.clone();
    for (fault, text) in [
        (Fault::status(500), "500"),
        (Fault::empty(), "no list of objects"),
    ] {
        site.inject(fault.on("s3ListObjectsV2").always());
        assert!(site.fail(text).await.was_refused());
        site.sandbox.clear_faults();
    }
    assert_eq!(site.terraform.state[IT].values, before);
}

#[tokio::test(start_paused = true)]
async fn a_redirect_is_not_followed() {
    let mut site = Site::of(&["a"]);
    site.inject(Fault::redirect(307, "http://127.0.0.1/site/b").on("s3PutObject"));
    site.fail("never followed").await;
    assert!(site.keys().is_empty() && site.terraform.state.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_file_that_a_batch_leaves_stays_in_state() {
    let mut site = Site::of(&["a", "b"]);
    site.succeed().await;
    let text = r#"<DeleteResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><Error><Key>b</Key><Code>AccessDenied</Code><Message>No</Message></Error></DeleteResult>"#;
    site.inject(Fault::json(200, text).on("s3DeleteObjects"));
    site.terraform.configuration.clear();
    site.fail("(AccessDenied). That was for \"b\"").await;
    site.succeed().await;
    assert!(site.keys().is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_time_limit_ends_an_apply() {
    let mut site = Site::of(&["a"]);
    site.set(IT, json!({ "timeouts": { "create": "10s" } }));
    site.inject(Fault::hang().on("s3PutObject"));
    site.fail("time limit of 10s").await;
    site.succeed().await;
    assert_eq!(site.keys(), ["a"]);
}
