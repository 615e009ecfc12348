//! The lives of resources that the API might gain.

use std::time::Duration;

use serde_json::json;

use super::{client, held, key, volume};
use crate::client::{NONE, column, string};
use crate::{clusters, databases};

#[test]
fn a_volume_grows_is_attached_and_takes_time_to_go() {
    let client = client();
    let id = string(&client.ok("POST /volumes", volume())["hashed_id"]);
    let path = &format!("/volumes/{id}");
    let shows = |field: &str| client.get(path)[field].clone();
    assert_eq!(
        [shows("status"), shows("filesystem"), shows("cluster_id")],
        ["Creating", "ext4", ""]
    );
    client.sandbox.settle();
    assert_eq!(shows("status"), "Ready");

    let resize = &format!("PUT {path}/size");
    assert_eq!(
        client.ok(resize, json!({ "size_gb": 20 })),
        json!({ "success": true })
    );
    assert_eq!(
        [shows("status"), shows("size_gb")],
        [json!("Upgrading"), json!(20)]
    );
    client.refused(resize, json!({ "size_gb": 15 }), 400, "can only grow");
    client.sandbox.settle();

    let attach = &format!("POST {path}/attach");
    client.ok(attach, json!({ "cluster_id": "one" }));
    client.refused(
        attach,
        json!({ "cluster_id": "two" }),
        400,
        "detach it first",
    );
    client.refused(&format!("DELETE {path}"), NONE, 400, "detach it first");
    assert_eq!(shows("cluster_id"), "one");
    client.ok(&format!("POST {path}/detach"), NONE);
    assert_eq!(
        [shows("cluster_id"), shows("size_gb")],
        [json!(""), json!(20)]
    );

    let left = client.ok(&format!("DELETE {path}"), NONE);
    assert_eq!(column(&left, "status"), json!(["Terminating"]));
    client.refused(
        &format!("DELETE {path}"),
        NONE,
        400,
        "already being deleted",
    );
    client.sandbox.settle();
    assert_eq!(
        [client.get("/volumes"), shows("status")],
        [json!([]), json!("Terminated")]
    );
    client.refused(resize, json!({ "size_gb": 30 }), 404, "Not Found");
    client
        .sandbox
        .configure(|config| config.readings.deleted_404 = true);
    client.refused(&format!("GET {path}"), NONE, 404, "Not Found");
}

#[test]
fn a_firewall_has_nested_defaults_and_a_put_resets_what_it_omits() {
    let client = client();
    let rules = json!([{ "port": 22 }, { "port": 53, "protocol": "udp", "enabled": false }]);
    let body = json!({ "firewall_name": "edge", "log_dropped": true, "rules": rules });
    let made = client.ok("POST /firewalls", body);
    let rule = |port: u16, protocol: &str, enabled: bool| {
        json!({
            "port": port, "protocol": protocol, "enabled": enabled,
            "direction": "in", "address": "0.0.0.0/0", "comment": "",
        })
    };
    assert_eq!(
        made["rules"],
        json!([rule(22, "tcp", true), rule(53, "udp", false)])
    );

    let path = format!("/firewalls/{}", string(&made["hashed_id"]));
    assert_eq!(client.get(&path), made);
    client.sandbox.advance(Duration::from_secs(5));
    let changed = client.ok(&format!("PUT {path}"), json!({ "firewall_name": "core" }));
    assert_eq!(
        [&changed["rules"], &changed["log_dropped"]],
        [&json!([]), &json!(false)]
    );
    assert_eq!(changed["created_at"], made["created_at"]);
    assert_ne!(changed["updated_at"], made["updated_at"]);
    client.ok(&format!("DELETE {path}"), NONE);
    client.refused(&format!("GET {path}"), NONE, 404, "Not Found");
}

#[test]
fn a_wrong_request_is_refused_under_each_field_and_makes_nothing() {
    let client = client();
    let body = json!({ "rules": [{ "port": 0 }], "log_dropped": "yes", "colour": "red" });
    let answer = client.exchange("POST /firewalls", &body);
    assert_eq!(answer.status, 400);
    assert_eq!(
        answer.body["errors"],
        json!({
            "colour": ["colour: not documented"],
            "firewall_name": ["firewall_name: required, but missing"],
            "log_dropped": ["log_dropped: expected a boolean, found a string"],
            "rules": ["rules[*].port: must be at least 1"],
        })
    );
    // Its document does not call the body required, but a field of the body is.
    client.refused("POST /trial/keys", NONE, 400, "key_name: required");
    assert_eq!(client.sandbox.stored()["objects"], NONE);
}

#[test]
fn a_database_user_shows_its_password_once_and_goes_with_its_database() {
    let client = client();
    let [database, other] = [(); 2].map(|()| client.ready("/databases", databases::orders()));
    let users = format!("/databases/{database}/users");
    client.refused(
        "POST /databases/none/users",
        json!({ "user_name": "app" }),
        404,
        "Not Found",
    );
    let made = client.ok(&format!("POST {users}"), json!({ "user_name": "app" }));
    let id = string(&made["user"]["hashed_id"]);
    let path = format!("{users}/{id}");
    assert_eq!(client.get(&users), json!([made["user"]]));
    assert_eq!(client.get(&format!("/databases/{other}/users")), json!([]));
    client.refused(
        &format!("DELETE /databases/{other}/users/{id}"),
        NONE,
        404,
        "Not Found",
    );

    assert_eq!(
        client.ok(&format!("PUT {path}"), json!({ "role": "admin" }))["role"],
        "admin"
    );
    assert_eq!(held(&client, &path)["password"], string(&made["password"]));
    let rotated = client.ok(&format!("POST {path}/rotate"), NONE);
    assert_ne!(rotated["password"], made["password"]);
    assert_eq!(held(&client, &path)["password"], rotated["password"]);
    assert_eq!(held(&client, &path)["role"], "admin");

    client.ok(&format!("DELETE /databases/{database}"), NONE);
    client.sandbox.settle();
    assert_eq!(held(&client, &path), NONE);
    client.refused(&format!("GET {users}"), NONE, 404, "Not Found");
}

#[test]
fn a_key_needs_only_a_list_and_answers_without_a_body() {
    let client = client();
    let [id, _] = ["deploy", "backup"].map(|name| key(&client, name));
    let before = client.get("/trial/keys?key_name=deploy");
    assert_eq!(column(&before, "comment"), json!([""]));
    client.expect(
        &format!("PUT /trial/keys/{id}"),
        &json!({ "comment": "ci" }),
        204,
    );
    let after = &client.get("/trial/keys")[1];
    assert_eq!(
        [&after["key_name"], &after["comment"], &after["public_key"]],
        ["", "ci", "ssh-ed25519 A"]
    );
    assert_eq!(after["fingerprint"], string(&before[0]["fingerprint"]));
    client.expect(&format!("DELETE /trial/keys/{id}"), &NONE, 204);
    assert_eq!(
        column(&client.get("/trial/keys"), "key_name"),
        json!(["backup"])
    );
}

#[test]
fn a_new_operation_changes_a_hand_written_object() {
    let client = client();
    let id = client.ready("/clusters", clusters::named("web"));
    let label = json!({ "cluster_label": "shop" });
    client.expect(&format!("PUT /clusters/{id}/trial-label"), &label, 204);
    assert_eq!(client.get("/clusters")[0]["cluster_label"], "shop");
    client.refused("PUT /clusters/none/trial-label", label, 404, "Not Found");
}
