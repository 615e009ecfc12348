//! Starts outside servers on loopback.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};

use crate::Running;

/// All are held at once, so that they differ.
pub fn free_ports<const N: usize>() -> [u16; N] {
    let listeners = [(); N].map(|()| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    listeners.map(|listener| listener.local_addr().unwrap().port())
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
