//! Creates, changes and deletes.

use std::mem::take;
use std::time::Duration;

use serde_json::Value;

use super::answers::{self, spelling};
use super::changes::{self, Write};
use super::description::{Answer, Described};
use super::kinds::{Kind, Origin};
use super::objects::{self, Fields, Object};
use super::place::{self, Place};
use super::schema::{self, plain, properties};
use super::{Api, jobs, values};
use crate::api::Call;
use crate::ids::MIXED;
use crate::reply::{Outcome, Reply, refuse_if};
use crate::status::Status;

/// Verbs that ask for new secrets.
const RENEWING: [&str; 5] = ["rotate", "reset", "regenerate", "renew", "roll"];

/// Fields that count an object's writes.
const COUNTERS: [&str; 4] = ["revision", "generation", "version", "serial"];

/// One write to the generic store.
pub struct Writer<'a, 'c> {
    pub api: &'a Api,
    pub operation: &'a Described,
    pub place: Place<'a>,
    pub call: &'a mut Call<'c>,
}

impl<'a> Writer<'a, '_> {
    /// Makes an object in the path's collection, or at the path itself if that ends in an id.
    pub fn create(mut self, kind: &'a Kind) -> Outcome {
        let named = self
            .place
            .steps
            .last()
            .filter(|_| self.operation.tail().is_empty());
        let depth = self.place.steps.len() - usize::from(named.is_some());
        let named = named.map(|step| Value::from(step.id.as_str()));
        self.place.check(self.call.account, depth)?;
        let write = Write::new(
            self.api,
            self.operation,
            Some(kind),
            changes::body(self.call.request.body)?,
        );
        let mut fields = self.place.parameters.clone();
        fields.retain(|name, _| *name != kind.key && name != "id");
        fields.extend(write.given);
        fields.extend(named.map(|id| (kind.key.clone(), id)));
        self.check_name(kind, &fields, depth)?;

        let mut object = self.new_object(kind, fields, depth);
        if objects::exists(self.call.account, &object.path) {
            return Err(self.taken(&kind.key));
        }
        self.make_secrets(&mut object, kind.secrets.iter(), false);
        self.fill(kind, &mut object);
        self.call.created = Some(object.id.clone());
        objects::save(self.call.account, object.clone());
        let fails = self.start(kind, &object.path);
        // Of a PUT's two answers, the 201 is that of a create.
        let answer = self.operation.answers.iter().find(|one| one.status == 201);
        let answer = answer.filter(|_| self.operation.method == "PUT");
        self.answer(
            answer.unwrap_or(self.operation.answer()),
            Some(kind),
            object,
            true,
            fails,
        )
    }

    pub fn new_object(&mut self, kind: &Kind, mut fields: Fields, depth: usize) -> Object {
        let conventional = self.api.conventions["id"].as_str();
        let ids = conventional
            .into_iter()
            .chain(["id"])
            .filter(|id| schema::has(&kind.shown, id));
        for name in ids.chain([kind.key.as_str()]) {
            if fields.get(name).is_none_or(Value::is_null) {
                let id = self.new_id(&kind.shown["properties"][name]);
                fields.insert(name.to_owned(), id);
            }
        }
        let id = spelling(&fields[&kind.key]);
        let owners = self.place.steps.iter().map(|step| place::segment(&step.id));
        let collection = owners.fold(kind.template.clone(), |path, id| {
            path.replacen("{}", &id, 1)
        });
        Object {
            path: format!("{collection}/{}", place::segment(&id)),
            kind: kind.template.clone(),
            id,
            parent: self.place.parent(depth),
            status: Status::Ready,
            number: self.call.ids.number(),
            created_at: self.call.now,
            fields,
            ..Object::default()
        }
    }

    fn new_id(&mut self, schema: &Value) -> Value {
        match schema["format"].as_str() {
            _ if schema::is_number(schema) => self.call.ids.number().into(),
            Some("uuid") => values::uuid(&self.call.ids.text("0123456789abcdef", 32)).into(),
            _ => values::fit(self.call.ids.hashed_id(), schema).into(),
        }
    }

    /// A create that documents a 409 refuses a name that its collection has.
    fn check_name(&self, kind: &Kind, fields: &Fields, depth: usize) -> Outcome<()> {
        let mut names = fields
            .iter()
            .filter(|(name, _)| !self.place.parameters.contains_key(*name));
        let name =
            names.find(|(name, _)| plain(name).ends_with("name") && self.operation.may_conflict);
        let Some((field, value)) = name else {
            return Ok(());
        };
        let parent = self.place.parent(depth);
        let mut siblings = (self.call.account.objects.iter())
            .filter(|one| one.kind == kind.template && one.parent == parent && one.is_live());
        if siblings.any(|one| one.fields.get(field) == Some(value)) {
            return Err(self.taken(field));
        }
        Ok(())
    }

    fn taken(&self, field: &str) -> Reply {
        let status = if self.operation.may_conflict {
            409
        } else {
            400
        };
        Reply::error(status, field, "This name is already taken!")
    }

    /// Sends a new object on its way to ready. Returns whether it is to fail.
    fn start(&mut self, kind: &Kind, path: &str) -> bool {
        let Some(words) = &kind.words else {
            return false;
        };
        let fails = words.failed.is_some() && take(&mut self.call.scenario.create_fails);
        let end = if fails { Status::Failed } else { Status::Ready };
        self.call.transition(path, &[Status::Creating, end]);
        fails
    }

    fn make_secrets<'s>(
        &mut self,
        object: &mut Object,
        secrets: impl Iterator<Item = &'s (String, Value)>,
        replaces: bool,
    ) {
        for (name, schema) in secrets {
            if replaces || !object.fields.contains_key(name) {
                let secret = values::fit(self.call.ids.text(MIXED, 24), schema);
                object.fields.insert(name.clone(), secret.into());
            }
        }
    }

    /// Gives the object each field that it lacks, so that the account holds what reads show.
    pub fn fill(&self, kind: &Kind, object: &mut Object) {
        let filler = answers::filler(self.call, &kind.settable, object);
        let status = kind.words.as_ref().map(|words| &words.field);
        for (name, field) in properties(&kind.shown).filter(|(name, _)| Some(*name) != status) {
            let is_moved = ["updated", "modified", "changed"]
                .iter()
                .any(|word| plain(name).contains(word));
            if is_moved && schema::is_time(field) && !kind.settable.contains(name) {
                object
                    .fields
                    .insert(name.clone(), self.call.now.to_string().into());
            } else if COUNTERS.contains(&name.as_str())
                && field["type"] == "integer"
                && !kind.settable.contains(name)
            {
                let count = object.fields.get(name).and_then(Value::as_i64).unwrap_or(0);
                object
                    .fields
                    .insert(name.clone(), count.saturating_add(1).into());
            } else if !object.fields.contains_key(name) {
                let value = filler.field(&kind.shown, name, None, "");
                object
                    .fields
                    .extend(value.map(|value| (name.clone(), value)));
            }
        }
    }

    /// Any write to an object or below it, but for its delete.
    pub fn change(mut self) -> Outcome {
        let (kind, mut object) = (self.place.kind(), self.writable()?);
        let write = Write::new(
            self.api,
            self.operation,
            kind,
            changes::body(self.call.request.body)?,
        );
        write.apply(self.api, &mut object)?;
        let verbs = write.verbs();
        let renews = (self.operation.last_word().split(['-', '_']))
            .chain(verbs.iter().map(String::as_str))
            .any(|word| RENEWING.contains(&word));
        if renews {
            let answered = properties(&self.operation.answer().schema);
            let answered = answered.filter(|(_, field)| schema::is_secret(field));
            let mut secrets: Vec<_> = answered
                .map(|(name, field)| (name.clone(), field.clone()))
                .collect();
            secrets.extend(kind.into_iter().flat_map(|kind| kind.secrets.clone()));
            let unset = secrets
                .iter()
                .filter(|(name, _)| !write.given.contains_key(name));
            self.make_secrets(&mut object, unset, true);
        }
        let own = kind.filter(|kind| kind.origin == Origin::Stored);
        if let Some(kind) = kind.filter(|kind| kind.origin != Origin::Fixed) {
            self.fill(kind, &mut object);
        }
        if let Some(kind) = own {
            keep_id(kind, &mut object)?;
        }
        place::save(self.call.account, object.clone())?;
        let steps = own.and_then(|kind| kind.words.as_ref()?.steps(&verbs, &object.status));
        match steps.as_deref() {
            Some([end]) if object.status != Status::Terminating => {
                self.call.account.override_status(&object.path, end.clone());
            }
            Some(steps @ [_, _]) => {
                let lag = self.call.config.readings.status_lag;
                self.call.transition_after(lag, &object.path, steps);
            }
            _ => {}
        }
        let mut answers = self.operation.answers.iter();
        let answer = answers.rfind(|one| one.status != 201);
        self.answer(
            answer.unwrap_or(self.operation.answer()),
            kind,
            object,
            renews,
            false,
        )
    }

    pub fn delete(mut self, kind: &'a Kind) -> Outcome {
        let mut object = self.place.load(self.call);
        refuse_if(
            object.status == Status::Terminating,
            "It is already being deleted!",
        )?;
        self.writable()?;
        Write::new(self.api, self.operation, Some(kind), Value::Null)
            .check_attachments(self.api, &object)?;
        let words = kind.words.as_ref();
        let takes_time = words
            .is_some_and(|words| words.deleting.is_some() || words.gone.is_some())
            || self.operation.answer().status == 202;
        if takes_time && kind.origin == Origin::Stored {
            let is_failed = object.status == Status::Failed;
            let lag = if is_failed {
                self.call.config.readings.status_lag
            } else {
                Duration::ZERO
            };
            self.call.transition_after(
                lag,
                &object.path,
                &[Status::Terminating, Status::Terminated],
            );
        } else {
            objects::remove(self.call.account, &object.path);
            object.status = Status::Terminated;
        }
        self.answer(self.operation.answer(), Some(kind), object, false, false)
    }

    fn writable(&mut self) -> Outcome<Object> {
        self.place.check(self.call.account, usize::MAX)?;
        let object = self.place.load(self.call);
        if self.call.config.readings.refuse_in_transition && object.status.is_transitional() {
            return Err(Reply::error(409, "_", "It is busy, try again in a moment!"));
        }
        Ok(object)
    }

    fn answer(
        &mut self,
        answer: &Answer,
        kind: Option<&Kind>,
        mut object: Object,
        shows_secrets: bool,
        fails: bool,
    ) -> Outcome {
        if let Some(kind) = kind.filter(|kind| is_list_of(kind, &answer.schema)) {
            let depth = kind
                .template
                .matches("{}")
                .count()
                .min(self.place.steps.len());
            return answers::list(
                self.api,
                self.call,
                self.operation,
                kind,
                &self.place,
                depth,
            );
        }
        if let Some(saved) = objects::at(self.call.account, &object.path) {
            object.status = saved.status.clone();
        }
        let mut view = if shows_secrets {
            object.fields.clone()
        } else {
            Fields::new()
        };
        view.extend(answers::view(kind, &object));
        if self
            .api
            .operation("GET", &self.operation.template)
            .is_some()
            && self.call.created.is_none()
            && !self.operation.tail().is_empty()
        {
            view = changes::below(self.api, self.operation, kind, &object, view);
        }
        jobs::start(self, &answer.schema, &object, &mut view, fails);
        let view = answers::enveloped(kind, &answer.schema, view);
        let filler = answers::filler(self.call, &self.api.settable, &object);
        Ok(answers::one(self.operation, answer, &filler, view))
    }
}

/// Some writes answer with the whole collection.
fn is_list_of(kind: &Kind, answer: &Value) -> bool {
    kind.origin == Origin::Stored && schema::is_array(answer) && kind.describes(&answer["items"])
}

/// An id stays, even where it is a name that a request gave.
fn keep_id(kind: &Kind, object: &mut Object) -> Outcome<()> {
    let wanted = object
        .fields
        .get(&kind.key)
        .map(spelling)
        .unwrap_or_default();
    if wanted.is_empty() {
        object
            .fields
            .insert(kind.key.clone(), object.id.as_str().into());
    } else if wanted != object.id {
        return Err(Reply::error(
            400,
            &kind.key,
            "It names the object, and cannot change!",
        ));
    }
    Ok(())
}
