//! The wildcard patterns of bucket policies and registry rules.

use regex_lite::{Regex, escape};

/// A test for a pattern in which `*` is any text and `?` any character.
pub fn wildcard(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let source = || {
        format!(
            "^{}$",
            escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
        )
    };
    let regex = pattern
        .contains(['*', '?'])
        .then(source)
        .and_then(|source| Regex::new(&source).ok());
    let literal = pattern.to_owned();
    move |text| {
        regex
            .as_ref()
            .map_or_else(|| text == literal, |regex| regex.is_match(text))
    }
}

/// A pattern in which `**` is any text, `*` and `?` stop at a slash, and `[...]` is a class.
pub fn glob(pattern: &str) -> Option<Regex> {
    let parts = pattern.split("**").map(|part| {
        part.replace('.', r"\.")
            .replace('*', "[^/]*")
            .replace('?', "[^/]")
    });
    Regex::new(&format!("^{}$", parts.collect::<Vec<_>>().join(".*"))).ok()
}
