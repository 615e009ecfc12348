//! Runs a real Terraform or OpenTofu against the real provider and a sandbox. Never shipped.
//!
//! Tests and the benchmark start from [`Project`], which panics on failure. Other tasks use
//! [`Workdir`], [`Cli`] and [`tools`], which return errors.

mod api;
mod cli;
mod output;
mod peers;
mod plan;
mod platform;
mod plugin;
mod process;
mod project;
mod s3_server;
pub mod servers;
pub mod shell;
pub mod skips;
mod state;
pub mod tools;
mod workdir;
pub mod workload;

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub use cli::{CLI_VARIABLE, Cli, Feature, Flavour};
pub use output::Output;
pub use peers::{PEERS_VARIABLE, Peers};
pub use plan::{Action, Plan, unpack_plan};
pub use platform::Platform;
pub use plugin::{Plugin, REGISTRY_HOSTS};
pub use process::Running;
pub use project::{Builder, Project};
pub use s3_server::S3Server;
pub use workdir::Workdir;

/// The provider's version, which every crate of the workspace shares.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The top folder of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is in crates/")
}

/// Where Cargo builds.
pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The digest as SHA256SUMS files spell it.
pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
