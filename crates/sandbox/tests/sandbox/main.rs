//! The sandbox, as its users drive it.

mod apps;
mod buckets;
mod cli;
mod client;
mod clusters;
mod databases;
mod document;
mod domains;
mod gateway;
mod generic;
mod jobs;
mod registry;
mod s3;
mod state;
mod uploads;
