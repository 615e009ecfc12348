//! Keeping secrets out of state and saved plans.

mod ephemeral;
mod functions;
mod stored;
mod write_only;

use std::fs;

use harness::{Project, unpack_plan};
use serde_json::Value;

/// Searches the state, its backup and every member of every saved plan.
#[track_caller]
pub fn assert_never_saved(project: &Project, secrets: &[&str]) {
    let saved = saved_files(project);
    assert!(!saved.is_empty(), "there is neither a state nor a plan");
    for (name, content) in saved {
        for secret in secrets {
            // JSON escapes line breaks, so a PEM file is found only by one of its lines.
            let line = secret.lines().max_by_key(|line| line.len());
            let line = line.expect("a secret is not empty");
            assert!(!content.contains(line), "{name} holds {secret:?}");
        }
    }
}

fn saved_files(project: &Project) -> Vec<(String, String)> {
    let mut saved = Vec::new();
    for entry in fs::read_dir(project.dir()).unwrap().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.contains(".tfstate") {
            saved.push((name, fs::read_to_string(entry.path()).unwrap()));
        } else if name.ends_with(".tfplan") {
            saved.push((name, unpack_plan(&entry.path())));
        }
    }
    saved
}

/// The API's answers to one operation, oldest first.
fn answers(project: &Project, operation: &str) -> Vec<Value> {
    let exchanges = project.sandbox().requests().into_iter();
    let own = exchanges.filter(|exchange| exchange.operation == operation);
    own.map(|exchange| exchange.response_json()).collect()
}
