//! The generator as a function from files to files, on a small API of its own.

mod build_script;
mod inference;
mod mistakes;
mod mutations;
mod saved_forms;
mod tree;
