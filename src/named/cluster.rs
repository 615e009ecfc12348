//! Splits a kubeconfig into what the Kubernetes and Helm providers take.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_saphyr::Error;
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
        file.map_or(Value::Null, |file| split(&file).parts)
    }

    pub fn to_api(parts: &Value) -> Outcome {
        Ok(parts.get("raw").clone())
    }
}

pub(crate) struct Split {
    pub parts: Value,
    /// Why parts are null that the file was meant to have. No cause quotes a credential.
    pub faults: Vec<String>,
}

pub(crate) fn split(raw: &str) -> Split {
    let mut faults = Vec::new();
    let file = or_note(parse(raw), &mut faults);
    let context = or_note(current_context(&file).map(Some), &mut faults);
    let [cluster, user] = ["cluster", "user"].map(|noun| {
        let chosen = context.map(|context| entry(&file, noun, &text(context.get(noun))));
        or_note(chosen.transpose(), &mut faults).unwrap_or(&Value::Null)
    });
    let host = text(cluster.get("server"));
    if host.is_empty() {
        faults.push("It has no cluster with a `server`.".to_owned());
    }
    let parts = [
        raw.to_owned(),
        host,
        or_note(decoded(cluster, "certificate-authority-data"), &mut faults),
        or_note(decoded(user, "client-certificate-data"), &mut faults),
        or_note(decoded(user, "client-key-data"), &mut faults),
        text(user.get("token")),
    ];
    let parts = parts.map(|part| Some(part).filter(|part| !part.is_empty()).into());
    Split {
        parts: PARTS.into_iter().zip(parts).collect(),
        faults,
    }
}

fn or_note<T: Default>(result: Result<T, String>, faults: &mut Vec<String>) -> T {
    result
        .map_err(|fault| faults.push(fault))
        .unwrap_or_default()
}

fn parse(raw: &str) -> Result<Value, String> {
    let options = serde_saphyr::options! { strict_booleans: true };
    let file = serde_saphyr::from_str_with_options(&crate::text::decode(raw), options);
    file.map(|json| Value::from_json(&json)).map_err(|error| {
        // The whole message would quote the file.
        let cause = match error.without_snippet() {
            Error::ExternalMessage { msg, .. } => msg,
            Error::DuplicateMappingKey { .. } => "a key is repeated",
            Error::MultipleDocuments { .. } => "it has several documents",
            _ => "something is out of place",
        };
        let place = (error.location()).map_or_else(String::new, |at| {
            format!(" at line {}, column {}", at.line(), at.column())
        });
        format!("It is not valid YAML{place}: {cause}.")
    })
}

/// Where the file leaves no choice, it need not name a context.
fn current_context(file: &Value) -> Result<&Value, String> {
    let (name, contexts) = (text(file.get("current-context")), file.get("contexts"));
    if let Some(found) = named(contexts, &name) {
        return Ok(found.get("context"));
    }
    let mut lists = ["contexts", "clusters", "users"].into_iter();
    if lists.all(|list| file.get(list).items().len() <= 1) {
        return Ok(&Value::Null);
    }
    let cause = match &*name {
        "" => "It has several clusters, users or contexts, and no `current-context`".to_owned(),
        _ => format!("Its `current-context` is {name:?}, and no context has that name"),
    };
    Err(format!("{cause}. {}", names_in(file, "contexts")))
}

/// The cluster or the user of this name, or without a name the only one.
fn entry<'a>(file: &'a Value, noun: &str, name: &str) -> Result<&'a Value, String> {
    let list = format!("{noun}s");
    let found = match (name, file.get(&list).items()) {
        ("", []) => Ok(&Value::Null),
        ("", [only]) => Ok(only),
        ("", _) => Err(format!("Its current context names no {noun}")),
        _ => named(file.get(&list), name).ok_or_else(|| {
            format!("Its current context names the {noun} {name:?}, which it lacks")
        }),
    };
    found
        .map(|found| found.get(noun))
        .map_err(|cause| format!("{cause}. {}", names_in(file, &list)))
}

fn named<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    let mut entries = list.items().iter();
    entries.find(|entry| text(entry.get("name")) == name)
}

fn names_in(file: &Value, list: &str) -> String {
    let entries = file.get(list).items().iter();
    let names: Vec<_> = entries
        .map(|entry| format!("{:?}", text(entry.get("name"))))
        .collect();
    match &names[..] {
        [] => format!("It has no {list}."),
        _ => format!("Its {list} are {}.", names.join(", ")),
    }
}

fn decoded(entry: &Value, key: &str) -> Result<String, String> {
    let encoded = text(entry.get(key)).replace(['\r', '\n'], "");
    let bytes = (BASE64_STANDARD.decode(encoded))
        .map_err(|_| format!("Its `{key}` is damaged: it is not base64."))?;
    let pem = String::from_utf8(bytes)
        .map_err(|_| format!("Its `{key}` is damaged: it does not decode to text."))?;
    if pem.matches("-----BEGIN ").count() != pem.matches("-----END ").count() {
        return Err(format!(
            "Its `{key}` is damaged: the PEM text is cut short."
        ));
    }
    Ok(pem)
}
