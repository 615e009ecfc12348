//! All integration tests, in one binary because linking is slow.

mod contributor;
mod e2e;
mod peers;
mod properties;
mod released;
mod simulation;

/// The provider, as users run it.
pub const BIN: &str = env!("CARGO_BIN_EXE_terraform-provider-cloider");
