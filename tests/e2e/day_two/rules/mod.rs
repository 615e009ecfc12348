//! Mistakes that are caught before anything is sent.

mod read_only;
