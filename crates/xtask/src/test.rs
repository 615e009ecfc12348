//! Runs the tests, under one CLI or several, and reports every skip.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use harness::{CLI_VARIABLE, Cli, PEERS_VARIABLE, skips, tools};
use tempfile::NamedTempFile;

use harness::shell::{Run, cargo};

/// The modules of the provider's suite whose results depend on the CLI.
const CLI_DEPENDENT: [&str; 2] = ["e2e::", "peers::"];
/// Those among them that test how the provider treats the API and what it says, which is the same
/// under every CLI.
const API_ONLY: &[&str] = &[
    "e2e::apps::failures::",
    "e2e::configuration::api_url::",
    "e2e::configuration::tokens::",
    "e2e::day_two::apps::deploys::",
    "e2e::day_two::apps::git::",
    "e2e::day_two::ownership::answers::",
    "e2e::day_two::rules::domains::",
    "e2e::day_two::rules::early::",
    "e2e::day_two::rules::no_effect::",
    "e2e::known_faults::absence::",
    "e2e::known_faults::rate_limit::",
    "e2e::lifecycle::waits::",
    "e2e::safety::answers::",
    "e2e::safety::ids::",
    "e2e::safety::refusals::",
];
/// Most tests wait for a CLI or for the provider's next poll, so a thread for each core would
/// leave the cores idle.
const THREADS_PER_CORE: usize = 4;
/// Keeps a command line within the limit of Windows.
const NAMES_PER_RUN: usize = 250;

#[derive(clap::Args)]
pub struct Args {
    /// Use every pinned CLI: run all tests under the first, and those that depend on it under the rest
    #[arg(long)]
    all_clis: bool,
    /// Also run the tests against real Kubernetes, S3 and HashiCorp's providers
    #[arg(long)]
    peers: bool,
    /// Also run the tests that compile a copy of the tree; a filter that names them does too
    #[arg(long)]
    rebuilds: bool,
    /// Run only the tests whose names contain one of these
    filters: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (first, others) = choose_clis(args.all_clis)?;
    if args.peers {
        tools::PEERS
            .iter()
            .try_for_each(|peer| peer.path().map(drop))?;
    }
    let listed = test_names(&args.filters)?;
    ensure!(
        !listed.is_empty(),
        "no test's name contains {:?}",
        args.filters
    );
    let repeated: Vec<_> = listed
        .into_iter()
        .filter(|name| depends_on_cli(name))
        .collect();

    let skips = NamedTempFile::new()?;
    let mut failed = BTreeSet::new();
    let mut run_under = |cli: &Cli, targets: &str, selection: &[String]| {
        println!("\nTesting under {cli}");
        if let Err(error) = cargo_test(cli, args, skips.path(), targets)
            .args(selection)
            .run()
        {
            eprintln!("{error:#}");
            failed.insert(cli.to_string());
        }
    };
    run_under(&first, "--workspace", &args.filters);
    for cli in &others {
        for names in repeated.chunks(NAMES_PER_RUN) {
            run_under(
                cli,
                "--workspace --test suite",
                &[&["--exact".into()], names].concat(),
            );
        }
    }

    println!("\n{}", skip_report(&fs::read_to_string(skips.path())?));
    ensure!(
        failed.is_empty(),
        "tests failed under {}",
        Vec::from_iter(failed).join(" and ")
    );
    Ok(())
}

/// The CLI for all tests, and those for the repeats.
fn choose_clis(all: bool) -> Result<(Cli, Vec<Cli>)> {
    if !all {
        return Ok((Cli::find()?, Vec::new()));
    }
    let pinned = tools::CLIS.iter().map(|tool| Cli::at(&tool.path()?));
    let mut others = pinned.collect::<Result<Vec<_>>>()?;
    let first = match env::var_os(CLI_VARIABLE) {
        Some(_) => Cli::find()?,
        None => others[0].clone(),
    };
    others.retain(|cli| (cli.flavour, cli.version) != (first.flavour, first.version));
    Ok((first, others))
}

fn cargo_test(cli: &Cli, args: &Args, skips: &Path, targets: &str) -> Command {
    let switch = |is_on| if is_on { "1" } else { "" };
    let rebuilds = args.rebuilds || !args.filters.is_empty();
    let mut command = cargo(&format!("test --no-fail-fast {targets} --"));
    command
        .env(CLI_VARIABLE, &cli.path)
        .env(PEERS_VARIABLE, switch(args.peers))
        .env(skips::REBUILDS_VARIABLE, switch(rebuilds))
        .env(skips::FILE_VARIABLE, skips);
    if env::var_os("RUST_TEST_THREADS").is_none() {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        command.env("RUST_TEST_THREADS", (cores * THREADS_PER_CORE).to_string());
    }
    command
}

fn test_names(filters: &[String]) -> Result<Vec<String>> {
    let list = cargo("test --workspace -- --list --format=terse")
        .args(filters)
        .read()?;
    Ok(list
        .lines()
        .filter_map(|line| line.strip_suffix(": test"))
        .map(String::from)
        .collect())
}

fn depends_on_cli(test: &str) -> bool {
    let is_in = |modules: &[&str]| modules.iter().any(|module| test.starts_with(module));
    is_in(&CLI_DEPENDENT) && !is_in(API_ONLY)
}

fn skip_report(recorded: &str) -> String {
    let lines = Vec::from_iter(recorded.lines().collect::<BTreeSet<_>>());
    if lines.is_empty() {
        return "No test was skipped.".into();
    }
    format!(
        "Counted as passed above, but not run to the end:\n  {}",
        lines.join("\n  ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_cli_modules_are_repeated() {
        assert!(depends_on_cli("e2e::cluster::pauses"));
        assert!(depends_on_cli("peers::helm"));
        assert!(!depends_on_cli("contributor::e2e::new_resource"));
        assert!(!depends_on_cli("e2e::safety::answers::a_redirect"));
    }

    #[test]
    fn each_skip_is_reported_once() {
        let report = skip_report("skipped b: why\nskipped a: why\nskipped b: why\n");
        assert!(
            report.ends_with(":\n  skipped a: why\n  skipped b: why"),
            "{report}"
        );
    }
}
