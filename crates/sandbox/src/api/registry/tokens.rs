//! Logins for the registry. An expired one stays listed as `Ready`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::api::Call;
use crate::api::scope::{check_label, is_busy, reach};
use crate::clock::{after, days};
use crate::ids::MIXED;
use crate::reply::{Outcome, Problems, not_found, ok, refuse_if, reject_if};
use crate::status::{Status, find, find_mut, live, resource};

#[derive(Clone, Serialize, Deserialize)]
pub struct RegistryToken {
    pub shown: Shown,
}
resource!(RegistryToken);

#[derive(Clone, Serialize, Deserialize)]
pub struct Shown {
    hashed_id: String,
    username: String,
    #[serde(flatten)]
    pub scope: Scope,
    expires_at: Option<Timestamp>,
    status: Status,
    created_at: Timestamp,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    label: String,
    all_projects: bool,
    pub projects: Vec<String>,
    read_only: bool,
}

fn scope(call: &Call, mut problems: Problems) -> Outcome<Scope> {
    let mut scope: Scope = call.body()?;
    check_label(&scope.label, &mut problems);
    scope.projects = reach(
        call,
        scope.all_projects,
        &scope.projects,
        &call.account.projects,
        "project",
        &mut problems,
    );
    problems.finish()?;
    let mut ready = call
        .account
        .projects
        .iter()
        .map(|project| &project.shown)
        .filter(|project| project.status == Status::Ready);
    let reaches_one =
        ready.any(|project| scope.all_projects || scope.projects.contains(&project.hashed_id));
    reject_if(
        !reaches_one,
        "projects",
        "Choose a project that is ready, or create one first",
    )?;
    Ok(scope)
}

pub fn list(call: &mut Call) -> Outcome {
    ok(live(&call.listed().registry_tokens)
        .map(|token| &token.shown)
        .collect::<Vec<_>>())
}

pub fn create(call: &mut Call) -> Outcome {
    let lifetime: i64 = call.field("expires_in_days")?;
    let mut problems = Problems::default();
    problems.add_if(
        !(0..=3650).contains(&lifetime),
        "expires_in_days",
        "Expiry must be between 1 and 3650 days, or never",
    );
    let scope = scope(call, problems)?;
    refuse_if(
        call.account.registry_tokens.len() >= 50,
        "An account can have up to 50 registry tokens, delete one you no longer use!",
    )?;
    let shown = Shown {
        hashed_id: call.new_id(),
        username: call.registry_username(),
        scope,
        expires_at: (lifetime > 0).then(|| after(call.now, days(lifetime.unsigned_abs()))),
        status: Status::Ready,
        created_at: call.now,
    };
    let body = json!({ "token": shown, "secret": call.ids.text(MIXED, 48) });
    call.account.registry_tokens.push(RegistryToken { shown });
    ok(body)
}

pub fn update(call: &mut Call) -> Outcome {
    let (id, scope) = (call.id(), scope(call, Problems::default()));
    let token = &mut find_mut(&mut call.account.registry_tokens, id)
        .ok_or_else(not_found)?
        .shown;
    refuse_if(
        token.status != Status::Ready,
        "The registry token must be ready to be changed.",
    )?;
    token.scope = scope?;
    list(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    let id = call.id();
    let token = find(&call.account.registry_tokens, id).ok_or_else(not_found)?;
    refuse_if(
        is_busy(&token.shown.status),
        "The registry token is busy, try again in a moment!",
    )?;
    call.account
        .registry_tokens
        .retain(|token| token.shown.hashed_id != id);
    list(call)
}
