//! The runs of a retention policy. Each has a task for every repository that a rule covers.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::immutability::gone;
use super::{Project, change, governable, page, ready};
use crate::account::Change;
use crate::api::Call;
use crate::clock::after;
use crate::reply::{Outcome, ok, refusal, refuse_if, success};

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    shown: Shown,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tasks: Vec<Task>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Shown {
    id: i64,
    status: String,
    trigger: String,
    dry_run: bool,
    started_at: Timestamp,
    finished_at: Option<Timestamp>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Task {
    id: i64,
    repository: String,
    images: Vec<Image>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Image {
    digest: String,
    tags: Vec<String>,
    result: Verdict,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Kept,
    Deleted,
    Immutable,
}

/// `None` where no rule covers the repository.
fn verdict(project: &Project, index: usize, now: Timestamp) -> Option<Verdict> {
    let artifact = &project.artifacts[index];
    let is_protected = |tag: &String| project.protects(&artifact.repository, tag);
    Some(
        match project.retention.keeps(&project.artifacts, index, now)? {
            true => Verdict::Kept,
            false if artifact.tags.iter().any(is_protected) => Verdict::Immutable,
            false => Verdict::Deleted,
        },
    )
}

impl Project {
    pub fn finish_run(&mut self, now: Timestamp) -> Option<()> {
        let (mut repositories, mut left) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (index, artifact) in self.artifacts.iter().enumerate() {
            let result = verdict(self, index, now);
            left.extend((result != Some(Verdict::Deleted)).then(|| artifact.clone()));
            if let Some(result) = result {
                let (digest, tags) = (artifact.digest.clone(), artifact.tags.clone());
                let images = repositories.entry(artifact.repository.clone()).or_default();
                images.push(Image {
                    digest,
                    tags,
                    result,
                });
            }
        }
        let first_id = self
            .runs
            .iter()
            .flat_map(|run| &run.tasks)
            .fold(1, |_, task| task.id + 1);
        let run = self.runs.last_mut()?;
        let tasks = repositories.into_iter().zip(first_id..);
        let tasks = tasks.map(|((repository, images), id)| Task {
            id,
            repository,
            images,
        });
        run.tasks = tasks.collect();
        run.shown.status = "succeeded".to_owned();
        run.shown.finished_at = Some(now);
        if !run.shown.dry_run {
            self.artifacts = left;
            self.sample_size(now);
        }
        Some(())
    }
}

pub fn list(call: &mut Call) -> Outcome {
    let runs = ready(call, "read its policies")?.runs.iter().rev();
    page(call, "runs", runs.map(|run| &run.shown).collect())
}

pub fn start(call: &mut Call) -> Outcome {
    let project = governable(call)?;
    refuse_if(
        !project.retention.is_active(),
        "Add a retention rule, or enable one, to run the policy.",
    )?;
    refuse_if(
        project
            .runs
            .iter()
            .any(|run| run.shown.finished_at.is_none()),
        "The policy is already running, wait for it to finish.",
    )?;
    let id = call.ids.number();
    let shown = Shown {
        id,
        status: "running".to_owned(),
        trigger: "manual".to_owned(),
        dry_run: call.field("dry_run")?,
        started_at: call.now,
        finished_at: None,
    };
    let tasks = Vec::new();
    change(call)?.runs.push(Run { shown, tasks });
    call.created = Some(id.to_string());
    call.account.schedule(
        after(call.now, call.config.provisioning_time),
        call.id(),
        Change::RunFinished,
    );
    success()
}

fn number(call: &Call, index: usize) -> Outcome<i64> {
    (call.parameter(index).parse()).map_err(|_| refusal("Invalid run"))
}

fn run<'a>(call: &'a Call) -> Outcome<&'a Run> {
    let (runs, id) = (&ready(call, "read its policies")?.runs, number(call, 1)?);
    runs.iter().find(|run| run.shown.id == id).ok_or_else(gone)
}

pub fn tasks(call: &mut Call) -> Outcome {
    let run = run(call)?;
    let tasks = run.tasks.iter().map(|task| {
        let retained = task
            .images
            .iter()
            .filter(|one| one.result != Verdict::Deleted);
        json!({
            "id": task.id,
            "repository": task.repository,
            "status": run.shown.status,
            "total": task.images.len(),
            "retained": retained.count(),
        })
    });
    page(call, "tasks", tasks.collect())
}

pub fn images(call: &mut Call) -> Outcome {
    let (tasks, id) = (&run(call)?.tasks, number(call, 2)?);
    let task = tasks.iter().find(|task| task.id == id).ok_or_else(gone)?;
    ok(json!({ "images": task.images }))
}
