//! What `build.rs` does: reads the sources, generates, and writes only what differs.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::{DOCUMENT, EXAMPLES, FUNCTIONS, Files, OVERRIDES, generate, pages, rust};

const INPUTS: [&str; 4] = [DOCUMENT, OVERRIDES, FUNCTIONS, EXAMPLES];

pub fn run() {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    let folder = |name| PathBuf::from(env::var_os(name).unwrap_or_default());
    if let Err(error) = build(&folder("CARGO_MANIFEST_DIR"), &folder("OUT_DIR")) {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

/// Generates into `out_dir`, and in a git checkout into the project too.
pub fn build(root: &Path, out_dir: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let files = generate(&read_sources(root)?)?;
    write_folder(&files, rust::FOLDER, out_dir)?;
    // Cargo marks the checkouts that it makes for `cargo install --git`.
    if root.join(".git").exists() && !root.join(".cargo-ok").exists() {
        for folder in pages::FOLDERS.into_iter().chain([rust::FOLDER]) {
            write_folder(&files, folder, root)?;
        }
    }
    Ok(())
}

pub fn read_sources(root: &Path) -> io::Result<Files> {
    let mut sources = Files::new();
    for input in INPUTS {
        let wanted = |path: &String| {
            [".yaml", ".yml", ".rs", "/resource.tf"]
                .iter()
                .any(|end| path.ends_with(end))
        };
        for path in files_under(root, input)?.into_iter().filter(wanted) {
            let bytes = fs::read(root.join(&path)).map_err(|error| about(&path, &error))?;
            let text = String::from_utf8(bytes).map_err(|_| {
                io::Error::other(format!(
                    "{path}:1: this is not UTF-8; save it in that encoding"
                ))
            })?;
            sources.insert(path, text);
        }
    }
    Ok(sources)
}

/// Leaves out hidden files, which editors and Terraform put there.
fn files_under(root: &Path, path: &str) -> io::Result<Vec<String>> {
    let full = root.join(path);
    if !full.is_dir() {
        return Ok(full.exists().then(|| path.to_owned()).into_iter().collect());
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(full).map_err(|error| about(path, &error))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            files.extend(files_under(root, &format!("{path}/{name}"))?);
        }
    }
    Ok(files)
}

fn write_folder(files: &Files, folder: &str, root: &Path) -> io::Result<()> {
    for stale in files_under(root, folder)?
        .iter()
        .filter(|path| !files.contains_key(*path))
    {
        fs::remove_file(root.join(stale)).map_err(|error| about(stale, &error))?;
    }
    for (path, text) in files
        .iter()
        .filter(|(path, _)| Path::new(path).starts_with(folder))
    {
        let target = root.join(path);
        if fs::read(&target).ok().as_deref() != Some(text.as_bytes()) {
            fs::create_dir_all(target.parent().unwrap_or(root))?;
            fs::write(&target, text).map_err(|error| about(path, &error))?;
        }
    }
    Ok(())
}

fn about(path: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{path}: {error}"))
}
