//! The override language. These doc comments become the JSON Schema and the reference page.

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
    pub resource: Option<String>,
    /// Makes the data source `cloider_<name>`.
    pub data_source: Option<String>,
    /// Makes the action `cloider_<name>`.
    pub action: Option<String>,
    /// The first paragraph of the reference page.
    pub description: String,
    /// The resource that this belongs to.
    pub parent: Option<Parent>,
    /// The field that identifies an object. Without it, the resource is a setting of its parent and shares its id.
    pub id: Option<String>,
    /// Attributes that import takes in place of the id, several joined by `/`. The data source takes the first entry.
    pub known_as: Vec<String>,
    /// What a destroy loses for good. Adds `deletion_protection`, and a warning before a replacement.
    pub holds: Option<String>,
    /// Where the object is read.
    pub read: Read,
    /// Requests that come before the create, each if its `when` holds.
    pub prepare: Steps,
    /// The first step whose `when` holds makes the object. Without any, the update steps do.
    pub create: Steps,
    /// Run in order, each only if its attributes changed; after a create too, for what that lacks.
    pub update: Steps,
    /// Run in order. Without any, a destroy only forgets the object.
    pub delete: Steps,
    /// An action runs the first step whose `when` holds, and never sends it twice.
    pub run: Steps,
    /// How to recognise the object after an unclear answer to its create.
    pub adopt: Option<Adopt>,
    /// The values of the `status` field that end a wait.
    pub status: Option<Status>,
    /// Adds the `paused` argument.
    pub pause: Option<Pause>,
    /// Adds the `timeouts` argument with these keys (`create`, `update`, `delete`) and defaults in minutes.
    pub timeouts: IndexMap<String, u64>,
    /// Background work that a step can `follow`, by name. An action has its parent's too.
    pub jobs: IndexMap<String, Job>,
    /// Variants of the object, each with attributes of its own.
    pub kinds: Option<Kinds>,
    /// The attributes that describe the bytes which a step uploads.
    pub payload: Option<Payload>,
    /// Objects that Cloider makes for itself. Listings leave them out.
    pub platform: Option<Platform>,
    /// As a step's `send`, for every request.
    pub send: IndexMap<String, Json>,
    /// As a step's `wait_out`, for every write.
    pub wait_out: Vec<String>,
    /// Reads of other resources that a write here can change.
    pub invalidates: Vec<String>,
    /// Named checks for every validation and plan.
    pub checks: Vec<Call>,
    /// Response fields that get no attribute.
    pub ignore: Vec<String>,
    /// Exceptions to what the document says, by attribute name. A string is short for `field`.
    pub attributes: Attributes,
}

/// The value of `parent`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parent {
    /// The parent's name. When it is gone, so is this.
    pub resource: String,
    /// The argument that holds the parent's id.
    pub attribute: String,
    /// Writes take turns with the parent's and with those of its other children.
    #[serde(default)]
    pub one_write_at_a_time: bool,
}

/// The value of `read`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Read {
    /// The operation that lists the collection, then `.field` if the list is inside the answer.
    pub list: Option<String>,
    /// The object's own GET. Beside a list it only confirms, so a status endpoint serves.
    pub get: Option<String>,
    /// An operation whose further fields never change. It is called while state lacks them.
    pub once: Option<String>,
    /// The object exists only while one of these fields is not empty or false.
    pub present: Vec<String>,
    /// For a data source, a named function that is true of the one wanted element of the list.
    pub find: Option<Call>,
    /// For a list that shows one folder: the path to its subfolders, ending in the parameter's name.
    pub folders: Option<String>,
}

/// One write. A string is short for `operation`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// The operation's id. Its fields and parameters pair with attributes by `field`, then by name.
    pub operation: String,
    /// The step runs only if the planned values meet this condition.
    pub when: Condition,
    /// The attributes whose change runs the step, if not those in its request.
    pub on: Vec<String>,
    /// Fields and parameters that do not pair: an attribute's name, a named function, `{ literal: text }`, any other constant, or `null` to leave it out.
    pub send: IndexMap<String, Json>,
    /// Named checks that run just before the request, and when an update is planned.
    pub checks: Vec<Call>,
    /// The field of a create's answer that holds the object.
    pub object: Option<String>,
    /// Fields of the answer to keep, by the name that later requests use for them.
    pub keep: IndexMap<String, String>,
    /// Fields of a successful answer that report a failure when they are not empty.
    pub errors: Vec<String>,
    /// The field of the answer with a presigned URL to upload the `payload` to.
    pub upload: Option<String>,
    /// The job to follow to its end. After a failure, the next plan offers the change again.
    pub follow: Option<String>,
    /// The object restarts: wait until it is ready and shows the change.
    pub restarts: bool,
    /// The step works on a paused object without a restart, so it runs before a resume.
    pub while_paused: bool,
    /// Parts of refusals that pass with time, beyond "try again in a moment" and "not ready yet".
    pub wait_out: Vec<String>,
    /// Parts of refusals that mean the work is already done.
    pub accept: Vec<String>,
    /// The request is harmless: send it until it is accepted.
    pub repeat: Option<Repeat>,
}

/// The value of a step's `repeat`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    /// The pause between attempts.
    pub seconds: u64,
    /// Parts of refusals that are final. So are 401, 403 and 404.
    #[serde(default)]
    pub unless: Vec<String>,
}

/// The value of `adopt`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Adopt {
    /// Creates that agree in these attributes take turns.
    pub by: Vec<String>,
    /// What the API does with a second such create. `possible` if unset.
    #[serde(default)]
    pub duplicates: Duplicates,
    /// Where this condition holds, duplicates are possible after all.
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

/// The value of `status`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {
    /// Ends a create, a resume or a restart.
    pub ready: String,
    /// Ends any wait with an error.
    pub failed: String,
    /// A delete is under way, and is not sent again.
    pub deleting: String,
    /// Counts as absent. With this key, a delete waits until the object is gone.
    pub gone: Option<String>,
}

/// The value of `pause`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pause {
    /// The operation that pauses.
    pub pause: String,
    /// The operation that resumes.
    pub resume: String,
    /// The status on the way.
    pub pausing: String,
    /// The status at the end.
    pub paused: String,
}

/// An entry of `jobs`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Job {
    /// The operation that shows the job or lists the newest jobs, then `.field` if needed.
    pub read: String,
    /// For a list: a kept name and the id field that it equals. If no step kept it, the new entry is followed.
    #[serde(default)]
    pub id: IndexMap<String, String>,
    /// A condition on the write's answer under which no job started.
    #[serde(default)]
    pub unless: Condition,
    /// The values of the job's `status` that mean success.
    pub done: Vec<String>,
    /// Those that mean failure.
    pub failed: Vec<String>,
    /// The field that explains a failure.
    pub reason: Option<String>,
    /// The operation that gives the log, whose end a failure shows.
    pub log: Option<String>,
    /// The operation that runs a failed job again, for when sending the same values starts none.
    pub retry: Option<String>,
}

/// The value of `kinds`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Kinds {
    /// The field that names the kind in requests and answers, if there is one.
    pub field: Option<String>,
    /// The kinds by name. The first whose first needed attribute is set applies; attributes of the others are null.
    pub each: IndexMap<String, Kind>,
}

/// An entry of `kinds.each`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kind {
    /// Arguments that this kind must have.
    pub needs: Vec<String>,
    /// Its other attributes.
    pub allows: Vec<String>,
}

/// The value of `payload`. Each key names an attribute.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Payload {
    /// The bytes, as text.
    pub text: String,
    /// The path of a file with the bytes.
    pub file: String,
    /// Their media type.
    pub media_type: String,
    /// Their length, which the plan fills in.
    pub size: String,
    /// Their SHA-256, which the plan fills in and a change elsewhere clears.
    pub digest: String,
    /// When they were last written.
    pub modified: String,
}

/// The value of `platform`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    /// A named function that is true of such an object.
    pub owns: Call,
    /// Why it can be neither created nor imported. Without this, a create may take its place.
    pub refusal: Option<String>,
}

/// An entry of `attributes`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Attribute {
    /// The API's field if its name differs, as a dotted path. A list of fields reaches the conversion as one object.
    pub field: Option<OneOrMany<String>>,
    /// A further operation that gives the value, called at every refresh.
    pub from: Option<String>,
    /// An operation that gives a value that never changes, called while state lacks it; or the create, for a secret shown once.
    pub once: Option<String>,
    /// `once` is called only if this condition holds.
    pub fetch_when: Condition,
    /// For a map of secrets, the operation that gives the value of one key.
    pub reveal: Option<String>,
    /// The Terraform type if it is not the field's. Collections hold strings. An attribute with a type needs no field.
    #[serde(rename = "type")]
    pub ty: Option<TypeName>,
    /// Exceptions for the fields of a nested object, or its attributes if the API has none.
    pub attributes: Attributes,
    /// A list of objects is written as repeated blocks.
    pub block: bool,
    /// Whether it is an argument, if the operations do not show that.
    pub mode: Option<Mode>,
    /// Replaces the document's description.
    pub description: Option<String>,
    /// Follows the description.
    pub note: Option<String>,
    /// Hides the value in plans, as `format: password` does.
    pub sensitive: bool,
    /// The value reaches no plan or state. Adds `<name>_version`, whose change sends it.
    pub write_only: bool,
    /// The value whenever the argument is unset: a constant or a named function.
    pub default: Option<Json>,
    /// As `default`, for a create only. Later an unset argument keeps its value.
    pub initial: Option<Json>,
    /// A named function that computes the value. For an argument, it fills in state after an import.
    pub derive: Option<Call>,
    /// A named conversion between the API's form and Terraform's. The field's constraints no longer apply.
    pub convert: Option<Call>,
    /// A named comparison that tells when two spellings, of each element in a collection, mean the same.
    pub compare: Option<Call>,
    /// The order of the list means nothing.
    pub unordered: bool,
    /// Whether a change replaces the object: a boolean or a named function.
    pub replace: Option<Replace>,
    /// The attributes whose change makes this computed one unknown; `"*"` for any.
    pub changes_with: Vec<String>,
    /// The attribute is null, and may not be set, unless this condition holds.
    pub null_unless: Condition,
    /// The API may not store the value unless this condition holds, so state keeps its own.
    pub applies_when: Condition,
    /// The values allowed.
    pub one_of: Vec<String>,
    /// A regular expression that a new value must match.
    pub pattern: Option<String>,
    /// The attribute is a set of ids of other objects, each of which lists this one.
    pub joins: Option<Joins>,
}

/// The value of an attribute's `joins`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Joins {
    /// The resource that those objects are.
    pub resource: String,
    /// Their field with the list.
    pub field: String,
    /// The operation that replaces the list.
    pub operation: String,
    /// A named function that gives this object's entry.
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

// A named function: its name, or `{ name: [inputs] }`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Call {
    Name(String),
    WithInputs(IndexMap<String, Vec<String>>),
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
