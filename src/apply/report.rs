//! Puts a failed operation into words.

use jiff::SignedDuration;
use tfplugin::{Diagnostic, Path};

use super::Change;
use crate::api::ApiError;
use crate::fault::Fault;
use crate::spec::Step;
use crate::wait::Waiter;

const TAINTED: &str = "\n\nIt is in state as tainted:";

/// `step` is the last one that was sent.
pub fn errors(
    fault: Fault,
    summary: &str,
    step: Option<&Step>,
    change: &Change,
    waiter: &Waiter,
) -> Vec<Diagnostic> {
    match fault {
        Fault::Api(error) => by_field(error, summary, |field| argument_for(field, step?, change)),
        Fault::TimedOut => vec![Diagnostic::error(summary, timed_out(change, waiter))],
        // The API's refusal may say what the wait was for, such as a TXT record.
        Fault::Stopped
            if let Some(error) = waiter.last_error().filter(|one| one.is_objection()) =>
        {
            let detail = format!("{}\nThe last request failed: {error}", fault.detail());
            vec![Diagnostic::error(summary, detail)]
        }
        other => vec![other.during(summary)],
    }
}

pub fn add_taint(error: &mut Diagnostic, change: &Change) {
    let (noun, id) = (change.resource.noun, change.id());
    error.detail.push_str(&format!(
        "{TAINTED} the {noun} exists, with the id {id}. The next apply replaces it; to keep it \
         instead, run `terraform untaint`."
    ));
}

pub fn omit_taint(error: &mut Diagnostic) {
    if let Some(start) = error.detail.find(TAINTED) {
        error.detail.truncate(start);
    }
}

/// One error for each request field that the API rejects, on the argument that it came from.
fn by_field(
    mut error: ApiError,
    summary: &str,
    argument_for: impl Fn(&str) -> Option<&'static str>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    error.messages.retain(|(field, message)| {
        let (Some(field), Some(name)) = (field, field.as_deref().and_then(&argument_for)) else {
            return true;
        };
        let subject = if field.contains('.') { field } else { name };
        let detail = format!("{subject}: {message}");
        found.push(Diagnostic::error(summary, detail).at(Path::attribute(name)));
        false
    });
    if found.is_empty() || !error.messages.is_empty() {
        found.push(Diagnostic::error(summary, error.to_string()));
    }
    found
}

fn argument_for(field: &str, step: &Step, change: &Change) -> Option<&'static str> {
    let outermost = field.split('.').next()?;
    let (_, names) = step.fields.iter().find(|(name, _)| *name == outermost)?;
    let configured = names.iter().find(|name| !change.config.get(name).is_null());
    configured.or(names.first()).copied()
}

fn timed_out(change: &Change, waiter: &Waiter) -> String {
    let (mention, id, operation) = (change.mention(), change.id(), change.operation);
    let is_named = id.is_empty() || mention.split(' ').any(|word| word == id);
    let id = if is_named {
        String::new()
    } else {
        format!(", with the id {id},")
    };
    let limit = SignedDuration::try_from(change.time_limit).unwrap_or(SignedDuration::MAX);
    let mut lines = vec![format!(
        "The provider gave up waiting for {mention}{id} at the time limit of {limit:#}."
    )];
    if let Some(status) = waiter.last_status() {
        lines.push(format!("Its last status was {status}."));
    }
    if let Some(error) = waiter.last_error() {
        lines.push(format!("The last request failed: {error}"));
    }
    let mut limits = change.resource.timeout_minutes.iter();
    if limits.any(|(name, _)| *name == operation) {
        lines.push(format!(
            "To wait longer, set `timeouts = {{ {operation} = \"60m\" }}`."
        ));
    }
    lines.join("\n")
}
