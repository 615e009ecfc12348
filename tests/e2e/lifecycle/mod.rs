//! Clusters and databases, from create to destroy.

mod cluster;
mod database;
mod database_access;
mod database_plan;
mod paused_database;
mod waits;
