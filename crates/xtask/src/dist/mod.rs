//! Builds what a release publishes.

mod files;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use harness::{Platform, VERSION};

use files::Release;
pub use files::{archive_name, provider_file_name};
use harness::shell::{self, PROVIDER, SANDBOX, cargo};

#[derive(clap::Args)]
pub struct Args {
    /// Build for this Rust target instead of this machine; may be repeated
    #[arg(long = "target", value_name = "TRIPLE")]
    targets: Vec<String>,
    /// Build nothing: make one release from the zips that earlier runs left in these folders
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with = "targets")]
    merge: Vec<PathBuf>,
    /// Sign the checksums with this gpg key, as the Terraform Registry requires
    #[arg(long, value_name = "KEY", env = "CLOIDER_SIGNING_KEY")]
    sign: Option<String>,
    /// Fail unless this git tag names the version being built
    #[arg(long)]
    tag: Option<String>,
    /// Pack the debug build instead, in target/dist-debug, for `install-check --debug`
    #[arg(long, conflicts_with_all = ["targets", "merge", "sign", "tag"])]
    debug: bool,
}

pub fn dir(debug: bool) -> PathBuf {
    harness::target_dir().join(if debug { "dist-debug" } else { "dist" })
}

pub fn run(args: &Args) -> Result<()> {
    args.tag.as_deref().map_or(Ok(()), check_tag)?;
    let release = Release::start(&dir(args.debug))?;
    if args.debug {
        let binary = |name| shell::binary(&mut shell::debug_build(), name);
        release.add_binaries(Platform::host()?, &binary(PROVIDER)?, &binary(SANDBOX)?)?;
    } else if !args.merge.is_empty() {
        args.merge
            .iter()
            .try_for_each(|dir| release.add_archives_from(dir))?;
    } else if args.targets.is_empty() {
        build(&release, None)?;
    } else {
        args.targets
            .iter()
            .try_for_each(|target| build(&release, Some(target)))?;
    }
    release.index()?;
    if let Some(key) = &args.sign {
        release.sign(key, || shell::command("gpg"))?;
    }
    release.finish()?;
    for entry in fs::read_dir(dir(args.debug))? {
        println!("{}", entry?.path().display());
    }
    Ok(())
}

/// The Registry looks for files named after the tag.
fn check_tag(tag: &str) -> Result<()> {
    ensure!(
        tag.strip_prefix('v') == Some(VERSION),
        "the tag is {tag}, but Cargo.toml has version {VERSION}: change it there, or tag v{VERSION}"
    );
    Ok(())
}

fn build(release: &Release, target: Option<&str>) -> Result<()> {
    let platform = target.map_or_else(Platform::host, Platform::of_target)?;
    // One at a time, so that the provider gets none of the sandbox's features, and is the binary
    // that `cargo install` builds.
    let binary = |name| {
        let mut build = cargo("build --release --locked");
        build
            .args(["--package", name])
            .args(target.map(|triple| format!("--target={triple}")));
        shell::binary(&mut build, name)
    };
    release.add_binaries(platform, &binary(PROVIDER)?, &binary(SANDBOX)?)
}
