use std::fs;

use tempfile::TempDir;

use super::*;

struct Setup {
    home: TempDir,
    arguments: Arguments,
    environment: Environment,
}

impl Setup {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        Self {
            environment: Environment::default().with_home(home.path()),
            arguments: Arguments::default(),
            home,
        }
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Sets an argument or, for an upper-case name, a variable.
    fn set(&mut self, name: &str, value: &str) -> &mut Self {
        let argument = Some(value.to_owned());
        match name {
            "api_url" => self.arguments.api_url = argument,
            "token" => self.arguments.token = argument,
            "token_file" => self.arguments.token_file = argument,
            "profile" => self.arguments.profile = argument,
            _ => self.environment = self.environment.clone().with(name, value),
        }
        self
    }

    fn resolve(&self) -> Result<Credentials, Notice> {
        resolve(&self.arguments, &self.environment)
    }

    fn token(&self) -> String {
        self.resolve()
            .unwrap()
            .token
            .authorization()
            .to_str()
            .unwrap()
            .replace("Bearer ", "")
    }

    fn warnings(&self) -> Vec<String> {
        self.resolve()
            .unwrap()
            .warnings
            .into_iter()
            .map(|warning| warning.summary)
            .collect()
    }

    #[track_caller]
    fn fails_with(&self, phrase: &str) -> Notice {
        let notice = self.resolve().unwrap_err();
        assert!(notice.detail.contains(phrase), "{notice:?}");
        notice
    }
}

#[test]
fn each_token_source_beats_those_after_it() {
    let mut setup = Setup::new();
    for (file, token) in [(".cloider/token", "e"), ("d", "d"), ("b", "b")] {
        setup.write(file, token);
    }
    for (name, value, token) in [
        ("token", "", "e"),
        ("CLOIDER_TOKEN", "", "e"),
        ("CLOIDER_TOKEN_FILE", "~/d", "d"),
        ("CLOIDER_TOKEN", "c", "c"),
        ("token_file", "~/b", "b"),
        ("token", "a", "a"),
    ] {
        assert_eq!(setup.set(name, value).token(), token);
        let source = setup.resolve().unwrap().token_source;
        assert!(
            source.contains(if value.is_empty() { "default" } else { name }),
            "{source}"
        );
    }
}

#[test]
fn profile_and_url_follow_their_own_orders() {
    let mut setup = Setup::new();
    let directory = setup.home.path().join("cli");
    setup.set("CLOIDER_CONFIG_DIR", directory.to_str().unwrap());
    setup.write("cli/config.json", r#"{"current_profile":"a","other":1,"profiles":{"b":{"api_url":"http://localhost:1/api//","token_file":"~/own"},"c":null}}"#);
    for (file, token) in [("cli/tokens/a", "a"), ("own", "b"), ("cli/tokens/c", "c")] {
        setup.write(file, token);
    }
    for (name, value, token, url) in [
        ("profile", "", "a", DEFAULT_API_URL),
        ("CLOIDER_PROFILE", "c", "c", DEFAULT_API_URL),
        ("profile", "b", "b", "http://localhost:1/api"),
        (
            "CLOIDER_API_URL",
            "http://localhost:2/",
            "b",
            "http://localhost:2",
        ),
        (
            "api_url",
            " http://[::1]:3/api\r\n",
            "b",
            "http://[::1]:3/api",
        ),
    ] {
        assert_eq!(setup.set(name, value).token(), token);
        assert_eq!(setup.resolve().unwrap().api_url, url);
        assert_eq!(setup.warnings(), [""; 0]);
    }
}

#[test]
fn reads_files_as_people_save_them() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    let setup = Setup::new();
    for encode in encodings {
        for token in ["abc", "abc\r\n", " \"abc\" \r\n\r\n", "'abc'\u{a0}\n"] {
            setup.write(
                ".cloider/config.json",
                encode("{\r\n\"current_profile\": \"work \"}\r\n"),
            );
            setup.write(".cloider/tokens/work", encode(token));
            assert_eq!(setup.token(), "abc");
        }
    }
}

#[test]
fn utf_16_without_a_byte_order_mark_is_refused_with_the_remedy() {
    for (file, bytes) in [
        (".cloider/token", b"a\0b\0"),
        (".cloider/config.json", b"\0{\0}"),
    ] {
        let setup = Setup::new();
        setup.write(file, bytes);
        setup.fails_with("is not UTF-8; save it in that encoding");
    }
}

#[test]
fn a_token_with_a_stray_character_is_refused_unseen() {
    for stray in ["\n", " ", "\t", "\0", "é"] {
        let notice = Setup::new()
            .set("token", &format!("left{stray}right"))
            .fails_with("inside it");
        assert!(!notice.detail.contains("left") && !notice.detail.contains("right"));
        assert_eq!(notice.argument, Some("token"));
    }
    let credentials = Setup::new()
        .set("token", "\u{feff}hidden\r\n")
        .resolve()
        .unwrap();
    assert!(!format!("{credentials:?}").contains("hidden"));
}

#[test]
fn a_bad_source_is_an_error_with_no_fallback() {
    let mut setup = Setup::new();
    assert_eq!(
        setup.fails_with("no API token").summary,
        "No Cloider API token"
    );
    for name in ["../token", "..", "a b", &"a".repeat(65)] {
        setup
            .set("profile", name)
            .fails_with("invalid profile name");
    }
    setup
        .set("CLOIDER_TOKEN", "abc")
        .set("token_file", "~/file")
        .fails_with("can't read the token from");
    setup.write("file", " \r\n");
    setup.fails_with("is empty");
    setup.write("file", vec![b'a'; 2 << 20]);
    setup.fails_with("larger than");
    setup
        .set("token_file", "cldr_pastedInTheWrongPlace")
        .fails_with("[redacted]");
}

#[test]
fn the_cli_files_matter_only_when_needed() {
    let mut setup = Setup::new();
    setup.write(".cloider/config.json", "{");
    setup.set("token", "abc").fails_with("is not valid json");
    assert_eq!(setup.set("api_url", "http://localhost").token(), "abc");
    setup.environment = Environment::default();
    assert_eq!(setup.set("api_url", "").token(), "abc");
    setup.set("token", "").fails_with("no home directory");
}

#[test]
fn a_bad_url_is_refused_without_showing_its_password() {
    for url in [
        "me:pw1@host/api",
        "host/api",
        "ftp://me:pw1@host",
        "https://me:pw1/x@host",
        "https://me:1/pw1@host",
        "https://host/?pw1",
    ] {
        let notice = Setup::new()
            .set("token", "abc")
            .set("api_url", url)
            .fails_with("`api_url`");
        assert_eq!(
            (&*notice.summary, notice.argument),
            ("Invalid api_url", Some("api_url"))
        );
        assert!(!notice.detail.contains("pw1"));
    }
    let credentials = Setup::new()
        .set("token", "abc")
        .set("api_url", "http://me:pw1@host.invalid")
        .resolve()
        .unwrap();
    assert_eq!(credentials.warnings.len(), 2);
    assert!(!format!("{credentials:?}").contains("pw1"));
}

#[test]
fn warns_when_the_environment_overrides_a_named_profile() {
    let mut setup = Setup::new();
    assert_eq!(setup.set("CLOIDER_TOKEN", "abc").warnings(), [""; 0]);
    assert_eq!(
        setup.set("profile", "work").warnings(),
        ["The environment overrides the profile's token"]
    );
}

#[test]
fn warns_when_a_profile_sends_another_token_elsewhere() {
    let mut setup = Setup::new();
    for (url, expected) in [(DEFAULT_API_URL, 0), ("https://other.invalid/api", 1)] {
        setup.write(
            ".cloider/config.json",
            format!(r#"{{"profiles":{{"default":{{"api_url":"{url}"}}}}}}"#),
        );
        assert_eq!(
            setup.set("token", "abc").warnings(),
            vec!["The API URL comes from a CLI profile"; expected]
        );
    }
}

#[test]
fn warns_when_the_token_leaves_the_machine_unprotected() {
    for (url, insecure, expected) in [
        ("http://api.invalid", "", 1),
        ("http://localhost.invalid", "", 1),
        ("https://api.invalid", "1", 1),
        ("https://api.invalid", "true", 0),
        ("http://127.0.0.1:1", "1", 0),
    ] {
        let warnings = Setup::new()
            .set("token", "abc")
            .set("api_url", url)
            .set("CLOIDER_INSECURE", insecure)
            .warnings();
        assert_eq!(
            warnings,
            vec!["The API token travels unprotected"; expected],
            "{url}"
        );
    }
}
