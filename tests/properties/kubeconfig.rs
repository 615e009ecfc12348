use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use provider::named::cluster::kubeconfig;
use serde_json::json;
use tfplugin::Value;

/// A cluster, a user and the context that joins them.
#[derive(Clone, Debug)]
struct Entry {
    host: String,
    authority: String,
    key: String,
    token: Option<String>,
}

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let pem = "-----BEGIN KEY-----\n[A-Za-z0-9+/]{30,60}\n-----END KEY-----\n";
    let entry = (
        "https://[a-z]{1,8}\\.example:6443",
        pem,
        pem,
        proptest::option::of("t[a-z0-9.]{20,30}"),
    );
    vec(
        entry.prop_map(|(host, authority, key, token)| Entry {
            host,
            authority,
            key,
            token,
        }),
        1..4,
    )
}

/// The users are in reverse order, so that only names can pair them with clusters.
fn file(entries: &[Entry], current: usize) -> String {
    let (mut clusters, mut users, mut contexts) = (String::new(), String::new(), String::new());
    for (number, entry) in entries.iter().enumerate() {
        let (host, authority, key) = (
            &entry.host,
            BASE64_STANDARD.encode(&entry.authority),
            BASE64_STANDARD.encode(&entry.key),
        );
        let token = entry
            .token
            .as_ref()
            .map(|token| format!("    token: {token}\n"))
            .unwrap_or_default();
        clusters += &format!(
            "- name: c{number}\n  cluster:\n    server: {host}\n    certificate-authority-data: {authority}\n"
        );
        users.insert_str(
            0,
            &format!("- name: u{number}\n  user:\n    client-key-data: {key}\n{token}"),
        );
        contexts +=
            &format!("- name: x{number}\n  context: {{ cluster: c{number}, user: u{number} }}\n");
    }
    format!(
        "clusters:\n{clusters}users:\n{users}contexts:\n{contexts}current-context: x{current}\n"
    )
}

fn split(raw: &str) -> Value {
    kubeconfig::from_api(&raw.into())
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn the_parts_are_those_of_the_current_context(entries in entries(), current: Index, line_end in "\r?\n", mark in "\u{feff}?") {
        let raw = mark + &file(&entries, current.index(entries.len())).replace('\n', &line_end);
        let entry = current.get(&entries);
        let expected = json!({
            "raw": raw,
            "host": entry.host,
            "cluster_ca_certificate": entry.authority,
            "client_certificate": null,
            "client_key": entry.key,
            "token": entry.token,
        });
        prop_assert_eq!(split(&raw).to_json(), expected);
    }

    #[test]
    fn a_damaged_file_is_kept_whole(entries in entries(), place: Index, damage in "[\\[\\]{}:&*!|\"'#\t\n -]{1,4}|\\PC{1,4}") {
        let mut raw = file(&entries, 0);
        raw.insert_str(place.index(raw.len()), &damage);
        let parts = split(&raw);
        prop_assert!(parts.entries().all(|(_, part)| part.is_null() || part.as_str().is_some_and(|text| !text.is_empty())));
        prop_assert_eq!(kubeconfig::to_api(&parts).ok(), Some(raw.into()));
    }
}
