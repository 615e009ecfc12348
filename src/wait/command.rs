//! Follows the stream of a command to its exit.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::StreamExt;

use super::Waiter;
use super::transcript::{Lines, Transcript};
use crate::api::events::{Event, EventStream};
use crate::fault::Fault;
use crate::generated::conventions::{ERROR_EVENT, EXIT_EVENT, OUTPUT_EVENTS, TIMEOUT_EVENT};
use crate::redact::excerpt;

const MAY_HAVE_RUN: &str = "The command may have run, wholly or in part, so it was not sent again. \
                            Look at what it has done before you repeat it.";
const CUT_OFF: &str =
    "The connection is closed, which stops the command, but what it has done stays done.";

/// Shows the output as progress. Only the exit code 0 is a success.
pub async fn until_exit(waiter: &Waiter<'_>, mut events: EventStream) -> Result<(), Fault> {
    let mut transcript = Transcript::new(waiter.progress);
    let mut outputs = BTreeMap::<String, Lines>::new();
    let failure = loop {
        let Event { name, data } = match waiter.deadline.bound(events.next()).await {
            Ok(Some(Ok(event))) => event,
            Ok(Some(Err(cause))) => {
                break Some(format!("The stream broke off: {cause}. {MAY_HAVE_RUN}"));
            }
            Ok(None) => {
                break Some(format!(
                    "The stream ended before the command's exit code. {MAY_HAVE_RUN}"
                ));
            }
            Err(Fault::TimedOut) => {
                break Some(format!(
                    "The action has reached the limit of `timeouts.invoke`. {CUT_OFF}"
                ));
            }
            Err(fault) => break Some(format!("{} {CUT_OFF}", fault.detail())),
        };
        match name.as_str() {
            "" => {}
            _ if OUTPUT_EVENTS.contains(&name.as_str()) => {
                // A chunk that cannot be read is no reason to stop the command.
                let chunk = BASE64_STANDARD.decode(data.replace(char::is_whitespace, ""));
                let chunk = chunk.unwrap_or_else(|_| "\u{fffd}".into());
                (outputs.entry(name).or_default()).push(&chunk, |line| transcript.add(line));
            }
            _ if name == EXIT_EVENT && data.trim() == "0" => break None,
            _ if name == EXIT_EVENT => {
                break Some(format!(
                    "The command exited with the code {}.",
                    excerpt(&data)
                ));
            }
            _ if name == TIMEOUT_EVENT => {
                break Some(format!(
                    "Cloider stopped the command at its timeout of {} seconds. What it has done stays done.",
                    excerpt(&data)
                ));
            }
            _ if name == ERROR_EVENT => {
                break Some(format!(
                    "The API reports: {}\n{MAY_HAVE_RUN}",
                    excerpt(&data)
                ));
            }
            _ => {}
        }
    };
    drop(events);
    for lines in outputs.values_mut() {
        lines.finish(|line| transcript.add(line));
    }
    let end = transcript.finish();
    failure.map_or(Ok(()), |cause| Err(Fault::Because(cause + &end)))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::Duration;

    use tokio::time::{Instant, sleep};
    use tokio_util::sync::CancellationToken;

    use super::*;
    use crate::deadline::Deadline;
    use crate::spec::Resource;

    #[tokio::test(start_paused = true)]
    async fn endless_output_ends_at_the_time_limit_and_only_its_start_is_shown() {
        let endless =
            futures::stream::repeat(BASE64_STANDARD.encode("y\n".repeat(100))).then(|data| async {
                sleep(Duration::from_secs(1)).await;
                Ok(Event {
                    name: OUTPUT_EVENTS[0].to_owned(),
                    data,
                })
            });
        let deadline = Deadline {
            at: Instant::now() + Duration::from_secs(300),
            stop: CancellationToken::new(),
        };
        let shown = AtomicUsize::new(0);
        let progress = |_: &str| {
            shown.fetch_add(1, Ordering::Relaxed);
        };
        let waiter = Waiter::new(&Resource::PLAIN, deadline, 0).reporting_to(&progress);
        let fault = until_exit(&waiter, endless.boxed()).await.unwrap_err();
        assert!(fault.detail().contains("`timeouts.invoke`"), "{fault:?}");
        assert_eq!(shown.into_inner(), 10_022);
    }
}
