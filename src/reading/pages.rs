//! Looks for one object of a long list on the page where it belongs.
//!
//! The API promises no order, so this is tried only where the whole list has proved to be sorted.
//! Whatever a page or two do not settle is left to the whole list.

use std::sync::Arc;

use super::Reader;
use crate::api::{Pages, Parameters};
use crate::fault::Fault;
use crate::session::{Freshness, Reading};
use crate::spec::{Listing, Reads};

/// What the bookmarks of a list are kept under.
fn name(list: Reads<Listing>, parameters: &Parameters) -> String {
    format!("{} {parameters:?}", list.operation().id())
}

/// Reads the whole list, and notes where its pages start.
pub async fn all(
    reader: &Reader<'_>,
    list: Reads<Listing>,
    parameters: &Parameters,
    freshness: Freshness,
) -> Result<Arc<Reading>, Fault> {
    let reading = reader.read_with(list, parameters.clone(), Pages::All, freshness);
    let reading = reading.await?;
    if let Ok(listing) = reading.listing(list) {
        let bookmarks = &reader.session.reads.bookmarks;
        bookmarks.note_list(name(list, parameters), parameters, &reading, &listing);
    }
    Ok(reading)
}

/// A page that shows the object, or that shows a gap in its place. A gap serves only the look before a
/// write, which takes any recent answer. It never proves that an object is gone.
pub async fn deciding(
    reader: &Reader<'_>,
    list: Reads<Listing>,
    whole: &Parameters,
    id: &str,
    freshness: Freshness,
) -> Result<Option<Arc<Reading>>, Fault> {
    let (bookmarks, name) = (&reader.session.reads.bookmarks, name(list, whole));
    let gap_serves = matches!(freshness, Freshness::Recent);
    for mut parameters in bookmarks.nearest(&name, id, freshness) {
        let (mut has_lower, mut follows) = (parameters == *whole, None::<String>);
        // New objects may have pushed it on to the next page.
        for _ in 0..2 {
            let reading = reader.read_with(list, parameters.clone(), Pages::First, freshness);
            let reading = reading.await?;
            let Ok(page) = reading.listing(list) else {
                return Ok(None);
            };
            let last = page.objects.last().map(|object| object.id.clone());
            if let (Some(follows), Some(last)) = (&follows, &last) {
                bookmarks.note_page(&name, follows, last, &parameters);
            }
            if page.objects.iter().any(|object| object.id == id) {
                return Ok(Some(reading));
            }
            has_lower |= page.objects.iter().any(|object| *object.id < *id);
            let has_higher = last.as_deref().is_some_and(|last| last > id);
            match reading.continuations.first().filter(|_| !has_higher) {
                Some((_, next)) => (parameters, follows) = (next.clone(), last),
                None if has_lower => return Ok(gap_serves.then_some(reading)),
                None => break,
            }
        }
    }
    Ok(None)
}
