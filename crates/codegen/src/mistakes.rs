//! Mistakes in the generator's input, collected so that one build shows them all.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

pub use document::nearest;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    pub file: String,
    pub line: u64,
    pub cause: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.cause)
    }
}

/// Every mistake found, by file and line.
#[derive(Debug)]
pub struct Report(pub Vec<Mistake>);

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|one| writeln!(f, "{one}"))
    }
}

impl std::error::Error for Report {}

#[derive(Default)]
pub struct Mistakes(RefCell<BTreeSet<Mistake>>);

impl Mistakes {
    pub fn add(&self, file: &str, line: u64, cause: impl Into<String>) {
        self.0.borrow_mut().insert(Mistake {
            file: file.to_owned(),
            line,
            cause: cause.into(),
        });
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn concern(&self, file: &str) -> bool {
        self.0.borrow().iter().any(|mistake| mistake.file == file)
    }

    pub fn report(&self) -> Report {
        Report(self.0.take().into_iter().collect())
    }

    pub fn check(&self) -> Result<(), Report> {
        let report = self.report();
        if report.0.is_empty() {
            Ok(())
        } else {
            Err(report)
        }
    }
}
