//! Mistakes that are caught before anything is sent.
