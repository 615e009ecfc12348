//! The runs of cron jobs with their logs, and commands in apps.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{App, app, no_app, replicas};
use crate::account::Change;
use crate::api::Call;
use crate::api::exec::{self, conflict_if};
use crate::clock::after;
use crate::ids::LOWER;
use crate::reply::{Outcome, Reply, ok, reject_if};
use crate::script::Ending;
use crate::status::{Status, find_mut};
use crate::stream::EventStream;

const NO_RUNS: &str = "This app is not a cron job, it has no runs!";
const NOT_DEPLOYED: &str = "This app has not been deployed yet!";
const DELETING: &str = "This app is being deleted!";
/// Of the runs that succeeded, and of those that failed.
const KEPT: usize = 5;
const LONGEST_RUN: Duration = Duration::from_hours(12);
const LONGEST_STREAM: Duration = Duration::from_hours(1);

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    name: String,
    /// The tag or branch that was live when it started.
    revision: String,
    started_at: Timestamp,
    ends_at: Timestamp,
    has_ended: bool,
    /// Without one, it fails with `message`.
    exit_code: Option<i64>,
    message: String,
    log: String,
    drops_stream: bool,
}

impl Run {
    fn view(&self) -> Value {
        let status = match self.exit_code {
            _ if !self.has_ended => "Running",
            Some(0) => "Succeeded",
            _ => "Failed",
        };
        json!({
            "name": self.name,
            "status": status,
            "message": if self.has_ended { &self.message } else { "" },
            "manual": true,
            "exit_code": self.exit_code.filter(|_| self.has_ended),
            "created_at": self.started_at,
            "started_at": self.started_at,
            "finished_at": self.has_ended.then_some(self.ends_at),
        })
    }
}

/// Ends the run that is under way, if any.
pub fn end_run(app: &mut App, now: Timestamp) -> Option<()> {
    let run = app.runs.last_mut().filter(|run| !run.has_ended)?;
    (run.has_ended, run.ends_at) = (true, now);
    let has_succeeded = run.exit_code == Some(0);
    let is_alike = |run: &Run| (run.exit_code == Some(0)) == has_succeeded;
    if app.runs.iter().filter(|run| is_alike(run)).count() > KEPT {
        app.runs.remove(app.runs.iter().position(is_alike)?);
    }
    Some(())
}

/// A pause fails the run that is under way.
pub fn halt_run(call: &mut Call) -> Option<()> {
    let id = call.id();
    (call.account.transitions)
        .retain(|next| next.id != id || !matches!(next.change, Change::JobEnded));
    let app = find_mut(&mut call.account.apps, id)?;
    let run = app.runs.last_mut().filter(|run| !run.has_ended)?;
    (run.exit_code, run.message) = (None, "The app was paused".to_owned());
    end_run(app, call.now)
}

pub fn list_runs(call: &mut Call) -> Outcome {
    let app = app(call)?;
    if !app.shown.is_cron() {
        return Err(Reply::error(404, "_", NO_RUNS));
    }
    ok(app.runs.iter().rev().map(Run::view).collect::<Vec<_>>())
}

pub fn start_run(call: &mut Call) -> Outcome {
    let id = call.id();
    let app = find_mut(&mut call.account.apps, id).ok_or_else(no_app)?;
    conflict_if(!app.shown.is_cron(), NO_RUNS)?;
    conflict_if(app.shown.status == Status::Terminating, DELETING)?;
    conflict_if(
        app.shown.is_paused(),
        "This app is paused. Resume it to run it!",
    )?;
    conflict_if(!app.is_deployed(), NOT_DEPLOYED)?;
    conflict_if(
        app.runs.iter().any(|run| !run.has_ended),
        "A run is still going, wait for it to finish!",
    )?;

    let (shown, revision) = (&app.shown, app.live_revision());
    let script =
        (call.scenario.runs).take(&[&shown.app_name, revision, &shown.settings.start_command]);
    let duration = script.duration.unwrap_or(call.config.provisioning_time);
    let (exit_code, message) = match &script.ending {
        _ if duration > LONGEST_RUN => (None, "The run did not finish in time".to_owned()),
        Ending::Exit(code) => (Some(*code), String::new()),
        Ending::Error(message) => (None, message.clone()),
        Ending::Dropped => (Some(0), String::new()),
    };
    let output: Vec<u8> = script
        .output
        .into_iter()
        .flat_map(|(_, bytes)| bytes)
        .collect();
    let name = format!("{}-manual-{}", shown.app_label, call.ids.text(LOWER, 5));
    let ends_at = after(call.now, duration.min(LONGEST_RUN));
    app.runs.push(Run {
        name: name.clone(),
        revision: revision.to_owned(),
        started_at: call.now,
        ends_at,
        has_ended: false,
        exit_code,
        message,
        log: String::from_utf8_lossy(&output).into_owned(),
        drops_stream: matches!(script.ending, Ending::Dropped),
    });
    call.account.schedule(ends_at, id, Change::JobEnded);
    ok(json!({ "name": call.created.insert(name) }))
}

/// A run prints the first half of its lines as it starts, and the rest as it ends. Replicas print nothing.
pub fn stream_log(call: &mut Call) -> Outcome {
    let (app, name) = (app(call)?, call.query("run"));
    check_replica(app, &call.query("replica"))
        .map_err(|_| Reply::error(404, "_", "Replica not found!"))?;
    let run = app
        .runs
        .iter()
        .rfind(|run| name.is_empty() || run.name == name);
    if run.is_none() && !name.is_empty() {
        return Err(Reply::error(404, "_", "Run not found!"));
    }
    let mut stream = EventStream::default();
    stream.event("reset", "1");
    if let Some(run) = run {
        let lines: Vec<_> = run.log.lines().collect();
        let (printed, coming) = lines.split_at(if run.has_ended {
            lines.len()
        } else {
            lines.len().div_ceil(2)
        });
        let asked = call.query("lines").parse().ok();
        let tail = asked
            .filter(|count| [100, 500, 1000].contains(count))
            .unwrap_or(200);
        for group in printed[printed.len().saturating_sub(tail)..].chunks(2) {
            stream.event("", &group.join("\n"));
        }
        if !run.has_ended && run.drops_stream {
            return Ok(stream.into_reply());
        }
        if !run.has_ended && call.query("follow") != "false" {
            let left = run.ends_at.duration_since(call.now).unsigned_abs();
            stream.pause(left.min(LONGEST_STREAM));
            for line in coming.iter().filter(|_| left <= LONGEST_STREAM) {
                stream.event("", line);
            }
        }
    }
    stream.event("end", "1");
    Ok(stream.into_reply())
}

fn check_replica(app: &App, name: &str) -> Outcome<()> {
    if name.is_empty() {
        return Ok(());
    }
    reject_if(
        app.shown.is_cron(),
        "replica",
        "A cron job app has no replicas!",
    )?;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    reject_if(
        !name.chars().all(is_plain),
        "replica",
        "That is not a replica's name!",
    )?;
    conflict_if(
        !replicas::is_serving(app, name),
        format!("This app has no running replica named {name}!"),
    )
}

pub fn exec(call: &mut Call) -> Outcome {
    let app = app(call)?;
    conflict_if(
        app.shown.is_paused(),
        "This app is paused. Resume it to run a command!",
    )?;
    conflict_if(app.shown.status == Status::Terminating, DELETING)?;
    conflict_if(!app.is_deployed(), NOT_DEPLOYED)?;
    conflict_if(
        app.replicas.are_down,
        "This app has no running container right now!",
    )?;
    check_replica(app, &call.field::<String>("replica")?)?;
    exec::run(call, false)
}
