//! The provider's main job from start to finish, with no account.

use std::fs;

use anyhow::{Context, Result};
use cloider_sandbox::{Config, Sandbox};
use harness::{Cli, Plugin, Workdir};

use harness::shell::{self, PROVIDER, Run};

pub fn run() -> Result<()> {
    let cli = Cli::find()?;
    let provider = shell::binary(&mut shell::debug_build(), PROVIDER)?;
    with_sandbox(|workdir| {
        println!("Running examples/demo with {cli} against a sandbox on this machine.");
        workdir.mirror(&[Plugin::cloider(&provider)])?;
        walk_through(&cli, workdir)
    })?;
    println!("\nThe demo applied, planned no further change, and destroyed what it had made.");
    Ok(())
}

/// Lends out a folder that holds the demo's configuration and points at a new sandbox.
pub fn with_sandbox(task: impl FnOnce(&mut Workdir) -> Result<()>) -> Result<()> {
    let sandbox = Sandbox::new(Config::default());
    let server = sandbox.spawn()?;
    let mut workdir = Workdir::on(&server, &sandbox.token())?;
    let example = harness::root().join("examples/demo/main.tf");
    fs::copy(example, workdir.dir().join("main.tf")).context("cannot copy examples/demo")?;
    task(&mut workdir)
}

pub fn walk_through(cli: &Cli, workdir: &Workdir) -> Result<()> {
    let run = |args: &[&str]| workdir.command(&cli.path).args(args).run();
    run(&["init"])?;
    run(&["apply", "-auto-approve"])?;
    run(&["output"])?;
    run(&["plan", "-detailed-exitcode"]).context("the second plan should have been empty")?;
    run(&["destroy", "-auto-approve"])
}
