//! Sources that wait to become an app.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Source;
use super::builds::uploads::Upload;
use crate::api::Call;
use crate::clock::before;
use crate::ids::LOWER;
use crate::reply::{Outcome, Reply, ok, reject_if};

const LIFETIME: Duration = Duration::from_secs(2 * 3600);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Staged {
    pub source: Source,
    pub password: String,
    /// Why the source could not be fetched.
    pub unavailable: Option<String>,
    /// What reads show of it once it is done.
    pub details: Value,
    pub staged_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<Upload>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_detection: bool,
}

impl Call<'_> {
    /// Returns the token.
    pub(super) fn stage(&mut self, staged: Staged) -> String {
        let token = self.ids.text(LOWER, 32);
        let unavailable = self.scenario.staging_fails.take().or(staged.unavailable);
        self.account
            .staged
            .retain(|_, old| old.staged_at > before(self.now, LIFETIME));
        self.account.staged.insert(
            token.clone(),
            Staged {
                unavailable,
                staged_at: self.now,
                ..staged
            },
        );
        token
    }
}

fn current<'a>(call: &'a Call, token: &str) -> Option<&'a Staged> {
    call.account
        .staged
        .get(token)
        .filter(|staged| staged.staged_at > before(call.now, LIFETIME))
}

/// A staged source from which an app can be made. A token can be used more than once.
pub fn usable<'a>(call: &'a Call, token: &str) -> Outcome<&'a Staged> {
    let refusal = |message: &str| Reply::error(400, "source", message);
    let staged = current(call, token)
        .filter(|staged| staged.upload.as_ref().is_none_or(|one| one.is_received))
        .ok_or_else(|| refusal("Your app source is no longer available, upload it again!"))?;
    reject_if(
        call.account.is_busy(token),
        "source",
        "Your repository is still being fetched, give it a moment and try again!",
    )?;
    staged
        .unavailable
        .as_deref()
        .map_or(Ok(staged), |message| Err(refusal(message)))
}

pub fn view(call: &Call, token: &str) -> Outcome<Value> {
    let staged = current(call, token)
        .ok_or_else(|| Reply::error(404, "_", "This upload has expired, upload your app again!"))?;
    if staged.awaits_detection {
        return Ok(json!({ "status": "Pending" }));
    }
    if call.account.is_busy(token) {
        let status = if staged.upload.is_some() {
            "Detecting"
        } else {
            "Fetching"
        };
        return Ok(json!({ "status": status }));
    }
    if (staged.upload.as_ref()).is_some_and(|one| !one.is_received || one.problem.is_some()) {
        return Ok(json!({ "status": "Failed", "message": "We could not read your app's source" }));
    }
    if let Some(message) = &staged.unavailable {
        return Ok(json!({ "status": "Unavailable", "message": message }));
    }
    let Source {
        language,
        framework,
        dockerfile_args,
        ..
    } = &staged.source;
    let mut body = json!({ "status": "Done", "message": "", "language": language, "framework": framework, "build_args": dockerfile_args });
    for (name, value) in staged.details.as_object().into_iter().flatten() {
        body[name] = value.clone();
    }
    Ok(body)
}

pub fn get(call: &mut Call) -> Outcome {
    ok(view(call, call.id())?)
}
