//! Local folders: walking, ignore rules, digests, archives, and transfer to storage.

mod digest;
mod error;
mod folder;
mod limits;
mod rules;

pub use digest::Digest;
pub use error::Error;
pub use folder::{File, Folder};
pub use limits::{Excess, Limits, in_units};
pub use rules::Rules;

#[cfg(test)]
mod tests;
