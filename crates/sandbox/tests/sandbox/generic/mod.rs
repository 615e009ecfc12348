//! The generic store, on the project's document with the paths and schemas of some fixtures.

mod forms;
mod gateway;
mod resources;

use std::sync::LazyLock;

use cloider_sandbox::{Document, Sandbox, hand_written_operations};
use contract::Contract;
use serde_json::{Value, json};

use crate::client::{Client, string};

const ADDITIONS: [&str; 4] = [
    include_str!("../../fixtures/additions.yaml"),
    include_str!("../../../../../tests/fixtures/new-resources/volume.yaml"),
    include_str!("../../../../../tests/fixtures/new-resources/firewall.yaml"),
    include_str!("../../../../../tests/fixtures/new-resources/database_user.yaml"),
];

static GROWN: LazyLock<(Document, Contract)> = LazyLock::new(|| {
    let read = |text| document::parse(text).unwrap().json();
    let mut whole = read(contract::DOCUMENT);
    // A resource that the project gains must not meet its namesake in a fixture.
    let paths = whole["paths"].as_object_mut().unwrap();
    paths.retain(|path, _| hand_written_operations().any(|one| one.path == path));
    for addition in ADDITIONS.map(read) {
        for part in ["/paths", "/components/schemas"] {
            let more = addition.pointer(part).unwrap().as_object().unwrap();
            let known = whole.pointer_mut(part).unwrap().as_object_mut().unwrap();
            known.extend(more.clone());
        }
    }
    let text = whole.to_string();
    (
        Document::parse(&text).unwrap(),
        Contract::parse(&text).unwrap(),
    )
});

fn serving(sandbox: Sandbox) -> Client {
    sandbox.serve_document(GROWN.0);
    Client {
        contract: &GROWN.1,
        ..Client::of(sandbox)
    }
}

fn client() -> Client {
    serving(Client::new().sandbox)
}

fn volume() -> Value {
    json!({ "volume_name": "data", "size_gb": 10 })
}

/// Makes a key, and returns its id.
fn key(client: &Client, name: &str) -> String {
    let body = json!({ "key_name": name, "public_key": "ssh-ed25519 A" });
    string(&client.ok("POST /trial/keys", body)["hashed_id"])
}

/// The fields that the account holds of an object, or `Null`.
fn held(client: &Client, path: &str) -> Value {
    let stored = client.sandbox.stored();
    let mut objects = stored["objects"].as_array().into_iter().flatten();
    let object = objects.find(|object| object["path"] == path);
    object.map_or(Value::Null, |object| object["fields"].clone())
}
