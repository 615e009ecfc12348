use serde_json::{Value, json};

use crate::client::{Client, NONE, string, with};

pub fn orders() -> Value {
    json!({
        "database_name": "orders",
        "database_user": "orders_user",
        "service": "PostgreSQL",
        "database_version": "18",
        "database_plan": "Hobby",
    })
}

pub fn tour(client: &Client) {
    let id = client.ready("/databases", orders());
    let path = format!("/databases/{id}");
    let (password, certificate) = (
        format!("/database/password?id={id}"),
        format!("/database/cert?id={id}"),
    );
    assert_eq!(
        client.get(&path)["host"],
        format!("orders-{id}.db.cloider.com")
    );
    assert_eq!(string(&client.get(&password)).len(), 32);
    client
        .stranger()
        .refused(&format!("GET {password}"), NONE, 403, "Forbidden");
    client.refused(&format!("GET {certificate}"), NONE, 404, "Not Found");
    assert_eq!(client.get(&format!("/database/backups?id={id}")), json!([]));

    let sources = json!([{ "type": "Custom", "code": "no address", "name": "" }]);
    client.ok(
        &format!("PUT {path}/trusted-sources"),
        json!({ "trusted_sources": sources }),
    );
    client.ok(
        &format!("PUT {path}/label"),
        json!({ "database_label": "main" }),
    );
    client.ok(&format!("PUT {path}/ssl"), json!({ "ssl": true }));
    let resize = (
        format!("PUT {path}/plan"),
        json!({ "database_plan": "Basic" }),
    );
    client.refused(&resize.0, resize.1.clone(), 400, "must be running");
    client.sandbox.settle();
    client.ok(&resize.0, resize.1.clone());
    assert_eq!(client.get(&format!("{path}/status")), "Upgrading");
    client.sandbox.settle();
    client.refused(&resize.0, resize.1, 400, "larger plan");
    assert!(string(&client.get(&certificate)).starts_with("-----BEGIN CERTIFICATE-----"));

    let earliest = client.get(&format!("{path}/pitr-window"))["earliest"].clone();
    let copy = client.ready(
        &format!("{path}/restore"),
        json!({ "target_time": earliest }),
    );
    let listed = &client.get("/databases")[0];
    assert_eq!(
        (&listed["database_plan"], &listed["trusted_sources"]),
        (&json!("Basic"), &sources)
    );
    assert!(string(&listed["database_label"]).starts_with("main-2"));
    assert_eq!(
        client.get(&format!("/database/password?id={copy}")),
        client.get(&password)
    );

    client.ok(&format!("POST {path}/pause"), NONE);
    client.sandbox.settle();
    client.refused(
        &format!("GET {password}"),
        NONE,
        502,
        "Failed to fetch database password",
    );
    client.ok(&format!("POST {path}/resume"), NONE);
    client.ok(&format!("DELETE {path}"), NONE);
    client.sandbox.settle();
    assert_eq!(client.get(&path)["status"], "Terminated");
}

#[test]
fn bad_databases_are_refused() {
    let client = Client::new();
    for (change, message) in [
        (
            json!({ "database_name": "postgres" }),
            "Database name is reserved",
        ),
        (
            json!({ "database_user": "a-b" }),
            "Database username must not have special characters",
        ),
        (json!({ "service": "postgresql" }), "Invalid database type!"),
        (
            json!({ "database_version": "9" }),
            "Invalid database version!",
        ),
        (json!({ "database_plan": "hobby" }), "Invalid database plan"),
    ] {
        client.refused("POST /databases", with(orders(), change), 400, message);
    }
}

#[test]
fn an_omitted_field_is_its_zero_value() {
    let client = Client::new();
    let id = client.ready("/databases", with(orders(), json!({ "ssl": true })));
    assert_eq!(
        client
            .sandbox
            .call("PUT", &format!("/databases/{id}/ssl"), json!({}))
            .0,
        200
    );
    assert_eq!(client.get("/databases")[0]["ssl"], false);
}

#[test]
fn a_failed_resize_ends_ready_on_the_old_plan() {
    let client = Client::new();
    let id = client.ready("/databases", orders());
    client.sandbox.fail_next_resize();
    client.ok(
        &format!("PUT /databases/{id}/plan"),
        json!({ "database_plan": "Pro" }),
    );
    client.sandbox.settle();
    let database = &client.get("/databases")[0];
    assert_eq!(
        (&database["status"], &database["database_plan"]),
        (&json!("Ready"), &json!("Hobby"))
    );
}

#[test]
fn restores_need_a_backup_and_a_time_inside_the_window() {
    let client = Client::new();
    let id = client.ready("/databases", orders());
    let restore = format!("POST /databases/{id}/restore");
    client.refused(
        &restore,
        json!({ "target_time": "2001-01-01T00:00:00Z" }),
        400,
        "Pick a point in time between",
    );
    client.refused(
        &restore,
        json!({ "latest": true, "backup": "x" }),
        400,
        "Choose one of",
    );
    client.sandbox.set_first_backup(&id, false).unwrap();
    assert_eq!(
        client.get(&format!("/databases/{id}/pitr-window")),
        json!({ "available": false })
    );
    client.refused(
        &restore,
        json!({ "latest": true }),
        400,
        "isn't available for this database yet",
    );
}

#[test]
fn secrets_can_be_rotated() {
    let client = Client::new();
    let id = client.ready("/databases", with(orders(), json!({ "ssl": true })));
    let secrets =
        || ["password", "cert"].map(|secret| client.get(&format!("/database/{secret}?id={id}")));
    let before = secrets();
    client.sandbox.rotate_database_password(&id).unwrap();
    client.sandbox.rotate_database_ca(&id).unwrap();
    assert!(before.iter().zip(secrets()).all(|(old, new)| *old != new));
}
