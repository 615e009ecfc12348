//! Local folders: walking, ignore rules, digests, archives, and transfer to storage.

mod archive;
mod digest;
mod error;
mod folder;
mod limits;
mod manifest;
mod rules;
mod site;
pub mod storage;

pub use archive::Archive;
pub use digest::Digest;
pub use error::Error;
pub use folder::{File, Folder};
pub use limits::{Excess, Limits, in_units};
pub use manifest::{Difference, Manifest};
pub use rules::Rules;
pub use site::{ByPattern, Serving, Site, SiteFile, is_commonly_private};

#[cfg(test)]
mod tests;
