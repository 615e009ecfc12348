//! Which entries of a folder count.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;

use icu_normalizer::ComposingNormalizerBorrowed;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::Error;

const IGNORE_FILES: [&str; 2] = [".gitignore", ".cloiderignore"];

/// A `.git` that is a file goes too, as it holds the checkout's location.
const NEVER_PACKED: [&str; 3] = [".git", ".cloider/", ".DS_Store"];

#[derive(Clone, Debug)]
pub struct Rules {
    left_out: Gitignore,
    /// Whether a link counts as its target, if that is in the folder. No other link ever counts.
    pub(crate) follows_links: bool,
}

impl Rules {
    /// The rules by which Cloider's CLI packs the app in `root`: the ignore files at its top, of
    /// which `.cloiderignore` has the last word, and no links.
    pub fn for_app(root: &Path) -> Result<Self, Error> {
        let mut patterns = Vec::new();
        for name in IGNORE_FILES {
            let path = root.join(name);
            let bytes = match std::fs::read(&path) {
                Ok(bytes) => bytes,
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
                {
                    continue;
                }
                Err(cause) => return Err(Error::unreadable(&path, cause)),
            };
            // A byte order mark is dropped, and decides between UTF-8 and UTF-16.
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            let place = |number| format!("Line {number} of {path:?}");
            patterns.extend(
                text.lines()
                    .zip(1..)
                    .map(|(line, number)| (line.to_owned(), place(number))),
            );
        }
        patterns.extend(NEVER_PACKED.map(placed));
        Ok(Self {
            left_out: matcher(patterns)?,
            follows_links: false,
        })
    }

    /// Leaves out what `exclude` matches, in the syntax of `.gitignore`, and follows the links that
    /// stay in the folder.
    pub fn for_site<'a>(exclude: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        Ok(Self {
            left_out: matcher(exclude.into_iter().map(placed))?,
            follows_links: true,
        })
    }

    pub(crate) fn leave_out(&self, relative: &Path, is_folder: bool) -> bool {
        let name = relative.to_string_lossy();
        (self.left_out.matched(&*composed(&name), is_folder)).is_ignore()
    }
}

/// Patterns and names are compared in one Unicode form, since editors and disks differ in theirs.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

fn placed(pattern: &str) -> (String, String) {
    (pattern.to_owned(), format!("{pattern:?}"))
}

/// Takes each pattern with the words that say where it stands.
fn matcher(patterns: impl IntoIterator<Item = (String, String)>) -> Result<Gitignore, Error> {
    let mut builder = GitignoreBuilder::new(".");
    for (pattern, place) in patterns {
        builder
            .add_line(None, &composed(&pattern))
            .map_err(|cause| Error::Pattern {
                place,
                cause: cause.to_string(),
            })?;
    }
    builder.build().map_err(|cause| Error::Pattern {
        place: "One of the patterns".into(),
        cause: cause.to_string(),
    })
}
