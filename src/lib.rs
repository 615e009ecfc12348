//! The hand-written part of the provider.

pub mod credentials;
pub mod install;
pub mod redact;
pub mod transport;
