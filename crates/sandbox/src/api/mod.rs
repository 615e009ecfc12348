//! The operations, one module per family.

mod call;
pub mod clusters;
pub mod databases;
mod identity;
mod lifecycle;
mod names;
mod restore;
mod table;

pub use call::{Call, Handler};
pub use table::TABLE;
