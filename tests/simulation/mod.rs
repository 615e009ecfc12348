//! The real provider against the sandbox, in one process and on tokio's paused clock.
//! `docs/simulation.md` explains what is checked.

mod blueprint;
mod catalog;
mod derived;
mod generators;
mod inventory;
mod marks;
mod network;
mod others;
mod rules;
mod sabotage;
mod scenarios;
mod seeds;
mod sites;
mod stored;
mod story;
mod terraform;
mod trouble;
mod turns;
mod world;

pub use catalog::Type;
pub use world::World;

pub fn on_paused_clock<F: Future>(future: F) -> F::Output {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build();
    runtime.unwrap().block_on(future)
}
