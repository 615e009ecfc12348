//! The override language. These doc comments become the JSON Schema and the reference page.
//!
//! Each example is part of an override, of today or of a release, which a test builds. A key
//! that is marked `deprecated` or `skip` is inferred, in `implied.rs`, and is not on the page.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

/// Attribute names with the value, or list of values, that each must have. `"*"` stands for any
/// value that is set, and `null` for none.
pub type Condition = IndexMap<String, Json>;

/// One file: a resource, a data source or an action.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Override {
    /// Makes the resource `cloider_<name>`, with its data sources and list resource.
    /// Example: `resource: cluster`
    pub resource: Option<String>,
    /// Makes the data source `cloider_<name>`.
    /// Example: `data_source: account`
    pub data_source: Option<String>,
    /// Makes the action `cloider_<name>`.
    /// Example: `action: restart_app`
    pub action: Option<String>,
    /// The first paragraph of the reference page.
    /// Example: `description: The access policy of a bucket.`
    pub description: String,
    /// The resource that this belongs to.
    /// Example: `parent: { resource: bucket, attribute: bucket_id }`
    pub parent: Option<Parent>,
    /// The field that identifies an object, if not that of the conventions. Without it, a child has an id only if it has `adopt` and a list of its own; any other is a setting of its parent and shares its id.
    /// Example: `id: domain_name`
    pub id: Option<String>,
    /// Attributes that import takes in place of the id, several joined by `/`. The data source takes the first entry.
    /// Example: `known_as: [type/name]`
    pub known_as: Vec<String>,
    /// What a destroy loses for good. Adds `deletion_protection`, and a warning before a replacement.
    /// Example: `holds: every image in it and its rules`
    pub holds: Option<String>,
    /// Where the object is read.
    /// Example: `read: { list: listBuckets, get: getBucket }`
    pub read: Read,
    /// Requests that come before the create, each if its `when` holds.
    /// Example: `prepare: [{ operation: stageImageSource, when: { image: "*" } }]`
    pub prepare: Steps,
    /// The first step whose `when` holds makes the object. Without any, the update steps do.
    /// Example: `create: createBucket`
    pub create: Steps,
    /// Run in order, each only if its attributes changed; after a create too, for what that lacks.
    /// Example: `update: [setRegistrySettings, setImmutableTags]`
    pub update: Steps,
    /// Run in order, each if state meets its `when`. Without any, a destroy only forgets the object.
    /// Example: `delete: deleteBucket`
    pub delete: Steps,
    /// An action runs the first step whose `when` holds, and never sends it twice.
    /// Example: `run: { operation: restartApp, restarts: true }`
    pub run: Steps,
    /// How to recognise the object after an unclear answer to its create.
    /// Example: `adopt: { by: [name], duplicates: refused }`
    pub adopt: Option<Adopt>,
    /// The values of the `status` field that end a wait, if not those of the conventions. `false` for no waits, and `true` for the conventions where they are not inferred.
    /// Example: `status: { ready: Ready, failed: Failed, deleting: Terminating }`
    pub status: Option<Waits>,
    /// Adds the `paused` argument.
    /// Example: `pause: { pause: pauseCluster, resume: resumeCluster }`
    pub pause: Option<Pause>,
    /// Adds the `timeouts` argument with these keys (`create`, `update`, `delete`) and defaults in minutes.
    /// Example: `timeouts: { create: 20, delete: 20 }`
    pub timeouts: IndexMap<String, u64>,
    /// Background work that a step can `follow`, by name. An action has its parent's too.
    /// Example: `jobs: { staging: { read: getStagedSource, done: [Done, Failed], failed: [Unavailable] } }`
    pub jobs: IndexMap<String, Job>,
    /// The running copies of the object, which tell whether a step that `restarts` has worked. An action has its parent's.
    /// Example: `replicas: { read: listAppReplicas, failed: [Crashing] }`
    pub replicas: Option<Replicas>,
    /// Variants of the object, each with attributes of its own.
    /// Example: `kinds: { each: { App: { needs: [app_id] }, Bucket: { needs: [bucket_id] } } }`
    pub kinds: Option<Kinds>,
    /// The attributes that describe the bytes which a step uploads.
    /// Example: `payload: { text: content, file: source, digest: sha256, trigger: source_hash }`
    pub payload: Option<Payload>,
    /// Objects that Cloider makes for itself. Listings leave them out.
    /// Example: `platform: { owns: { is_true: [apps] } }`
    pub platform: Option<Platform>,
    /// As a step's `send`, for every request. An optional parameter goes by `operation.name`; a `null` for it holds for every override that uses the operation.
    /// Example: `send: { tag: image_tag }`
    pub send: IndexMap<String, Json>,
    /// As a step's `wait_out`, for every write.
    /// Example: `wait_out: [has no IP yet]`
    pub wait_out: Vec<String>,
    /// Reads of other resources that a write here can change, beyond the lists of those that refer to this one.
    /// Example: `invalidates: [listDnsRecords]`
    pub invalidates: Vec<String>,
    /// Named checks for every validation and plan.
    /// Example: `checks: [either: [content, source]]`
    pub checks: Vec<Call>,
    /// Response fields that get no attribute.
    /// Example: `ignore: [size_bytes, size_sampled_at]`
    pub ignore: Vec<String>,
    /// Exceptions to what the document says, by attribute name. A string is short for `field`.
    /// Example: `attributes: { name: bucket_name, public: { default: false } }`
    pub attributes: Attributes,
}

/// The value of `parent`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parent {
    /// The parent's name. When it is gone, so is this.
    /// Example: `resource: bucket`
    pub resource: String,
    /// The argument that holds the parent's id.
    /// Example: `attribute: bucket_id`
    pub attribute: String,
    /// Writes take turns with the parent's and with those of its other children.
    /// Example: `one_write_at_a_time: true`
    #[serde(default)]
    pub one_write_at_a_time: bool,
}

/// The value of `read`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Read {
    /// The operation that lists the collection, then `.field` if the list is inside the answer. If the answer has a query parameter as a field, and so has each entry of a second list, those entries are folders to list in turn.
    /// Example: `list: listObjects.objects`
    pub list: Option<String>,
    /// The object's own GET. Beside a list it only confirms, so a status endpoint serves.
    /// Example: `get: getClusterStatus`
    pub get: Option<String>,
    /// An operation whose further fields never change. It is called while state lacks them.
    /// Example: `once: getDatabase`
    pub once: Option<String>,
    /// The object exists only while one of these fields is not empty or false.
    /// Example: `present: [policy]`
    pub present: Vec<String>,
    /// For a data source, a named function that is true of the one wanted element of the list.
    /// Example: `find: { has_name: [tags, tag] }`
    pub find: Option<Call>,
    #[schemars(extend("deprecated" = true))]
    pub folders: Option<String>,
}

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
    /// The job to follow to its end. After a failure, the next plan offers the change again.
    /// Example: `follow: build`
    pub follow: Option<String>,
    /// The object restarts: wait until it is ready and shows the change.
    /// Example: `restarts: true`
    pub restarts: bool,
    /// The step works on a paused object without a restart, so it runs before a resume.
    /// Example: `while_paused: true`
    pub while_paused: bool,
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

/// The value of `adopt`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Adopt {
    /// Creates that agree in these attributes take turns.
    /// Example: `by: [type, name]`
    pub by: Vec<String>,
    /// What the API does with a second such create. `possible` if unset.
    /// Example: `duplicates: refused`
    #[serde(default)]
    pub duplicates: Duplicates,
    /// Where this condition holds, duplicates are possible after all.
    /// Example: `except: { type: PTR }`
    #[serde(default)]
    pub except: Condition,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Duplicates {
    #[default]
    Possible,
    Refused,
    Returned,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Waits {
    Switch(bool),
    By(Status),
}

/// The value of an override's `status`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {
    /// Ends a create, a resume or a restart. Of a list, each does.
    /// Example: `ready: Ready`
    pub ready: OneOrMany<String>,
    /// Ends any wait with an error.
    /// Example: `failed: Failed`
    pub failed: String,
    /// A delete is under way, and is not sent again.
    /// Example: `deleting: Terminating`
    pub deleting: String,
    /// Counts as absent. With this key, a delete waits until the object is gone.
    /// Example: `gone: Terminated`
    pub gone: Option<String>,
}

/// The value of `pause`. The conventions give the statuses.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pause {
    /// The operation that pauses.
    /// Example: `pause: pauseCluster`
    pub pause: String,
    /// The operation that resumes.
    /// Example: `resume: resumeCluster`
    pub resume: String,
    #[schemars(extend("deprecated" = true))]
    pub pausing: Option<String>,
    #[schemars(extend("deprecated" = true))]
    pub paused: Option<String>,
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
    /// The operation that gives the log, whose end a failure shows.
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

/// The value of `kinds`. A field whose choices are the kinds' names tells the kind in requests and answers.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Kinds {
    #[schemars(extend("deprecated" = true))]
    pub field: Option<String>,
    /// The kinds by name, which is a value of `field` if there is one. The first whose first needed attribute is set applies; attributes of the others are null.
    /// Example: `each: { App: { needs: [app_id], allows: [protocol] } }`
    pub each: IndexMap<String, Kind>,
}

/// An entry of `kinds.each`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kind {
    /// Arguments that this kind must have.
    /// Example: `needs: [git_repository, git_branch]`
    pub needs: Vec<String>,
    /// Its other attributes.
    /// Example: `allows: [protocol]`
    pub allows: Vec<String>,
}

/// The value of `payload`. Each key names an attribute. The update that runs `on` the digest asks where to upload: its request has the size and a field that ends in `type`, and its answer one that ends in `url`. The object has one time, that of its last write.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Payload {
    /// The bytes, as text.
    /// Example: `text: content`
    pub text: String,
    /// The path of a file with the bytes.
    /// Example: `file: source`
    pub file: String,
    #[serde(default)]
    #[schemars(extend("deprecated" = true))]
    pub media_type: String,
    #[serde(default)]
    #[schemars(extend("deprecated" = true))]
    pub size: String,
    /// Their SHA-256, which the plan fills in for text and the apply for a file, and which a change elsewhere clears.
    /// Example: `digest: sha256`
    pub digest: String,
    #[serde(default)]
    #[schemars(extend("deprecated" = true))]
    pub modified: String,
    /// An argument that, where it is set, tells in the file's place when the file has changed.
    /// Example: `trigger: source_hash`
    pub trigger: Option<String>,
}

/// The value of `platform`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    /// A named function that is true of such an object.
    /// Example: `owns: { is_true: [apps] }`
    pub owns: Call,
    /// Why it can be neither created nor imported. Without this, a create may take its place.
    /// Example: `refusal: Can't manage the apps project. Cloider keeps the images of your apps in it.`
    pub refusal: Option<String>,
}

/// An entry of `attributes`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Attribute {
    /// The API's field if its name differs, as a dotted path. A list of fields reaches the conversion as one object.
    /// Example: `field: schedule.every`
    pub field: Option<OneOrMany<String>>,
    /// A further operation that gives the value, called at every refresh.
    /// Example: `from: getBucketCors`
    pub from: Option<String>,
    /// An operation that gives a value that never changes, called while state lacks it; or the create, for a secret shown once.
    /// Example: `once: getClusterKubeconfig`
    pub once: Option<String>,
    /// `once` is called only if this condition holds.
    /// Example: `fetch_when: { verified: false }`
    pub fetch_when: Condition,
    /// For a map of secrets, the operation that gives the value of one key.
    /// Example: `reveal: getAppEnvValue`
    pub reveal: Option<String>,
    /// The Terraform type if it is not the field's. Collections hold strings, or the field's numbers or booleans, and `json` takes the field whole as JSON text, compared by meaning. An attribute with a type needs no field.
    /// Example: `type: set`
    #[serde(rename = "type")]
    pub ty: Option<TypeName>,
    /// Exceptions for the fields of a nested object, or its attributes if the API has none.
    /// Example: `attributes: { enabled: { default: true } }`
    pub attributes: Attributes,
    /// A list of objects is written as repeated blocks.
    /// Example: `block: true`
    pub block: bool,
    /// Whether it is an argument, if the operations do not show that.
    /// Example: `mode: optional`
    pub mode: Option<Mode>,
    /// Replaces the document's description.
    /// Example: `description: The tag to look up.`
    pub description: Option<String>,
    /// Follows the description.
    /// Example: `note: The newest version if unset.`
    pub note: Option<String>,
    /// Hides the value in plans, as `format: password` does.
    /// Example: `sensitive: true`
    pub sensitive: bool,
    /// The value reaches no plan or state. Adds `<name>_version`, whose change sends it, and one `write_only_trigger` for the resource.
    /// Example: `write_only: true`
    pub write_only: bool,
    /// The value whenever the argument is unset: a constant or a named function.
    /// Example: `default: index.html`
    pub default: Option<Json>,
    /// As `default`, for a create only. Later an unset argument keeps its value.
    /// Example: `initial: { first: [listBucketRegions.code] }`
    pub initial: Option<Json>,
    /// A named function that computes the value. For an argument, it fills in state after an import.
    /// Example: `derive: { connection_uri: { host: private_host } }`
    pub derive: Option<Call>,
    /// A named conversion between the API's form and Terraform's. The field's constraints no longer apply.
    /// Example: `convert: lowercase`
    pub convert: Option<Call>,
    /// A named comparison that tells when two spellings, of each element in a collection, mean the same.
    /// Example: `compare: same_host`
    pub compare: Option<Call>,
    /// The order of the list means nothing.
    /// Example: `unordered: true`
    pub unordered: bool,
    /// Whether a change replaces the object: a boolean or a named function.
    /// Example: `replace: { set_or_unset: [schedule] }`
    pub replace: Option<Replace>,
    /// The attributes whose change makes this computed one unknown; `"*"` for any.
    /// Example: `changes_with: [website]`
    pub changes_with: Vec<String>,
    /// The attribute is null, and may not be set, unless this condition holds.
    /// Example: `null_unless: { all_buckets: false }`
    pub null_unless: Condition,
    /// The API may not store the value unless this condition holds, so state keeps its own.
    /// Example: `applies_when: { website: true }`
    pub applies_when: Condition,
    /// The values allowed.
    /// Example: `one_of: [github, gitlab, bitbucket]`
    pub one_of: Vec<String>,
    /// A regular expression that a new value must match.
    /// Example: `pattern: "^[^/]+$"`
    pub pattern: Option<String>,
    /// The `pattern` in words that follow "It must", for messages and the page. In the document, `x-must` does this.
    /// Example: `must: be a file name without a slash`
    pub must: Option<String>,
    /// No existing object can break the pattern or the length, so `validate` refuses such a value instead of warning.
    /// Example: `strict: true`
    pub strict: bool,
    /// Follows the message for a value that breaks a constraint.
    /// Example: `advice: "It counts millicores: half a CPU is 500."`
    pub advice: Option<String>,
    /// What the API gives a new object while the argument is unset. It is never sent; checks and warnings reckon with it.
    /// Example: `api_default: automatic`
    pub api_default: Option<Json>,
    /// The resource whose id the argument holds. Where text comes before the id, or a name in its place, write each form: `app:<app>`, `app-name:<app.name>`.
    /// Example: `refers_to: cluster`
    pub refers_to: OneOrMany<String>,
    /// As `refers_to`, where the API deletes this object with that one. A `parent` says so already.
    /// Example: `deleted_with: app`
    pub deleted_with: Option<String>,
    /// Parts of refusals, each with what to say instead, at this argument.
    /// Example: `remedies: { Domains still point at this website: "A target routes to the website. Remove it or point it elsewhere, and apply that first." }`
    pub remedies: IndexMap<String, String>,
    /// The attribute is a set of ids of other objects, each of which lists this one.
    /// Example: `joins: { operation: setDatabaseTrustedSources, entry: trusted_app }`
    pub joins: Option<Joins>,
}

/// The value of an attribute's `joins`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Joins {
    #[serde(default)]
    #[schemars(extend("deprecated" = true))]
    pub resource: String,
    #[serde(default)]
    #[schemars(extend("deprecated" = true))]
    pub field: String,
    /// The `update` of their resource that replaces the list, and holds nothing else.
    /// Example: `operation: setDatabaseTrustedSources`
    pub operation: String,
    /// A named function that gives this object's entry.
    /// Example: `entry: trusted_app`
    pub entry: Call,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TypeName {
    String,
    Number,
    Bool,
    List,
    Set,
    Map,
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Required,
    Optional,
    OptionalComputed,
    #[default]
    Computed,
}

// A named function: its name, or `{ name: inputs }`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Call {
    Name(String),
    WithInputs(IndexMap<String, Inputs>),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Inputs {
    InOrder(Vec<String>),
    ByName(IndexMap<String, String>),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Replace {
    Always(bool),
    When(Call),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Short<T> {
    Name(String),
    Full(Box<T>),
}

pub type Steps = OneOrMany<Short<Step>>;
pub type Attributes = IndexMap<String, Short<Attribute>>;
