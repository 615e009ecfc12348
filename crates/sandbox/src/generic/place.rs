//! Follows a request's path to the object that it is about.

use serde_json::Value;

use super::Api;
use super::description::Described;
use super::kinds::{Kind, Origin};
use super::objects::{self, Fields, Object};
use crate::account::Account;
use crate::api::Call;
use crate::reply::{Outcome, Reply, refusal};
use crate::status::Status;

pub struct Place<'a> {
    /// The whole path, in the form that the store keeps.
    pub path: String,
    /// The objects that the path names, outermost first.
    pub steps: Vec<Step<'a>>,
    /// The values of the path's parameters, by name.
    pub parameters: Fields,
}

pub struct Step<'a> {
    pub kind: &'a Kind,
    pub path: String,
    pub id: String,
}

/// An id as a part of a stored path, in which it must not read as two.
pub fn segment(id: &str) -> String {
    id.replace('%', "%25").replace('/', "%2F")
}

/// In JSON, which any description of errors allows.
pub fn not_found() -> Reply {
    Reply::error(404, "_", "Not Found")
}

impl<'a> Place<'a> {
    pub fn of(api: &'a Api, operation: &Described, values: &[String]) -> Self {
        let (mut path, mut template, mut steps) = (String::new(), String::new(), Vec::new());
        let mut ids = values.iter();
        for part in operation.template.split('/').skip(1) {
            let id = (part == "{}").then(|| ids.next()).flatten();
            path = format!("{path}/{}", id.map_or(part.to_owned(), |id| segment(id)));
            let kind = api.kinds.iter().find(|kind| kind.template == template);
            steps.extend(kind.zip(id).map(|(kind, id)| Step {
                kind,
                path: path.clone(),
                id: id.clone(),
            }));
            template = format!("{template}/{part}");
        }
        let parameters = operation.parameters().zip(values);
        let parameters = parameters.map(|(name, value)| (name.to_owned(), value.as_str().into()));
        Self {
            path,
            steps,
            parameters: parameters.collect(),
        }
    }

    /// Checks that the first `count` objects of the path exist.
    pub fn check(&self, account: &mut Account, count: usize) -> Outcome<()> {
        let mut steps = self.steps.iter().take(count);
        if steps
            .all(|step| step.kind.origin == Origin::Fixed || objects::exists(account, &step.path))
        {
            Ok(())
        } else {
            Err(not_found())
        }
    }

    /// The path of the innermost of the first `count` objects that can be deleted.
    pub fn parent(&self, count: usize) -> Option<String> {
        let mut steps = self.steps.iter().take(count).rev();
        let step = steps.find(|step| step.kind.origin != Origin::Fixed)?;
        Some(step.path.clone())
    }

    pub fn kind(&self) -> Option<&'a Kind> {
        self.steps.last().map(|step| step.kind)
    }

    /// The innermost object of the path. A path without one is about the account.
    pub fn load(&self, call: &mut Call) -> Object {
        let (path, id) = match self.steps.last() {
            Some(step) => (step.path.clone(), step.id.clone()),
            None => Default::default(),
        };
        let mut object = objects::at(call.account, &path).cloned().unwrap_or(Object {
            path,
            id,
            parent: self.parent(self.steps.len()),
            status: Status::Ready,
            created_at: call.account.created_at,
            ..Object::default()
        });
        if let Some(original) = objects::hand_written(call.account, &object.path)
            && let Value::Object(fields) = original.shown()
        {
            object.fields.extend(fields);
            object.status = original.status().clone();
        }
        object
    }
}

/// Stores what [`Place::load`] gave. A hand-written object takes the fields that it has.
pub fn save(account: &mut Account, mut object: Object) -> Outcome<()> {
    if let Some(original) = objects::hand_written(account, &object.path)
        && let Value::Object(mut fields) = original.shown()
    {
        for (name, value) in &mut fields {
            if let Some(changed) = object.fields.remove(name) {
                *value = changed;
            }
        }
        let shown = original.show(fields.into());
        shown.map_err(|_| refusal("The object cannot hold these values!"))?;
    }
    objects::save(account, object);
    Ok(())
}
