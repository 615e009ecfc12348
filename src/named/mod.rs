//! The pure functions that overrides choose by name.
//!
//! The generator reads this folder. Every `pub fn` at the top of a file is a name; its `Input`
//! parameters are the inputs that an override gives, and its doc comment is its reference entry.
//! One that takes a `Crossing` is a conversion, one that takes a `Pair` is a comparison, one that
//! returns `Verdict` is a check, and any other gives a value.

pub mod arguments;
pub mod choices;
pub mod dns;
pub mod engines;
pub mod expiry;
pub mod images;
pub mod kubeconfig;
pub mod policies;
pub mod routes;
pub mod spelling;
pub mod trusted_sources;
pub mod variables;
