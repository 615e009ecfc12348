//! No build may break the configurations or the state of an earlier release.
//!
//! Each folder in `tests/fixtures/releases/` holds a release's schema and overrides, and the state
//! and the sandbox account that it made from its examples and their folders. To record the version in
//! `Cargo.toml`:
//!
//! ```shell
//! CLOIDER_RECORD_RELEASE=1 cargo test --test suite released
//! ```

pub mod breaking;
pub mod current;
pub mod facts;
mod upgrade;

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use cloider_sandbox::{Config, Sandbox, Server};
use facts::Facts;
use harness::{Flavour, Project, REGISTRY_HOSTS, VERSION};
use serde_json::{Value, json};

use crate::e2e::examples;

const RECORD_VARIABLE: &str = "CLOIDER_RECORD_RELEASE";
const OVERRIDES: &str = "schema-overrides";
const SCHEMA: &str = "schema.txt";
const CONFIGURATION: &str = "main.tf";
const STATE: &str = "state.json";
const ACCOUNT: &str = "account.json";
/// Holds the folders that the configuration uploads, if it has any.
const UPLOADS: &str = "uploads";

/// What releases wrote, and how the SHA-256 of each file starts.
const FROZEN: &[(&str, &str)] = &[
    (
        "tests/fixtures/releases/0.1.0/account.json",
        "14b1d6ffafa56a77",
    ),
    ("tests/fixtures/releases/0.1.0/main.tf", "da8bfb55c0c56a87"),
    (
        "tests/fixtures/releases/0.1.0/schema.txt",
        "7fa7fa5509a7c9d5",
    ),
    (
        "tests/fixtures/releases/0.1.0/state.json",
        "e19b8f7a81bf5643",
    ),
    (
        "crates/sandbox/tests/fixtures/state-v1.json",
        "25f5352bebc13450",
    ),
];

#[test]
fn what_a_release_recorded_is_unchanged() {
    for (file, digest) in FROZEN {
        let text = read(&harness::root().join(file));
        assert!(
            harness::sha256(text.as_bytes()).starts_with(digest),
            "{file} stands for what users have. Restore it, and make the code read it."
        );
    }
}

#[test]
#[should_panic(expected = "a release is never recorded again")]
fn recording_refuses_to_overwrite_a_release() {
    record(tempfile::tempdir().unwrap().path());
}

#[test]
fn the_schema_breaks_no_release() {
    let current = current::facts();
    for release in releases() {
        let changes = breaking::changes(&Facts::parse(&read(&release.join(SCHEMA))), &current);
        assert!(
            changes.is_empty(),
            "these changes would break users of {}:\n  {}\n\
             Keep the released form in the override: `field` maps a renamed field to its attribute.",
            release.display(),
            changes.join("\n  "),
        );
    }
}

#[test]
fn a_snapshot_holds_all_the_facts() {
    let current = current::facts();
    assert_eq!(Facts::parse(&current.to_string()), current);
}

#[test]
fn the_state_of_every_release_plans_empty() {
    for release in releases() {
        assert_plans_empty(&release);
    }
}

/// Otherwise a fault in the recording would show only on the day of a release.
#[test]
fn a_new_recording_plans_empty() {
    let folder = tempfile::tempdir().unwrap();
    let release = folder.path().join(VERSION);
    record(&release);
    assert_plans_empty(&release);
}

fn assert_plans_empty(release: &Path) {
    let project = Project::new(crate::BIN);
    project.file(ACCOUNT, read(&release.join(ACCOUNT)));
    if release.join(UPLOADS).is_dir() {
        project.copy(release.join(UPLOADS), ".");
    }
    let _server = serve_account(&project);
    let state = without_sensitive_paths(&read(&release.join(STATE)));
    project.write(read(&release.join(CONFIGURATION)));
    project.file("terraform.tfstate", for_cli_of(&project, &state));
    project.assert_empty_plan();
}

/// Newer CLIs record these and restore them at a refresh. Older ones plan to remove them.
fn without_sensitive_paths(state: &str) -> String {
    let mut state: Value = serde_json::from_str(state).expect("state is JSON");
    for resource in state["resources"].as_array_mut().expect("resources") {
        for instance in resource["instances"].as_array_mut().expect("instances") {
            instance["sensitive_attributes"] = json!([]);
        }
    }
    state.to_string()
}

/// State names a provider by the default registry of the CLI that wrote it.
pub fn for_cli_of(project: &Project, state: &str) -> String {
    let [terraform, opentofu] = REGISTRY_HOSTS;
    match project.cli().flavour {
        Flavour::Terraform => state.replace(opentofu, terraform),
        Flavour::OpenTofu => state.replace(terraform, opentofu),
    }
}

fn releases() -> Vec<PathBuf> {
    static RECORDED: Once = Once::new();
    let folder = harness::root().join("tests/fixtures/releases");
    if env::var_os(RECORD_VARIABLE).is_some_and(|value| !value.is_empty()) {
        RECORDED.call_once(|| record(&folder.join(VERSION)));
    }
    let entries = fs::read_dir(&folder)
        .expect("the folder of releases")
        .flatten();
    let releases: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(!releases.is_empty(), "{} is empty", folder.display());
    releases
}

fn record(release: &Path) {
    assert!(
        !release.exists(),
        "{} is recorded already, and a release is never recorded again. Raise the version in Cargo.toml.",
        release.display(),
    );
    let configuration: Vec<_> = examples::resources().map(examples::configuration).collect();
    let configuration = configuration.join("\n");
    let project = Project::new(crate::BIN);
    let _server = serve_account(&project);
    examples::resources().for_each(|view| examples::copy_folders(view, &project));
    project.write(&configuration).apply().succeeds();

    let schema = format!(
        "# The schema of release {VERSION}. Recorded; do not edit.\n{}",
        current::facts()
    );
    fs::create_dir_all(release).expect("a folder for the release");
    for (name, text) in [
        (SCHEMA, schema),
        (CONFIGURATION, configuration),
        (STATE, format!("{:#}\n", project.state())),
        (ACCOUNT, read(&project.dir().join(ACCOUNT))),
    ] {
        fs::write(release.join(name), text).expect("the release's folder is writable");
    }
    copy_folder(&harness::root().join(OVERRIDES), &release.join(OVERRIDES));
    for folder in examples::resources().flat_map(examples::folders) {
        copy_folder(
            &folder.path(),
            &release.join(UPLOADS).join(folder.file_name()),
        );
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).expect("the release's folder is writable");
    for entry in fs::read_dir(from).expect("a folder").flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::copy(from, to).expect("the release's folder is writable");
        }
    }
}

/// Points the project at the account in its folder. The clock is fixed, so nothing ever expires.
fn serve_account(project: &Project) -> Server {
    let start_of_2026 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_767_225_600);
    let config = Config {
        epoch: Some(start_of_2026),
        ..Config::default()
    };
    let sandbox = Sandbox::open(config, &project.dir().join(ACCOUNT)).expect("a readable account");
    let server = sandbox.spawn().expect("a free port on loopback");
    project
        .env("CLOIDER_API_URL", server.api_url())
        .env("CLOIDER_S3_ENDPOINT", server.s3_endpoint())
        .env("CLOIDER_TOKEN", sandbox.token());
    server
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}
