//! What a command printed, with assertions that show all of it when they fail.

use std::fmt;

use serde_json::Value;

const OVERRIDES_WARNING: &str = "Warning: Provider development overrides are in effect";

/// How the CLIs report a provider that crashed or broke the protocol.
const PROVIDER_BUGS: [&str; 5] = [
    "Plugin did not respond",
    "Stack trace from the",
    "Provider produced in",
    "Provider returned invalid result object",
    "Failed to load plugin schemas",
];

#[derive(Clone, Debug)]
#[must_use = "say how the command should end, with `succeeds` or `fails`"]
pub struct Output {
    command: String,
    /// `None` if the command is still running or was killed.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub(crate) fn new(command: &str, code: Option<i32>, stdout: &str, stderr: &str) -> Self {
        Self {
            command: command.into(),
            code,
            stdout: without_overrides_warning(stdout),
            stderr: without_overrides_warning(stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        assert!(self.code == Some(0), "expected success from {self}");
        self
    }

    /// Expects an orderly failure, which a provider's crash or invalid answer is not.
    #[track_caller]
    pub fn fails(&self) -> &Self {
        assert!(
            self.code.is_some_and(|code| code != 0),
            "expected failure from {self}"
        );
        for bug in PROVIDER_BUGS {
            self.never_says(bug);
        }
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.contains(text), "expected {text:?} from {self}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.contains(text), "did not expect {text:?} from {self}");
        self
    }

    /// Searches both streams, whatever the line wrapping and the boxes.
    pub fn contains(&self, text: &str) -> bool {
        self.text().contains(&flatten(text))
    }

    /// Both streams on one line.
    pub fn text(&self) -> String {
        flatten(&format!("{}\n{}", self.stdout, self.stderr))
    }

    /// Standard output, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("expected JSON ({error}) from {self}"),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            command,
            code,
            stdout,
            stderr,
        } = self;
        let code = code.map_or("none".into(), |code| code.to_string());
        write!(f, "`{command}` (exit code {code}):\n{stdout}{stderr}")
    }
}

fn flatten(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || ('\u{2500}'..='\u{257f}').contains(&c);
    text.split(is_gap)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Removes the warning's title and its two paragraphs, so that tests can expect no warning.
fn without_overrides_warning(text: &str) -> String {
    let mut parts = text.split(OVERRIDES_WARNING);
    let before = parts.next().unwrap_or_default();
    let after = parts.map(|part| {
        let last_paragraph = part.splitn(3, "\n\n").nth(2).unwrap_or_default();
        // No blank line need follow the warning, so its last full stop marks the end.
        last_paragraph
            .split_once(".\n")
            .map_or("", |(_, rest)| rest)
    });
    [before].into_iter().chain(after).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(stderr: &str) -> Output {
        Output::new("terraform apply", Some(1), "", stderr)
    }

    #[test]
    fn wrapping_and_boxes_do_not_hide_a_message() {
        failure("╷\n│ Error: Cloider refused\n│ the API   token\n╵\n")
            .fails()
            .says("Cloider refused the\nAPI token")
            .never_says("refused token");
    }

    #[test]
    #[should_panic(expected = "did not expect")]
    fn a_provider_bug_is_not_the_expected_failure() {
        failure("Error: Provider produced inconsistent result after apply").fails();
    }
}
