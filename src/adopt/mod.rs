//! Makes a create yield exactly one object, although the API has no idempotency keys. After an
//! unclear answer, the object is looked for rather than made again.

mod matching;
mod natural_key;
mod pending;
mod policy;
#[cfg(test)]
mod tests;

pub use matching::predates;
pub use natural_key::NaturalKey;
pub use pending::PendingCreate;
pub use policy::{Adoption, Created};
