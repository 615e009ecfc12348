//! A database's recovery window, and restores into a new database.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::Call;
use super::databases::{Database, provision};
use crate::clock::{before, days};
use crate::reply::{Outcome, not_found, ok, refusal, refuse_if};
use crate::status::{Status, find};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Restore {
    latest: bool,
    target_time: String,
    backup: String,
}

/// The earliest second that can be restored, if any can.
fn earliest(database: &Database, now: Timestamp) -> Option<Timestamp> {
    let available =
        database.backed_up && !matches!(database.shown.status, Status::Creating | Status::Failed);
    let earliest = database.shown.created_at.max(before(now, days(14)));
    available.then(|| whole_second(earliest))
}

fn whole_second(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

pub fn window(call: &mut Call) -> Outcome {
    let database = find(&call.account.databases, call.id()).ok_or_else(not_found)?;
    ok(match earliest(database, call.now) {
        Some(earliest) => {
            json!({ "available": true, "earliest": earliest, "latest": whole_second(call.now) })
        }
        None => json!({ "available": false }),
    })
}

pub fn restore(call: &mut Call) -> Outcome {
    let source = find(&call.account.databases, call.id()).ok_or_else(not_found)?;
    let Restore {
        latest,
        target_time,
        backup,
    } = call.body()?;
    let chosen = [latest, !target_time.is_empty(), !backup.is_empty()]
        .into_iter()
        .filter(|given| *given)
        .count();
    refuse_if(
        chosen > 1,
        "Choose one of the newest backup, a backup or a point in time!",
    )?;
    refuse_if(
        chosen == 0 || !backup.is_empty(),
        "Invalid backup selected!",
    )?;
    let time = if latest {
        Ok(call.now)
    } else {
        target_time.parse()
    };
    let time = time
        .map_err(|_| refusal("Invalid point in time, use RFC 3339 like 2026-10-25T14:30:00Z!"))?;
    refuse_if(
        source.shown.status != Status::Ready,
        "The database must be running to restore it to a point in time!",
    )?;
    let earliest = earliest(source, call.now).ok_or_else(|| {
        refusal("Point-in-time recovery isn't available for this database yet. It starts after its first full backup!")
    })?;
    refuse_if(
        time < earliest || time > call.now,
        format!(
            "Pick a point in time between {} UTC and now!",
            earliest.strftime("%F %T")
        ),
    )?;

    let mut copy = source.shown.clone();
    copy.database_label = format!("{}-{}", copy.database_label, time.strftime("%F-%H-%M-%S"));
    let password = source.password.clone();
    let (id, label) = provision(call, copy, password);
    ok(json!({ "hashed_id": id, "database_label": label }))
}
