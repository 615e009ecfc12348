//! What the body of a write holds.

use std::path::Path;

use serde_json::{Value, json};

use super::{Answer, Store, example, project_with};

pub fn null_stays_null(provider: &Path) {
    let (project, server) = project_with(provider, Store::serve);
    let apply = |name: &str, arguments: &str| {
        let meter = example("cloider_meter");
        project.write(meter.replace("= \"main\"", &format!("= \"{name}\"\n{arguments}")));
        project.apply().succeeds().never_says("Warning");
        let (held, state) = (
            server.store().all("meters")[0].clone(),
            project.resource("cloider_meter.main"),
        );
        for field in ["limit", "alert", "floor", "reading"] {
            assert_eq!(state[field], held[field], "{field}");
        }
        json!([held["limit"], held["alert"], held["floor"]])
    };
    assert_eq!(apply("first", ""), json!([null, null, null]));
    assert_eq!(apply("second", ""), json!([null, null, null]));
    let zeros = "limit = 0\nalert = false\nfloor = 0";
    assert_eq!(apply("second", zeros), json!([0, false, 0]));
    project.assert_empty_plan();
    // Only `alert` is a plain optional argument. The others are left alone while unset.
    assert_eq!(apply("second", ""), json!([0, null, 0]));
    server.store().all("meters")[0]["limit"] = Value::Null;
    assert_eq!(apply("third", ""), json!([null, null, 0]));
    project.assert_empty_plan();
}

pub fn a_patch_holds_only_what_changed(provider: &Path) {
    let (project, server) = project_with(provider, Store::serve);
    let login = example("cloider_login");
    project.write(&login).apply().succeeds();
    {
        let mut store = server.store();
        let held = &mut store.all("logins")[0];
        (held["password"], held["quota"]) = ("set elsewhere".into(), 5.into());
    }
    let login = login.replace("first", "second");
    project.write(&login).apply().succeeds();
    assert_eq!(server.store().all("logins")[0]["password"], "set elsewhere");
    project.write(login.replace("shell   = \"sh\"", "password = \"new\""));
    project.apply().succeeds().never_says("Warning");
    let expected = [
        json!({ "comment": "second" }),
        json!({ "password": "new", "shell": "" }),
    ];
    assert_eq!(server.store().bodies("PATCH"), expected);
    assert_eq!(server.store().all("logins")[0]["quota"], 5);
    project.assert_empty_plan();
}

pub fn an_envelope_an_array_and_a_set_of_numbers_are_sent(provider: &Path) {
    let (project, server) = project_with(provider, |store, request| {
        if request.path.ends_with("/routes") {
            store.all("routers")[0]["routes"] = request.body.clone();
            return Answer::new(204, Value::Null);
        }
        let mut request = request.clone();
        request.body = request.body["router"].clone();
        store.serve(&request)
    });
    let router = example("cloider_router");
    project
        .write(&router)
        .apply()
        .succeeds()
        .never_says("Warning");
    let held = server.store().all("routers")[0].clone();
    assert_eq!(held["ports"], json!([80, 443]));
    assert_eq!(held["routes"], json!([{ "to": "a", "weight": 1 }]));

    project.write(
        router
            .replace("443", "22")
            .replace("weight = 1", "weight = 2"),
    );
    project.apply().succeeds().never_says("Warning");
    let patches = server.store().bodies("PATCH");
    assert_eq!(patches, [json!({ "router": { "ports": [22, 80] } })]);
    assert_eq!(server.store().all("routers")[0]["routes"][0]["weight"], 2);
    server.store().all("routers")[0]["ports"] = json!([80, 22]);
    project.assert_empty_plan();
}
