//! The `install` command.
