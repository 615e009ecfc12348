//! The gate in front of tests that need large outside programs.

use std::path::PathBuf;

use crate::tools::Tool;
use crate::{Plugin, skips};

/// Set by `cargo xtask test --peers`. Unlike a Cargo feature, it costs no rebuild.
pub const PEERS_VARIABLE: &str = "CLOIDER_TEST_PEERS";

/// Leave to install and run Kubernetes, an S3 server and HashiCorp's providers.
pub struct Peers(());

impl Peers {
    /// `None`, reported as a skip, unless this run includes the peer tests.
    pub fn requested() -> Option<Self> {
        skips::is_requested(PEERS_VARIABLE, "--peers").then_some(Self(()))
    }

    pub fn program(&self, tool: Tool) -> PathBuf {
        tool.path().unwrap_or_else(|error| panic!("{error:#}"))
    }

    pub fn plugin(&self, tool: Tool) -> Plugin {
        tool.plugin().unwrap_or_else(|error| panic!("{error:#}"))
    }
}
