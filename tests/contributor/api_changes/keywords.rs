//! Keywords and spellings of OpenAPI that the project's own document does not use.

use std::path::Path;

use serde_json::{Value, json};

use super::{Answer, Request, Store, example, project_with};

const GAUGE: &str = "cloider_gauge.main";

/// Sorts lists, respells the time, shows no secret that is write-only, and warms up until it is read.
fn gauges(store: &mut Store, request: &Request) -> Answer {
    let mut request = request.clone();
    if request.body.is_object() {
        let body = &mut request.body;
        for list in ["zones", "alarms"] {
            let items = body[list].as_array_mut().unwrap();
            items.sort_by_key(|one| one.get("channel").unwrap_or(one).to_string());
        }
        let time: jiff::Timestamp = body["calibratedAt"].as_str().unwrap().parse().unwrap();
        body["calibratedAt"] = format!("{time:.3}").into();
        body["serial-no"] = "G-1".into();
        body["probes"] = json!({ "a": { "depth": 1 } });
    }
    match request.method.as_str() {
        "POST" => request.body["phase"] = "Warming".into(),
        _ => (store.all("gauges").iter_mut()).for_each(|one| one["phase"] = "Measuring".into()),
    }
    let mut answer = store.serve(&request);
    hide_secrets(&mut answer.body);
    answer
}

fn hide_secrets(shown: &mut Value) {
    match shown {
        Value::Array(items) => items.iter_mut().for_each(hide_secrets),
        Value::Object(fields) => {
            fields.retain(|name, _| name != "unlockCode" && name != "token");
            fields.values_mut().for_each(hide_secrets);
        }
        _ => {}
    }
}

pub fn every_keyword_is_sent_as_it_should_be_and_settles(provider: &Path) {
    let (project, server) = project_with(provider, gauges);
    let gauge = example("cloider_gauge");
    let applied = project.write(&gauge).apply();
    applied
        .succeeds()
        .never_says("secret-")
        .says("The API has deprecated `legacy_mode`");
    let mut sent = json!({
        "displayName": "boiler",
        "unlockCode": "secret-code",
        "pin": "secret-pin",
        "legacyMode": true,
        "kind": "analog",
        "scale": 10,
        "ratio": 0.25,
        "zones": ["west", "east"],
        "calibratedAt": "2030-01-02T05:00:00+02:00",
        "alarms": [
            { "channel": "sms", "token": "secret-sms", "minLevel": 5 },
            { "channel": "mail", "token": "secret-mail", "minLevel": 7 },
        ],
        "rule": { "above": 2.5, "unit": "bar" },
        "extras": { "tags": [1, null, { "deep": true }] },
    });
    assert_eq!(server.store().bodies("POST"), [sent.clone()]);
    let state = project.resource(GAUGE);
    assert_eq!(
        (&state["status"], &state["serial_no"]),
        (&json!("Measuring"), &json!("G-1"))
    );
    project.assert_empty_plan();

    let changed = gauge
        .replace("secret-sms", "secret-new")
        .replace("2.50", "3");
    project
        .write(changed)
        .apply()
        .succeeds()
        .never_says("secret-");
    (sent["alarms"][0]["token"], sent["rule"]["above"]) = ("secret-new".into(), 3.into());
    assert_eq!(server.store().bodies("PUT"), [sent]);
    project.assert_empty_plan();

    server.store().all("gauges")[0]["rule"] = "off".into();
    project.apply().succeeds();
    assert_eq!(server.store().all("gauges")[0]["rule"]["above"], 3);

    let schema = project.run(&["providers", "schema", "-json"]).json();
    let provider = schema["provider_schemas"]
        .as_object()
        .unwrap()
        .values()
        .next()
        .unwrap();
    let attributes = &provider["resource_schemas"]["cloider_gauge"]["block"]["attributes"];
    assert_eq!(attributes["legacy_mode"]["deprecated"], true);
    assert_eq!(attributes["serial_no"]["optional"], Value::Null);
    assert_eq!(attributes["display_name"]["required"], true);
}

pub fn validate_checks_every_constraint(provider: &Path) {
    let (project, _server) = project_with(provider, gauges);
    let cases = [
        ("scale = 5", "`scale` must be one of `1`, `10` or `100`"),
        (
            "ratio = 0",
            "`ratio` must be more than 0 and at most 1.5. It is 0.",
        ),
        ("ratio = 1.51", "It is 1.51."),
        ("kind = \"digital\"", "`kind` must be one of `analog`"),
        (
            "zones = [\"a\", \"a\"]",
            "`zones` must have no element twice",
        ),
        ("rule = \"{\"", "`rule` must be JSON"),
    ];
    let blocks = cases.iter().enumerate().map(|(index, (argument, _))| {
        format!("resource \"cloider_gauge\" \"g{index}\" {{\n  display_name = \"g{index}\"\n  {argument}\n}}\n")
    });
    let validated = project.write(blocks.collect::<String>()).validate();
    for (_, message) in cases {
        validated.fails().says(message);
    }
}
