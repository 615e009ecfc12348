//! The generic store takes part in all else that the sandbox does.

use std::time::Duration;

use cloider_sandbox::{Config, Document, Fault, Limiter, Sandbox};
use contract::Side;
use serde_json::json;

use super::{GROWN, client, held, key, serving, volume};
use crate::client::{Client, NONE, column, request, string};

#[test]
fn a_fault_hides_a_create_that_the_log_and_a_lagging_list_reveal() {
    let client = client();
    let lag = Duration::from_secs(60);
    client.sandbox.configure(|config| config.list_lag = lag);
    client
        .sandbox
        .inject(Fault::status(502).after().on("createVolume"))
        .unwrap();
    assert_eq!(client.exchange("POST /volumes", &volume()).status, 502);
    let logged = &client.sandbox.requests()[0];
    assert_eq!(
        (logged.operation, logged.took_effect),
        ("createVolume", true)
    );
    let id = logged.created.as_ref().unwrap();
    assert_eq!(client.get("/volumes"), json!([]));
    assert_eq!(client.get(&format!("/volumes/{id}"))["volume_name"], "data");
    client.sandbox.advance(lag);
    assert_eq!(column(&client.get("/volumes"), "hashed_id"), json!([id]));
    let misspelt = client.sandbox.inject(Fault::status(502).on("createVolum"));
    assert!(misspelt.unwrap_err().to_string().contains("`createVolume`"));
}

#[test]
fn tokens_accounts_and_the_limiter_apply() {
    let client = client();
    let id = client.ready("/volumes", volume());
    client
        .stranger()
        .refused(&format!("GET /volumes/{id}"), NONE, 404, "Not Found");
    let reader = Client {
        token: client.sandbox.read_token(),
        ..client.stranger()
    };
    reader.refused("POST /volumes", volume(), 403, "read only");
    client
        .sandbox
        .configure(|config| config.limiter = Some(Limiter::leaky_bucket(1, 1)));
    assert_eq!(
        [(); 2].map(|()| client.exchange("GET /volumes", &NONE).status),
        [200, 429]
    );
}

#[test]
fn a_status_can_be_set_and_a_reading_refuses_writes_in_transition() {
    let client = client();
    client
        .sandbox
        .configure(|config| config.readings.refuse_in_transition = true);
    let id = string(&client.ok("POST /volumes", volume())["hashed_id"]);
    client.refused(
        &format!("POST /volumes/{id}/detach"),
        NONE,
        409,
        "try again in a moment",
    );
    client.sandbox.set_status(&id, "Failed").unwrap();
    client.sandbox.settle();
    assert_eq!(client.get("/volumes")[0]["status"], "Failed");
}

#[test]
fn objects_and_their_transitions_survive_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("account.json");
    std::fs::write(&path, include_str!("../../fixtures/state-v1.json")).unwrap();
    let config = Config {
        provisioning_time: crate::client::PROVISIONING,
        ..Config::default()
    };
    let open = || serving(Sandbox::open(config.clone(), &path).unwrap());
    let id = string(&open().ok("POST /volumes", volume())["hashed_id"]);
    let client = open();
    assert_eq!(client.get("/volumes")[0]["status"], "Creating");
    client.sandbox.settle();
    assert_eq!(client.get("/volumes")[0]["status"], "Ready");
    assert_eq!(held(&client, &format!("/volumes/{id}"))["size_gb"], 10);
}

#[test]
fn every_operation_gives_a_documented_answer_to_odd_requests() {
    let client = client();
    let ids = [
        client.ready("/volumes", volume()),
        key(&client, "a"),
        "1001".into(),
        "%2F".into(),
    ];
    let bodies = [
        NONE,
        json!({}),
        json!([]),
        json!("x"),
        json!({ "name": "", "server": null }),
    ];
    let generic: Vec<_> = GROWN
        .0
        .operations()
        .skip(cloider_sandbox::hand_written_operations().count())
        .collect();
    assert!(generic.len() > 30);
    let parameter = regex_lite::Regex::new(r"\{\w+\}").unwrap();
    for operation in generic {
        for (id, body) in ids
            .iter()
            .flat_map(|id| bodies.iter().map(move |body| (id, body)))
        {
            let line = format!(
                "{} {}",
                operation.method,
                parameter.replace_all(operation.path, id)
            );
            let mut answer = client.exchange(&line, body);
            answer
                .differences
                .retain(|found| found.side == Side::Response);
            assert_eq!(answer.differences, [], "{line} {body}");
            assert!(answer.status < 500, "{line} {body}");
        }
    }
    let mut garbled = request(&client.token, "POST /volumes", &NONE);
    *garbled.body_mut() = b"{\xff".to_vec().into();
    assert_eq!(client.raw(garbled).status(), 400);
}

#[test]
fn other_conventions_name_the_id_the_words_and_what_an_omission_means() {
    let document = "
openapi: 3.0.3
paths:
  /pets:
    post: { requestBody: { $ref: '#/Name' }, responses: { '200': { content: { application/json: { schema: { $ref: '#/Pet' } } } } } }
  /pets/{pet}:
    parameters: [{ name: pet, in: path }]
    put: { requestBody: { $ref: '#/Name' } }
    get: { responses: { '200': { content: { application/json: { schema: { $ref: '#/Pet' } } } } } }
Pet: { type: object, properties: { chip: { type: string }, name: { type: string }, mood: { enum: [Shy, Happy] } } }
Name: { content: { application/json: { schema: { properties: { name: { type: string } } } } } }";
    let conventions = "{ id: chip, status: { ready: Happy }, omitted: { PUT: kept } }";
    let sandbox = Sandbox::default();
    sandbox.serve_document(Document::with_conventions(document, conventions).unwrap());
    let chip = string(&sandbox.call("POST", "/pets", json!({ "name": "Rex" })).1["chip"]);
    assert_eq!(
        sandbox.call("PUT", &format!("/pets/{chip}"), json!({})).0,
        200
    );
    assert_eq!(
        sandbox.call("GET", &format!("/pets/{chip}"), NONE),
        (200, json!({ "chip": chip, "name": "Rex", "mood": "Happy" }))
    );
    let error = Document::parse("swagger: '2.0'").err().unwrap().to_string();
    assert!(
        error.contains("line 1") && error.contains("3.0 or 3.1"),
        "{error}"
    );
}
