//! Mistakes that are caught before anything is sent.

mod kubeconfig;
mod read_only;
