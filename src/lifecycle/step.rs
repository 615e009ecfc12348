//! One step of an update: sent until it has landed, recorded in state, and waited for.

use std::time::Duration;

use tfplugin::Value;

use super::send::Attempts;
use super::watch::GRACE;
use super::{Run, payload};
use crate::api::ApiError;
use crate::fault::Fault;
use crate::spec::{Attribute, Origin, Step};
use crate::values::inputs::Context;
use crate::values::{condition, is_zero, remember_secret, response, same, text, walk};

/// What the gateway gave up on may still be running.
const BEFORE_READING_BACK: Duration = Duration::from_secs(1);

impl Run<'_> {
    pub(super) async fn perform(
        &mut self,
        step: &'static Step,
        restarts: bool,
    ) -> Result<(), Fault> {
        if !self.prior.is_null() || !self.state.is_null() {
            let changed = self
                .resource
                .attributes_named(step.attributes)
                .filter(|one| self.context().changes(one));
            let names: Vec<_> = changed
                .filter(|one| !is_zero(self.wanted.get(one.name)) || !self.prior.is_null())
                .map(|one| one.name)
                .collect();
            self.begin(&if names.is_empty() {
                "update".to_owned()
            } else {
                format!("set `{}` of", names.join("`, `"))
            });
        }
        match &step.follow {
            Some(job) => self.perform_with_job(step, job).await?,
            None if step.upload.is_some() => {
                self.upload(step).await?;
                self.record(step.attributes);
            }
            None => {
                let answer = self.send_until_it_lands(step, step.attributes).await?;
                self.record(step.attributes);
                self.leave_to_later_jobs(step);
                if let Some(answer) = answer {
                    self.keep_from(step, &answer)?;
                    self.note(
                        step.object
                            .map(|path| walk(&answer, path))
                            .as_deref()
                            .filter(|object| self.is_whole(object)),
                    );
                }
            }
        }
        if restarts {
            self.await_restart(step.attributes).await
        } else if step.follow.is_some() {
            self.await_ready().await
        } else {
            Ok(())
        }
    }

    fn is_whole(&self, object: &Value) -> bool {
        self.resource.list.is_none() || self.resource.id_of(object) == self.id()
    }

    /// For a write that starts work: a second one could start it twice.
    pub(super) async fn send_once(&mut self, step: &'static Step) -> Result<Value, Fault> {
        self.send(step).await.map_err(|fault| match fault {
            Fault::Api(error) if error.may_have_run() => Fault::Because(format!(
                "{error}\nThe request may have run, so it was not sent again. Look in the dashboard before you repeat it."
            )),
            other => other,
        })
    }

    /// For a write that changes nothing which outlasts it, and whose answer is needed.
    pub(super) async fn send_freely(&mut self, step: &'static Step) -> Result<Value, Fault> {
        let mut attempts = Attempts::default();
        loop {
            match self.send(step).await {
                Err(Fault::Api(error))
                    if error.may_have_run() && attempts.try_again_after(&error) =>
                {
                    self.reader.sleep(BEFORE_READING_BACK).await?;
                }
                other => return other,
            }
        }
    }

    pub(super) async fn prepare(&mut self, step: &'static Step) -> Result<(), Fault> {
        let answer = self.send_freely(step).await?;
        self.keep_from(step, &answer)?;
        match &step.follow {
            Some(job) => self.follow(job, &[], Some(&answer)).await.map(drop),
            None => Ok(()),
        }
    }

    /// After an unclear answer, reads back, and sends again only if the write did not land.
    /// There is no answer if it did.
    pub(super) async fn send_until_it_lands(
        &mut self,
        step: &'static Step,
        attributes: &[&str],
    ) -> Result<Option<Value>, Fault> {
        let mut attempts = Attempts::default();
        loop {
            let error = match self.send(step).await {
                Ok(answer) => return Ok(Some(answer)),
                // A refusal of a repeat may only mean that the first attempt landed late.
                Err(Fault::Api(error)) if error.may_have_run() || attempts.is_repeat() => error,
                Err(fault) => return Err(fault),
            };
            match self.has_landed(step, attributes).await {
                Ok(true) => return Ok(None),
                Ok(false) if error.may_have_run() && attempts.try_again_after(&error) => {}
                Ok(false) => return Err(error.into()),
                Err(fault) => return Err(unconfirmed(&error, &fault)),
            }
        }
    }

    async fn has_landed(&mut self, step: &Step, attributes: &[&str]) -> Result<bool, Fault> {
        let (watch, mut backoff) = (self.watch(), super::watch::Backoff::default());
        loop {
            self.reader.sleep(backoff.next()).await?;
            let object = match self.reader.peek(&self.wanted).await {
                Ok(Some(object)) => object,
                Ok(None) => return Ok(false),
                Err(fault) if fault.ends_everything() || watch.elapsed() > GRACE * 4 => {
                    return Err(fault);
                }
                Err(_) => continue,
            };
            let hidden = self.not_shown(&mut self.shown(&object), attributes).await?;
            // A restart under way shows its new value only at its end.
            if !hidden.is_empty() && step.restarts && !self.is_settled(&object) {
                continue;
            }
            let is_changed = |one: &Attribute| {
                self.prior.is_null()
                    || self.context().changes(one)
                    || self.private.unfinished.contains(one.name)
            };
            let is_invisible = |one: &Attribute| {
                !one.is_readable() && is_changed(one) && !is_zero(self.wanted.get(one.name))
            };
            return Ok(
                hidden.is_empty() && !self.resource.attributes_named(attributes).any(is_invisible)
            );
        }
    }

    /// Those of the named arguments that the API does not show as planned. Reads the ones that
    /// need a request of their own into `values`.
    pub(super) async fn not_shown(
        &self,
        values: &mut Value,
        names: &[&str],
    ) -> Result<Vec<&'static str>, Fault> {
        let is_named =
            |one: &Attribute| names.contains(&one.name) && matches!(one.origin, Origin::Each(_));
        let mut hidden = Vec::new();
        for (attribute, fault) in self
            .reader
            .complete(values, self.reader.fresh(), is_named)
            .await
        {
            match fault {
                fault if fault.ends_everything() => return Err(fault),
                // A refused read will not change its mind, and tells nothing of the write.
                Fault::Api(error) if error.is_objection() => {}
                _ => hidden.push(attribute.name),
            }
        }
        hidden.extend(self.differing(values, names));
        hidden.extend(payload::not_shown(
            self.resource,
            values,
            &self.wanted,
            names,
            self.sent_at,
        ));
        Ok(hidden)
    }

    fn differing(&self, values: &Value, names: &[&str]) -> Vec<&'static str> {
        let differing = self.resource.attributes_named(names).filter(|attribute| {
            let (name, wanted) = (attribute.name, self.wanted.get(attribute.name));
            attribute.is_readable()
                && wanted.is_wholly_known()
                && condition::is_met(attribute.applies_when, &self.wanted)
                && !same(
                    attribute,
                    wanted,
                    values.get(name),
                    Context::of(self.resource, values),
                )
        });
        differing.map(|attribute| attribute.name).collect()
    }

    /// Waits until the object is ready and shows the change, seen together: just after the
    /// write it may still be ready from before, and a failed change ends ready too.
    pub(super) async fn await_restart(&mut self, attributes: &[&str]) -> Result<(), Fault> {
        let ready = self
            .resource
            .status
            .as_ref()
            .map_or("", |words| words.ready);
        let (mut has_restarted, mut polls) = (false, 0);
        let waited = self.await_status(ready, |run, object, watch| {
            let is_ready = response::status(object) == ready;
            (has_restarted, polls) = (has_restarted || !is_ready, polls + 1);
            let differing = run.differing(&run.shown(object), attributes);
            if is_ready && !differing.is_empty() && (has_restarted || watch.elapsed() > GRACE * 2) {
                let names = differing.join("`, `");
                return Err(Fault::Because(format!("The change failed: it is {ready} again with its former `{names}`. Try again later.")));
            }
            Ok(differing.is_empty() && (has_restarted || polls > 1))
        });
        let waited = waited.await;
        if let Some(object) = self
            .object
            .as_ref()
            .filter(|object| waited.is_err() && self.is_settled(object))
        {
            let shown = self.shown(object);
            for name in self.differing(&shown, attributes) {
                self.state.set(name, shown.get(name).clone());
            }
        }
        waited
    }

    /// Notes in state that these arguments are applied.
    pub(super) fn record(&mut self, attributes: &[&str]) {
        if self.state.is_null() {
            self.enter_state(&self.id());
        }
        for name in attributes {
            self.state.set(name, self.wanted.get(name).clone());
        }
    }

    /// Takes the parts of an answer that later requests need, and reports the failures in it.
    pub(super) fn keep_from(&mut self, step: &Step, answer: &Value) -> Result<(), Fault> {
        if let Some((name, _)) = step.follow.as_ref().and_then(|job| job.id) {
            self.wanted.set(name, Value::Null);
        }
        for (name, path) in step.keep {
            self.wanted.set(name, walk(answer, path).into_owned());
        }
        remember_secret(
            &step
                .upload
                .map(|path| walk(answer, path).into_owned())
                .unwrap_or_default(),
        );
        let failures = step
            .errors
            .iter()
            .map(|path| (path, walk(answer, path)))
            .filter(|(_, value)| !is_zero(value));
        let spell = |value: &Value| {
            if value.as_str().is_some() {
                text(value)
            } else {
                value.to_json().to_string()
            }
        };
        let failures: Vec<_> = failures
            .map(|(path, value)| format!("{path}: {}", crate::redact::excerpt(&spell(&value))))
            .collect();
        if failures.is_empty() {
            return Ok(());
        }
        Err(Fault::Because(format!(
            "The API did only part of the request.\n{}",
            failures.join("\n")
        )))
    }
}

fn unconfirmed(error: &ApiError, fault: &Fault) -> Fault {
    let cause = fault.detail();
    Fault::Because(format!(
        "{error}\nThe change may have been made, and reading it back failed: {cause}\nThe next plan shows what is left to do."
    ))
}
