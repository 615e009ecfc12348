//! The shipped examples, handed over to real Kubernetes, Helm and S3 on loopback.

mod guides;
mod kube_server;
mod kubernetes;
mod s3_server;
mod state_in_bucket;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use harness::Running;
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};

/// All are held at once, so that they differ.
fn free_ports<const N: usize>() -> [u16; N] {
    let listeners = [(); N].map(|()| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    listeners.map(|listener| listener.local_addr().unwrap().port())
}

/// Starts a server in `dir`, with none of the user's settings. `args` are separated by spaces.
fn serve(program: &Path, dir: &Path, args: &str) -> Running {
    let mut command = Command::new(program);
    command.current_dir(dir).env_clear().env("HOME", dir);
    Running::start(command.args(args.split_whitespace()))
}

fn client() -> ClientBuilder {
    Client::builder().no_proxy()
}

/// Waits until `server` answers the request with success, and panics if it ends first.
fn await_success(server: &mut Running, request: impl Fn() -> RequestBuilder) {
    server.wait_until(|| {
        thread::sleep(Duration::from_millis(200));
        request()
            .send()
            .is_ok_and(|answer| answer.status().is_success())
    });
}
