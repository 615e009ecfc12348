//! The rare branches that `src/` marks with `mark!`, and which of them a thread has taken.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Once;

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

thread_local! {
    static REACHED: RefCell<BTreeSet<String>> = RefCell::default();
}

/// Every mark in the source, by file and line, with the text of that line.
pub fn all() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut marks, mut paths) = (BTreeMap::new(), vec![root.join("src")]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let file = path.strip_prefix(root).unwrap().to_str().unwrap();
            for (line, text) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
                if text.contains("mark!(") {
                    marks.insert(place(file, line), text.trim().to_owned());
                }
            }
        }
    }
    marks
}

/// The marks that this thread has reached since it last asked.
pub fn take_reached() -> BTreeSet<String> {
    // A subscriber for one thread would miss a mark that another thread's test came to first.
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        tracing::subscriber::set_global_default(Listener).unwrap();
        tracing::callsite::rebuild_interest_cache();
    });
    REACHED.take()
}

fn place(file: &str, line: u32) -> String {
    format!("{}:{line}", file.replace('\\', "/"))
}

struct Listener;

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.name() == "mark"
    }

    fn event(&self, event: &Event) {
        let metadata = event.metadata();
        let place = place(metadata.file().unwrap(), metadata.line().unwrap());
        REACHED.with_borrow_mut(|reached| reached.insert(place));
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
