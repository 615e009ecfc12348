//! Mistakes in the generator's input, collected so that one build shows them all.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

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

/// The end of a message about a name that is not among the valid ones.
pub fn nearest<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> String {
    // Edit distance tells apart names that share a long start; the other measure, short ones.
    let likeness = |other: &S| {
        let (name, other) = (name.to_lowercase(), other.as_ref().to_lowercase());
        strsim::jaro_winkler(&name, &other) + strsim::normalized_damerau_levenshtein(&name, &other)
    };
    let best = valid
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.map_or_else(String::new, |best| {
        format!("; the nearest is `{}`", best.as_ref())
    })
}
