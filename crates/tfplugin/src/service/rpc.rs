//! Routes each gRPC method to its handler, in a task of its own.

use std::sync::Arc;

use futures::future::{BoxFuture, FutureExt};
use futures::stream::{self, BoxStream, StreamExt};
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status};

use super::{Handled, Service};
use crate::{Diagnostics, panic, wire};

type Answer<T> = Result<Response<T>, Status>;
type Events<T> = BoxStream<'static, Result<T, Status>>;

/// Runs a handler and returns its reply with the diagnostics in it. A macro, because a closure
/// cannot yet promise that the future that borrows its arguments is `Send`.
macro_rules! handle {
    ($service:ident.$handler:ident($($argument:expr),*)) => {{
        let mut report = Diagnostics::default();
        let outcome = panic::catch($service.$handler($($argument,)* &mut report)).await;
        $service.reply(outcome, report)
    }};
}

macro_rules! route {
    ($($method:ident($call:ident) -> $reply:ident = $handler:ident;)*) => {
        #[tonic::async_trait]
        impl wire::provider_server::Provider for Service {
            type ListResourceStream = Events<wire::Listed>;
            type InvokeActionStream = Events<wire::ActionEvent>;

            $(async fn $method(self: Arc<Self>, call: Request<wire::$call>) -> Answer<wire::$reply> {
                let task = self.spawn(stringify!($method), |service| async move {
                    handle!(service.$handler(call.into_inner()))
                });
                join(task).await.map(Response::new)
            })*

            async fn list_resource(
                self: Arc<Self>,
                call: Request<wire::ListCall>,
            ) -> Answer<Self::ListResourceStream> {
                self.stream_list(call.into_inner()).await.map(Response::new)
            }

            async fn invoke_action(
                self: Arc<Self>,
                call: Request<wire::TypedConfig>,
            ) -> Answer<Self::InvokeActionStream> {
                Ok(Response::new(self.stream_action(call.into_inner())))
            }
        }
    };
}

route! {
    get_metadata(Nothing) -> Metadata = metadata;
    get_provider_schema(Nothing) -> Schemas = schemas;
    get_resource_identity_schemas(Nothing) -> IdentitySchemas = identity_schemas;
    get_functions(Nothing) -> Functions = functions;
    validate_provider_config(ProviderConfig) -> SecondFieldVerdict = validate_provider;
    validate_resource_config(ResourceConfig) -> Verdict = validate_resource;
    validate_data_resource_config(TypedConfig) -> Verdict = validate_data_source;
    validate_ephemeral_resource_config(TypedConfig) -> Verdict = validate_ephemeral;
    validate_list_resource_config(TypedConfig) -> Verdict = validate_list;
    validate_action_config(TypedConfig) -> Verdict = validate_action;
    configure_provider(ConfigureCall) -> Verdict = configure;
    stop_provider(Nothing) -> StopReply = interrupt;
    upgrade_resource_state(UpgradeCall) -> StateReply = upgrade_state;
    upgrade_resource_identity(UpgradeCall) -> IdentityReply = upgrade_identity;
    move_resource_state(MoveCall) -> MoveReply = move_state;
    import_resource_state(ImportCall) -> ImportReply = import;
    read_resource(ReadCall) -> ReadReply = read;
    plan_resource_change(PlanCall) -> PlanReply = plan;
    apply_resource_change(ApplyCall) -> ApplyReply = apply;
    read_data_source(TypedConfig) -> DataReply = read_data;
    open_ephemeral_resource(TypedConfig) -> OpenReply = open;
    renew_ephemeral_resource(Lease) -> RenewReply = renew;
    close_ephemeral_resource(Lease) -> Verdict = close;
    plan_action(TypedConfig) -> ActionPlan = prepare_action;
    call_function(FunctionCall) -> FunctionReply = evaluate;
}

impl Service {
    /// A task outlives a dropped call, so no change is abandoned half made.
    fn spawn<F>(
        self: Arc<Self>,
        method: &'static str,
        work: impl FnOnce(Arc<Self>) -> F,
    ) -> oneshot::Receiver<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let (sender, outcome) = oneshot::channel();
        let work = work(self.clone()).map(|reply| drop(sender.send(reply)));
        self.start(method, work.boxed());
        outcome
    }

    /// Takes one type of work, since tokio's code for a task is compiled again for each type.
    fn start(&self, method: &'static str, work: BoxFuture<'static, ()>) {
        tracing::trace!(method, "Terraform called");
        let running = self.running.subscribe();
        tokio::spawn(async move {
            let _running = running;
            work.await;
        });
    }

    fn reply<R: Reply>(&self, outcome: Handled<R>, mut report: Diagnostics) -> R {
        let mut reply = outcome.unwrap_or_else(|failure| {
            report.push(failure);
            R::default()
        });
        if !report.is_empty() {
            let redacted = |diagnostic| wire::Diagnostic::redacted(diagnostic, self.redact);
            reply.attach(report.into_iter().map(redacted).collect());
        }
        reply
    }

    async fn stream_list(
        self: Arc<Self>,
        call: wire::ListCall,
    ) -> Result<Events<wire::Listed>, Status> {
        let task = self.spawn("list_resource", |service| async move {
            handle!(service.list(call))
        });
        Ok(stream::iter(join(task).await?).map(Ok).boxed())
    }

    fn stream_action(self: Arc<Self>, call: wire::TypedConfig) -> Events<wire::ActionEvent> {
        let (sender, events) = mpsc::unbounded_channel();
        self.spawn("invoke_action", |service| async move {
            // The action goes on when nobody listens any more.
            let send =
                |progress, finished| drop(sender.send(wire::ActionEvent { progress, finished }));
            let progress = |message: &str| {
                let message = (service.redact)(message);
                send(Some(wire::Progress { message }), None);
            };
            send(None, Some(handle!(service.run_action(call, &progress))));
        });
        UnboundedReceiverStream::new(events).map(Ok).boxed()
    }
}

async fn join<T>(task: oneshot::Receiver<T>) -> Result<T, Status> {
    task.await
        .map_err(|_| Status::internal("the provider failed while preparing its reply"))
}

/// A reply that can carry diagnostics.
trait Reply: Default {
    fn attach(&mut self, diagnostics: Vec<wire::Diagnostic>);
}

macro_rules! replies {
    ($($reply:ident),*) => {$(
        impl Reply for wire::$reply {
            fn attach(&mut self, diagnostics: Vec<wire::Diagnostic>) {
                self.diagnostics = diagnostics;
            }
        }
    )*};
}

replies!(
    Metadata,
    Schemas,
    IdentitySchemas,
    Functions,
    Verdict,
    SecondFieldVerdict,
    StateReply,
    IdentityReply,
    MoveReply,
    DataReply,
    ActionPlan,
    ImportReply,
    ReadReply,
    PlanReply,
    ApplyReply,
    OpenReply,
    RenewReply
);

impl Reply for Vec<wire::Listed> {
    /// Terraform stops reading at an event without a result, so they ride on the first result.
    fn attach(&mut self, diagnostics: Vec<wire::Diagnostic>) {
        if self.is_empty() {
            self.push(wire::Listed::default());
        }
        self[0].diagnostics = diagnostics;
    }
}

impl Reply for wire::FunctionReply {
    fn attach(&mut self, diagnostics: Vec<wire::Diagnostic>) {
        let text = as_text(diagnostics);
        self.result = None;
        self.failure = Some(wire::FunctionFailure {
            text,
            argument: None,
        });
    }
}

impl Reply for wire::StopReply {
    fn attach(&mut self, diagnostics: Vec<wire::Diagnostic>) {
        self.failure = as_text(diagnostics);
    }
}

fn as_text(diagnostics: Vec<wire::Diagnostic>) -> String {
    let lines = diagnostics
        .iter()
        .map(|d| format!("{}: {}", d.summary, d.detail));
    lines.collect::<Vec<_>>().join("\n")
}
