//! What a provider implements.

use crate::{
    ActionRequest, ApplyRequest, ApplyResponse, CallFunctionRequest, ConfigureRequest, Diagnostic,
    Diagnostics, EphemeralRequest, Function, FunctionError, IdentitySchema, ImportRequest,
    ImportResponse, Kind, ListRequest, ListResponse, OpenEphemeralRequest, OpenEphemeralResponse,
    PlanRequest, PlanResponse, ReadDataSourceRequest, ReadDataSourceResponse, ReadRequest,
    ReadResponse, RenewEphemeralResponse, Schema, ValidateRequest, Value,
};

/// Shows one line to the user while an action runs.
pub type Progress<'a> = &'a (dyn Fn(&str) + Send + Sync);

/// A provider, in terms of decoded values, so that tests can call it without gRPC.
///
/// Calls run concurrently, and each runs to its end even if Terraform stops waiting for it.
/// The methods with a body belong to features that a provider may lack.
pub trait Provider: Send + Sync + 'static {
    /// The types of one kind. Never asked for [`Kind::Provider`].
    fn type_names(&self, kind: Kind) -> Vec<String>;

    /// One schema, asked for when it is first needed. The provider block's type name is empty.
    fn schema(&self, kind: Kind, type_name: &str) -> Option<Schema>;

    /// The identity of a resource type. A type with a list resource needs one.
    fn identity_schema(&self, _type_name: &str) -> Option<IdentitySchema> {
        None
    }

    fn functions(&self) -> Vec<Function> {
        Vec::new()
    }

    /// Checks a configuration of any kind, possibly before [`configure`](Self::configure).
    fn validate(&self, request: ValidateRequest) -> impl Future<Output = Diagnostics> + Send;

    fn configure(&self, request: ConfigureRequest) -> impl Future<Output = Diagnostics> + Send;

    fn read(&self, request: ReadRequest) -> impl Future<Output = ReadResponse> + Send;

    fn plan(&self, request: PlanRequest) -> impl Future<Output = PlanResponse> + Send;

    fn apply(&self, request: ApplyRequest) -> impl Future<Output = ApplyResponse> + Send;

    fn import(&self, request: ImportRequest) -> impl Future<Output = ImportResponse> + Send;

    fn read_data_source(
        &self,
        _request: ReadDataSourceRequest,
    ) -> impl Future<Output = ReadDataSourceResponse> + Send {
        async { lacks(Kind::DataSource).into() }
    }

    fn open_ephemeral(
        &self,
        _request: OpenEphemeralRequest,
    ) -> impl Future<Output = OpenEphemeralResponse> + Send {
        async { lacks(Kind::Ephemeral).into() }
    }

    /// Called only after a response that set `renew_at`.
    fn renew_ephemeral(
        &self,
        request: EphemeralRequest,
    ) -> impl Future<Output = RenewEphemeralResponse> + Send {
        async {
            RenewEphemeralResponse {
                private: request.private,
                ..Default::default()
            }
        }
    }

    fn close_ephemeral(
        &self,
        _request: EphemeralRequest,
    ) -> impl Future<Output = Diagnostics> + Send {
        async { Diagnostics::default() }
    }

    fn list(&self, _request: ListRequest) -> impl Future<Output = ListResponse> + Send {
        async { lacks(Kind::List).into() }
    }

    fn plan_action(&self, _request: ActionRequest) -> impl Future<Output = Diagnostics> + Send {
        async { Diagnostics::default() }
    }

    fn invoke_action(
        &self,
        _request: ActionRequest,
        _progress: Progress<'_>,
    ) -> impl Future<Output = Diagnostics> + Send {
        async { lacks(Kind::Action).into() }
    }

    /// Functions are pure, and run without [`configure`](Self::configure).
    fn call_function(
        &self,
        request: CallFunctionRequest,
    ) -> impl Future<Output = Result<Value, FunctionError>> + Send {
        async move {
            let text = format!("This provider has no function {}.", request.name);
            Err(FunctionError::new(text))
        }
    }

    /// The user interrupted Terraform: running calls should return soon, with what they know.
    fn stop(&self);
}

fn lacks(kind: Kind) -> Diagnostic {
    Diagnostic::error(
        format!("Unsupported {kind}"),
        format!("This provider has no {kind} types."),
    )
}
