//! Which repositories and tags a rule is about.

use serde::{Deserialize, Serialize};

use crate::api::Call;
use crate::api::names::consists_of;
use crate::api::patterns::glob;
use crate::reply::Problems;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Selectors {
    pub repositories: Selector,
    pub tags: Selector,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Selector {
    r#match: String,
    patterns: Vec<String>,
}

impl Selectors {
    pub fn everything() -> Self {
        let all = Selector {
            r#match: "matching".to_owned(),
            patterns: vec!["**".to_owned()],
        };
        Self {
            repositories: all.clone(),
            tags: all,
        }
    }

    /// Checks both selectors and puts their patterns in the order in which they are stored.
    pub fn admit(&mut self, call: &Call, problems: &mut Problems) {
        let repository = |pattern: &str| {
            consists_of(pattern, "._-/*?[]") && !pattern.contains(char::is_uppercase)
        };
        self.repositories
            .admit(call, "repositories", repository, problems);
        self.tags.admit(
            call,
            "tags",
            |pattern| consists_of(pattern, "._-*?[]"),
            problems,
        );
    }

    /// Whatever the order of their patterns.
    pub fn same_as(&self, other: &Self) -> bool {
        self.repositories.same_as(&other.repositories) && self.tags.same_as(&other.tags)
    }
}

impl Selector {
    pub fn selects(&self, name: &str) -> bool {
        let matches = self
            .patterns
            .iter()
            .filter_map(|pattern| glob(pattern))
            .any(|glob| glob.is_match(name));
        matches == (self.r#match == "matching")
    }

    fn admit(
        &mut self,
        call: &Call,
        key: &str,
        well_spelt: impl Fn(&str) -> bool,
        problems: &mut Problems,
    ) {
        problems.add_if(
            !["matching", "excluding"].contains(&&*self.r#match),
            key,
            "Choose matching or excluding",
        );
        problems.add_if(
            self.patterns.is_empty(),
            key,
            "Enter at least one pattern, ** for all",
        );
        problems.add_if(self.patterns.len() > 20, key, "Enter at most 20 patterns");
        for pattern in &self.patterns {
            if pattern.is_empty()
                || !well_spelt(pattern)
                || (pattern.contains('[') && glob(pattern).is_none())
            {
                problems.add(key, format!("\"{pattern}\" isn't a valid pattern. Use the characters of a name, and **, * or ?"));
            }
        }
        self.patterns = call.reordered(std::mem::take(&mut self.patterns));
    }

    fn same_as(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| {
            a.patterns
                .iter()
                .all(|pattern| b.patterns.contains(pattern))
        };
        self.r#match == other.r#match && within(self, other) && within(other, self)
    }
}
