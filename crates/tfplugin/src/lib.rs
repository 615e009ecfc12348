//! Terraform's plugin protocol 6, for any provider.

mod calls;
mod diagnostic;
mod provider;
mod schema;
mod value;

pub use calls::*;
pub use diagnostic::*;
pub use provider::*;
pub use schema::*;
pub use value::*;
