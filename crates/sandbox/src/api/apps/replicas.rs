//! An app's replicas, and the rollouts that replace them without a build.
//!
//! Nothing runs, so names stand for what a version needs in order to start.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{App, app};
use crate::account::Change;
use crate::api::Call;
use crate::reply::{Outcome, Reply, ok};
use crate::status::{Status, find_mut};

const NO_ANSWER: &str = "The app did not start in time";
const STOPPED: &str = "The app started and then stopped";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Replicas {
    /// Of those that serve. It counts rollouts, so that each gives new names.
    generation: u32,
    /// Those that are starting, or that never took over.
    incoming: Option<Incoming>,
    /// They were given a port that they do not listen on.
    pub are_down: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Incoming {
    generation: u32,
    created_at: Timestamp,
    failure: Option<Failure>,
    has_ended: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    /// Whether the failed replicas are still listed once the rollout has ended.
    pub stays_listed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rollout {
    Restart,
    Redeploy,
    /// A redeploy that sends requests to another port at once.
    NewPort,
}

impl Replicas {
    fn next_generation(&self) -> u32 {
        let incoming = self.incoming.as_ref().map(|one| one.generation);
        incoming.unwrap_or(self.generation) + 1
    }
}

/// What follows `marker` in a name, up to the next `-`.
fn after_marker<'a>(name: &'a str, marker: &str) -> Option<&'a str> {
    name.split_once(marker)?.1.split('-').next()
}

fn listens(app: &App, revision: &str) -> bool {
    let fixed = after_marker(revision, "port-").and_then(|port| port.parse::<i64>().ok());
    app.shown.is_cron() || fixed.is_none_or(|port| port == app.shown.settings.port)
}

/// Why replicas of this tag or branch would not start with the stored settings.
pub fn obstacle(app: &App, revision: &str) -> Option<String> {
    let settings = &app.shown.settings;
    let only_on = settings.start_command.split_once("only-on-");
    let lacks_command = only_on.is_some_and(|(_, rest)| rest.split(' ').next() != Some(revision));
    let lacks = |name| app.variables.iter().flatten().all(|one| one.key != name);
    if lacks_command || after_marker(revision, "needs-").is_some_and(lacks) {
        Some(STOPPED.to_owned())
    } else if !listens(app, revision) {
        Some(NO_ANSWER.to_owned())
    } else {
        (settings.health_check_path == "/broken")
            .then(|| "The health check at /broken answered 500".to_owned())
    }
}

/// The replicas of a new version take over from all others.
pub fn replace(app: &mut App, now: Timestamp) {
    app.replicas = Replicas {
        generation: app.replicas.next_generation(),
        ..Replicas::default()
    };
    app.rolled_out_at = now;
}

/// Starts new replicas of the app in the path, in place of any that are still starting.
pub fn roll_out(call: &mut Call, rollout: Rollout) {
    let id = call.id();
    let Some(app) = find_mut(&mut call.account.apps, id) else {
        return;
    };
    let revision = app.live_revision().to_owned();
    let failure = call.scenario.rollout_fails.take().or_else(|| {
        obstacle(app, &revision).map(|message| Failure {
            message,
            stays_listed: true,
        })
    });
    app.replicas.are_down |= rollout == Rollout::NewPort && !listens(app, &revision);
    let end = match failure {
        Some(_) if app.replicas.are_down => Status::Failed,
        _ => Status::Ready,
    };
    app.replicas.incoming = Some(Incoming {
        generation: app.replicas.next_generation(),
        created_at: call.now,
        failure,
        has_ended: false,
    });
    let steps = [Status::Deploying, Status::Starting, end];
    let (count, steps) = match rollout {
        Rollout::Restart => (&mut app.activity.restarts, &steps[1..]),
        _ => (&mut app.activity.redeploys, &steps[..]),
    };
    *count += 1;
    (call.account.transitions)
        .retain(|next| next.id != id || !matches!(next.change, Change::RolledOut));
    let ends_at = call.transition_after(call.config.readings.status_lag, id, steps);
    call.account.schedule(ends_at, id, Change::RolledOut);
}

pub fn end_rollout(app: &mut App) -> Option<()> {
    let incoming = app.replicas.incoming.take()?;
    match &incoming.failure {
        None => {
            app.replicas.generation = incoming.generation;
            app.replicas.are_down = false;
            app.rolled_out_at = incoming.created_at;
        }
        Some(failure) if failure.stays_listed => {
            app.replicas.incoming = Some(Incoming {
                has_ended: true,
                ..incoming
            });
        }
        Some(_) => {}
    }
    Some(())
}

pub fn list(call: &mut Call) -> Outcome {
    let app = app(call)?;
    if app.shown.is_cron() {
        return Err(Reply::error(
            404,
            "_",
            "A cron job app has no replicas, each run is a pod of its own!",
        ));
    }
    if !app.is_deployed() || app.shown.is_paused() {
        return ok(json!([]));
    }
    let Replicas {
        generation,
        incoming,
        are_down,
    } = &app.replicas;
    let trouble = if *are_down { NO_ANSWER } else { "" };
    let serving = (0..app.shown.settings.replicas).map(|index| {
        let suffix = format!("{generation}-{index}");
        view(app, &suffix, app.rolled_out_at, "Running", trouble)
    });
    // A rollout replaces one replica at a time, so only the first new one shows.
    let first_new = incoming.as_ref().map(|new| {
        let message = new.failure.as_ref().map_or("", |failure| &failure.message);
        let status = if new.has_ended {
            "Crashing"
        } else {
            "Starting"
        };
        view(
            app,
            &format!("{}-0", new.generation),
            new.created_at,
            status,
            message,
        )
    });
    ok(serving.chain(first_new).collect::<Vec<_>>())
}

pub fn is_serving(app: &App, name: &str) -> bool {
    let generation = app.replicas.generation;
    (0..app.shown.settings.replicas)
        .any(|index| name_of(app, &format!("{generation}-{index}")) == name)
}

fn name_of(app: &App, suffix: &str) -> String {
    format!("{}-{}-{suffix}", app.shown.app_label, app.shown.version)
}

fn view(app: &App, suffix: &str, created_at: Timestamp, status: &str, message: &str) -> Value {
    json!({
        "name": name_of(app, suffix),
        "version": app.shown.version,
        "status": status,
        "message": message,
        "ready": status == "Running" && message.is_empty(),
        "restarts": if status == "Crashing" { 5 } else { 0 },
        "created_at": created_at,
    })
}
