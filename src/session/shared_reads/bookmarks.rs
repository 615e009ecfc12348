//! Where the pages of long, sorted lists start.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Mutex;

use tokio::time::Instant;

use super::{Freshness, Reading};
use crate::api::Parameters;
use crate::lock;
use crate::spec::Listing;

/// With fewer pages, reading some of them saves nothing.
const LEAST_PAGES: usize = 3;

/// By the list's operation and parameters.
#[derive(Default)]
pub struct Bookmarks(Mutex<HashMap<String, Marks>>);

struct Marks {
    /// Of the last reading of the whole list.
    tick: u64,
    received: Instant,
    /// What asks for the page that follows each id. Empty if the list is not sorted by id.
    starts: BTreeMap<String, Parameters>,
}

impl Bookmarks {
    /// Learns from a reading of all pages, the first of which `first` asks for.
    pub fn note_list(&self, list: String, first: &Parameters, reading: &Reading, all: &Listing) {
        let mut lists = lock(&self.0);
        if reading.continuations.len() + 1 < LEAST_PAGES {
            lists.remove(&list);
            return;
        }
        if lists.get(&list).is_some_and(|old| old.tick >= reading.tick) {
            return;
        }
        let mut starts = BTreeMap::new();
        if all.objects.is_sorted_by_key(|object| &object.id) {
            starts.insert(String::new(), first.clone());
            for (so_far, parameters) in &reading.continuations {
                let last = so_far.checked_sub(1).and_then(|at| all.objects.get(at));
                starts.extend(last.map(|last| (last.id.clone(), parameters.clone())));
            }
        }
        let marks = Marks {
            tick: reading.tick,
            received: reading.received,
            starts,
        };
        lists.insert(list, marks);
    }

    /// Learns of a page that follows `id` and reaches to `last`.
    pub fn note_page(&self, list: &str, id: &str, last: &str, parameters: &Parameters) {
        if let Some(Marks { starts, .. }) = lock(&self.0).get_mut(list) {
            starts.retain(|start, _| start.as_str() <= id || start.as_str() >= last);
            starts.insert(id.to_owned(), parameters.clone());
        }
    }

    /// The page where `id` belongs, and the one before it. None while the whole list is at hand.
    pub fn nearest(&self, list: &str, id: &str, freshness: Freshness) -> Vec<Parameters> {
        let lists = lock(&self.0);
        let outdated = (lists.get(list)).filter(|it| freshness.rules_out(it.tick, it.received));
        let before = |marks: &Marks| {
            let earlier = marks.starts.range::<str, _>((Unbounded, Excluded(id)));
            earlier.rev().take(2).map(|(_, at)| at.clone()).collect()
        };
        outdated.map(before).unwrap_or_default()
    }
}
