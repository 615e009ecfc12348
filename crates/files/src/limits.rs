//! How much a folder may hold, and where the most is when it holds more.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use crate::File;

const PARTS_NAMED: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub files: usize,
    /// Of all files together.
    pub bytes: u64,
    pub bytes_per_file: u64,
}

impl Limits {
    /// Says which limit `files` exceed. They are only some of the folder's unless `complete`.
    pub(crate) fn excess(&self, files: &[File], complete: bool) -> Option<Excess> {
        let at_least = if complete { "" } else { "at least " };
        let bytes = files
            .iter()
            .fold(0, |sum: u64, file| sum.saturating_add(file.size));
        if files.len() > self.files {
            let fact = format!(
                "The folder has {at_least}{} files, and the limit is {}.",
                files.len(),
                self.files
            );
            let spell = |count| {
                if count == 1 {
                    "1 file".to_owned()
                } else {
                    format!("{count} files")
                }
            };
            return Some(Excess::new(fact, files, |_| 1, spell));
        }
        if let Some(file) = files.iter().find(|file| file.size > self.bytes_per_file) {
            let (size, limit) = (in_units(file.size), in_units(self.bytes_per_file));
            return Some(Excess::by_size(
                format!(
                    "{:?} has {size}, and the limit for a file is {limit}.",
                    file.name
                ),
                files,
            ));
        }
        (bytes > self.bytes).then(|| {
            let (size, limit) = (in_units(bytes), in_units(self.bytes));
            Excess::by_size(
                format!("The folder holds {at_least}{size}, and the limit is {limit}."),
                files,
            )
        })
    }
}

/// A limit that a folder exceeds, and the parts that add the most to it.
#[derive(Debug)]
pub struct Excess {
    fact: String,
    parts: Vec<String>,
}

impl Excess {
    pub(crate) fn by_size(fact: String, files: &[File]) -> Self {
        Self::new(fact, files, |file| file.size, in_units)
    }

    fn new(
        fact: String,
        files: &[File],
        weigh: fn(&File) -> u64,
        spell: fn(u64) -> String,
    ) -> Self {
        let weighed: Vec<_> = files
            .iter()
            .map(|file| (file.name.as_str(), weigh(file)))
            .collect();
        let parts = parts_of(&weighed, "")
            .into_iter()
            .take(PARTS_NAMED)
            .map(|part| {
                let (name, weight) = narrowed(&weighed, part);
                format!("{name:?} ({})", spell(weight))
            });
        Self {
            fact,
            parts: parts.collect(),
        }
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} The largest parts are {}.",
            self.fact,
            self.parts.join(", ")
        )
    }
}

/// A file, or a folder with its final `/`, and its weight.
type Part<'a> = (&'a str, u64);

/// What lies directly in `folder`, heaviest first.
fn parts_of<'a>(files: &[Part<'a>], folder: &str) -> Vec<Part<'a>> {
    let mut weights = BTreeMap::<&str, u64>::new();
    for &(name, weight) in files {
        let Some(below) = name.strip_prefix(folder) else {
            continue;
        };
        let part = below
            .find('/')
            .map_or(name, |slash| &name[..=folder.len() + slash]);
        let sum = weights.entry(part).or_default();
        *sum = sum.saturating_add(weight);
    }
    let mut parts: Vec<_> = weights.into_iter().collect();
    parts.sort_by_key(|&(_, weight)| Reverse(weight));
    parts
}

/// Goes down while one part is nearly all of its folder, so that `web/` becomes `web/node_modules/`.
fn narrowed<'a>(files: &[Part<'a>], mut part: Part<'a>) -> Part<'a> {
    while part.0.ends_with('/') {
        match parts_of(files, part.0).first() {
            Some(&inner) if inner.1 >= part.1 - part.1 / 10 => part = inner,
            _ => break,
        }
    }
    part
}

/// A size for a message, in binary units. It is rounded up, so an excess never reads as its limit.
pub fn in_units(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let Some((unit, name)) = units.into_iter().find(|&(unit, _)| bytes >= unit) else {
        return format!("{bytes} B");
    };
    let tenths = bytes.saturating_mul(10).div_ceil(unit);
    match tenths % 10 {
        0 => format!("{} {name}", tenths / 10),
        fraction => format!("{}.{fraction} {name}", tenths / 10),
    }
}
