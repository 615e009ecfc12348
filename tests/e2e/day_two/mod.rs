//! Changing an account that is already running.

mod apps;
mod ownership;
mod references;
mod rules;
