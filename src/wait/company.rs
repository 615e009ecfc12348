//! Lets the writes that are under way end before a costly list is read back, so that it shows them all.

use std::time::Duration;

use tfplugin::Value;
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::fault::Fault;
use crate::reading::Reader;

/// As long as a page takes of the rate limit's second, so waiting costs no more than a second list.
const PATIENCE_PER_PAGE: Duration = Duration::from_millis(100);
const MOST_PATIENCE: Duration = Duration::from_secs(2);

/// A little more than the rate limit can hold a write back.
const LIMIT: Duration = Duration::from_secs(65);

/// Returns together with the others who are about to read the list that shows this object.
pub async fn until_others_have_written(reader: &Reader<'_>, values: &Value) -> Result<(), Fault> {
    let (session, Some(list)) = (reader.session, reader.resource.list) else {
        return Ok(());
    };
    let (operation, parameters) = (list.operation(), reader.parameters(list, values).await?);
    let pages = session.reads.pages(operation, &parameters);
    // Uploads end at scattered times, so even a short list would be read once for each.
    if pages < 2 && reader.resource.payload.is_none() {
        return Ok(());
    }
    let (guest, released) = oneshot::channel();
    let topic = format!("{} {parameters:?}", operation.id());
    let Some(host) = session.read_backs.join(topic, guest) else {
        return reader.bounded(released).await.map(drop);
    };
    let (started, mut since) = (Instant::now(), session.reads.tick());
    let is_expected = || {
        let last_asked = std::mem::replace(&mut since, session.reads.tick());
        started.elapsed() < LIMIT && session.reads.is_written(operation, last_asked)
    };
    let patience = (PATIENCE_PER_PAGE * pages).min(MOST_PATIENCE);
    let guests = host.gather(patience, is_expected);
    reader.bounded(guests).await.map(drop)
}
