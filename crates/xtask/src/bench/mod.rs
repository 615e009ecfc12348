//! Measures the release build against its targets, and prints the table of the performance guide.

mod handshake;
pub mod meter;
mod plans;
mod rows;

use std::path::PathBuf;
use std::thread;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use harness::{CLI_VARIABLE, Cli, Feature, Platform, Plugin};

use harness::shell::{self, PROVIDER, cargo};
use rows::{Bench, Row};

const HEADER: &str = "\
| Work | Official (computed) | Target | Measured | `terraform_data` floor | Met |
|---|---|---|---|---|---|";

#[derive(clap::Args)]
pub struct Args {
    /// Measure this binary, instead of building one
    #[arg(long)]
    provider: Option<PathBuf>,
    /// The rows to measure; all by default
    rows: Vec<Row>,
}

pub fn run(args: &Args) -> Result<()> {
    let cli = Cli::find()?;
    ensure!(
        cli.supports(Feature::TerraformData),
        "{cli} lacks terraform_data; choose a newer CLI with {CLI_VARIABLE}"
    );
    let provider = match &args.provider {
        Some(path) => std::path::absolute(path)?,
        None => shell::binary(&mut cargo("build --release"), PROVIDER)?,
    };
    ensure!(provider.is_file(), "{} is not a file", provider.display());
    let mut bench = Bench::new(Plugin::cloider(provider));
    let cores = thread::available_parallelism()?;
    println!("{cli} on {}, {cores} cores.\n\n{HEADER}", Platform::host()?);
    for row in Row::value_variants() {
        if args.rows.is_empty() || args.rows.contains(row) {
            println!("{} {}", row.fixed_cells(), bench.measure(*row)?);
        }
    }
    Ok(())
}

/// Of at least one value.
fn median<T: Ord>(values: impl IntoIterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort();
    values.swap_remove(values.len() / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guide_has_the_table_as_it_is_printed() {
        let guide = include_str!("../../../../docs/guides/performance.md");
        let (_, table) = guide.split_once(HEADER).expect("the table's header");
        let mut lines = table.trim_start().lines();
        for row in Row::value_variants() {
            let (line, start) = (lines.next().unwrap_or_default(), row.fixed_cells());
            assert!(line.starts_with(&start), "expected {start}, found {line}");
        }
    }

    #[test]
    fn the_median_ignores_outliers() {
        assert_eq!(median([900, 1, 3, 2, 4]), 3);
        assert_eq!(median([7]), 7);
    }
}
