//! Serves Terraform when it is the caller, and a few commands otherwise.

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser, Subcommand};
use provider::commands::install::Existing;
use provider::commands::{imports, install};
use provider::credentials::Environment;
use provider::{Cloider, Surroundings, redact};
use tfplugin::Options;

/// A Terraform and OpenTofu provider for Cloider.
///
/// This is a plugin: Terraform and OpenTofu start it themselves. Run `install` to put it where
/// they find it.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Put this binary where Terraform and OpenTofu find cloider/cloider
    Install {
        /// Replace another build of this version, although lock files hold its checksum
        #[arg(long)]
        replace: bool,
    },
    /// Print an import block for everything in the account
    Imports {
        /// The Cloider CLI's profile to use, unless CLOIDER_TOKEN or CLOIDER_TOKEN_FILE is set
        #[arg(long)]
        profile: Option<String>,
        /// A resource type to leave out; may be repeated
        #[arg(long, value_name = "TYPE", value_parser = PossibleValuesParser::new(imports::resource_types().map(|view| view.type_name)))]
        skip: Vec<String>,
    },
    /// Serve commands that set the printed TF_REATTACH_PROVIDERS, for use under a debugger
    Debug,
}

fn main() -> ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let outcome = runtime.map_err(Box::from).and_then(|runtime| {
        let outcome = runtime.block_on(run());
        // Dropping the runtime would wait for a name lookup or a file read that nobody needs.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("Error: {}", redact::scrub(&error.to_string()));
        ExitCode::FAILURE
    })
}

async fn run() -> Result<ExitCode, Box<dyn Error>> {
    let provider = Cloider::new(Surroundings::real());
    let options = |debug| Options {
        redact: redact::scrub,
        debug,
    };
    if tfplugin::launched_by_terraform() {
        let temporaries = provider.temporaries();
        tfplugin::serve(provider, options(None)).await?;
        temporaries.revoke_all().await;
        return Ok(ExitCode::SUCCESS);
    }
    match Arguments::parse().command {
        None => Arguments::command().print_long_help()?,
        Some(Command::Install { replace }) => {
            let existing = if replace {
                Existing::Replace
            } else {
                Existing::Keep
            };
            let executable = std::env::current_exe()?;
            println!(
                "{}",
                install::install(&Environment::current(), &executable, existing)?
            );
        }
        Some(Command::Debug) => {
            tfplugin::serve(provider, options(Some("cloider/cloider".to_owned()))).await?
        }
        Some(Command::Imports { profile, skip }) => {
            let config = [("profile", profile.into())].into_iter().collect();
            let (blocks, diagnostics) = imports::blocks(&provider, config, &skip).await;
            for diagnostic in &diagnostics {
                eprintln!(
                    "{:?}: {}",
                    diagnostic.severity,
                    redact::scrub(&diagnostic.to_string())
                );
            }
            std::io::stdout().write_all(blocks.as_bytes())?;
            return Ok(if diagnostics.has_error() {
                ExitCode::FAILURE
            } else {
                ExitCode::SUCCESS
            });
        }
    }
    Ok(ExitCode::SUCCESS)
}
