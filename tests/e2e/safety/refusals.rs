//! Writes that the API turns down, for good or for a moment.

use std::time::Duration;

use serde_json::{Value, json};

use crate::e2e::support::*;

#[test]
fn an_update_that_fails_part_way_records_exactly_the_steps_that_happened() {
    let project = project();
    project.applies(database(&[]) + &bucket(&[]));
    project.inject(objection("_", "Not now.").on("setDatabaseSsl"));
    project.inject(objection("_", "Not now.").on("setBucketVersioning"));
    let changes = [
        r#"label = "other""#,
        r#"trusted_sources = ["10.0.0.0/8"]"#,
        "ssl = false",
        r#"plan = "pro""#,
        "paused = true",
    ];
    project.write(database(&changes) + &bucket(&["public = true", "versioning = true"]));

    project.apply().fails().says("Not now.");
    let partly = json!({
        "label": "other", "trusted_sources": ["10.0.0.0/8"], "ssl": true, "plan": "hobby", "paused": false,
    });
    assert_has(&project.resource(DATABASE), partly);
    assert!(project.resource(DATABASE)["ca_certificate"].is_string());
    assert_has(
        &project.resource(BUCKET),
        json!({ "public": true, "versioning": false }),
    );

    project.take_writes();
    project
        .run(&["apply", "-auto-approve", "-refresh=false"])
        .succeeds();
    let mut rest = project.take_writes();
    rest.sort_unstable();
    assert_eq!(
        rest,
        [
            "pauseDatabase",
            "resizeDatabase",
            "setBucketVersioning",
            "setDatabaseSsl"
        ]
    );
}

#[test]
fn an_error_about_a_field_points_at_its_argument() {
    let project = project();
    let sandbox = project.sandbox();
    let taken = sandbox.call_as(
        &sandbox.other_account_token(),
        "POST",
        "/buckets",
        json!({ "bucket_name": "assets" }),
    );
    assert_eq!(taken.0, 200);
    project.applies(registry(&[]) + &domain(&[]));
    let objections = [
        ("createDatabase", "database_user", r#"user = "shop""#),
        (
            "createDnsRecord",
            "record_value",
            r#"values = ["192.0.2.1"]"#,
        ),
        (
            "setRegistrySettings",
            "storage_limit_gi",
            "storage_limit_gi = 9",
        ),
    ];
    for (operation, field, _) in objections {
        project.inject(objection(field, &format!("No to {operation}.")).on(operation));
    }
    let blocks = [
        bucket(&[]),
        database(&[r#"user = "shop""#]),
        domain(&[]),
        record(RECORD, "A", "www", &["192.0.2.1"]),
        registry(&["storage_limit_gi = 9"]),
    ];
    let output = project.write(blocks.concat()).apply();
    assert_blames(
        output.fails().says("This bucket name is already taken"),
        r#"name = "assets""#,
    );
    for (operation, _, line) in objections {
        assert_blames(output.says(&format!("No to {operation}.")), line);
    }
    assert_eq!(project.addresses(), [DOMAIN, REGISTRY]);
}

#[test]
fn refusals_that_ask_for_patience_are_waited_out() {
    let project = project();
    let busy = "Another change to this project is in progress, try again in a moment!";
    let refusals = [
        (
            "createTarget",
            "This bucket is not ready yet. Wait until it is created, then add the target.",
        ),
        ("setRegistrySettings", busy),
        ("deleteRegistryProject", busy),
    ];
    for (operation, message) in refusals {
        project.inject(objection("_", message).on(operation).times(2));
    }
    let site = bucket(&["public = true", "website = true"])
        + &target(&["bucket_id = cloider_bucket.main.id"]);
    project.applies(site.clone() + &registry(&[]));
    project.applies(site + &registry(&["public = true"]));
    project.destroy().succeeds();
    for (operation, _) in refusals {
        assert_eq!(project.sandbox().count(operation), 3, "{operation}");
    }
}

#[test]
fn a_website_goes_up_and_comes_down_in_one_apply_each() {
    let project = project_with(|config| config.busy_time = Duration::from_millis(300));
    let accepted_writes = |arguments: &[&str]| {
        project.sandbox().clear_requests();
        project.applies(bucket(arguments));
        let writes = project
            .sandbox()
            .requests()
            .into_iter()
            .filter(|request| request.took_effect);
        writes.map(|request| request.operation).collect::<Vec<_>>()
    };
    assert_eq!(accepted_writes(&[]), ["createBucket"]);

    let up = accepted_writes(&[
        "public = true",
        "website = true",
        r#"error_document = "404.html""#,
    ]);
    assert_eq!(up, ["setBucketVisibility", "setBucketWebsite"]);
    assert_eq!(
        project.listed("/buckets", "website_url"),
        [project.resource(BUCKET)["website_url"].clone()]
    );

    assert_eq!(
        accepted_writes(&[]),
        ["setBucketWebsite", "setBucketVisibility"]
    );
    assert_eq!(
        project.assert_empty_plan().resource(BUCKET)["website_url"],
        Value::Null
    );
}
