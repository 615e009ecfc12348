//! Finds the attributes, and pairs each with its fields in responses and requests.

use serde_json::Value as Json;

use super::{Inference, first_segment};
use crate::api::Operation;
use crate::mistakes::nearest;
use crate::model::Role;
use crate::overrides::{self, Mode, Step, TypeName};
use crate::shape::{Form, Shape};
use crate::yaml::Place;

/// An attribute before its flags are decided.
#[derive(Clone)]
pub struct Draft<'a> {
    pub name: String,
    pub keys: overrides::Attribute,
    pub place: Place<'a>,
    pub fields: Vec<String>,
    pub response: Option<Shape>,
    pub request: Option<Shape>,
    pub in_create: bool,
    pub in_update: bool,
    pub required: bool,
}

impl<'a> Draft<'a> {
    pub fn new(name: &str, keys: overrides::Attribute, place: Place<'a>) -> Self {
        let fields = keys.field.as_ref().map(|fields| fields.as_slice().to_vec());
        Self {
            name: name.to_owned(),
            fields: fields.unwrap_or_else(|| vec![name.to_owned()]),
            keys,
            place,
            response: None,
            request: None,
            in_create: false,
            in_update: false,
            required: false,
        }
    }

    pub fn secondary_read(&self) -> Option<(&str, Place<'a>)> {
        let from = self
            .keys
            .from
            .as_deref()
            .map(|from| (from, self.place.at("from")));
        from.or(self
            .keys
            .once
            .as_deref()
            .map(|once| (once, self.place.at("once"))))
    }

    pub fn claims(&self, field: &str) -> bool {
        self.fields.iter().any(|own| first_segment(own) == field)
    }

    /// Reports an attribute that has neither a field nor a type of its own.
    pub fn check_paired(&self, objects: &[&Shape]) {
        let is_paired = self.response.is_some() || self.request.is_some();
        let has_own_type = self.keys.ty.is_some() || !self.keys.attributes.is_empty();
        if is_paired || has_own_type && self.keys.field.is_none() {
            return;
        }
        let known = |field: &&String| objects.iter().any(|object| object.find(field).is_some());
        let field = self
            .fields
            .iter()
            .find(|field| !known(field))
            .unwrap_or(&self.name);
        let valid = objects
            .iter()
            .flat_map(|object| object.fields())
            .map(|(name, _)| name);
        self.place.at("field").mistake(format!(
            "the attribute `{}` needs the field `{field}`, which the document lacks here{}",
            self.name,
            nearest(field, valid),
        ));
    }
}

/// When a step runs, in the order of the override's keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Prepare,
    Create,
    Update,
    Delete,
    Run,
}

impl<'a> Inference<'a> {
    pub fn step_keys(&self, phase: Phase) -> Vec<(Step, Place<'a>)> {
        let (key, steps) = match phase {
            Phase::Prepare => ("prepare", &self.keys.prepare),
            Phase::Create => ("create", &self.keys.create),
            Phase::Update => ("update", &self.keys.update),
            Phase::Delete => ("delete", &self.keys.delete),
            Phase::Run => ("run", &self.keys.run),
        };
        let steps = steps.as_slice().iter().enumerate();
        steps
            .map(|(index, step)| (step.expanded(), self.place.at(key).nth(index)))
            .collect()
    }

    pub fn draft_attributes(&mut self) {
        self.draft_declared();
        self.draft_from_responses();
        if self.role == Role::Query {
            self.draft_from_parameters();
        }
        for phase in [Phase::Prepare, Phase::Create, Phase::Update, Phase::Run] {
            for (step, place) in self.step_keys(phase) {
                if let Some(operation) = self.operation(&step.operation, &place.at("operation")) {
                    self.pair_request(operation, &step, phase, &place);
                }
            }
        }
        let requests = self.used.borrow();
        let requests = requests
            .iter()
            .filter_map(|id| self.api.operations[id].body.as_ref());
        let objects: Vec<_> = requests.chain([&self.object]).collect();
        // A secondary read has reported its own missing field.
        for draft in self
            .drafts
            .values()
            .filter(|draft| draft.secondary_read().is_none())
        {
            draft.check_paired(&objects);
        }
    }

    fn add(&mut self, draft: Draft<'a>) -> &mut Draft<'a> {
        self.drafts.entry(draft.name.clone()).or_insert(draft)
    }

    fn draft_declared(&mut self) {
        if self.role == Role::Resource {
            let field = self.keys.id.clone().map(overrides::OneOrMany::One);
            let keys = overrides::Attribute {
                mode: Some(Mode::Computed),
                field,
                ..local(TypeName::String, format!("The id of the {}.", self.noun()))
            };
            let mut draft = Draft::new("id", keys, self.place.at("id"));
            draft.response = self
                .keys
                .id
                .as_ref()
                .and_then(|id| self.object.field(id))
                .cloned();
            self.add(draft);
        }
        for (name, keys) in &self.keys.attributes {
            let mut draft = Draft::new(name, keys.expanded(), self.place.at("attributes").at(name));
            self.find_response(&mut draft);
            if self.drafts.contains_key(name) {
                draft
                    .place
                    .mistake("the attribute `id` comes from the `id` key");
            }
            self.add(draft);
        }
        if let (Some(parent), Some((_, model))) = (&self.keys.parent, self.parent) {
            let what = model.id_from.as_deref().unwrap_or("id");
            let description = format!("The {what} of the {}.", model.noun);
            let place = self.place.at("parent");
            let draft = self.add(Draft::new(&parent.attribute, Default::default(), place));
            draft.keys.ty = Some(TypeName::String);
            draft.keys.mode = Some(Mode::Required);
            draft.keys.replace = Some(overrides::Replace::Always(true));
            draft.keys.description.get_or_insert(description);
        }
    }

    fn find_response(&self, draft: &mut Draft) {
        let Some((id, place)) = draft.secondary_read() else {
            let shapes: Option<Vec<_>> = draft
                .fields
                .iter()
                .map(|field| self.object.find(field))
                .collect();
            draft.response = shapes.and_then(|shapes| shapes.first().copied().cloned());
            return;
        };
        let Some(operation) = self.operation(id, &place) else {
            return;
        };
        let owner = format!("`{id}`'s answer");
        if draft.keys.field.is_none() && !matches!(operation.answer.form, Form::Object(_)) {
            draft.fields.clear();
        }
        let field = draft.fields.first().map_or("", String::as_str);
        draft.response = operation
            .answer
            .require(field, &owner, &draft.place.at("field"))
            .cloned();
    }

    fn draft_from_responses(&mut self) {
        let mut sources = vec![(self.object.clone(), None)];
        if let Some(once) = &self.keys.read.once
            && let Some((_, _, shape)) = self.reading(once, &self.place.at("read").at("once"))
        {
            sources.push((shape.clone(), Some(once.clone())));
            for draft in self.drafts.values_mut() {
                let shown = draft.fields.first().and_then(|field| shape.find(field));
                if shown.is_some() && draft.response.is_none() && draft.secondary_read().is_none() {
                    draft.response = shown.cloned();
                    draft.keys.once = Some(once.clone());
                }
            }
        }
        let names = || {
            sources
                .iter()
                .flat_map(|(shape, _)| shape.fields())
                .map(|(name, _)| name)
        };
        for (index, field) in self.keys.ignore.iter().enumerate() {
            if !names().any(|name| name == field) {
                self.place.at("ignore").at(index).unknown::<(), _>(
                    "response field",
                    field,
                    names(),
                );
            }
        }
        // A setting that is read from its parent's object has no claim to the other fields.
        if self.parent.is_some_and(|(parent, _)| {
            parent.read.list.is_some() && parent.read.list == self.keys.read.list
        }) {
            return;
        }
        for (shape, once) in sources {
            for (field, response) in shape.fields() {
                self.draft_response_field(field, response, once.as_ref());
            }
        }
    }

    fn draft_response_field(&mut self, field: &str, response: &Shape, once: Option<&String>) {
        let claims = |draft: &Draft| {
            let same_answer = draft
                .secondary_read()
                .is_none_or(|(id, _)| once.is_some_and(|once| once == id));
            same_answer && draft.claims(field)
        };
        if self.drafts.values().any(claims)
            || self.keys.ignore.iter().any(|one| one == field)
            || self.is_kind_field(field)
        {
            return;
        }
        if let Some(draft) = self.drafts.get(field) {
            let remedy = "give it another name here, or add it to `ignore`";
            draft.place.mistake(format!(
                "the response field `{field}` has this attribute's name; {remedy}"
            ));
        }
        let keys = overrides::Attribute {
            once: once.cloned(),
            ..Default::default()
        };
        self.add(Draft::new(field, keys, self.place.at("read")))
            .response = Some(response.clone());
    }

    fn draft_from_parameters(&mut self) {
        let Some((reference, place)) = self.main_read() else {
            return;
        };
        for parameter in self.api.operations[first_segment(reference)].own_parameters() {
            if !self.is_parent_parameter(&parameter.name)
                && !self.keys.send.contains_key(&parameter.name)
            {
                self.pair_field(&parameter.name, &parameter.shape, Phase::Run, &place);
            }
        }
    }

    fn pair_request(
        &mut self,
        operation: &Operation,
        step: &Step,
        phase: Phase,
        place: &Place<'a>,
    ) {
        for (field, shape) in operation.request_fields() {
            match self.sent(field, Some(step)) {
                Some(Json::String(name)) if !name.contains('.') => {
                    self.mark(&name, Some(shape), phase)
                }
                Some(Json::String(path)) => self.mark(first_segment(&path), None, phase),
                Some(Json::Object(call)) => {
                    let inputs = call.values().filter_map(Json::as_array).flatten();
                    for input in inputs.filter_map(Json::as_str) {
                        // A function that passes an attribute of the field's name on keeps its constraints.
                        self.mark(
                            first_segment(input),
                            Some(shape).filter(|_| input == field),
                            phase,
                        );
                    }
                }
                Some(_) => {}
                None if self.is_kind_field(field) || self.kept_names().contains(field) => {}
                None => self.pair_field(field, shape, phase, place),
            }
        }
    }

    fn pair_field(&mut self, field: &str, shape: &Shape, phase: Phase, place: &Place<'a>) {
        let mut names: Vec<_> = self
            .paired(field)
            .iter()
            .map(|draft| draft.name.clone())
            .collect();
        if names.is_empty() {
            if self.keys.ignore.iter().any(|ignored| ignored == field) {
                let cause = format!(
                    "the request has the ignored field `{field}`, and leaving it out would erase it"
                );
                place.mistake(format!(
                    "{cause}; stop ignoring it, or give it under `send`"
                ));
            }
            names.push(
                self.add(Draft::new(field, Default::default(), place.clone()))
                    .name
                    .clone(),
            );
        }
        for name in names {
            let is_whole = self.drafts[&name].fields.len() <= 1;
            self.mark(&name, Some(shape).filter(|_| is_whole), phase);
        }
    }

    fn mark(&mut self, name: &str, shape: Option<&Shape>, phase: Phase) {
        let is_first_write = phase != Phase::Update || self.keys.create.as_slice().is_empty();
        if let Some(draft) = self.drafts.get_mut(name).filter(|_| name != "id") {
            draft.in_update |= phase == Phase::Update;
            draft.in_create |= phase != Phase::Update;
            draft.required |= is_first_write && shape.is_some_and(|shape| shape.required);
            draft.request = draft.request.take().or(shape.cloned());
        }
    }

    /// The attributes that supply a request's field: by their `field`, else by their name.
    pub fn paired(&self, field: &str) -> Vec<&Draft<'a>> {
        let drafts = || self.drafts.values().filter(|draft| draft.name != "id");
        let by_field: Vec<_> = drafts()
            .filter(|draft| draft.fields.iter().any(|own| own == field))
            .collect();
        if by_field.is_empty() {
            drafts().filter(|draft| draft.name == field).collect()
        } else {
            by_field
        }
    }

    pub fn sent(&self, field: &str, step: Option<&Step>) -> Option<Json> {
        step.and_then(|step| step.send.get(field))
            .or(self.keys.send.get(field))
            .cloned()
    }

    pub fn is_kind_field(&self, field: &str) -> bool {
        self.keys
            .kinds
            .as_ref()
            .is_some_and(|kinds| kinds.field.as_deref() == Some(field))
    }

    /// Whether a parameter is the one that takes the id in the parent's own GET.
    pub fn is_parent_parameter(&self, name: &str) -> bool {
        let get = self.parent.and_then(|(_, parent)| parent.get.as_ref());
        get.is_some_and(|get| {
            get.parameters
                .iter()
                .any(|(parameter, _)| parameter == name)
        })
    }

    /// The names under which steps and jobs keep parts of answers.
    pub fn kept_names(&self) -> Vec<String> {
        let phases = [Phase::Prepare, Phase::Create, Phase::Update, Phase::Run];
        let steps = phases.into_iter().flat_map(|phase| self.step_keys(phase));
        let jobs = self
            .keys
            .jobs
            .values()
            .flat_map(|job| job.id.keys().cloned());
        steps
            .flat_map(|(step, _)| step.keep.into_keys())
            .chain(jobs)
            .collect()
    }
}

/// The keys of an optional argument that the API knows nothing of.
pub fn local(ty: TypeName, description: String) -> overrides::Attribute {
    overrides::Attribute {
        ty: Some(ty),
        mode: Some(Mode::Optional),
        description: Some(description),
        ..Default::default()
    }
}
