mod conformance;
mod document;
mod exchanges;

use serde_json::{Value, json};

const JSON: &str = "application/json";

fn cluster(id: &str, status: &str) -> Value {
    json!({
        "hashed_id": id, "cluster_name": "web", "cluster_label": "web", "cluster_version": "1.34",
        "is_ha": false, "status": status, "created_at": "2026-01-02T03:04:05.678+02:00",
    })
}
