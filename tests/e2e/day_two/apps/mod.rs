//! Changes to a running app.

mod data_sources;
mod deploys;
mod git;
mod left_alone;
mod secrets;
