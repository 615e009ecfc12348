//! Makes a skipped test visible, which Rust's test runner would count as passed.

use std::fs::File;
use std::io::{self, Write};
use std::{env, thread};

/// Names the file in which `cargo xtask test` collects skips.
pub const FILE_VARIABLE: &str = "CLOIDER_TEST_SKIPS";

/// Set by `cargo xtask test --rebuilds`.
pub const REBUILDS_VARIABLE: &str = "CLOIDER_TEST_REBUILDS";

/// Whether this run includes the tests that compile a copy of the tree. If not, the skip is reported.
pub fn rebuilds_requested() -> bool {
    is_requested(REBUILDS_VARIABLE, "--rebuilds")
}

pub(crate) fn is_requested(variable: &str, flag: &str) -> bool {
    let is_set = env::var_os(variable).is_some_and(|value| !value.is_empty());
    if !is_set {
        record(&format!("needs `cargo xtask test {flag}`"));
    }
    is_set
}

/// Reports that the running test, or the rest of it, is left out.
pub fn record(reason: &str) {
    let thread = thread::current();
    let line = format!("skipped {}: {reason}\n", thread.name().unwrap_or("a test"));
    let written = match env::var_os(FILE_VARIABLE) {
        Some(path) => (File::options().create(true).append(true).open(path))
            .and_then(|mut file| file.write_all(line.as_bytes())),
        // The runner hides `eprintln!` of a test that passes, but not this.
        None => io::stderr().write_all(line.as_bytes()),
    };
    written.expect("a skip must be reported");
}
