//! Changes to a running app.

mod data_sources;
mod git;
mod secrets;
