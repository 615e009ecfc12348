//! A real Terraform or OpenTofu, the real binary and the sandbox, over real HTTP.

mod demo;
mod module_test;
mod requests;
