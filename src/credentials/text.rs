//! Text as people save and paste it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

const LARGEST_FILE: u64 = 1 << 20;

/// Reads a small file in UTF-8 or UTF-16, with or without a byte order mark.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST_FILE + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("the file is larger than 1 MiB"));
    }
    // These files start with an ASCII character, and a byte order mark overrides the guess.
    let guess = match bytes[..] {
        [0, _, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    Ok(guess.decode(&bytes).0.into_owned())
}

/// `text` without the spaces, invisible marks and quotes around it.
pub(crate) fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\"'“”‘’".contains(c))
}
