//! The description of one write, and of the background work that it starts.

use jiff::Timestamp;
use tfplugin::Value;

use super::{Check, Condition, Confirmation, Fetcher, JobState, Reads, Stream, Writes};

pub struct Step {
    pub write: &'static dyn Writes,
    /// Each field of the request, with the attributes that it is made from.
    pub fields: &'static [(&'static str, &'static [&'static str])],
    /// The arguments that the step applies.
    pub attributes: &'static [&'static str],
    /// Those of them that it unsets, whatever is planned.
    pub clears: &'static [&'static str],
    /// The secrets of which its answer shows new ones, once.
    pub renews: &'static [&'static str],
    pub when: Condition,
    pub checks: &'static [Check],
    /// The answer holds the whole object.
    pub shows_object: bool,
    /// A create may succeed without naming its object, which the list then shows.
    pub may_lack_id: bool,
    /// The answer holds a URL to upload the payload or the archive to.
    pub uploads: bool,
    /// Only a step that uploads the archive has one.
    pub confirm: Option<Confirmation>,
    pub follow: Option<Job>,
    pub restarts: bool,
    /// What tells whether the restart has worked.
    pub replicas: Option<Replicas>,
    /// The arguments that the API keeps as they are if the request leaves them out.
    pub omissible: &'static [&'static str],
    /// The paths of the fields that are sent only when they change.
    pub partial: &'static [&'static str],
    pub while_paused: bool,
    /// It waits for its object to settle, so that a conflict will not pass by itself.
    pub at_rest: bool,
    pub wait_out: &'static [&'static str],
    pub accept: &'static [&'static str],
    pub repeat: Option<Repeat>,
    pub resend: Resend,
}

/// What follows an unclear answer to a write, which may or may not have run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resend {
    /// It starts work, which a second one would start twice.
    Never,
    /// It changes nothing that outlasts it.
    Freely,
    /// It is sent again unless a read shows that it has landed.
    UnlessLanded,
    /// It is a create, whose object is looked for.
    Adopt,
}

impl Step {
    pub const fn plain(write: &'static dyn Writes) -> Self {
        Self {
            write,
            fields: &[],
            attributes: &[],
            clears: &[],
            renews: &[],
            when: &[],
            checks: &[],
            shows_object: false,
            may_lack_id: false,
            uploads: false,
            confirm: None,
            follow: None,
            restarts: false,
            replicas: None,
            omissible: &[],
            partial: &[],
            while_paused: false,
            at_rest: false,
            wait_out: &[],
            accept: &[],
            repeat: None,
            resend: Resend::Never,
        }
    }

    pub fn needs_running_object(&self) -> bool {
        (self.restarts || self.follow.is_some()) && !self.while_paused
    }
}

pub struct Repeat {
    pub seconds: u64,
    pub unless: &'static [&'static str],
}

pub struct Job {
    pub name: &'static str,
    pub read: Reads<Vec<JobState>>,
    /// For a list of jobs, the name that the id of one is kept under.
    pub id: Option<&'static str>,
    pub unless: Condition,
    pub done: &'static [&'static str],
    pub failed: &'static [&'static str],
    pub log: Option<Reads<Value>>,
    /// A log that an action shows while the job runs.
    pub stream: Option<Stream>,
    pub retry: Option<&'static Step>,
    pub report: Option<JobReport>,
}

/// What an action tells of each part of a job that has succeeded.
pub struct JobReport {
    /// The name that the id of one part is kept under.
    pub name: &'static str,
    pub parts: Reads<Value>,
    pub text: Fetcher,
}

/// The running copies of an object, which a restart replaces.
pub struct Replicas {
    pub read: Reads<Vec<ReplicaState>>,
    pub when: Condition,
    pub unless: Condition,
    pub failed: &'static [&'static str],
    pub retry: Option<&'static Step>,
}

#[derive(Clone, Debug, Default)]
pub struct ReplicaState {
    pub id: Value,
    pub ready: Value,
    pub status: String,
    pub reason: String,
    pub created_at: Option<Timestamp>,
}

impl ReplicaState {
    pub fn is_ready(&self) -> bool {
        self.ready == Value::Bool(true)
    }
}
