//! An answer of server-sent events, which a server sends at their pace.

use std::convert::Infallible;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use futures::{Stream, StreamExt};

use crate::reply::Reply;

const KEEP_ALIVE: Duration = Duration::from_secs(10);

/// The parts of a body, each after a pause.
#[derive(Clone, Debug, Default)]
pub struct EventStream(Vec<(Duration, Bytes)>);

impl EventStream {
    /// An event without a name if `name` is empty.
    pub fn event(&mut self, name: &str, data: &str) {
        let name = (!name.is_empty()).then(|| format!("event: {name}\n"));
        let lines = data
            .split(['\n', '\r'])
            .map(|line| format!("data: {line}\n"));
        let text: String = name.into_iter().chain(lines).chain(["\n".into()]).collect();
        self.0.push((Duration::ZERO, text.into()));
    }

    pub fn pause(&mut self, mut duration: Duration) {
        while !duration.is_zero() {
            let step = duration.min(KEEP_ALIVE);
            self.0.push((step, Bytes::from_static(b": keep-alive\n\n")));
            duration -= step;
        }
    }

    /// Its body is the whole stream, for the log and for a caller in the same process.
    pub fn into_reply(self) -> Reply {
        let mut body = BytesMut::new();
        self.0
            .iter()
            .for_each(|(_, part)| body.extend_from_slice(part));
        let mut reply = Reply::new(200, "text/event-stream", body);
        reply.stream = Some(Box::new(self));
        reply
    }

    pub fn paced(self) -> impl Stream<Item = Result<Bytes, Infallible>> {
        futures::stream::iter(self.0).then(|(pause, part)| async move {
            if !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
            Ok(part)
        })
    }
}
