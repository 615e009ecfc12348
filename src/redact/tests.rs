use super::*;

#[test]
fn hides_what_is_shaped_like_a_secret() {
    for (text, expected) in [
        ("Bearer cldr_a1B2c3D4e5F6, é", "Bearer [redacted], é"),
        ("tokens start with cldr_", "tokens start with cldr_"),
        (
            "at https://me:p@ss@host/a@b",
            "at https://[redacted]@host/a@b",
        ),
        (
            "https://host/ me@example.com",
            "https://host/ me@example.com",
        ),
        (
            "a -----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY----- b",
            "a [redacted] b",
        ),
        ("a -----BEGIN PRIVATE KEY-----\\nAAAA cut", "a [redacted]"),
        ("-----BEGIN CERTIFICATE-----", "-----BEGIN CERTIFICATE-----"),
        (
            "client-key-data: LS0tLS1CRUdJTiBF+/Qy==\nx",
            "client-key-data: [redacted]\nx",
        ),
    ] {
        assert_eq!(scrub(text), expected);
    }
}

#[test]
fn hides_remembered_secrets_when_quoted_or_overlapping() {
    for secret in [
        "first-overlap",
        "overlap-second",
        "qu\"ote\nd-secret",
        "short",
    ] {
        remember(secret);
    }
    assert_eq!(scrub("<first-overlap-second> short"), "<[redacted]> short");
    assert_eq!(
        scrub(r#"{"a":"qu\"ote\nd-secret"}"#),
        r#"{"a":"[redacted]"}"#
    );
}

#[test]
fn an_excerpt_never_shows_part_of_a_secret() {
    remember("straddling-secret");
    for padding in 480..510 {
        let shown = excerpt(&format!(
            "{}straddling-secret{}",
            ".".repeat(padding),
            "é".repeat(9_000)
        ));
        assert!(
            !shown.contains('s') && shown.ends_with('…') && shown.len() < 520,
            "{shown}"
        );
    }
}

#[test]
fn thousands_of_secrets_are_hidden_in_any_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = [
        "é",
        "://",
        "@",
        "cldr_",
        "-----BEGIN ",
        "PRIVATE KEY",
        " ",
        "\"",
        "x",
    ];
    for _ in 0..3_000 {
        let secret = format!("same-start-{}", random.u64(..));
        remember(&secret);
        let mut noise = || {
            (0..5)
                .filter_map(|_| random.choice(pieces))
                .collect::<String>()
        };
        let shown = scrub(&format!("{}{secret}{}", noise(), noise()));
        assert!(shown.contains(MASK) && !shown.contains("start"), "{shown}");
    }
}
