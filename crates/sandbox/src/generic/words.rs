//! The words in which one kind of object shows its status.

use serde_json::Value;

use super::schema;
use crate::status::Status;

/// What APIs call each stage, likeliest first. The conventions' word comes before these.
const READY: &str =
    "ready done succeeded success completed finished available active running online healthy ok";
const CREATING: &str = "creating provisioning initializing pending queued starting running";
const FAILED: &str = "failed error errored failure faulted";
const DELETING: &str = "deleting terminating destroying removing";
const GONE: &str = "deleted terminated destroyed removed";
const CHANGING: &str = "updating upgrading modifying";

/// Verbs, each with the one that undoes it.
pub const OPPOSITES: [(&str, &str); 8] = [
    ("attach", "detach"),
    ("assign", "unassign"),
    ("bind", "unbind"),
    ("connect", "disconnect"),
    ("enable", "disable"),
    ("link", "unlink"),
    ("lock", "unlock"),
    ("mount", "unmount"),
];

pub struct Words {
    pub field: String,
    creating: String,
    ready: String,
    pub failed: Option<String>,
    pub deleting: Option<String>,
    /// Without it, a deleted object answers 404.
    pub gone: Option<String>,
    listed: Vec<String>,
}

impl Words {
    /// `conventions` is the `status` of the conventions, and `shown` the object's schema.
    pub fn of(conventions: &Value, shown: &Value) -> Option<Self> {
        let has_ready =
            |schema: &Value| schema::choices(schema).any(|word| *word == conventions["ready"]);
        let others = schema::properties(shown).filter(|(_, schema)| has_ready(schema));
        ["status"]
            .into_iter()
            .chain(others.map(|(name, _)| name.as_str()))
            .chain(["state", "phase"])
            .find_map(|field| {
                let schema = &shown["properties"][field];
                let listed = schema::choices(schema).filter_map(Value::as_str);
                let listed: Vec<_> = listed.map(str::to_owned).collect();
                if !listed.is_empty() {
                    Self::among(conventions, field, listed)
                } else if field == "status" && schema["type"] == "string" {
                    let keys = ["ready", "failed", "deleting", "pausing", "paused"];
                    let given = keys.iter().filter_map(|key| conventions[key].as_str());
                    let listed = given.chain(["Creating"]).map(str::to_owned).collect();
                    Self::among(conventions, field, listed)
                } else {
                    None
                }
            })
    }

    fn among(conventions: &Value, field: &str, listed: Vec<String>) -> Option<Self> {
        let stage = |key: &str, usual: &str| {
            find(
                &listed,
                conventions[key]
                    .as_str()
                    .into_iter()
                    .chain(usual.split(' ')),
            )
        };
        let (failed, gone) = (stage("failed", FAILED), stage("gone", GONE));
        let is_passing = |word: &&String| word.to_lowercase().ends_with("ing");
        let ready = stage("ready", READY).or_else(|| {
            let ends = [failed.as_ref(), gone.as_ref()];
            let mut settled = listed.iter().filter(|word| !is_passing(word));
            settled.find(|word| !ends.contains(&Some(word))).cloned()
        })?;
        Some(Self {
            field: field.to_owned(),
            creating: stage("creating", CREATING).unwrap_or_else(|| ready.clone()),
            deleting: stage("deleting", DELETING),
            ready,
            failed,
            gone,
            listed,
        })
    }

    pub fn show(&self, status: &Status) -> String {
        let word = match status {
            Status::Creating => Some(&self.creating),
            Status::Ready => Some(&self.ready),
            Status::Failed => self.failed.as_ref(),
            Status::Terminating => self.deleting.as_ref().or(Some(&self.ready)),
            Status::Terminated => self.gone.as_ref(),
            _ => None,
        };
        word.cloned().unwrap_or_else(|| status.to_string())
    }

    /// The statuses that a change takes an object through, if the document has words for it:
    /// `pause` leads through `Pausing` to `Paused`, and `resize` through `Resizing` to ready.
    pub fn steps(&self, verbs: &[String], now: &Status) -> Option<Vec<Status>> {
        let form = |ending: &str| {
            let forms = verbs.iter().flat_map(|verb| inflections(verb, ending));
            // To create or delete something below an object is not to do so to the object.
            let ends = [&self.deleting, &self.gone];
            let word = find(&self.listed, forms).filter(|word| {
                !word.eq_ignore_ascii_case("creating")
                    && !ends.iter().any(|end| end.as_ref() == Some(word))
            });
            word.map(|word| Status::named(&word))
        };
        let general = |usual: &str| {
            let word = find(&self.listed, usual.split(' '))?;
            Some(Status::named(&word))
        };
        let resumes = ["resume", "start", "restart", "unpause"];
        let resumes = verbs.iter().any(|verb| resumes.contains(&verb.as_str()));
        let leaves = OPPOSITES.iter().any(|(verb, undo)| {
            verbs.iter().any(|own| own == undo)
                && find(&[now.to_string()], inflections(verb, "ed")).is_some()
        });
        let (passing, end) = match (form("ing"), form("ed")) {
            (None, None) if resumes => (general("starting resuming"), Status::Ready),
            (None, None) if leaves => (None, Status::Ready),
            (None, None) if *now == Status::Ready => (Some(general(CHANGING)?), Status::Ready),
            (None, None) => return None,
            (passing, end) => (passing, end.unwrap_or(Status::Ready)),
        };
        Some(passing.into_iter().chain([end]).collect())
    }
}

/// The ways to spell a verb with an ending: `attached`, `paused`, `stopped`.
pub fn inflections(verb: &str, ending: &str) -> [String; 2] {
    let last: String = verb.chars().last().into_iter().collect();
    [
        format!("{}{ending}", verb.strip_suffix('e').unwrap_or(verb)),
        format!("{verb}{last}{ending}"),
    ]
}

fn find(listed: &[String], wanted: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    wanted.into_iter().find_map(|wanted| {
        let mut words = listed.iter();
        words
            .find(|word| word.eq_ignore_ascii_case(wanted.as_ref()))
            .cloned()
    })
}
