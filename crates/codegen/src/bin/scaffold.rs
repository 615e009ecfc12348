//! What `cargo xtask scaffold` runs, in the project's root. As a program of its own it spares
//! every other task the compiling of the generator.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use codegen::build_script::read_sources;
use codegen::scaffold::{in_the_way, scaffold};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let list = std::env::args_os()
        .nth(1)
        .ok_or("name an operation, such as `listClusters`")?;
    let mut sources = read_sources(Path::new("."))?;
    let files = scaffold(&sources, &list.to_string_lossy())?;
    if let Some(path) = files.keys().find(|path| fs::symlink_metadata(path).is_ok()) {
        return Err(in_the_way(path).into());
    }
    // Nobody may be reading, and that is no reason to leave a draft half written.
    let say = |line: &str| drop(writeln!(std::io::stdout(), "{line}"));
    for (path, text) in &files {
        let folder = Path::new(path).parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()))
            .map_err(|error| format!("{path}: {error}"))?;
        say(&format!("Wrote {path}"));
    }
    sources.extend(files);
    if let Err(report) = codegen::generate(&sources) {
        say("\nThe build will stop until these are mended:");
        say(report.to_string().trim_end());
    }
    say("\nCheck each `Guess:` comment and remove it. Then run `cargo build`.");
    Ok(())
}
