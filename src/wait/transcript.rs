//! Shows what a command prints, line by line and within limits.

use std::collections::VecDeque;

use tfplugin::Progress;

use crate::redact;

/// Beyond either, only the end of the output is shown.
const MOST_LINES: usize = 10_000;
const MOST_BYTES: usize = 4 << 20;
const LAST_LINES: usize = 20;
/// More is kept of a line than is shown, so that a secret at the cut is still recognised.
const SHOWN_CHARACTERS: usize = 2000;
const KEPT_BYTES: usize = 32 << 10;

/// Cuts the chunks of one output into lines. A carriage return ends one too, as in a progress bar.
#[derive(Default)]
pub struct Lines {
    partial: Vec<u8>,
    follows_return: bool,
}

impl Lines {
    pub fn push(&mut self, chunk: &[u8], mut take: impl FnMut(&str)) {
        for &byte in chunk {
            match byte {
                b'\n' if self.follows_return => {}
                b'\r' if self.partial.is_empty() => {}
                b'\n' | b'\r' => {
                    take(&String::from_utf8_lossy(&self.partial));
                    self.partial.clear();
                }
                _ if self.partial.len() < KEPT_BYTES => self.partial.push(byte),
                _ => {}
            }
            self.follows_return = byte == b'\r';
        }
    }

    /// Gives the last line, if that has no end.
    pub fn finish(&mut self, take: impl FnMut(&str)) {
        self.push(b"\r", take);
    }
}

pub struct Transcript<'a> {
    progress: Option<Progress<'a>>,
    lines: usize,
    bytes: usize,
    withheld: usize,
    last: VecDeque<String>,
    is_in_private_key: bool,
}

impl<'a> Transcript<'a> {
    pub fn new(progress: Option<Progress<'a>>) -> Self {
        Self {
            progress,
            lines: 0,
            bytes: 0,
            withheld: 0,
            last: VecDeque::new(),
            is_in_private_key: false,
        }
    }

    pub fn add(&mut self, line: &str) {
        // `redact` hides a key's first line, and cannot know the others by themselves.
        let was_in_key = self.is_in_private_key && !line.contains(' ');
        let starts_key = line.contains("-----BEGIN ") && line.contains("PRIVATE KEY");
        self.is_in_private_key = (was_in_key || starts_key) && !line.contains("-----END ");
        if was_in_key {
            return;
        }
        if self.lines < MOST_LINES && self.bytes < MOST_BYTES {
            let shown = printable(line);
            (self.lines, self.bytes) = (self.lines + 1, self.bytes + shown.len());
            self.say(&shown);
        } else {
            if self.withheld == 0 {
                self.say("The output is long, so of the rest only the end will be shown.");
            }
            self.withheld += 1;
        }
        if self.last.len() == LAST_LINES {
            self.last.pop_front();
        }
        self.last.push_back(line.to_owned());
    }

    /// Shows the end of what was withheld. Gives the last lines as an ending for an error.
    pub fn finish(self) -> String {
        let last: Vec<_> = self.last.iter().map(|line| printable(line)).collect();
        let unseen = &last[last.len().saturating_sub(self.withheld)..];
        if self.withheld > unseen.len() {
            self.say(&format!(
                "{} lines are left out.",
                self.withheld - unseen.len()
            ));
        }
        unseen.iter().for_each(|line| self.say(line));
        if last.is_empty() {
            return String::new();
        }
        format!("\n\nThe end of its output:\n  {}", last.join("\n  "))
    }

    /// Not through the log, since output may hold secrets that the provider does not know.
    fn say(&self, line: &str) {
        if let Some(progress) = self.progress {
            progress(line);
        }
    }
}

/// Without colours, without anything else that steers a terminal, and without known secrets.
fn printable(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let start = parts.next().unwrap_or_default();
    let is_parameter = |c: char| (' '..='?').contains(&c);
    let rest = parts.map(|part| match part.strip_prefix('[') {
        Some(sequence) => sequence
            .trim_start_matches(is_parameter)
            .get(1..)
            .unwrap_or_default(),
        None => part,
    });
    let characters = [start].into_iter().chain(rest).flat_map(str::chars);
    let plain: String = characters
        .filter(|c| *c == '\t' || !c.is_control())
        .collect();
    let mut shown = redact::scrub(&plain);
    if let Some((cut, _)) = shown.char_indices().nth(SHOWN_CHARACTERS) {
        shown.replace_range(cut.., "…");
    }
    shown
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    fn shown<'c>(chunks: impl Iterator<Item = &'c [u8]>) -> Vec<String> {
        let said = Mutex::new(Vec::new());
        let progress = |line: &str| said.lock().unwrap().push(line.to_owned());
        let (mut lines, mut transcript) = (Lines::default(), Transcript::new(Some(&progress)));
        chunks.for_each(|chunk| lines.push(chunk, |line| transcript.add(line)));
        lines.finish(|line| transcript.add(line));
        transcript.finish();
        said.into_inner().unwrap()
    }

    #[test]
    fn lines_are_plain_text_wherever_the_output_is_cut() {
        redact::remember("transcript-secret");
        let output: &[u8] = b"gr\xc3\xb6\xc3\x9fer\r\n\n\x1b[1;31mred\x1b[0m\x07\n10%\r\r20%\r\xff\0\tx\n\
            is transcript-secret\n-----BEGIN PRIVATE KEY-----\nMIIE\n-----END PRIVATE KEY-----\nend";
        let expected = [
            "größer",
            "",
            "red",
            "10%",
            "20%",
            "\u{fffd}\tx",
            "is [redacted]",
            "[redacted]",
            "-----END PRIVATE KEY-----",
            "end",
        ];
        for size in 1..output.len() {
            assert_eq!(shown(output.chunks(size)), expected, "{size}");
        }
    }

    #[test]
    fn long_output_and_long_lines_are_cut_short() {
        let output: String = (0..MOST_LINES + 500).map(|n| format!("{n}\n")).collect();
        let said = shown(output.as_bytes().chunks(999));
        assert_eq!(said.len(), MOST_LINES + 2 + LAST_LINES);
        assert_eq!(said[MOST_LINES + 1], "480 lines are left out.");
        assert_eq!(said.last().unwrap(), "10499");
        let said = shown(std::iter::repeat_n("ü".as_bytes(), KEPT_BYTES));
        assert_eq!(said, ["ü".repeat(SHOWN_CHARACTERS) + "…"]);
    }
}
