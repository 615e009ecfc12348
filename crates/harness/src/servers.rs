//! Starts outside servers on loopback.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::Path;
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};

use crate::Running;

/// Below those that a system picks by itself, or another test could get one before its server starts.
const PORTS: Range<u16> = 20_000..32_000;

/// Each call gives other ports, and each process starts at a place of its own.
pub fn free_ports<const N: usize>() -> [u16; N] {
    static TRIED: AtomicUsize = AtomicUsize::new(0);
    let start = process::id() as usize % PORTS.len() * 101;
    let next = |_| {
        let index = start + TRIED.fetch_add(1, Ordering::Relaxed);
        PORTS.start + (index % PORTS.len()) as u16
    };
    let is_free = |port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok();
    [(); N].map(|()| PORTS.map(next).find(is_free).expect("a free port"))
}

/// Starts a server in `dir`, with none of the user's settings. `args` are separated by spaces.
pub fn serve(program: &Path, dir: &Path, args: &str) -> Running {
    let mut command = Command::new(program);
    command.current_dir(dir).env_clear().env("HOME", dir);
    Running::start(command.args(args.split_whitespace()))
}

pub fn client() -> ClientBuilder {
    Client::builder().no_proxy()
}

/// Waits until `server` answers the request with success, and panics if it ends first.
pub fn await_success(server: &mut Running, request: impl Fn() -> RequestBuilder) {
    server.wait_until(|| {
        thread::sleep(Duration::from_millis(200));
        request()
            .send()
            .is_ok_and(|answer| answer.status().is_success())
    });
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_port_is_given_twice_or_is_one_that_the_system_would_pick() {
        let ports = BTreeSet::from_iter([free_ports::<8>(), free_ports()].concat());
        assert_eq!(ports.len(), 16);
        assert!(ports.iter().all(|port| *port < 32_768), "{ports:?}");
    }
}
