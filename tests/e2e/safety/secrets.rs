//! No secret reaches a log or a diagnostic, even at `TF_LOG=TRACE`.

use cloider_sandbox::{Fault, FaultBody};
use harness::{Output, Project};
use serde_json::json;

use crate::e2e::support::*;

fn tracing() -> Project {
    let project = project();
    project.env("TF_LOG", "TRACE");
    project.write(cluster(&[]) + &database(&[]) + &key(&[]) + &registry(&[]) + &token(&[]));
    project
}

/// The API token, and every secret that an answer has held.
fn secrets(project: &Project) -> Vec<String> {
    let mut secrets = vec![project.sandbox().token()];
    for exchange in project.sandbox().requests() {
        let body = exchange.response_body.as_str();
        let after = |mark| body.split_once(mark)?.1.split(['"', '\n']).next();
        let secret = match exchange.operation {
            "getDatabasePassword" => Some(body),
            "getClusterKubeconfig" => after("client-key-data: "),
            "createBucketKey" => after(r#""secret_key":""#),
            "createRegistryToken" => after(r#""secret":""#),
            _ => None,
        };
        secrets.extend(secret.map(str::to_owned));
    }
    secrets.sort();
    secrets.dedup();
    secrets
}

#[track_caller]
fn assert_hidden(output: &Output, secrets: &[String]) {
    // Proof that the provider's own log is part of what is searched.
    output.says("GET /api/whoami");
    let text = output.text();
    for secret in secrets {
        assert!(!text.contains(secret), "{secret} is in {output}");
    }
}

#[test]
fn a_whole_life_at_trace_shows_no_secret() {
    let project = tracing();
    let created = project.apply();
    created.succeeds();
    let mut secrets = secrets(&project);
    assert_eq!(secrets.len(), 5, "{secrets:?}");
    let pem = project.resource(CLUSTER)["kube_config"]["client_key"].clone();
    secrets.push(pem.as_str().unwrap().lines().nth(2).unwrap().to_owned());
    assert_hidden(&created, &secrets);
    assert_hidden(project.destroy().succeeds(), &secrets);
}

#[test]
fn answers_that_fail_to_decode_are_not_quoted() {
    let project = tracing();
    // A decoder's own message quotes a value of the wrong type.
    let misplaced = json!({ "secret": "never-seen-before", "token": "never-seen-before" });
    project.inject(
        Fault::json(200, misplaced)
            .after()
            .on("createRegistryToken"),
    );
    project.inject(Fault::malformed_json().on("createBucketKey"));
    let output = project.apply();
    output
        .fails()
        .says("is not valid JSON")
        .says("does not have the documented form");
    let secrets = secrets(&project);
    assert_eq!(secrets.len(), 5, "{secrets:?}");
    assert_hidden(&output, &secrets);
}

#[test]
fn an_error_body_is_scrubbed_and_cut_short() {
    let project = tracing();
    project.apply().succeeds();
    let secrets = secrets(&project);
    let text = format!(
        "Refused {} {}THE-END",
        secrets.join(" and "),
        "and so on ".repeat(500)
    );
    let body = FaultBody::Given {
        content_type: "text/plain".into(),
        text,
    };
    project.inject(Fault::answer(400, body).on("listRegistryTokens").always());
    // The provider can know only the secrets of resources that it has been shown.
    let last = format!("depends_on = [{CLUSTER}, {DATABASE}, {KEY}]");
    let output = project
        .refuses(cluster(&[]) + &database(&[]) + &key(&[]) + &registry(&[]) + &token(&[&last]));
    assert_hidden(
        output.says("Refused [redacted] and").never_says("THE-END"),
        &secrets,
    );
}
