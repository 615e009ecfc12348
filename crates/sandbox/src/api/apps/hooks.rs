//! The secret URL that deploys an image app without a token.

use serde_json::json;

use super::{App, builds, change, images};
use crate::account::Account;
use crate::api::Call;
use crate::api::exec::conflict_if;
use crate::ids::MIXED;
use crate::reply::{Outcome, Reply, ok};
use crate::status::{Status, find, find_mut};

pub const PREFIX: &str = "/deploy-hooks/apps/";

/// Whether a path after [`PREFIX`] is the present hook of one of the account's apps.
pub fn is_of(account: &Account, hook: &str) -> bool {
    let (id, secret) = hook.split_once('/').unwrap_or_default();
    !secret.is_empty() && find(&account.apps, id).is_some_and(|app| app.hook_secret == secret)
}

pub fn open(call: &mut Call) -> Outcome {
    match images::image_app(call)? {
        app if app.hook_secret.is_empty() => rotate(call),
        app => answer(call, app),
    }
}

pub fn rotate(call: &mut Call) -> Outcome {
    images::image_app(call)?;
    let secret = call.ids.text(MIXED, 40);
    let id = call.id();
    if let Some(app) = find_mut(&mut call.account.apps, id) {
        app.hook_secret = secret;
    }
    open(call)
}

fn answer(call: &Call, app: &App) -> Outcome {
    let (origin, id) = (call.request.origin(), call.id());
    ok(json!({ "url": format!("{origin}/api{PREFIX}{id}/{}", app.hook_secret) }))
}

pub fn deploy(call: &mut Call) -> Outcome {
    let app = images::image_app(call)?;
    conflict_if(
        app.is_building() || app.shown.is_paused() || app.shown.status == Status::Terminating,
        "This app can't be deployed right now!",
    )?;
    let tag = Some(call.query("tag")).filter(|tag| !tag.is_empty());
    let tag = tag.map_or_else(|| call.field("tag"), Ok)?;
    let pull = images::Pull::of(app, tag).map_err(|refusal| Reply {
        status: 422,
        ..refusal
    })?;
    if pull.is_running(call, app) {
        return ok(json!({ "deployed": false }));
    }
    pull.store(change(call)?);
    let build = json!(builds::deploy(call)?);
    let accepted = ok(json!({
        "deployed": true,
        "build_hashed_id": build["hashed_id"],
        "version": build["version"],
        "image_ref": build["image_ref"],
    }))?;
    Ok(Reply {
        status: 202,
        ..accepted
    })
}
