//! An omitted argument has a default, which can undo what was set elsewhere.

use serde_json::json;

use crate::e2e::support::*;

#[test]
fn a_plan_that_drops_a_website_or_cors_rules_by_omission_warns() {
    let project = project();
    project.applies(bucket(&["public = true"]));
    let path = format!("/buckets/{}", project.id(BUCKET));
    let rule = json!({ "allowed_origins": ["https://example.com"], "allowed_methods": ["GET"] });
    project.dashboard(
        "PUT",
        &format!("{path}/website"),
        json!({ "enabled": true }),
    );
    project.dashboard("PUT", &format!("{path}/cors"), json!({ "rules": [rule] }));

    project
        .plan()
        .says("1 to change")
        .says("Warning")
        .says("`website`")
        .says("`cors_rule`");
    let deliberate = project
        .write(bucket(&["public = true", "website = false"]))
        .plan();
    deliberate.says("1 to change").never_says("`website`");
}

#[test]
fn a_plan_that_drops_a_tokens_expiry_by_omission_names_the_value_to_set() {
    let project = project();
    project.applies(registry(&[]));
    let body = json!({ "label": "ci", "projects": [project.id(REGISTRY)], "expires_in_days": 90 });
    let created = project.dashboard("POST", "/registry/tokens", body);
    project.write(registry(&[]) + &token(&[]));
    project
        .import(TOKEN, created["token"]["hashed_id"].as_str().unwrap())
        .succeeds();

    project
        .plan()
        .says("must be replaced")
        .says("Warning")
        .says("`expires_in_days = 90`");
    project
        .write(registry(&[]) + &token(&["expires_in_days = 90"]))
        .assert_empty_plan();
}
