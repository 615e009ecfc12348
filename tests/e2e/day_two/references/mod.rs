//! Resources that refer to one another, and what is lost with what.
