//! A copy of the project that builds in a target folder of its own.

use std::env::consts::{DLL_EXTENSION, EXE_SUFFIX};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;

const PACKAGE: &str = env!("CARGO_PKG_NAME");
const SOURCES: [&str; 12] = [
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "build.rs",
    "crates",
    "docs",
    "examples",
    "openapi",
    "schema-overrides",
    "src",
    "templates",
    "tests",
];
const PROFILE: &str = if cfg!(debug_assertions) {
    "debug"
} else {
    "release"
};

pub struct Checkout(TempDir);

impl Checkout {
    /// Borrows the dependencies that were built for this test, so that only the provider compiles.
    pub fn new() -> Self {
        let checkout = Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        for source in SOURCES {
            mirror(&harness::root().join(source), &checkout.path(source), &copy).expect(source);
        }
        fs::create_dir(checkout.path(".git")).unwrap();

        let built = Path::new(crate::BIN).parent().unwrap();
        let target = checkout.path("target").join(PROFILE);
        for folder in [".fingerprint", "build"] {
            mirror(&built.join(folder), &target.join(folder), &copy).expect(folder);
        }
        mirror(&built.join("deps"), &target.join("deps"), &borrow_library).expect("deps");
        checkout
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn provider(&self) -> PathBuf {
        self.path(&format!("target/{PROFILE}/{PACKAGE}{EXE_SUFFIX}"))
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).expect(path);
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_eq!(
            text.matches(old).count(),
            1,
            "{path} must hold this once:\n{old}"
        );
        self.write(path, &text.replace(old, new));
    }

    /// Applies a diff whose hunks have no line numbers.
    pub fn patch(&self, path: &str, diff: &str) {
        for hunk in diff.split("@@\n") {
            let without = |sign| -> String {
                let lines = hunk
                    .split_inclusive('\n')
                    .filter(|line| !line.starts_with(sign));
                lines.map(|line| &line[1..]).collect()
            };
            self.replace(path, &without('+'), &without('-'));
        }
    }

    /// Fails with what Cargo printed.
    pub fn build(&self) -> Result<(), String> {
        let mut cargo = Command::new(env!("CARGO"));
        // `--workspace` and `--examples` select the features that `cargo xtask test` builds with.
        cargo.args([
            "build",
            "--frozen",
            "--color=never",
            "--workspace",
            "--examples",
            "--bin",
            PACKAGE,
        ]);
        cargo.args((PROFILE == "release").then_some("--release"));
        cargo
            .current_dir(self.0.path())
            .env("CARGO_TARGET_DIR", self.path("target"));
        // Cargo sets these for a test, and a build script that watches one would run again.
        for (name, _) in env::vars_os() {
            let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"];
            if prefixes
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                cargo.env_remove(name);
            }
        }
        let output = cargo.output().expect("cargo starts");
        let printed = String::from_utf8_lossy(&output.stderr).into_owned();
        println!("{printed}");
        output.status.success().then_some(()).ok_or(printed)
    }
}

type Transfer = dyn Fn(&Path, &Path) -> io::Result<()>;

/// Leaves out the provider's own build products and Terraform's working folders.
fn mirror(from: &Path, to: &Path, transfer: &Transfer) -> io::Result<()> {
    let name = from.file_name().unwrap_or_default().to_string_lossy();
    if [PACKAGE, "libprovider-", ".terraform"]
        .iter()
        .any(|start| name.starts_with(start))
    {
        return Ok(());
    }
    if !from.is_dir() {
        return transfer(from, to);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        mirror(&from.join(&name), &to.join(&name), transfer)
    })?;
    // Build scripts watch folders too. Where a folder cannot be opened, they merely run again.
    let modified = from.metadata()?.modified()?;
    let _ = fs::File::open(to).and_then(|folder| folder.set_modified(modified));
    Ok(())
}

/// Keeps the time of the last write, by which Cargo tells what is fresh.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let (mut original, mut copy) = (fs::File::open(from)?, fs::File::create(to)?);
    let metadata = original.metadata()?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())
}

/// A library can be shared, since the compiler replaces such a file and never writes into it.
fn borrow_library(from: &Path, to: &Path) -> io::Result<()> {
    match from.extension().and_then(OsStr::to_str) {
        Some("rlib" | "rmeta" | DLL_EXTENSION) => {
            fs::hard_link(from, to).or_else(|_| copy(from, to))
        }
        Some("d") => copy(from, to),
        _ => Ok(()),
    }
}
