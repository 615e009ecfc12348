//! Shows the log of a job while the job is followed. The log never decides how the job has ended.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::Waiter;
use super::transcript::{Lines, Transcript};
use crate::api::events::EventStream;
use crate::fault::Fault;

/// Between the end of one stream and the next. One may end early, as for a job that has yet to start.
const PAUSE: Duration = Duration::from_secs(10);
/// How long the rest of the log may take once the job has ended.
const LAST_READ: Duration = Duration::from_secs(15);
/// No fewer than the earlier lines with which a stream begins.
const REMEMBERED_LINES: usize = 2000;

/// Opens a job's log, which begins with its last lines so far.
pub trait LogProbe {
    async fn open(&self) -> Result<EventStream, Fault>;
}

pub struct Log<'a> {
    transcript: Transcript<'a>,
    /// Hashes of the last lines.
    seen: VecDeque<u64>,
}

impl<'a> Log<'a> {
    pub fn new(waiter: &Waiter<'a>) -> Self {
        Self {
            transcript: Transcript::new(waiter.progress),
            seen: VecDeque::new(),
        }
    }

    /// Shows the log until `job` is done.
    pub async fn during<T>(&mut self, probe: &impl LogProbe, job: impl Future<Output = T>) -> T {
        let is_done = CancellationToken::new();
        let job = async {
            let _done = is_done.drop_guard_ref();
            job.await
        };
        let follow = is_done.run_until_cancelled(async {
            loop {
                let _tried_again = self.read(probe).await;
                sleep(PAUSE).await;
            }
        });
        tokio::join!(job, follow).0
    }

    /// Shows what is left of the log of a job that has ended.
    pub async fn read_rest(&mut self, probe: &impl LogProbe) -> Result<(), Fault> {
        let read = timeout(LAST_READ, self.read(probe)).await;
        read.unwrap_or_else(|_| Err(Fault::Because("Its stream did not end.".to_owned())))
    }

    /// As [`Transcript::finish`].
    pub fn finish(self) -> String {
        self.transcript.finish()
    }

    async fn read(&mut self, probe: &impl LogProbe) -> Result<(), Fault> {
        let mut events = probe.open().await?;
        let mut replay = Replay::after(self.seen.clone());
        while let Some(event) = events.next().await {
            let event =
                event.map_err(|cause| Fault::Because(format!("The stream broke off: {cause}.")))?;
            if event.name.is_empty() || event.name == "message" {
                let (mut lines, mut new) = (Lines::default(), Vec::new());
                lines.push(event.data.as_bytes(), |line| new.extend(replay.take(line)));
                lines.finish(|line| new.extend(replay.take(line)));
                self.show(new);
            }
            // The job's polls share this task.
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    }

    fn show(&mut self, lines: Vec<String>) {
        for line in lines {
            if self.seen.len() == REMEMBERED_LINES {
                self.seen.pop_front();
            }
            self.seen.push_back(hash(&line));
            self.transcript.add(&line);
        }
    }
}

fn hash(line: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    line.hash(&mut hasher);
    hasher.finish()
}

/// Drops the longest start of a stream that repeats the end of what was shown.
struct Replay {
    seen: VecDeque<u64>,
    /// For each place in `seen` where the stream may have begun, that of its next line.
    places: Vec<usize>,
    /// The lines that are new unless one of the `places` proves right.
    undecided: Vec<String>,
}

impl Replay {
    fn after(seen: VecDeque<u64>) -> Self {
        Self {
            places: (0..seen.len()).collect(),
            undecided: Vec::new(),
            seen,
        }
    }

    /// The lines that are now known to be new.
    fn take(&mut self, line: &str) -> Vec<String> {
        let hash = hash(line);
        self.undecided.push(line.to_owned());
        self.places.retain_mut(|place| {
            *place += 1;
            self.seen[*place - 1] == hash
        });
        if self
            .places
            .pop_if(|place| *place == self.seen.len())
            .is_some()
        {
            self.undecided.clear();
        }
        if self.places.is_empty() {
            std::mem::take(&mut self.undecided)
        } else {
            Vec::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_stream_adds_exactly_the_new_lines() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            // A stream that begins later can be placed only if lines differ.
            let begins_later = random.bool();
            let line = |n| if begins_later { n } else { random.usize(..2) }.to_string();
            let log: Vec<_> = (0..12).map(line).collect();
            let shown = random.usize(..=log.len());
            let start = if begins_later {
                random.usize(..log.len())
            } else {
                0
            };
            let mut replay = Replay::after(log[..shown].iter().map(|line| hash(line)).collect());
            let new: Vec<_> = log[start..]
                .iter()
                .flat_map(|line| replay.take(line))
                .collect();
            assert_eq!(new, log[shown.max(start)..], "seed {seed}");
        }
    }
}
