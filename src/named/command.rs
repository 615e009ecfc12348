//! Commands that run in an app, a database or a cluster.

use base64::prelude::{BASE64_STANDARD, Engine};
use tfplugin::Value;

use super::arguments::INVALID;
use crate::spec::{Outcome, Verdict};
use crate::values::inputs::Input;
use crate::values::text;

const LONGEST_COMMAND: usize = 64 << 10;
const LARGEST_INPUT: usize = 2 << 20;

/// Sends text as the base64 of its UTF-8.
pub mod base64_text {
    use super::*;

    pub fn to_api(value: &Value) -> Outcome {
        Ok(BASE64_STANDARD.encode(text(value)).into())
    }
}

/// `command` or `stdin` is set. `command` has up to 64 KiB, no null and no NUL character, and `stdin` up to 2 MiB.
pub fn valid_command(command: Input, stdin: Input) -> Verdict {
    let (words, name) = (command.partial()?, command.name());
    for (index, word) in words.items().iter().enumerate() {
        if word.is_null() || text(word).contains('\0') {
            let detail =
                format!("An element of `{name}` can be neither null nor hold a NUL character.");
            return command.error_at(index, INVALID, detail);
        }
    }
    let sizes = [
        (
            command,
            words.items().iter().map(|word| text(word).len()).sum(),
            LONGEST_COMMAND,
        ),
        (stdin, text(&stdin.partial()?).len(), LARGEST_INPUT),
    ];
    for (input, size, limit) in sizes {
        if size > limit {
            let detail = format!(
                "`{}` has {size} bytes, and the limit is {limit}. Split the work into several commands.",
                input.name()
            );
            return input.error(INVALID, detail);
        }
    }
    if !command.is_set()? && !stdin.is_set()? {
        let detail = format!(
            "Set `{name}`. For a database, a script in `{}` will do too.",
            stdin.name()
        );
        return command.error("Missing Attribute Configuration", detail);
    }
    Ok(())
}

/// Warns of a `command` whose program has a space in its name, unless it is a statement for a database.
pub fn split_into_words(command: Input, database_id: Input) -> Verdict {
    let program = command.partial()?.items().first().map(text);
    if !program.unwrap_or_default().trim().contains(' ') || database_id.is_set()? {
        return Ok(());
    }
    let detail = format!(
        "No shell reads `{}`, so its whole first element names the program. Give each word as an element, or write `[\"sh\", \"-c\", \"...\"]`.",
        command.name()
    );
    command.advise("The command is not split into words", detail)
}
