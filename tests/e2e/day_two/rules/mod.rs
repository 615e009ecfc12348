//! Mistakes that are caught before anything is sent.

mod cases;
mod domains;
mod early;
mod kubeconfig;
mod no_effect;
mod read_only;
