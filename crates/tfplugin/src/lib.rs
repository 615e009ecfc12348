//! Terraform's plugin protocol 6, for any provider: implement [`Provider`] and [`serve`] it.

mod body;
mod calls;
pub mod codec;
mod diagnostic;
mod log;
mod panic;
pub mod plan;
mod provider;
mod schema;
mod server;
mod service;
#[cfg(test)]
mod tests;
mod value;
mod wire;

pub use calls::*;
pub use diagnostic::*;
pub use provider::*;
pub use schema::*;
pub use server::{Options, Redact, ServeError, launched_by_terraform, serve};
pub use value::*;
