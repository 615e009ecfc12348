//! Finds the attributes, and the fields of answers that show them.

use heck::ToTitleCase;

use super::{Inference, first_segment};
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
    /// Whether `place` is the attribute's own entry, not what gave rise to it.
    pub is_declared: bool,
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
            is_declared: false,
            response: None,
            request: None,
            in_create: false,
            in_update: false,
            required: false,
        }
    }

    /// The entries of the `attributes` key at `owner`.
    pub fn declared(attributes: &overrides::Attributes, owner: &Place<'a>) -> Vec<Self> {
        let declare = |(name, keys): (&String, &overrides::Short<overrides::Attribute>)| Self {
            is_declared: true,
            ..Self::new(name, keys.expanded(), owner.at("attributes").at(name))
        };
        attributes.iter().map(declare).collect()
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

    pub fn is_only_sent(&self) -> bool {
        self.request.is_some() && self.response.is_none() && self.secondary_read().is_none()
    }

    pub fn claims(&self, field: &str) -> bool {
        self.fields.iter().any(|own| first_segment(own) == field)
    }

    /// Reports an attribute that has neither a field nor a type of its own. A field that another
    /// attribute has taken is not suggested.
    pub fn check_paired(&self, objects: &[&Shape], is_taken: impl Fn(&str) -> bool) {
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
            nearest(field, valid.filter(|name| !is_taken(name))),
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
                match self.operation(&step.operation, &place.at("operation")) {
                    Some(operation) => self.pair_request(operation, &step, phase, &place),
                    None => self.lacks_operation.set(true),
                }
            }
        }
        if self.lacks_operation.get() {
            return;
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
            draft.check_paired(&objects, |field| {
                self.drafts
                    .values()
                    .any(|other| other.is_declared && other.claims(field))
            });
        }
    }

    pub fn add(&mut self, draft: Draft<'a>) -> &mut Draft<'a> {
        self.drafts.entry(draft.name.clone()).or_insert(draft)
    }

    fn draft_declared(&mut self) {
        if self.role == Role::Resource {
            let field = self.keys.id.clone().map(overrides::OneOrMany::One);
            let description = match (&self.keys.id, &self.keys.parent) {
                (None, Some(parent)) => format!("The same as `{}`.", parent.attribute),
                _ => format!("ID of the {}.", self.noun()),
            };
            let keys = overrides::Attribute {
                mode: Some(Mode::Computed),
                field,
                ..local(TypeName::String, description)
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
        for mut draft in Draft::declared(&self.keys.attributes, &self.place) {
            self.find_response(&mut draft);
            if self.drafts.contains_key(&draft.name) {
                draft
                    .place
                    .mistake("the attribute `id` comes from the `id` key");
            }
            self.add(draft);
        }
        if let (Some(parent), Some((_, model))) = (&self.keys.parent, self.parent) {
            let what = model
                .id_from
                .as_ref()
                .map_or_else(|| "ID".to_owned(), |name| name.to_title_case());
            let description = format!("{what} of the {}.", model.noun);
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
        if let Some(once) = &self.keys.read.once {
            let Some((_, _, shape)) = self.reading(once, &self.place.at("read").at("once")) else {
                return self.lacks_operation.set(true);
            };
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
