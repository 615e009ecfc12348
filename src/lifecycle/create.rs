//! Creates an object. Its id enters state the moment it is known, whatever fails next.

use tfplugin::Value;

use super::Run;
use crate::fault::Fault;
use crate::planning::due_steps;
use crate::session::Freshness;
use crate::spec::{Attribute, ID, Origin, PAUSED, Step};
use crate::values::inputs::Context;
use crate::values::{condition, is_zero, request, response, same, text, walk, without_unknowns};

impl Run<'_> {
    pub(super) async fn create(&mut self) -> Result<(), Fault> {
        self.choose_initial_values().await?;
        if self.resource.adopt.is_some() {
            // Identical creates share a place, so `create_once` leaves it before any wait.
            return self.make().await;
        }
        let mut last_made = self.occupy_place().await?;
        let outcome = self.make().await;
        self.note_if_made(&mut last_made);
        outcome
    }

    async fn make(&mut self) -> Result<(), Fault> {
        let Some(step) = condition::first_step(self.resource.create, &self.wanted) else {
            return self.create_by_updating().await;
        };
        for step in self.resource.prepare {
            if condition::is_met(step.when, &self.wanted) {
                self.prepare(step).await?;
            }
        }
        let answer = match &self.resource.adopt {
            Some(adopt) => self.create_once(step, adopt).await?,
            None => {
                let answer = self.send(step).await?;
                self.enter_state(&self.given_id());
                Some(answer)
            }
        };
        self.take_answer(step, answer.as_ref())?;
        self.failure = format!("Can't finish creating {}", self.mention());
        self.join_others().await?;
        if let Some(job) = &step.follow {
            self.follow(job, &[], answer.as_ref()).await?;
        }
        self.await_ready().await?;
        if self.object.is_none() {
            self.poll_present(&mut self.watch()).await?;
        }
        let remaining = self.remaining_steps(step);
        self.converge(&remaining).await
    }

    /// Fills in the arguments that are chosen at creation.
    pub(super) async fn choose_initial_values(&mut self) -> Result<(), Fault> {
        for attribute in self.resource.attributes {
            let is_open = self.wanted.get(attribute.name).is_unknown()
                && self.resource.takes_initial(attribute, &self.wanted);
            if let Some(initial) = attribute.initial.as_ref().filter(|_| is_open) {
                let value = self
                    .reader
                    .require(self.context(), |context| context.evaluate(initial))
                    .await?;
                self.wanted.set(attribute.name, value);
            }
        }
        Ok(())
    }

    pub(super) fn given_id(&self) -> String {
        let id = self
            .resource
            .id_from
            .and_then(|name| request::attribute(name, self.context()).ok());
        text(&id.unwrap_or_default())
    }

    /// From here on the object is in the returned state.
    pub(super) fn enter_state(&mut self, id: &str) {
        self.reader.session.claim(self.resource, id);
        self.wanted.set(ID, id.into());
        self.state = self.wanted.clone();
        if self.resource.pause.is_some() {
            self.state.set(PAUSED, false.into());
        }
    }

    /// A setting has no create: writing it is what makes it exist.
    async fn create_by_updating(&mut self) -> Result<(), Fault> {
        self.wanted.set(ID, self.given_id().into());
        let earlier = self
            .reader
            .look(&self.wanted, Freshness::Recent)
            .await?
            .object;
        if matches!(earlier, Ok(Some(_))) {
            let summary = format!("Overwriting {}", self.mention());
            self.warn(
                summary,
                "It existed before this resource did, and destroying the resource will remove it.",
            );
        }
        let steps = self
            .resource
            .update
            .iter()
            .filter(|step| condition::is_met(step.when, &self.wanted));
        self.converge(&steps.collect::<Vec<_>>()).await
    }

    /// Takes what only the create's answer gives. There is none after an adoption.
    fn take_answer(&mut self, step: &'static Step, answer: Option<&Value>) -> Result<(), Fault> {
        for attribute in self
            .resource
            .attributes
            .iter()
            .filter(|one| matches!(one.origin, Origin::CreateAnswer))
        {
            let value =
                response::from_api(attribute, answer.unwrap_or(&Value::Null), self.context());
            if value.is_null() && attribute.sensitive {
                let (noun, name) = (self.resource.noun, attribute.name);
                return Err(Fault::Because(format!(
                    "The {noun} was created, but the answer with its `{name}` was lost, and the API shows that only once."
                )));
            }
            self.wanted.set(attribute.name, value.clone());
            self.state.set(attribute.name, value);
        }
        let Some(answer) = answer else {
            return Ok(());
        };
        // Without a GET of its own, only a list can show that the object exists: wait for one.
        if let Some(path) = step.object.filter(|_| self.resource.get.is_some()) {
            self.note(Some(&walk(answer, path)));
        }
        self.keep_from(step, answer)
    }

    /// The update steps for the arguments that the create could not take.
    fn remaining_steps(&self, create: &Step) -> Vec<&'static Step> {
        let covered = self.resource.covered_by(create);
        let shown = self.shown(self.object.as_ref().unwrap_or(&Value::Null));
        let is_applied = |attribute: &Attribute| {
            let (name, wanted) = (attribute.name, self.wanted.get(attribute.name));
            match attribute.origin {
                _ if covered.contains(&name) || wanted.is_unknown() => true,
                Origin::Object => same(
                    attribute,
                    wanted,
                    shown.get(name),
                    Context::of(self.resource, &shown),
                ),
                _ => is_zero(wanted),
            }
        };
        let wanted = without_unknowns(&self.wanted);
        let mut present = wanted.clone();
        for attribute in self
            .resource
            .attributes
            .iter()
            .filter(|attribute| !is_applied(attribute))
        {
            present.set(attribute.name, Value::Unknown);
        }
        due_steps(
            Context::of(self.resource, &wanted).changing(&present, self.config),
            &self.private,
        )
    }
}
