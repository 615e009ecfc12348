//! Serves Terraform when it is the caller, and a few commands otherwise.

use std::error::Error;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use provider::commands::install::Existing;
use provider::commands::inventory::Scope;
use provider::commands::{export, imports, install};
use provider::credentials::Environment;
use provider::{Cloider, Surroundings, redact};
use tfplugin::{Diagnostic, Options, ServeError};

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
    /// Write the account as a configuration, with the import blocks that adopt it
    Export(export::Options),
    /// Print an import block for everything in the account
    Imports(Scope),
    /// Serve commands that set the printed TF_REATTACH_PROVIDERS, for use under a debugger (also -debug)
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
    if tfplugin::launched_by_terraform() {
        serve(provider, false).await?;
        return Ok(ExitCode::SUCCESS);
    }
    match Arguments::parse_from(arguments()).command {
        None => Arguments::command().print_long_help()?,
        Some(Command::Install { replace }) => {
            let existing = if replace {
                Existing::Replace
            } else {
                Existing::Keep
            };
            let executable = std::env::current_exe()?;
            let report = install::install(&Environment::current(), &executable, existing)?;
            writeln!(std::io::stdout(), "{report}")?;
        }
        Some(Command::Debug) => serve(provider, true).await?,
        Some(Command::Export(options)) => {
            show(export::export(&provider, &options, &progress).await)?
        }
        Some(Command::Imports(scope)) => show(imports::blocks(&provider, &scope, &progress).await)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Debuggers that are set up for Go providers pass a flag in place of the command.
fn arguments() -> impl Iterator<Item = OsString> {
    let flags = ["-debug", "--debug", "-debug=true", "--debug=true"];
    (std::env::args_os().enumerate()).map(move |(position, word)| {
        let is_flag = position == 1 && flags.iter().any(|flag| word == *flag);
        if is_flag { "debug".into() } else { word }
    })
}

async fn serve(provider: Cloider, debug: bool) -> Result<(), ServeError> {
    let options = Options {
        source: "cloider/cloider",
        redact: redact::scrub,
        debug,
    };
    let temporaries = provider.temporaries();
    let outcome = tfplugin::serve(provider, options).await;
    temporaries.revoke_all().await;
    outcome
}

fn progress(line: &str) {
    // Nobody may be reading, and that is no reason to stop.
    drop(writeln!(std::io::stderr(), "{}", redact::scrub(line)));
}

fn show(outcome: Result<String, Diagnostic>) -> Result<(), Box<dyn Error>> {
    let text = outcome.map_err(|error| error.to_string())?;
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
