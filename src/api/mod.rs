//! The generated client, seen as operations on plain values.

pub mod decode;
mod error;
mod request;

pub use error::{ApiError, ErrorKind};
use progenitor_client::{ClientHooks, OperationInfo};
pub use request::{Parameters, Request, check_segment};

use crate::generated::client::Client;
use crate::transport::Transport;

impl ClientHooks<Transport> for Client {
    async fn exec(
        &self,
        request: reqwest::Request,
        _: &OperationInfo,
    ) -> reqwest::Result<reqwest::Response> {
        decode::bounded(self.inner.exec(request).await).await
    }
}
