//! The one lifecycle that creates, updates and deletes every resource, and runs every action.

pub mod action;
mod adopt;
mod converge;
mod create;
mod delete;
mod job;
mod membership;
pub mod payload;
mod place;
mod send;
mod step;
mod watch;

use jiff::{SignedDuration, Timestamp};
use tfplugin::{ApplyRequest, ApplyResponse, Diagnostic, Diagnostics, Path, Progress, Value};
use tokio::time::Instant;

use crate::api::ApiError;
use crate::fault::Fault;
use crate::planning::with_write_only;
use crate::private::Private;
use crate::reading::Reader;
use crate::reading::refresh::remember_secrets;
use crate::spec::{ID, PROTECTION, Resource, Source, Step, TIMEOUTS};
use crate::values::inputs::Context;
use crate::values::{self, duration, request, response, text, without_unknowns};

const TAINTED: &str = "\n\nIt is in state as tainted:";

/// An object's times and the `Date` header are cut to seconds, and may come from different machines.
const CLOCK_TOLERANCE: SignedDuration = SignedDuration::from_secs(2);

/// One create, update, delete or action in progress.
struct Run<'a> {
    reader: Reader<'a>,
    resource: &'static Resource,
    operation: &'static str,
    prior: &'a Value,
    config: &'a Value,
    /// The planned values, with the write-only ones and what steps have kept of answers.
    wanted: Value,
    /// What is true so far. It is returned whatever fails, and is null until there is an id.
    state: Value,
    private: Private,
    diagnostics: Diagnostics,
    /// The summary of a failure at this point.
    failure: String,
    /// The step whose request fields an error's keys refer to.
    step: Option<&'static Step>,
    /// The object as last seen, if that was after the last write.
    object: Option<Value>,
    last_status: Option<String>,
    last_poll_error: Option<ApiError>,
    /// The tick and the server's time of the last write.
    written: u64,
    sent_at: Option<Timestamp>,
    progress: Option<Progress<'a>>,
}

pub async fn apply(reader: Reader<'_>, request: &ApplyRequest) -> ApplyResponse {
    let (resource, prior, planned) = (
        reader.resource,
        &request.prior_state,
        &request.planned_state,
    );
    let (operation, wanted) = match (prior, planned) {
        (_, Value::Null) => ("delete", prior.clone()),
        (Value::Null, _) => (
            "create",
            with_write_only(resource, planned, &request.config),
        ),
        _ => (
            "update",
            with_write_only(resource, planned, &request.config),
        ),
    };
    remember_secrets(resource, &wanted);
    let mut run = Run::new(reader, operation, prior, &request.config, wanted);
    if !prior.is_null() {
        run.private = Private::decode(&request.planned_private);
        run.private.protected = false;
    }
    let outcome = match operation {
        "create" => Box::pin(run.create()).await,
        "update" => Box::pin(run.update()).await,
        _ => Box::pin(run.delete()).await,
    };
    match outcome {
        Ok(()) => run.keep_promises(planned),
        Err(fault) => run.report(fault),
    }
    run.into_response()
}

/// A create whose object no state will hold, so that a failure must not speak of tainting.
pub async fn create_temporary(reader: Reader<'_>, request: &ApplyRequest) -> ApplyResponse {
    let mut response = apply(reader, request).await;
    for diagnostic in &mut response.diagnostics.0 {
        diagnostic
            .detail
            .truncate(diagnostic.detail.find(TAINTED).unwrap_or(usize::MAX));
    }
    response
}

/// Whether a time that the API shows is surely from before a request was sent.
fn predates(time: &Value, sent_at: Timestamp) -> bool {
    let time = time.as_str().and_then(|time| time.parse().ok());
    time.is_some_and(|time| sent_at.duration_since(time) > CLOCK_TOLERANCE)
}

impl<'a> Run<'a> {
    fn new(
        mut reader: Reader<'a>,
        operation: &'static str,
        prior: &'a Value,
        config: &'a Value,
        wanted: Value,
    ) -> Self {
        let resource = reader.resource;
        let limit = wanted
            .get(TIMEOUTS)
            .get(operation)
            .as_str()
            .and_then(duration::parse);
        reader.deadline =
            Instant::now() + limit.unwrap_or_else(|| resource.default_timeout(operation));
        Self {
            written: reader.session.reads.tick(),
            failure: format!("Can't {operation} {}", resource.mention(&wanted)),
            reader,
            resource,
            operation,
            prior,
            config,
            wanted,
            state: prior.clone(),
            private: Private::default(),
            diagnostics: Diagnostics::default(),
            step: None,
            object: None,
            last_status: None,
            last_poll_error: None,
            sent_at: None,
            progress: None,
        }
    }

    fn context(&self) -> Context<'_> {
        Context::of(self.resource, &self.wanted).changing(self.prior, self.config)
    }

    fn mention(&self) -> String {
        self.resource.mention(&self.wanted)
    }

    fn id(&self) -> String {
        text(self.wanted.get(ID))
    }

    /// Names what the operation is about to do, for the summary of a failure.
    fn begin(&mut self, verb: &str) {
        self.failure = format!("Can't {verb} {}", self.mention());
    }

    fn warn(&mut self, summary: String, detail: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(summary, detail));
    }

    fn say(&self, line: &str) {
        tracing::debug!("{line}");
        if let Some(progress) = self.progress {
            progress(line);
        }
    }

    /// Terraform rejects a result that differs from a value it was promised. If the API has
    /// moved one, the next refresh shows that.
    fn keep_promises(&mut self, planned: &Value) {
        for (name, promised) in planned
            .entries()
            .filter(|(_, value)| value.is_wholly_known())
        {
            self.state.set(name, promised.clone());
        }
    }

    fn report(&mut self, fault: Fault) {
        let mut diagnostics = match fault {
            Fault::Api(error) => self.field_errors(&error),
            Fault::TimedOut => vec![Diagnostic::error(&self.failure, self.timed_out())],
            other => vec![other.during(&self.failure)],
        };
        if let Some(last) = diagnostics
            .last_mut()
            .filter(|_| self.prior.is_null() && !self.state.is_null())
        {
            let (noun, id) = (self.resource.noun, self.id());
            last.detail.push_str(&format!(
                "{TAINTED} the {noun} exists, with the id {id}. The next apply replaces it; to keep it \
                 instead, run `terraform untaint`."
            ));
            // Terraform could never replace a tainted object that is protected.
            self.state.set(PROTECTION, Value::Null);
        }
        self.diagnostics.extend(diagnostics);
    }

    /// One error for each request field that the API rejects, on the attribute that it came from.
    fn field_errors(&self, error: &ApiError) -> Vec<Diagnostic> {
        let (mut general, mut found) = (error.clone(), Vec::new());
        general.messages.retain(|(field, message)| {
            let Some(name) = field.as_deref().and_then(|field| self.attribute_for(field)) else {
                return true;
            };
            let detail = format!(
                "{}: {message}",
                field
                    .as_deref()
                    .filter(|field| field.contains('.'))
                    .unwrap_or(name)
            );
            found.push(Diagnostic::error(&self.failure, detail).at(Path::attribute(name)));
            false
        });
        if found.is_empty() || !general.messages.is_empty() {
            found.push(Diagnostic::error(&self.failure, general.to_string()));
        }
        found
    }

    fn attribute_for(&self, field: &str) -> Option<&'static str> {
        let field = self
            .step?
            .body
            .iter()
            .find(|one| Some(one.name) == field.split('.').next())?;
        let sources = field.sources.iter().flat_map(|source| match source {
            Source::Function(call) => call.inputs,
            other => std::slice::from_ref(other),
        });
        let names: Vec<_> = sources
            .filter_map(|source| request::source_attribute(source, self.context()))
            .map(|one| one.name)
            .collect();
        names
            .iter()
            .find(|name| !self.config.get(name).is_null())
            .or(names.first())
            .copied()
    }

    fn timed_out(&self) -> String {
        let (noun, id, operation) = (self.resource.noun, self.id(), self.operation);
        let mut lines = vec![format!(
            "The provider gave up waiting for the {noun} {id} at the time limit."
        )];
        lines.extend(
            self.last_status
                .as_ref()
                .map(|status| format!("Its last status was {status}.")),
        );
        lines.extend(
            self.last_poll_error
                .as_ref()
                .map(|error| format!("The last request failed: {error}")),
        );
        if self
            .resource
            .timeout_minutes
            .iter()
            .any(|(name, _)| *name == operation)
        {
            lines.push(format!(
                "To wait longer, set `timeouts = {{ {operation} = \"60m\" }}`."
            ));
        }
        lines.join("\n")
    }

    fn into_response(mut self) -> ApplyResponse {
        if !self.state.is_null() {
            let own = self
                .resource
                .attributes
                .iter()
                .filter(|attribute| !attribute.write_only);
            self.state = without_unknowns(
                &own.map(|one| (one.name, self.state.get(one.name).clone()))
                    .collect(),
            );
            self.private
                .account
                .get_or_insert_with(|| self.reader.session.account.clone());
        }
        ApplyResponse {
            identity: values::identity(self.resource, &self.state),
            private: if self.state.is_null() {
                Vec::new()
            } else {
                self.private.encode()
            },
            new_state: self.state,
            diagnostics: self.diagnostics,
        }
    }

    /// The last object seen, as values.
    fn shown(&self, object: &Value) -> Value {
        response::from_object(self.resource, object, &self.wanted)
    }
}
