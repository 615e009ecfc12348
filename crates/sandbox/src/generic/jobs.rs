//! Jobs: objects that the answer of a write brings, for a client to poll.

use serde_json::Value;

use super::answers;
use super::kinds::{Kind, Origin};
use super::objects::{self, Fields, Object};
use super::schema::{self, plain, properties};
use super::writes::Writer;
use crate::status::Status;

/// How an answer tells of a job.
pub enum Mention<'a> {
    Whole,
    Field(&'a String),
    Id(&'a String),
}

pub fn mention<'a>(jobs: &Kind, answer: &'a Value) -> Option<Mention<'a>> {
    let is_job = |schema: &Value| {
        properties(schema).count() == properties(&jobs.shown).count()
            && properties(schema).all(|(name, _)| schema::has(&jobs.shown, name))
    };
    if is_job(answer) {
        return Some(Mention::Whole);
    }
    let field = properties(answer).find(|(_, field)| is_job(field));
    field.map(|(name, _)| Mention::Field(name)).or_else(|| {
        let id = schema::field_named(answer, &jobs.parameter);
        id.filter(|name| **name != jobs.key).map(Mention::Id)
    })
}

/// Starts the jobs that the answer mentions, and adds them to `view`.
pub fn start(writer: &mut Writer, answer: &Value, object: &Object, view: &mut Fields, fails: bool) {
    let kinds = writer.api.kinds.iter();
    for jobs in kinds.filter(|kind| kind.origin == Origin::Job) {
        let Some(mention) = mention(jobs, answer) else {
            continue;
        };
        // Any other id that a job shows is taken to be that of its object.
        let names = properties(&jobs.shown).map(|(name, _)| name);
        let ids = names.filter(|name| plain(name).ends_with("id") && **name != jobs.key);
        let fields = ids.map(|name| (name.clone(), object.id.as_str().into()));
        let mut job =
            writer.new_object(jobs, fields.collect(), jobs.template.matches("{}").count());
        job.status = Status::Creating;
        writer.fill(jobs, &mut job);
        objects::save(writer.call.account, job.clone());
        let end = if fails { Status::Failed } else { Status::Ready };
        writer.call.transition(&job.path, &[Status::Creating, end]);
        let shown = answers::view(Some(jobs), &job);
        match mention {
            Mention::Whole => *view = shown,
            Mention::Field(name) => drop(view.insert(name.clone(), shown.into())),
            Mention::Id(name) => drop(view.insert(name.clone(), job.id.into())),
        }
    }
}
