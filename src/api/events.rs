//! An answer of server-sent events, read as it comes and in bounded memory.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use http::HeaderValue;
use http::header::{ACCEPT, CONTENT_TYPE};
use progenitor_client::{ByteStream, Error, ResponseValue};
use sse_stream::SseByteStream;

use super::{ApiError, decode};
use crate::lock;
use crate::transport::EVENT_STREAM;

const LARGEST_EVENT: usize = 16 << 20;
/// Far longer than keep-alives are apart, since to close the connection may stop a command.
const SILENCE_LIMIT: Duration = Duration::from_secs(300);

tokio::task_local! {
    /// Progenitor asks for no media type but JSON, so the wish crosses its client on the task.
    static IS_WANTED: ();
}

pub struct Event {
    /// Empty for an event without one.
    pub name: String,
    pub data: String,
}

/// An error says why the stream broke off, and is its last item.
pub type EventStream = BoxStream<'static, Result<Event, &'static str>>;

/// An open stream, for the first who takes it. The connection closes when that is dropped.
#[derive(Clone, Default)]
pub struct Events(Option<Arc<Mutex<Option<EventStream>>>>);

impl Events {
    pub fn take(&self) -> Option<EventStream> {
        lock(self.0.as_ref()?).take()
    }
}

/// Makes a call of the client, and returns once the head of its answer has come.
pub async fn open(
    call: impl Future<Output = Result<ResponseValue<ByteStream>, Error>>,
) -> Result<Events, ApiError> {
    let answer = decode::success(IS_WANTED.scope((), call).await).await?;
    let media_type = answer.headers().get(CONTENT_TYPE);
    if !media_type.is_some_and(|given| {
        given
            .as_bytes()
            .to_ascii_lowercase()
            .starts_with(EVENT_STREAM.as_bytes())
    }) {
        return Err(ApiError::garbled("is not a stream of events"));
    }
    let events = parse(answer.into_inner().into_inner());
    Ok(Events(Some(Arc::new(Mutex::new(Some(events))))))
}

pub(super) fn amend(request: &mut reqwest::Request) {
    if IS_WANTED.try_with(|()| ()).is_ok() {
        (request.headers_mut()).insert(ACCEPT, HeaderValue::from_static(EVENT_STREAM));
    }
}

fn parse<E: Send + 'static>(
    body: impl Stream<Item = Result<Bytes, E>> + Send + Unpin + 'static,
) -> EventStream {
    let pending = Arc::new(AtomicUsize::new(0));
    let chunks = Chunks {
        body,
        decoder: encoding_rs::UTF_8.new_decoder_with_bom_removal(),
        pending: pending.clone(),
    };
    let text = futures::stream::try_unfold(chunks, Chunks::next);
    let events = SseByteStream::new(text).map(move |event| {
        pending.store(0, Ordering::Relaxed);
        match event {
            Ok(event) => Ok(Event {
                name: event.event.unwrap_or_default(),
                data: event.data.unwrap_or_default(),
            }),
            Err(sse_stream::Error::Body(cause)) => Err(cause
                .downcast::<Break>()
                .map_or(UNREADABLE, |cause| cause.0)),
            Err(_) => Err(UNREADABLE),
        }
    });
    events.boxed()
}

const UNREADABLE: &str = "it could not be read";

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Break(&'static str);

struct Chunks<S> {
    body: S,
    /// A log may hold any bytes, and the parser takes only UTF-8.
    decoder: encoding_rs::Decoder,
    /// How many bytes have come since the last event.
    pending: Arc<AtomicUsize>,
}

impl<E, S: Stream<Item = Result<Bytes, E>> + Unpin> Chunks<S> {
    async fn next(mut self) -> Result<Option<(Bytes, Self)>, Break> {
        let chunk = tokio::time::timeout(SILENCE_LIMIT, self.body.next()).await;
        let Some(chunk) = chunk.map_err(|_| Break("the server sent nothing for five minutes"))?
        else {
            return Ok(None);
        };
        let chunk = chunk.map_err(|_| Break("the connection failed"))?;
        if self.pending.fetch_add(chunk.len(), Ordering::Relaxed) > LARGEST_EVENT {
            return Err(Break("one of its events is over the limit of 16 MiB"));
        }
        let room = self.decoder.max_utf8_buffer_length(chunk.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let _ = self.decoder.decode_to_string(&chunk, &mut text, false);
        Ok(Some((text.into(), self)))
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use futures::stream::{iter, pending, repeat};

    use super::*;

    async fn read(body: impl Stream<Item = Bytes> + Send + Unpin + 'static) -> Vec<String> {
        let events = parse(body.map(Ok::<_, Infallible>));
        let spell = |event: Result<Event, &str>| {
            event.map_or_else(str::to_owned, |one| format!("{}={}", one.name, one.data))
        };
        events.map(spell).collect().await
    }

    #[tokio::test(start_paused = true)]
    async fn events_are_the_same_wherever_the_body_is_cut() {
        let body: &[u8] = b"\xef\xbb\xbf: hi\r\n\r\nevent: a\r\ndata: gr\xc3\xb6\r\n\r\ndata: \xff\ndata: b\n\ndata: cut";
        for size in 1..body.len() {
            let events = read(iter(body.chunks(size).map(Bytes::from_static))).await;
            assert_eq!(events, ["a=grö", "=\u{fffd}\nb"], "{size}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn silence_and_an_endless_event_end_the_stream() {
        assert_eq!(
            read(pending()).await,
            ["the server sent nothing for five minutes"]
        );
        let endless = repeat(Bytes::from(vec![b'a'; 1 << 20]));
        assert!(read(iter([Bytes::from("data: ")]).chain(endless)).await[0].contains("16 MiB"));
    }
}
