//! A real Terraform or OpenTofu, the real binary and the sandbox, over real HTTP.

mod actions;
mod apps;
mod dashboard;
mod demo;
mod importing;
mod module_test;
mod registry;
mod requests;
mod secrets;
mod stack;
mod storage;
