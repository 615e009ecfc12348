//! Keeps secrets out of logs and diagnostics.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::{LazyLock, PoisonError, RwLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// What a part of a URI escapes: all but RFC 3986's unreserved characters.
pub const URI_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

const MASK: &str = "[redacted]";
/// Shorter strings would blank out ordinary words.
const SHORTEST_SECRET: usize = 8;
const EXCERPT_BYTES: usize = 500;
/// How `-----BEGIN` starts in base64, the form that a kubeconfig holds its keys in.
const BASE64_PEM: &str = "LS0tLS1CRUdJTi";

static REMEMBERED: LazyLock<RwLock<Secrets>> = LazyLock::new(RwLock::default);

/// Indexed by their first bytes, so that a search costs the same however many there are.
#[derive(Default)]
struct Secrets {
    lengths: HashMap<[u8; SHORTEST_SECRET], BTreeSet<usize>>,
    values: HashSet<String>,
}

impl Secrets {
    fn insert(&mut self, secret: &str) {
        if let Some(start) = secret.as_bytes().first_chunk() {
            self.lengths.entry(*start).or_default().insert(secret.len());
            self.values.insert(secret.to_owned());
        }
    }

    /// The longest secret that `text` starts with.
    fn at_start_of(&self, text: &str) -> Option<Range<usize>> {
        let lengths = self.lengths.get(text.as_bytes().first_chunk()?)?;
        let known = |length: &&usize| {
            text.get(..**length)
                .is_some_and(|start| self.values.contains(start))
        };
        lengths.iter().rev().find(known).map(|length| 0..*length)
    }
}

/// Has [`scrub`] hide `secret` from now on, also as JSON, Rust's `Debug`, a URI and base64 spell it.
pub fn remember(whole: &str) {
    let secret = whole.trim();
    if secret.len() < SHORTEST_SECRET {
        return;
    }
    let mut secrets = REMEMBERED.write().unwrap_or_else(PoisonError::into_inner);
    secrets.insert(secret);
    secrets.insert(&utf8_percent_encode(secret, URI_ESCAPED).to_string());
    secrets.insert(&BASE64_STANDARD.encode(whole));
    for quoted in [
        serde_json::Value::from(secret).to_string(),
        format!("{secret:?}"),
    ] {
        secrets.insert(&quoted[1..quoted.len() - 1]);
    }
}

/// `text` without remembered secrets, API tokens, private keys and credentials in URLs.
pub fn scrub(text: &str) -> String {
    scrub_up_to(text, usize::MAX)
}

/// The start of a response body, fit to show.
pub fn excerpt(body: &str) -> String {
    scrub_up_to(body.trim(), EXCERPT_BYTES)
}

/// Searches the uncut text, since a secret cut in two would no longer be recognised.
fn scrub_up_to(text: &str, limit: usize) -> String {
    let secrets = REMEMBERED.read().unwrap_or_else(PoisonError::into_inner);
    let mut shown = String::new();
    let mut hidden = 0..0;
    for (at, character) in text.char_indices() {
        let rest = &text[at..];
        let found = [
            secrets.at_start_of(rest),
            (at >= hidden.end).then(|| secret_shape(rest)).flatten(),
        ];
        for span in found.into_iter().flatten() {
            if at >= hidden.end {
                hidden.start = at + span.start;
            }
            hidden.start = hidden.start.min(at + span.start);
            hidden.end = hidden.end.max(at + span.end);
        }
        if shown.len() >= limit && !hidden.contains(&at) {
            shown.push('…');
            break;
        }
        if !hidden.contains(&at) {
            shown.push(character);
        } else if !shown.ends_with(MASK) {
            shown.push_str(MASK);
        }
    }
    shown
}

/// The part to hide, if `text` starts with something shaped like a secret.
fn secret_shape(text: &str) -> Option<Range<usize>> {
    let run = |from: usize, belongs: fn(&u8) -> bool| {
        from + text.bytes().skip(from).take_while(belongs).count()
    };
    if text.starts_with("cldr_") {
        let end = run("cldr_".len(), u8::is_ascii_alphanumeric);
        (end >= "cldr_".len() + SHORTEST_SECRET).then_some(0..end)
    } else if text.starts_with(BASE64_PEM) {
        Some(
            0..run(0, |byte| {
                byte.is_ascii_alphanumeric() || b"+/=".contains(byte)
            }),
        )
    } else if text.starts_with("://") {
        let end = run("://".len(), |byte| {
            !byte.is_ascii_whitespace() && !b"/\"<>".contains(byte)
        });
        Some("://".len()..text[..end].rfind('@')?).filter(|span| !span.is_empty())
    } else {
        private_key(text)
    }
}

/// A key that was cut short is hidden to the end of the text.
fn private_key(text: &str) -> Option<Range<usize>> {
    let label = text.strip_prefix("-----BEGIN ")?.split('-').next()?;
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let footer = format!("-----END {label}-----");
    Some(
        0..text
            .find(&footer)
            .map_or(text.len(), |at| at + footer.len()),
    )
}

#[cfg(test)]
mod tests;
