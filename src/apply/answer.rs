//! Takes what later steps need from the answer to a write.

use super::Change;
use crate::fault::Fault;
use crate::redact;
use crate::spec::{Receipt, Step};
use crate::values::is_zero;

/// Keeps the parts of an answer that later requests need, and reports the failures in it.
pub fn keep(change: &mut Change, step: &Step, answer: &Receipt) -> Result<(), Fault> {
    let job = step.follow.as_ref().and_then(|job| job.id);
    for name in job
        .into_iter()
        .chain(answer.kept.entries().map(|(name, _)| name.as_str()))
    {
        change.wanted.set(name, answer.kept.get(name).clone());
    }
    redact::remember(&answer.upload_url);
    let failures = answer.failures.iter().filter(|(_, value)| !is_zero(value));
    let failures: Vec<_> = failures
        .map(|(field, value)| {
            let spelled =
                (value.as_str().map(str::to_owned)).unwrap_or(value.to_json().to_string());
            format!("{field}: {}", redact::excerpt(&spelled))
        })
        .collect();
    if failures.is_empty() {
        return Ok(());
    }
    Err(Fault::Because(format!(
        "The API did only part of the request.\n{}",
        failures.join("\n")
    )))
}
