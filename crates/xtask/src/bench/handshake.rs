//! The time from starting a provider to its first line, which Terraform waits for at each launch.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P521_SHA512};

use super::median;

const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const STARTS: usize = 31;

/// The median for each program. They take turns, so that a busy moment slows both.
pub fn compare(programs: [&Path; 2]) -> Result<[Duration; 2]> {
    // The kind of certificate that Terraform sends.
    let key = KeyPair::generate_for(&PKCS_ECDSA_P521_SHA512)?;
    let certificate = CertificateParams::new(["localhost".into()])?.self_signed(&key)?;
    let sockets = tempfile::tempdir()?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        for (program, times) in programs.iter().zip(&mut times) {
            let mut command = Command::new(program);
            command
                .env_clear()
                .env("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE)
                .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
                .env("PLUGIN_CLIENT_CERT", certificate.pem())
                .env("TMPDIR", sockets.path());
            times.push(time(&mut command)?);
        }
    }
    Ok(times.map(median))
}

fn time(command: &mut Command) -> Result<Duration> {
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let start = Instant::now();
    let mut child = command.spawn()?;
    let mut line = String::new();
    let read = (child.stdout.as_mut()).map(|out| BufReader::new(out).read_line(&mut line));
    let elapsed = start.elapsed();
    child.kill()?;
    child.wait()?;
    read.transpose()?;
    ensure!(
        line.starts_with("1|"),
        "{} printed {line:?} in place of a handshake",
        command.get_program().display()
    );
    Ok(elapsed)
}
