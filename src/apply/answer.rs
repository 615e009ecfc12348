//! Takes what is needed from the answer to a write.

use tfplugin::Value;

use super::Change;
use crate::fault::Fault;
use crate::spec::{Attribute, Job, Step};
use crate::values::{condition, is_zero, remember_secret, response, text, walk};

/// Keeps the parts of an answer that later requests need, and reports the failures in it.
pub fn keep(change: &mut Change, step: &Step, answer: &Value) -> Result<(), Fault> {
    if let Some((name, _)) = step.follow.as_ref().and_then(|job| job.id) {
        change.wanted.set(name, Value::Null);
    }
    for (name, value) in kept(step, answer) {
        change.wanted.set(name, value);
    }
    remember_secret(&upload_url(step, answer));
    let failures = failures(step, answer);
    if failures.is_empty() {
        return Ok(());
    }
    Err(Fault::Because(format!(
        "The API did only part of the request.\n{}",
        failures.join("\n")
    )))
}

fn kept(step: &Step, answer: &Value) -> Vec<(&'static str, Value)> {
    let part = |(name, path): &(&'static str, &str)| (*name, walk(answer, path).into_owned());
    step.keep.iter().map(part).collect()
}

fn failures(step: &Step, answer: &Value) -> Vec<String> {
    let failure = |path: &&str| {
        let value = Some(walk(answer, path)).filter(|value| !is_zero(value))?;
        let spelled = match value.as_str() {
            Some(_) => text(&value),
            None => value.to_json().to_string(),
        };
        Some(format!("{path}: {}", crate::redact::excerpt(&spelled)))
    };
    step.errors.iter().filter_map(failure).collect()
}

pub fn upload_url(step: &Step, answer: &Value) -> Value {
    let url = step.upload.map(|path| walk(answer, path).into_owned());
    url.unwrap_or_default()
}

pub fn object(step: &Step, answer: &Value) -> Option<Value> {
    step.object.map(|path| walk(answer, path).into_owned())
}

/// As [`object`], if that is whole and the one that was changed.
pub fn own_object(change: &Change, step: &Step, answer: &Value) -> Option<Value> {
    let resource = change.resource;
    object(step, answer).filter(|one| resource.list.is_none() || resource.id_of(one) == change.id())
}

/// An attribute that only the answer to the create shows.
pub fn shown_once(change: &Change, attribute: &Attribute, answer: &Value) -> Value {
    response::from_api(attribute, answer, change.context())
}

pub fn starts_no_job(job: &Job, answer: &Value) -> bool {
    !job.unless.is_empty() && condition::is_met(job.unless, answer)
}
