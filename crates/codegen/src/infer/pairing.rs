//! Pairs the fields and parameters of requests with attributes.

use serde_json::Value as Json;

use super::drafts::{Draft, Phase};
use super::{Inference, first_segment};
use crate::api::Operation;
use crate::overrides::Step;
use crate::shape::Shape;
use crate::yaml::Place;

impl<'a> Inference<'a> {
    pub fn draft_from_parameters(&mut self) {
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

    pub fn pair_request(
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
            let draft = self.draft_request_field(field, place);
            names.push(self.add(draft).name.clone());
        }
        for name in names {
            let is_whole = self.drafts[&name].fields.len() <= 1;
            self.mark(&name, Some(shape).filter(|_| is_whole), phase);
        }
    }

    /// An update erases a field unless it sends the value last read, so any answer that shows it counts.
    fn draft_request_field(&self, field: &str, place: &Place<'a>) -> Draft<'a> {
        let mut draft = Draft::new(field, Default::default(), place.clone());
        let further = self
            .drafts
            .values()
            .filter_map(|other| other.keys.from.as_ref());
        let further =
            further.filter_map(|id| Some((Some(id), &self.api.operations.get(id)?.answer)));
        let mut answers = [(None, &self.object)].into_iter().chain(further);
        if let Some((from, shape)) =
            answers.find_map(|(from, answer)| Some((from, answer.field(field)?)))
        {
            (draft.keys.from, draft.response) = (from.cloned(), Some(shape.clone()));
        }
        draft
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
