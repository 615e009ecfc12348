//! Commands in clusters, databases and apps. Their results are scripted.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::Call;
use crate::reply::{Outcome, Problems, Reply, not_found};
use crate::script::{Channel, Ending};
use crate::status::{Resource, Status, find};
use crate::stream::EventStream;

/// The start of each output is cut this finely, so that cuts fall inside lines and characters.
const FINE_CHUNK: usize = 5;
const FINELY_CUT: usize = 500;
const CHUNK: usize = 16 << 10;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Exec {
    command: Vec<String>,
    stdin: String,
    timeout: i64,
}

pub fn conflict_if(condition: bool, message: impl AsRef<str>) -> Outcome<()> {
    if condition {
        Err(Reply::error(409, "_", message))
    } else {
        Ok(())
    }
}

fn check_running(call: &Call, objects: &[impl Resource], noun: &str) -> Outcome<()> {
    let status = find(objects, call.id()).ok_or_else(not_found)?.status();
    let state = match status {
        Status::Pausing | Status::Paused => "paused. Resume it to run a command",
        Status::Terminating => "being deleted",
        _ => "not ready",
    };
    conflict_if(*status != Status::Ready, format!("This {noun} is {state}!"))
}

pub fn in_cluster(call: &mut Call) -> Outcome {
    check_running(call, &call.account.clusters, "cluster")?;
    run(call, false)
}

pub fn in_database(call: &mut Call) -> Outcome {
    check_running(call, &call.account.databases, "database")?;
    run(call, true)
}

/// `takes_script` where the input can stand in for a command.
pub fn run(call: &mut Call, takes_script: bool) -> Outcome {
    let Exec {
        command,
        stdin,
        timeout,
    } = call.body()?;
    let (line, input) = (command.join(" "), BASE64_STANDARD.decode(&stdin));
    let size: usize = command.iter().map(String::len).sum();
    let mut problems = Problems::default();
    for (is_broken, field, message) in [
        (
            command.is_empty() && !takes_script,
            "command",
            "Give a command to run!",
        ),
        (
            command.is_empty() && takes_script && stdin.is_empty(),
            "command",
            "Give a query to run, or a script on stdin!",
        ),
        (size > 64 << 10, "command", "The command is over 64 KiB!"),
        (
            line.contains('\0'),
            "command",
            "The command has a NUL character!",
        ),
        (input.is_err(), "stdin", "The input is not base64!"),
        (
            input.as_ref().is_ok_and(|bytes| bytes.len() > 2 << 20),
            "stdin",
            "The input is over 2 MiB!",
        ),
        (
            !(0..=3600).contains(&timeout),
            "timeout",
            "The timeout must be between 1 and 3600 seconds!",
        ),
    ] {
        problems.add_if(is_broken, field, message);
    }
    problems.finish()?;
    let input = input.unwrap_or_default();
    let script = (call.scenario.commands).take(&[&line, &String::from_utf8_lossy(&input)]);

    let mut stream = EventStream::default();
    for (channel, bytes) in &script.output {
        let name = match channel {
            Channel::Stdout => "stdout",
            Channel::Stderr => "stderr",
        };
        let (start, rest) = bytes.split_at(bytes.len().min(FINELY_CUT));
        for chunk in start.chunks(FINE_CHUNK).chain(rest.chunks(CHUNK)) {
            stream.event(name, &BASE64_STANDARD.encode(chunk));
        }
    }
    let limit = Duration::from_secs(if timeout == 0 {
        600
    } else {
        timeout.unsigned_abs()
    });
    let duration = script.duration.unwrap_or_default();
    stream.pause(duration.min(limit));
    match script.ending {
        _ if duration > limit => stream.event("timeout", &limit.as_secs().to_string()),
        Ending::Exit(code) => stream.event("exit", &code.to_string()),
        Ending::Error(message) => stream.event("error", &message),
        Ending::Dropped => return Ok(stream.into_reply()),
    }
    stream.event("end", "1");
    Ok(stream.into_reply())
}
