//! The hand-written part of the provider: one lifecycle that drives every generated description.

pub mod api;
pub mod credentials;
mod fault;
pub mod imports;
pub mod install;
mod lifecycle;
pub mod named;
mod planning;
pub mod plugin;
mod private;
mod reading;
pub mod redact;
mod session;
pub mod spec;
mod text;
pub mod transport;
pub mod values;

pub mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated/mod.rs"));
}

pub use plugin::{Cloider, Surroundings};

/// A panic in one handler must not stop all the others.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
