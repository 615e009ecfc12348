//! Tells a provider's CPU time and memory from Terraform's.
//!
//! Only a process's parent can learn what it used, so Terraform is made to start this program
//! in the provider's place, and this program starts the provider.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use harness::{Plugin, Project};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

const PROGRAM_VARIABLE: &str = "CLOIDER_BENCH_PROGRAM";
const REPORT_VARIABLE: &str = "CLOIDER_BENCH_REPORT";

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Usage {
    /// User and system time, summed over all processes.
    pub cpu: Duration,
    /// The peak resident memory of the largest process, in bytes.
    pub memory: u64,
}

/// A project in which every start of one provider is measured.
pub struct Metered {
    pub project: Project,
    report: PathBuf,
}

impl Metered {
    pub fn new(plugin: &Plugin) -> Result<Self> {
        let stand_in = Plugin {
            binary: env::current_exe()?,
            ..plugin.clone()
        };
        let project = Project::builder(&stand_in.binary).plugin(stand_in).build();
        let report = project.home().join("usage.jsonl");
        project
            .env(PROGRAM_VARIABLE, &plugin.binary)
            .env(REPORT_VARIABLE, &report)
            // Users have none of these shortcuts.
            .env_remove("TF_DISABLE_PLUGIN_TLS")
            .env_remove("GOGC")
            .env_remove("GOMAXPROCS");
        Ok(Self { project, report })
    }

    /// The wall time of `work`, and what the providers that it started used.
    pub fn measure(&self, work: impl FnOnce(&Project)) -> Result<(Duration, Usage)> {
        fs::write(&self.report, "")?;
        let start = Instant::now();
        work(&self.project);
        let wall = start.elapsed();
        let mut total = Usage::default();
        for line in fs::read_to_string(&self.report)?.lines() {
            let usage: Usage = serde_json::from_str(line)?;
            total.cpu += usage.cpu;
            total.memory = total.memory.max(usage.memory);
        }
        Ok((wall, total))
    }
}

/// Runs the provider, if Terraform started this program in its place.
pub fn stand_in() -> Option<Result<()>> {
    let (program, report) = (
        env::var_os(PROGRAM_VARIABLE)?,
        env::var_os(REPORT_VARIABLE)?,
    );
    Some(run(Command::new(program), report.into()))
}

fn run(mut provider: Command, report: PathBuf) -> Result<()> {
    let ended = provider
        .spawn()
        .context("cannot start the provider")?
        .wait4()?;
    let usage = Usage {
        cpu: ended.rusage.utime + ended.rusage.stime,
        memory: ended.rusage.maxrss,
    };
    // One write, so that the lines of aliases that end together stay apart.
    let line = serde_json::to_string(&usage)? + "\n";
    (File::options().create(true).append(true).open(report)?).write_all(line.as_bytes())?;
    ensure!(
        ended.status.success(),
        "the provider ended with {}",
        ended.status
    );
    Ok(())
}
