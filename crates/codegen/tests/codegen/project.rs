//! The project's own overrides, today's and each release's, built against today's document,
//! conventions, named functions and examples.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use codegen::build_script::read_sources;
use codegen::{CONVENTIONS, Files, OVERRIDES};

pub struct Build {
    /// The files of `schema-overrides/`.
    pub overrides: Files,
    pub output: Files,
}

pub static TODAY: LazyLock<Build> = LazyLock::new(|| build(&root()));

/// By the release's folder.
pub static RELEASES: LazyLock<Vec<(PathBuf, Build)>> = LazyLock::new(|| {
    let entries = fs::read_dir(root().join("tests/fixtures/releases")).unwrap();
    let folders = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    folders
        .map(|folder| (folder.clone(), build(&folder)))
        .collect()
});

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn build(folder: &Path) -> Build {
    let mut overrides = read_sources(folder).unwrap();
    overrides.retain(|path, _| path.starts_with(OVERRIDES));
    assert!(
        !overrides.is_empty(),
        "{} has no overrides",
        folder.display()
    );
    let mut sources = read_sources(&root()).unwrap();
    sources.retain(|path, _| !path.starts_with(OVERRIDES) || path == CONVENTIONS);
    sources.extend(overrides.clone());
    let output = codegen::generate(&sources)
        .unwrap_or_else(|report| panic!("the overrides in {} fail:\n{report}", folder.display()));
    Build { overrides, output }
}
