//! Managed databases.

use std::mem::take;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Call;
use super::names::{NameRules, free_label};
use crate::account::Change;
use crate::certificates;
use crate::ids::{Ids, MIXED};
use crate::reply::{Outcome, Problems, Reply, not_found, ok, refusal, refuse_if, success, text};
use crate::status::{Status, find, find_mut, live, resource};

pub const ENGINES: [(&str, &str); 4] = [
    ("PostgreSQL", "18"),
    ("MySQL", "9"),
    ("MongoDB", "8"),
    ("Redis", "8"),
];
pub const PLANS: [&str; 6] = ["Hobby", "Starter", "Basic", "Standard", "Plus", "Pro"];

const NAME: NameRules = NameRules {
    reserved: &[
        "mysql",
        "information_schema",
        "performance_schema",
        "sys",
        "postgres",
        "template0",
        "template1",
        "admin",
        "local",
        "config",
    ],
    ..NameRules::new("database_name", "Database name")
};
const USER: NameRules = NameRules {
    separator: '_',
    reserved: &["root", "mysql", "postgres", "admin"],
    ..NameRules::new("database_user", "Database username")
};
const LABEL: NameRules = NameRules::new("database_label", "Database label");

#[derive(Clone, Serialize, Deserialize)]
pub struct Database {
    pub shown: Shown,
    port: String,
    pub password: String,
    pub ca_generation: u32,
    pub backed_up: bool,
}
resource!(Database);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    hashed_id: String,
    database_name: String,
    pub database_label: String,
    database_user: String,
    service: String,
    database_version: String,
    pub status: Status,
    ssl: bool,
    pub database_plan: String,
    trusted_sources: Vec<TrustedSource>,
    pub created_at: Timestamp,
}

/// Stored as given: the API validates nothing here.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct TrustedSource {
    r#type: String,
    code: String,
    name: String,
}

pub fn new_password(ids: &mut Ids) -> String {
    ids.text(&format!("{MIXED}_-."), 32)
}

pub fn list(call: &mut Call) -> Outcome {
    ok(live(&call.listed().databases)
        .map(|database| &database.shown)
        .collect::<Vec<_>>())
}

pub fn create(call: &mut Call) -> Outcome {
    let mut wanted: Shown = call.body()?;
    let mut problems = Problems::default();
    NAME.check(&wanted.database_name, &mut problems);
    USER.check(&wanted.database_user, &mut problems);
    match ENGINES
        .iter()
        .find(|(service, _)| *service == wanted.service)
    {
        None if wanted.service.is_empty() => {
            problems.add("database_version", "database engine must be selected!")
        }
        None => problems.add("database_version", "Invalid database type!"),
        Some((_, version)) => problems.add_if(
            *version != wanted.database_version,
            "database_version",
            "Invalid database version!",
        ),
    }
    problems.finish()?;
    rank(&wanted.database_plan)?;

    wanted.database_label = wanted.database_name.clone();
    wanted.trusted_sources = call.reordered(wanted.trusted_sources);
    let password = new_password(call.ids);
    ok(json!({ "hashed_id": provision(call, wanted, password).0 }))
}

/// Starts a database like `wanted`, and returns its id and label.
pub fn provision(call: &mut Call, wanted: Shown, password: String) -> (String, String) {
    let id = call.new_id();
    let databases = &mut call.account.databases;
    let label = free_label(
        &wanted.database_label,
        live(databases).map(|other| &other.shown.database_label),
    );
    databases.push(Database {
        shown: Shown {
            hashed_id: id.clone(),
            database_label: label.clone(),
            status: Status::Creating,
            created_at: call.now,
            ..wanted
        },
        port: (20_000 + call.ids.number() % 7000).to_string(),
        password,
        ca_generation: 0,
        backed_up: true,
    });
    call.provision(&id);
    (id, label)
}

fn rank(plan: &str) -> Outcome<usize> {
    PLANS
        .iter()
        .position(|known| *known == plan)
        .ok_or_else(|| refusal("Invalid database plan"))
}

pub fn get(call: &mut Call) -> Outcome {
    let database = call
        .readable(&call.account.databases)
        .ok_or_else(not_found)?;
    let Shown {
        hashed_id: id,
        database_name: name,
        ..
    } = &database.shown;
    let mut body = json!(database.shown);
    body["database_port"] = json!(database.port);
    body["host"] = json!(format!("{name}-{id}.db.cloider.com"));
    body["private_host"] = json!(format!("{name}-{id}.db.cloider.internal"));
    ok(body)
}

pub fn status(call: &mut Call) -> Outcome {
    text(
        &call
            .readable(&call.account.databases)
            .ok_or_else(not_found)?
            .shown
            .status,
    )
}

/// The database that the `id` query parameter names.
fn queried<'a>(call: &'a Call) -> Outcome<&'a Database> {
    let id = call.query("id");
    find(&call.account.databases, &id).ok_or_else(|| match find(&call.other.databases, &id) {
        Some(_) => Reply::text(403, "Forbidden"),
        None => not_found(),
    })
}

pub fn password(call: &mut Call) -> Outcome {
    let database = queried(call)?;
    if database.shown.status != Status::Ready {
        return Err(Reply::text(502, "Failed to fetch database password"));
    }
    text(&database.password)
}

pub fn certificate(call: &mut Call) -> Outcome {
    let database = queried(call)?;
    if !database.shown.ssl {
        return Err(not_found());
    }
    if database.shown.status != Status::Ready {
        return Err(Reply::text(502, "Failed to fetch database CA certificate"));
    }
    text(&certificates::generation(database.ca_generation)?.authority)
}

pub fn backups(call: &mut Call) -> Outcome {
    queried(call)?;
    // Only Redis snapshots of an earlier scheme are ever named here.
    ok(json!([]))
}

fn writable<'a>(call: &'a mut Call) -> Outcome<&'a mut Shown> {
    call.writable(&call.account.databases, "database")?;
    let id = call.id();
    Ok(&mut find_mut(&mut call.account.databases, id)
        .ok_or_else(not_found)?
        .shown)
}

pub fn set_trusted_sources(call: &mut Call) -> Outcome {
    let sources = call.reordered(call.field("trusted_sources")?);
    writable(call)?.trusted_sources = sources;
    success()
}

pub fn set_ssl(call: &mut Call) -> Outcome {
    let ssl = call.field("ssl")?;
    writable(call)?.ssl = ssl;
    call.transition_after(
        call.config.readings.status_lag,
        call.id(),
        &[Status::Starting, Status::Ready],
    );
    success()
}

pub fn resize(call: &mut Call) -> Outcome {
    let plan: String = call.field("database_plan")?;
    let current = &find(&call.account.databases, call.id())
        .ok_or_else(not_found)?
        .shown;
    refuse_if(
        current.status != Status::Ready,
        "The database must be running to be upgraded.",
    )?;
    refuse_if(
        rank(&plan)? <= rank(&current.database_plan)?,
        "A database can only be upgraded to a larger plan.",
    )?;
    let done = call.transition_after(
        call.config.readings.status_lag,
        call.id(),
        &[Status::Upgrading, Status::Ready],
    );
    if !take(&mut call.scenario.resize_fails) {
        call.account.schedule(done, call.id(), Change::Plan(plan));
    }
    success()
}

pub fn set_label(call: &mut Call) -> Outcome {
    writable(call)?;
    let label: String = call.field("database_label")?;
    let mut problems = Problems::default();
    LABEL.check(&label, &mut problems);
    let taken = live(&call.account.databases)
        .any(|other| other.shown.database_label == label && other.shown.hashed_id != call.id());
    problems.add_if(taken, "database_label", "Database label already exists");
    problems.finish()?;
    writable(call)?.database_label = label;
    success()
}

pub fn pause(call: &mut Call) -> Outcome {
    writable(call)?;
    call.pause();
    list(call)
}

pub fn resume(call: &mut Call) -> Outcome {
    writable(call)?;
    call.resume();
    list(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    writable(call)?;
    call.terminate();
    list(call)
}
