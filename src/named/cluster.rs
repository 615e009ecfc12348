//! Splits a kubeconfig into what the Kubernetes and Helm providers take.

use base64::prelude::{BASE64_STANDARD, Engine};
use tfplugin::Value;

use crate::spec::Outcome;
use crate::values::text;

pub(crate) const PARTS: [&str; 6] = [
    "raw",
    "host",
    "cluster_ca_certificate",
    "client_certificate",
    "client_key",
    "token",
];

/// Reads a kubeconfig as the file and the parts of its current context. A part that is missing or damaged is null.
pub mod kubeconfig {
    use super::*;

    pub fn from_api(file: &Value) -> Value {
        let file = Some(text(file)).filter(|file| !file.trim().is_empty());
        file.map_or(Value::Null, |file| split(&file))
    }

    pub fn to_api(parts: &Value) -> Outcome {
        Ok(parts.get("raw").clone())
    }
}

pub(crate) fn split(raw: &str) -> Value {
    let options = serde_saphyr::options! { strict_booleans: true };
    let file = serde_saphyr::from_str_with_options(&crate::text::decode(raw), options);
    let file = file.map(|json| Value::from_json(&json)).unwrap_or_default();
    let context = named(file.get("contexts"), file.get("current-context")).get("context");
    let entry = |list, key| match context.get(key) {
        name if text(name).is_empty() => file
            .get(list)
            .items()
            .first()
            .unwrap_or(&Value::Null)
            .get(key),
        name => named(file.get(list), name).get(key),
    };
    let (cluster, user) = (entry("clusters", "cluster"), entry("users", "user"));
    let parts = [
        Some(raw.to_owned()),
        Some(text(cluster.get("server"))),
        decoded(cluster.get("certificate-authority-data")),
        decoded(user.get("client-certificate-data")),
        decoded(user.get("client-key-data")),
        Some(text(user.get("token"))),
    ];
    PARTS
        .into_iter()
        .zip(parts.map(|part| part.filter(|part| !part.is_empty()).into()))
        .collect()
}

fn named<'a>(list: &'a Value, name: &Value) -> &'a Value {
    list.items()
        .iter()
        .find(|entry| text(entry.get("name")) == text(name))
        .unwrap_or(&Value::Null)
}

fn decoded(data: &Value) -> Option<String> {
    let encoded = text(data).replace(['\r', '\n'], "");
    String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()
}
