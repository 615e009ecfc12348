//! Nothing is lost, doubled or leaked when things go wrong.

mod adoption;
mod answers;
mod ids;
#[cfg(unix)]
mod interrupts;
mod protection;
mod refusals;
mod secrets;
