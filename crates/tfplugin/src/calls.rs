//! The requests and responses of [`Provider`](crate::Provider).
//!
//! A null identity means none. `private` is the provider's own data, which Terraform stores
//! beside a state and never shows. A state may omit attributes that are null.

use std::time::SystemTime;

use crate::{Diagnostic, Diagnostics, Kind, Path, Value};

#[derive(Clone, Debug)]
pub struct ValidateRequest {
    pub kind: Kind,
    /// Empty for the provider block.
    pub type_name: String,
    pub config: Value,
}

#[derive(Clone, Debug, Default)]
pub struct ConfigureRequest {
    pub terraform_version: String,
    /// May hold unknown values during a plan.
    pub config: Value,
}

#[derive(Clone, Debug, Default)]
pub struct ReadRequest {
    pub type_name: String,
    pub state: Value,
    pub private: Vec<u8>,
    pub identity: Value,
}

#[derive(Clone, Debug, Default)]
pub struct ReadResponse {
    /// Null, without an error, removes the resource from state.
    pub state: Value,
    pub private: Vec<u8>,
    pub identity: Value,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct PlanRequest {
    pub type_name: String,
    /// Null for a create.
    pub prior_state: Value,
    /// See [`proposed_new_state`](crate::plan::proposed_new_state). Null for a destroy.
    pub proposed_new_state: Value,
    pub config: Value,
    pub prior_private: Vec<u8>,
    pub prior_identity: Value,
}

#[derive(Clone, Debug, Default)]
pub struct PlanResponse {
    pub planned_state: Value,
    pub requires_replace: Vec<Path>,
    pub planned_private: Vec<u8>,
    pub planned_identity: Value,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct ApplyRequest {
    pub type_name: String,
    /// Null for a create.
    pub prior_state: Value,
    /// Null for a destroy.
    pub planned_state: Value,
    /// The only place that holds write-only values.
    pub config: Value,
    pub planned_private: Vec<u8>,
    pub planned_identity: Value,
}

#[derive(Clone, Debug, Default)]
pub struct ApplyResponse {
    /// Stored even beside an error. Null beside an error keeps the prior state.
    pub new_state: Value,
    pub private: Vec<u8>,
    pub identity: Value,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct ImportRequest {
    pub type_name: String,
    /// Empty when the import is by identity.
    pub id: String,
    pub identity: Value,
}

#[derive(Clone, Debug, Default)]
pub struct ImportResponse {
    /// Enough for the read that follows.
    pub state: Value,
    pub private: Vec<u8>,
    pub identity: Value,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct ReadDataSourceRequest {
    pub type_name: String,
    pub config: Value,
}

#[derive(Clone, Debug, Default)]
pub struct ReadDataSourceResponse {
    pub state: Value,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct OpenEphemeralRequest {
    pub type_name: String,
    pub config: Value,
}

#[derive(Clone, Debug, Default)]
pub struct OpenEphemeralResponse {
    pub result: Value,
    pub private: Vec<u8>,
    pub renew_at: Option<SystemTime>,
    pub diagnostics: Diagnostics,
}

/// Renews or closes an open ephemeral resource.
#[derive(Clone, Debug, Default)]
pub struct EphemeralRequest {
    pub type_name: String,
    pub private: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct RenewEphemeralResponse {
    pub private: Vec<u8>,
    pub renew_at: Option<SystemTime>,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct ListRequest {
    pub type_name: String,
    pub config: Value,
    /// Whether each result needs its `state`.
    pub include_resource: bool,
    /// Results beyond this many are dropped.
    pub limit: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct ListResponse {
    pub results: Vec<ListResult>,
    pub diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct ListResult {
    pub display_name: String,
    pub identity: Value,
    pub state: Value,
}

/// Plans or invokes an action.
#[derive(Clone, Debug, Default)]
pub struct ActionRequest {
    pub type_name: String,
    pub config: Value,
}

#[derive(Clone, Debug, Default)]
pub struct CallFunctionRequest {
    pub name: String,
    /// One for each parameter.
    pub arguments: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionError {
    pub text: String,
    /// The position of the argument at fault, from 0.
    pub argument: Option<usize>,
}

impl FunctionError {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            argument: None,
        }
    }

    #[must_use]
    pub fn at(mut self, argument: usize) -> Self {
        self.argument = Some(argument);
        self
    }
}

macro_rules! from_diagnostic {
    ($($response:ty),*) => {$(
        /// A response that holds nothing but this diagnostic.
        impl From<Diagnostic> for $response {
            fn from(diagnostic: Diagnostic) -> Self {
                Self {
                    diagnostics: diagnostic.into(),
                    ..Self::default()
                }
            }
        }
    )*};
}

from_diagnostic!(
    ReadResponse,
    PlanResponse,
    ApplyResponse,
    ImportResponse,
    ReadDataSourceResponse,
    OpenEphemeralResponse,
    RenewEphemeralResponse,
    ListResponse
);
