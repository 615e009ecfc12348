//! Finds resources in a state file, which is far quicker than asking the CLI.

use serde_json::Value;

/// Each current instance with its address. Deposed ones are left out.
pub fn instances(state: &Value) -> impl Iterator<Item = (String, &Value)> {
    items(&state["resources"]).flat_map(|resource| {
        let current = items(&resource["instances"]).filter(|it| it["deposed"].is_null());
        current.map(move |instance| (address(resource, instance), instance))
    })
}

#[track_caller]
pub fn instance<'a>(state: &'a Value, address: &str) -> &'a Value {
    let Some((_, instance)) = instances(state).find(|(candidate, _)| candidate == address) else {
        let present: Vec<_> = instances(state).map(|(address, _)| address).collect();
        panic!("state has no {address}, only {present:?}");
    };
    instance
}

fn address(resource: &Value, instance: &Value) -> String {
    let parts = [
        resource["module"].as_str(),
        resource["mode"].as_str().filter(|mode| *mode == "data"),
        resource["type"].as_str(),
        resource["name"].as_str(),
    ];
    let name = parts.into_iter().flatten().collect::<Vec<_>>().join(".");
    match &instance["index_key"] {
        Value::Null => name,
        key => format!("{name}[{key}]"),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
