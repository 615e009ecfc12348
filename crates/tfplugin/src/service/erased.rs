//! A [`Provider`] behind `dyn`, so that the gRPC machinery is compiled once, in this crate.

use futures::future::BoxFuture;

use crate::*;

macro_rules! erase {
    ($($call:ident($request:ty) -> $response:ty;)*) => {
        pub(crate) trait Erased: Send + Sync {
            fn type_names(&self, kind: Kind) -> Vec<String>;
            fn schema(&self, kind: Kind, type_name: &str) -> Option<Schema>;
            fn identity_schema(&self, type_name: &str) -> Option<IdentitySchema>;
            fn functions(&self) -> Vec<Function>;
            fn stop(&self);
            fn invoke_action<'a>(
                &'a self,
                request: ActionRequest,
                progress: Progress<'a>,
            ) -> BoxFuture<'a, Diagnostics>;
            $(fn $call(&self, request: $request) -> BoxFuture<'_, $response>;)*
        }

        impl<P: Provider> Erased for P {
            fn type_names(&self, kind: Kind) -> Vec<String> {
                Provider::type_names(self, kind)
            }

            fn schema(&self, kind: Kind, type_name: &str) -> Option<Schema> {
                Provider::schema(self, kind, type_name)
            }

            fn identity_schema(&self, type_name: &str) -> Option<IdentitySchema> {
                Provider::identity_schema(self, type_name)
            }

            fn functions(&self) -> Vec<Function> {
                Provider::functions(self)
            }

            fn stop(&self) {
                Provider::stop(self);
            }

            fn invoke_action<'a>(
                &'a self,
                request: ActionRequest,
                progress: Progress<'a>,
            ) -> BoxFuture<'a, Diagnostics> {
                Box::pin(Provider::invoke_action(self, request, progress))
            }

            $(fn $call(&self, request: $request) -> BoxFuture<'_, $response> {
                Box::pin(Provider::$call(self, request))
            })*
        }
    };
}

erase! {
    validate(ValidateRequest) -> Diagnostics;
    configure(ConfigureRequest) -> Diagnostics;
    read(ReadRequest) -> ReadResponse;
    plan(PlanRequest) -> PlanResponse;
    apply(ApplyRequest) -> ApplyResponse;
    import(ImportRequest) -> ImportResponse;
    read_data_source(ReadDataSourceRequest) -> ReadDataSourceResponse;
    open_ephemeral(OpenEphemeralRequest) -> OpenEphemeralResponse;
    renew_ephemeral(EphemeralRequest) -> RenewEphemeralResponse;
    close_ephemeral(EphemeralRequest) -> Diagnostics;
    list(ListRequest) -> ListResponse;
    plan_action(ActionRequest) -> Diagnostics;
    call_function(CallFunctionRequest) -> Result<Value, FunctionError>;
}
