//! What a command or a cron job's run prints and how it ends. Nothing is ever executed.

use std::time::Duration;

use crate::Sandbox;

/// The made-up result of one command or run.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub(crate) output: Vec<(Channel, Vec<u8>)>,
    pub(crate) ending: Ending,
    pub(crate) duration: Option<Duration>,
    matching: String,
    is_reused: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Channel {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug)]
pub enum Ending {
    Exit(i64),
    Error(String),
    Dropped,
}

impl Default for Ending {
    fn default() -> Self {
        Self::Exit(0)
    }
}

impl Script {
    pub fn exit(code: i64) -> Self {
        Self::ending(Ending::Exit(code))
    }

    /// Fails with this message and no exit code.
    pub fn error(message: &str) -> Self {
        Self::ending(Ending::Error(message.to_owned()))
    }

    /// The stream ends after the output and tells no result. A run succeeds all the same.
    pub fn dropped() -> Self {
        Self::ending(Ending::Dropped)
    }

    fn ending(ending: Ending) -> Self {
        Self {
            ending,
            ..Self::default()
        }
    }

    pub fn stdout(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.output.push((Channel::Stdout, bytes.into()));
        self
    }

    pub fn stderr(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.output.push((Channel::Stderr, bytes.into()));
        self
    }

    /// Unless this is set, a command takes no time and a run takes the provisioning time.
    pub fn taking(mut self, duration: Duration) -> Self {
        self.duration = Some(duration);
        self
    }

    /// Only for a command or its input with this text, or a run with it in the app's name, the
    /// live tag or branch, or the start command.
    pub fn matching(mut self, text: &str) -> Self {
        text.clone_into(&mut self.matching);
        self
    }

    /// For every match, not only the next.
    pub fn always(mut self) -> Self {
        self.is_reused = true;
        self
    }
}

/// Those that await their command or run, oldest first.
#[derive(Default)]
pub struct Scripts(Vec<Script>);

impl Scripts {
    /// The first that matches one of `texts`, or else a silent success.
    pub fn take(&mut self, texts: &[&str]) -> Script {
        let matches = |script: &Script| texts.iter().any(|text| text.contains(&script.matching));
        match self.0.iter().position(matches) {
            Some(index) if self.0[index].is_reused => self.0[index].clone(),
            Some(index) => self.0.remove(index),
            None => Script::default(),
        }
    }
}

impl Sandbox {
    /// Gives the result of the next command in an app, a database or a cluster.
    pub fn script_exec(&self, script: Script) {
        self.state().service.scenario.commands.0.push(script);
    }

    /// Gives the result of the next run of a cron job.
    pub fn script_run(&self, script: Script) {
        self.state().service.scenario.runs.0.push(script);
    }
}
