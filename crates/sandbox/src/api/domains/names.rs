//! What is wrong with a domain's name, which is already in lower case.

use crate::api::identity::SUBDOMAIN_ROOT;
use crate::api::names::consists_of;

/// A sample of the Public Suffix List.
const PUBLIC_SUFFIXES: [&str; 8] = [
    "co.uk",
    "org.uk",
    "com.au",
    "co.jp",
    "co.nz",
    "com.br",
    "co.za",
    "github.io",
];

fn broken<const N: usize>(rules: [(bool, &'static str); N]) -> Vec<&'static str> {
    rules
        .into_iter()
        .filter_map(|(broken, message)| broken.then_some(message))
        .collect()
}

pub fn subdomain_faults(name: &str) -> Vec<&'static str> {
    let Some(label) = name
        .strip_suffix(SUBDOMAIN_ROOT)
        .and_then(|rest| rest.strip_suffix('.'))
    else {
        return vec!["Invalid root domain name"];
    };
    broken([
        (
            label.contains('.'),
            "Subdomain name cannot contain dots (multi-level subdomains not allowed)",
        ),
        (label.contains(' '), "Subdomain name must not have spaces"),
        (
            !consists_of(label, "-. "),
            "Subdomain name must contain only letters, numbers, and hyphens",
        ),
        (
            label.starts_with(|c: char| c.is_ascii_digit()),
            "Subdomain name cannot start with numbers",
        ),
        (
            label.starts_with('-'),
            "Subdomain name must not start with hyphens",
        ),
        (
            label.ends_with('-'),
            "Subdomain name must not end with hyphens",
        ),
        (
            label.len() < 2,
            "Subdomain name must be at least 2 characters",
        ),
        (
            label.len() > 63,
            "Subdomain name must not exceed 63 characters",
        ),
    ])
}

pub fn custom_faults(name: &str) -> Vec<&'static str> {
    broken([
        (name.len() < 3, "Domain name must be at least 3 characters"),
        (
            name.len() > 253,
            "Domain name must not exceed 253 characters",
        ),
        (
            !consists_of(name, ".-"),
            "Domain name must contain only letters, numbers, dots, and hyphens",
        ),
        (
            name.contains(".."),
            "Domain name must not have consecutive dots",
        ),
        (
            name.starts_with(['.', '-']),
            "Domain name must not start with special characters",
        ),
        (
            name.ends_with(['.', '-']),
            "Domain name must not end with special characters",
        ),
        (
            !name.contains('.') || name.split('.').any(|label| label.len() > 63),
            "Invalid domain format",
        ),
        (
            name.rsplit('.').nth(1) == Some("cloider"),
            "Disallowed domain name",
        ),
        (
            PUBLIC_SUFFIXES.contains(&name),
            "Domain name is a public suffix shared by many owners, add your own domain under it, such as example.co.uk",
        ),
    ])
}
