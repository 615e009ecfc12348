//! The generated client, seen as typed operations.

pub mod decode;
mod error;
pub mod events;
mod operation;
mod paging;
mod parameters;
pub mod raw;
pub mod successes;

pub use error::{ApiError, ErrorKind};
pub use operation::{Answer, Get, Operation, Pages};
pub use paging::{Page, Paging, Way};
pub use parameters::{Parameters, check_segment};
use progenitor_client::{ClientHooks, OperationInfo};

use crate::generated::client::Client;
use crate::transport::Transport;

impl ClientHooks<Transport> for Client {
    async fn exec(
        &self,
        mut request: reqwest::Request,
        operation: &OperationInfo,
    ) -> reqwest::Result<reqwest::Response> {
        self.inner.note_request(operation.operation_id);
        raw::amend(&mut request);
        events::amend(&mut request);
        // The client asks for JSON exactly where it will decode JSON, whatever the answer claims to be.
        let accept = request.headers().get(http::header::ACCEPT);
        let expects_json = accept.is_some_and(|media_type| media_type == "application/json");
        decode::bounded(self.inner.exec(request).await, expects_json).await
    }
}
