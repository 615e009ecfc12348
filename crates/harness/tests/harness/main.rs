//! The harness against real CLIs. It cannot depend on the provider, so others stand in for it.

mod project;
mod tools;
