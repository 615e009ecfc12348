//! Resolves the names that an override uses for values: attributes, answers and functions.

use serde::Deserialize;
use serde_json::Value as Json;

use super::drafts::Draft;
use super::{Inference, first_segment, fit};
use crate::api::{ApiParameter, Operation};
use crate::functions::Purpose;
use crate::model::{Call, Condition, Endpoint, Input, Role};
use crate::overrides::{self, Step};
use crate::shape::Shape;
use crate::yaml::Place;

impl<'a> Inference<'a> {
    /// The names that a condition or a function can refer to.
    pub fn visible_names(&self) -> Vec<&str> {
        let own = self.drafts.keys().map(String::as_str);
        let paused = self.keys.pause.as_ref().map(|_| "paused");
        let subject = self.parent.filter(|_| self.role == Role::Action);
        let subject = subject
            .into_iter()
            .flat_map(|(_, parent)| &parent.attributes);
        own.chain(paused)
            .chain(subject.map(|attribute| &*attribute.name))
            .collect()
    }

    pub fn names(&self, names: &[String], valid: &[&str], place: &Place) -> Vec<String> {
        let unknown = names
            .iter()
            .enumerate()
            .filter(|(_, name)| !valid.contains(&name.as_str()));
        for (index, name) in unknown.filter(|_| !self.lacks_operation.get()) {
            place.nth(index).unknown::<(), _>("attribute", name, valid);
        }
        names.to_vec()
    }

    /// The values are checked for those of the `valid` names that are among the `drafts`.
    pub fn condition<'d>(
        &self,
        condition: &overrides::Condition,
        valid: &[&str],
        drafts: impl IntoIterator<Item = &'d Draft<'d>> + Clone,
        place: &Place,
    ) -> Condition {
        let clause = |(name, allowed): (&String, &Json)| {
            self.names(std::slice::from_ref(name), valid, &place.at(name));
            let allowed = allowed
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![allowed.clone()]);
            let draft = drafts.clone().into_iter().find(|draft| draft.name == *name);
            if let Some(draft) = draft.filter(|_| !self.lacks_operation.get()) {
                fit::check_allowed(&allowed, draft, &place.at(name));
            }
            (name.clone(), allowed)
        };
        condition.iter().map(clause).collect()
    }

    pub fn checks(&self, checks: &[overrides::Call], place: &Place) -> Vec<Call> {
        let checks = checks.iter().enumerate();
        checks
            .filter_map(|(index, check)| self.call(check, Purpose::Check, &place.at(index)))
            .collect()
    }

    pub fn call(&self, call: &overrides::Call, purpose: Purpose, place: &Place) -> Option<Call> {
        let (name, inputs) = match call {
            overrides::Call::Name(name) => (name, &[][..]),
            overrides::Call::WithInputs(calls) => match calls.iter().collect::<Vec<_>>()[..] {
                [(name, inputs)] => (name, &inputs[..]),
                _ => return not_a_call(place),
            },
        };
        let resolved = inputs.iter().enumerate();
        let resolved: Vec<_> = resolved
            .filter_map(|(index, input)| self.input(input, &place.at(name).at(index)))
            .collect();
        let Some(function) = self
            .functions
            .with(purpose)
            .find(|function| function.name == *name)
        else {
            let valid = self.functions.with(purpose).map(|function| &function.name);
            return place.unknown(&format!("named {purpose:?}").to_lowercase(), name, valid);
        };
        if function.inputs.len() != inputs.len() {
            let (wanted, found) = (function.inputs.join(", "), inputs.len());
            place.mistake(format!(
                "`{name}` takes [{wanted}], and is given {found} inputs"
            ));
        }
        Some(Call {
            module: function.module.clone(),
            name: name.clone(),
            purpose,
            inputs: resolved,
        })
    }

    /// An attribute, a kept name, or a path into the answer of a GET.
    fn input(&self, reference: &str, place: &Place) -> Option<Input> {
        let head = first_segment(reference);
        let kept = self.kept_names();
        let mut valid = self.visible_names();
        valid.extend(kept.iter().map(String::as_str));
        if valid.contains(&head) {
            self.check_nested_name(reference, place);
            return Some(Input::Attribute(reference.to_owned()));
        }
        if !self.api.operations.contains_key(head) {
            if self.lacks_operation.get() {
                return None;
            }
            valid.extend(self.api.operations.keys().map(String::as_str));
            return place.unknown("attribute or operation", head, valid);
        }
        if self.resolving.borrow().iter().any(|id| id == head) {
            place.mistake(format!(
                "a parameter of `{head}` cannot come from its own answer"
            ));
            return None;
        }
        self.resolving.borrow_mut().push(head.to_owned());
        let endpoint = self.read_endpoint(reference, place);
        self.resolving.borrow_mut().pop();
        endpoint.map(Input::Fact)
    }

    fn check_nested_name(&self, reference: &str, place: &Place) {
        let Some((draft, inner)) = reference
            .split_once('.')
            .and_then(|(head, inner)| Some((self.drafts.get(head)?, inner)))
        else {
            return;
        };
        let documented = draft
            .response
            .iter()
            .flat_map(|shape| shape.fields())
            .map(|(name, _)| name);
        let valid: Vec<_> = draft
            .keys
            .attributes
            .keys()
            .chain(documented)
            .map(String::as_str)
            .collect();
        self.names(&[first_segment(inner).to_owned()], &valid, place);
    }

    /// A `default` or an `initial`: a named function or a constant.
    pub fn value(&self, value: &Json, place: &Place) -> Option<Input> {
        if !value.is_object() {
            return Some(Input::Literal(value.clone()));
        }
        if let Some(literal) = value.get("literal") {
            return Some(Input::Literal(literal.clone()));
        }
        let call = overrides::Call::deserialize(value)
            .ok()
            .or_else(|| not_a_call(place))?;
        self.call(&call, Purpose::Derivation, place)
            .map(Input::Function)
    }

    /// An entry of `send`. `None` leaves the field out.
    pub fn sent_input(
        &self,
        field: &str,
        shape: &Shape,
        step: Option<(&Step, &Place)>,
    ) -> Option<Input> {
        let owner = step
            .filter(|(step, _)| step.send.contains_key(field))
            .map_or(&self.place, |(_, place)| place);
        let place = owner.at("send").at(field);
        match self.sent(field, step.map(|(step, _)| step))? {
            Json::Null => None,
            Json::String(reference) => self.input(&reference, &place),
            other => {
                fit::check_against(&other, shape, field, &place);
                self.value(&other, &place)
            }
        }
    }

    pub fn read_endpoint(&self, reference: &str, place: &Place) -> Option<Endpoint> {
        let (operation, path, _) = self.reading(reference, place)?;
        let lists = self
            .all
            .iter()
            .filter_map(|file| file.keys.as_ref()?.read.list.as_deref());
        let is_managed = lists.map(first_segment).any(|list| list == operation.id);
        Some(Endpoint {
            path: path.to_owned(),
            lasting: operation.parameters.is_empty() && !is_managed && self.role != Role::Query,
            ..self.endpoint(operation, None, place)
        })
    }

    pub fn endpoint(&self, operation: &Operation, step: Option<&Step>, place: &Place) -> Endpoint {
        let bind = |parameter: &ApiParameter| {
            Some((
                parameter.name.clone(),
                self.parameter(parameter, step, place)?,
            ))
        };
        Endpoint {
            operation: operation.constant(),
            parameters: operation.own_parameters().filter_map(bind).collect(),
            ..Endpoint::default()
        }
    }

    fn parameter(
        &self,
        parameter: &ApiParameter,
        step: Option<&Step>,
        place: &Place,
    ) -> Option<Input> {
        let name = &parameter.name;
        if self.sent(name, step).is_some() {
            return self.sent_input(name, &parameter.shape, step.map(|step| (step, place)));
        }
        let attribute = if self.kept_names().contains(name) {
            name
        } else if let Some(parent) = self
            .keys
            .parent
            .as_ref()
            .filter(|_| self.is_parent_parameter(name))
        {
            &parent.attribute
        } else if let Some(draft) = self
            .paired(name)
            .first()
            .filter(|_| self.keys.id.as_ref() != Some(name))
        {
            &draft.name
        } else if !parameter.shape.required {
            return None;
        } else if self.keys.id.is_some() && (parameter.in_path || name == "id") {
            "id"
        } else {
            place.mistake(format!(
                "nothing supplies the parameter `{name}`; give it under `send`"
            ));
            return None;
        };
        Some(Input::Attribute(attribute.to_owned()))
    }
}

fn not_a_call<T>(place: &Place) -> Option<T> {
    place.mistake("write a named function as `{ name: [inputs] }`");
    None
}
