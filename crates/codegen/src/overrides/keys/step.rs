//! The keys of a write, and of the work that it starts.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Call, Condition};

/// One write. A string is short for `operation`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// The operation's id. Its fields and parameters pair with attributes by `field`, then by name.
    /// Example: `operation: setBucketWebsite`
    pub operation: String,
    /// The step runs only if the planned values meet this condition.
    /// Example: `when: { website: true }`
    pub when: Condition,
    /// The attributes whose change runs the step, if not those in its request.
    /// Example: `on: [git_branch]`
    pub on: Vec<String>,
    /// Fields and parameters that do not pair: an attribute's name, a named function, `{ literal: text }`, any other constant, or `null` to leave it out.
    /// Example: `send: { every: { literal: none }, minute: 0 }`
    pub send: IndexMap<String, Json>,
    /// Named checks that run just before the request, and when an update is planned.
    /// Example: `checks: [unused: [label, listDatabases.database_label]]`
    pub checks: Vec<Call>,
    /// The field of the answer that holds the object. For a create it may hold only the id, or be the list's operation if the answer has neither.
    /// Example: `object: key`
    pub object: Option<String>,
    /// Fields of the answer to keep, by the name that later requests use for them.
    /// Example: `keep: { build_id: hashed_id }`
    pub keep: IndexMap<String, String>,
    /// Fields of a successful answer that report a failure when they are not empty.
    /// Example: `errors: [failed]`
    pub errors: Vec<String>,
    #[schemars(extend("deprecated" = true))]
    pub upload: Option<String>,
    /// The step uploads the `archive` to the field of its answer that ends in `url`, and then sends this operation, which must be harmless to repeat. If that takes `archive_uploaded`, an update also sends it to end an upload that has failed.
    /// Example: `confirm: confirmBuildUpload`
    pub confirm: Option<String>,
    /// The job to follow to its end. After a failure, the next plan offers the change again.
    /// Example: `follow: build`
    pub follow: Option<String>,
    /// The object restarts: wait until it is ready and shows the change.
    /// Example: `restarts: true`
    pub restarts: bool,
    /// The step works on a paused object without a restart, so it runs before a resume.
    /// Example: `while_paused: true`
    pub while_paused: bool,
    /// The step first waits until the action's parent, or else the object that it refers to, is not in the middle of a change. A 409 is then final unless its words say that it passes.
    /// Example: `at_rest: true`
    pub at_rest: bool,
    /// Parts of refusals that pass with time, beyond `refusals.passing` of the conventions.
    /// Example: `wait_out: [must be running]`
    pub wait_out: Vec<String>,
    /// Parts of refusals that mean the work is already done.
    /// Example: `accept: [already running the image]`
    pub accept: Vec<String>,
    /// The request is harmless: send it until it is accepted.
    /// Example: `repeat: { seconds: 15 }`
    pub repeat: Option<Repeat>,
}

/// The value of a step's `repeat`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    /// The pause between attempts.
    /// Example: `seconds: 15`
    pub seconds: u64,
    /// Parts of refusals that are final. So are 401, 403 and 404.
    /// Example: `unless: [belongs to another Cloider account]`
    #[serde(default)]
    pub unless: Vec<String>,
}

/// An entry of `jobs`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Job {
    /// The operation that shows the job or lists the newest jobs, then `.field` if needed.
    /// Example: `read: listRetentionRuns.runs`
    pub read: String,
    /// For a list: a kept name and the id field that it equals. If no step kept it, the new entry is followed.
    /// Example: `id: { build_id: hashed_id }`
    #[serde(default)]
    pub id: IndexMap<String, String>,
    /// A condition on the write's answer under which no job started.
    /// Example: `unless: { applied: [none, redeploy] }`
    #[serde(default)]
    pub unless: Condition,
    /// The values of the job's `status` that mean success.
    /// Example: `done: [Ready, Superseded]`
    pub done: Vec<String>,
    /// Those that mean failure.
    /// Example: `failed: [Failed, Canceled]`
    pub failed: Vec<String>,
    #[schemars(extend("deprecated" = true))]
    pub reason: Option<String>,
    #[serde(skip)]
    pub exit_code: Option<String>,
    /// The operation that gives the log, whose end a failure shows. If it answers with `text/event-stream`, an action shows the lines of its unnamed events while the job runs.
    /// Example: `log: getBuildLog`
    pub log: Option<String>,
    /// The operation that runs a failed job again, for when sending the same values starts none.
    /// Example: `retry: retryBuild`
    pub retry: Option<String>,
    /// For an action, what to tell the user once the job has succeeded.
    /// Example: `report: { each: { task_id: listRetentionTasks.tasks.id }, text: { retention_outcome: { tasks: listRetentionTasks.tasks, images: listRetentionImages.images } } }`
    pub report: Option<JobReport>,
}

/// The value of a job's `report`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JobReport {
    /// A name, and the path into the answer of a GET that lists the ids of the job's parts. Each id is kept under that name in turn.
    /// Example: `each: { task_id: listRetentionTasks.tasks.id }`
    pub each: IndexMap<String, String>,
    /// A named function that gives the text for one part.
    /// Example: `text: { retention_outcome: { tasks: listRetentionTasks.tasks, images: listRetentionImages.images } }`
    pub text: Call,
}

/// The value of `replicas`. A replica is known by its id or its `name`, and serves while its boolean `ready` is true.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replicas {
    /// The operation that lists them, then `.field` if needed.
    /// Example: `read: listAppReplicas`
    pub read: String,
    /// The object has replicas only if this condition holds.
    /// Example: `when: { schedule: null }`
    #[serde(default)]
    pub when: Condition,
    /// A condition on the write's answer under which none are replaced.
    /// Example: `unless: { applied: none }`
    #[serde(default)]
    pub unless: Condition,
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    pub ready: String,
    /// The values of a replica's `status` that mean failure.
    /// Example: `failed: [Crashing]`
    #[serde(default)]
    pub failed: Vec<String>,
    #[serde(skip)]
    pub reason: Option<String>,
    /// The operation that replaces them, for when sending the same values again does not.
    /// Example: `retry: restartApp`
    pub retry: Option<String>,
}
