//! Ways in which the API could change, each applied under a real CLI.
//!
//! `tests/fixtures/api-changes/` is laid over a copy of the tree, which is compiled once. Each
//! scenario then has a [`Server`] of its own, and judges by what that holds and was sent.

mod another_api;
mod answers;
mod bodies;
mod deletes;
mod keywords;
mod lists;
mod moving_fields;
mod server;

use std::path::Path;
use std::{env, fs, thread};

use harness::Project;

use super::DOCUMENT;
use super::checkout::Checkout;
use server::{Answer, Request, Server, Store};

const FIXTURE: &str = "tests/fixtures/api-changes";
const ADDITIONS: &str = "additions.yaml";
const PAGING: &str = "paging.yaml";
const CONVENTIONS: &str = "schema-overrides/_conventions.yaml";

/// Runs only the scenarios whose names contain this.
const ONLY_VARIABLE: &str = "CLOIDER_TEST_API_CHANGE";

type Scenario = fn(&Path);

macro_rules! scenarios {
    ($($scenario:path,)*) => { &[$((stringify!($scenario), $scenario)),*] };
}

/// Each is given the provider that was built from the fixture.
const SCENARIOS: &[(&str, Scenario)] = scenarios![
    answers::each_documented_success_succeeds,
    answers::a_create_takes_the_id_from_where_the_override_says,
    bodies::null_stays_null,
    bodies::a_patch_holds_only_what_changed,
    bodies::an_envelope_an_array_and_a_set_of_numbers_are_sent,
    deletes::a_delete_step_has_a_condition_a_restart_and_a_job,
    deletes::the_delete_of_a_setting_waits_for_its_parent,
    lists::every_page_is_read_and_no_filter_is_filled,
    lists::an_answer_without_its_list_is_an_error,
    keywords::every_keyword_is_sent_as_it_should_be_and_settles,
    keywords::validate_checks_every_constraint,
    moving_fields::a_field_that_updates_move_needs_changes_with,
];

#[test]
fn each_change_of_the_api_works() {
    if !harness::skips::rebuilds_requested() {
        return;
    }
    let checkout = Checkout::new();
    lay_over(&checkout, "");
    checkout.build().unwrap();

    let only = env::var(ONLY_VARIABLE).unwrap_or_default();
    let chosen = SCENARIOS.iter().filter(|(name, _)| name.contains(&only));
    let started = chosen.map(|&(name, scenario)| {
        let (thread, provider) = (thread::Builder::new(), checkout.provider());
        let run = move || scenario(&provider);
        (name, thread.name(name.into()).spawn(run).unwrap())
    });
    let started: Vec<_> = started.collect();
    assert!(!started.is_empty(), "{ONLY_VARIABLE} names no scenario");
    let failed = (started.into_iter()).filter_map(|(name, one)| one.join().err().map(|_| name));
    let failed: Vec<_> = failed.collect();
    assert!(
        failed.is_empty(),
        "{failed:#?} failed. Set {ONLY_VARIABLE} to run one alone."
    );
}

/// Copies a part of the fixture. The additions and the ways of paging are merged into their files, and the text of a
/// file that the tree has already is added to that file's end.
fn lay_over(checkout: &Checkout, path: &str) {
    let source = harness::root().join(FIXTURE).join(path);
    if source.is_dir() {
        for entry in fs::read_dir(source).unwrap() {
            let inner = format!("{path}/{}", entry.unwrap().file_name().display());
            lay_over(checkout, inner.trim_start_matches('/'));
        }
        return;
    }
    let text = fs::read_to_string(source).unwrap().replace("\r\n", "\n");
    if path == ADDITIONS {
        let (_, rest) = text.split_once("\npaths:\n").unwrap();
        let (paths, schemas) = rest.split_once("components:\n  schemas:\n").unwrap();
        for (line, addition) in [("\npaths:\n", paths), ("\n  schemas:\n", schemas)] {
            checkout.replace(DOCUMENT, line, &format!("{line}{addition}"));
        }
    } else if path == PAGING {
        let start = text.find("\npaging:\n").unwrap();
        checkout.replace(CONVENTIONS, "\npaging:\n", &text[start..]);
    } else {
        let present = fs::read_to_string(harness::root().join(path)).unwrap_or_default();
        checkout.write(path, &(present + &text));
    }
}

/// A project whose API is a new server with this behaviour.
fn project_with(
    provider: &Path,
    behaviour: impl Fn(&mut Store, &Request) -> Answer + Send + Sync + 'static,
) -> (Project, Server) {
    let project = Project::new(provider);
    let server = Server::in_front_of(project.sandbox(), behaviour);
    project.env("CLOIDER_API_URL", &server.url);
    (project, server)
}

/// The fixture's example of a resource type.
fn example(type_name: &str) -> String {
    let path = format!("{FIXTURE}/examples/resources/{type_name}/resource.tf");
    fs::read_to_string(harness::root().join(&path)).expect(&path)
}
