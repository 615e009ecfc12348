use super::*;

#[tokio::test(start_paused = true)]
async fn a_wrong_argument_is_refused_before_the_apply() {
    for (changes, text) in [
        (json!({ "prefix": "/docs" }), "without a leading `/`"),
        (json!({ "prefix": "a/../b" }), "without a leading `/`"),
        (
            json!({ "prefix": "a".repeat(1020) }),
            "more than 1024 bytes",
        ),
        (
            json!({ "exclude": ["[z-a]"] }),
            "\"[z-a]\" is not a valid pattern",
        ),
        (json!({ "exclude": ["*"] }), "has no file to upload"),
        (
            json!({ "cache_control": { "!a": "no-cache" } }),
            "matches no file",
        ),
        (
            json!({ "content_types": { "*": "a\r\nb: c" } }),
            "one line of ASCII",
        ),
        (json!({ "source_dir": "" }), "`source_dir` is empty"),
        (json!({ "source_dir": "no such folder" }), "does not exist"),
        (json!({ "bucket_id": "site" }), "bucket_id"),
    ] {
        let mut site = Site::of(&["index.html"]);
        site.set(IT, changes);
        assert!(site.fail(text).await.was_refused());
    }
}

/// Other systems would write the zeros.
#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_file_over_the_limit_is_refused_unread() {
    let mut site = Site::of(&["index.html"]);
    let film = fs::File::create(site.root.path().join("it/film.mp4")).unwrap();
    film.set_len((5 << 30) + 1).unwrap();
    assert!(
        site.fail("the limit for a file is 5 GiB")
            .await
            .was_refused()
    );
}

#[tokio::test(start_paused = true)]
async fn a_build_that_left_nothing_deletes_nothing() {
    let mut site = Site::of(&["index.html"]);
    site.succeed().await;
    site.remove("index.html");
    let run = site.fail("has no file to upload").await;
    assert_eq!(run.plan_warnings().len(), 1, "{run}");
    assert_eq!(site.keys(), ["index.html"]);
}

#[tokio::test(start_paused = true)]
async fn a_key_that_does_not_work_is_named_and_leaves_state_as_it_was() {
    let mut site = Site::of(&["a"]);
    site.set(IT, site.new_key(true));
    site.fail("is not read-only").await;
    assert!(site.terraform.state.is_empty());

    site.set(IT, site.new_key(false));
    site.succeed().await;
    site.set(IT, json!({ "secret_key": "another secret" }));
    site.fail("`secret_key` is the secret of").await;
    site.terraform.configuration.clear();
    site.succeed().await;
    assert!(site.keys().is_empty());
}

/// The simulated network hands every request to the sandbox, whatever its host.
#[tokio::test(start_paused = true)]
async fn a_local_api_sends_nothing_to_the_storage_that_its_buckets_show() {
    let mut site = Site::of(&["a"]);
    site.terraform.environment =
        (site.terraform.environment.clone()).with("CLOIDER_S3_ENDPOINT", "");
    assert!(site.fail("Set CLOIDER_S3_ENDPOINT").await.was_refused());
    let requests = site.sandbox.requests();
    assert!(requests.iter().all(|one| !one.operation.starts_with("s3")));
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn the_plan_warns_of_secrets_and_of_links_that_it_passes_over() {
    let mut site = Site::of(&[".env", ".well-known/a", "cafe\u{301}/a"]);
    site.write_in("outside", "secret", "");
    for (link, target) in [("out", "../outside"), ("in", ".well-known/a")] {
        std::os::unix::fs::symlink(target, site.root.path().join(IT).join(link)).unwrap();
    }
    let said = site.terraform.plan().await.1.to_string();
    assert!(
        said.contains("`exclude`:\n- \".env\"\n") && said.contains("`exclude`:\n- \"out\"\n"),
        "{said}"
    );
    site.set(IT, json!({ "exclude": [".env", "caf\u{e9}"] }));
    site.succeed().await;
    assert_eq!(site.keys(), [".well-known/a", "in"]);
}
