//! Brings an existing object to the planned values: an update, and the second half of a create.

use std::time::Duration;

use tfplugin::{Diagnostic, Value};

use super::Run;
use super::watch::{Backoff, GRACE};
use crate::fault::Fault;
use crate::planning::due_steps;
use crate::reading::refresh::withheld_warning;
use crate::session::Freshness;
use crate::spec::{Attribute, Mode, Origin, PAUSED, Step};
use crate::values::{condition, response};

/// How long a read may go on showing the old value before the API is taken to have overruled it.
const READ_BACK: Duration = Duration::from_secs(15);

impl Run<'_> {
    pub(super) async fn update(&mut self) -> Result<(), Fault> {
        let context = self.context();
        let is_remote = |one: &Attribute| {
            matches!(one.origin, Origin::Paused | Origin::Joins(_)) && context.changes(one)
        };
        if due_steps(context, &self.private).is_empty()
            && !self.resource.attributes.iter().any(is_remote)
        {
            self.private.unfinished.clear();
            return Ok(());
        }
        let is_open = |one: &Attribute| {
            one.mode == Mode::OptionalComputed && self.wanted.get(one.name).is_unknown()
        };
        if self.resource.status.is_some() || self.resource.attributes.iter().any(is_open) {
            let settled = self.await_settled().await;
            if settled.is_err() && self.object.is_none() {
                self.reader.session.may_trust_absence(&self.private)?;
            }
            settled?;
        }
        self.fill_from_object();
        self.join_others().await?;
        let steps = due_steps(self.context(), &self.private);
        self.private.refetch = self
            .resource
            .attributes
            .iter()
            .any(Attribute::is_credential);
        self.converge(&steps).await
    }

    /// An argument that is not set is sent as it was last read, so that an update erases nothing.
    fn fill_from_object(&mut self) {
        let Some(shown) = self.object.as_ref().map(|object| self.shown(object)) else {
            return;
        };
        for attribute in self
            .resource
            .attributes
            .iter()
            .filter(|one| one.mode == Mode::OptionalComputed)
        {
            if self.wanted.get(attribute.name).is_unknown() {
                self.wanted
                    .set(attribute.name, shown.get(attribute.name).clone());
            }
        }
    }

    pub(super) async fn converge(&mut self, steps: &[&'static Step]) -> Result<(), Fault> {
        self.fill_from_object();
        let steps: Vec<_> = steps
            .iter()
            .copied()
            .filter(|step| condition::is_met(step.when, &self.wanted))
            .collect();
        let is_paused = self
            .resource
            .pause
            .as_ref()
            .is_some_and(|pause| self.last_status.as_deref() == Some(pause.paused));
        let wants_pause = self.wanted.get(PAUSED).as_bool() == Some(true);
        let (early, late): (Vec<_>, Vec<_>) = steps
            .iter()
            .partition(|step| is_paused && step.while_paused);
        if is_paused && wants_pause && late.iter().any(|step: &&Step| step.needs_running_object()) {
            return Err(Fault::Because(
                "It is paused, and the change restarts it. Set `paused = false` first.".to_owned(),
            ));
        }
        for step in early {
            self.perform(step, false).await?;
        }
        if is_paused && !wants_pause {
            self.set_paused(false).await?;
        }
        for step in late {
            self.perform(step, step.restarts).await?;
        }
        self.private.unfinished.clear();
        self.begin("read back");
        let written: Vec<_> = steps
            .iter()
            .flat_map(|step| step.attributes)
            .copied()
            .collect();
        let mut values = self.read_back(&written).await?;
        // Before any pause, since a paused object may not give its secrets.
        self.fetch_missing(&mut values).await?;
        self.record_result(&values);
        if wants_pause && !is_paused {
            self.set_paused(true).await?;
            let object = self.object.clone().unwrap_or_default();
            self.record_result(&response::from_object(self.resource, &object, &values));
        }
        Ok(())
    }

    async fn set_paused(&mut self, paused: bool) -> Result<(), Fault> {
        let (Some(pause), Some(words)) = (&self.resource.pause, &self.resource.status) else {
            return Ok(());
        };
        let (verb, step, status) = if paused {
            ("pause", &pause.pause, pause.paused)
        } else {
            ("resume", &pause.resume, words.ready)
        };
        self.begin(verb);
        self.send_until_it_lands(step, &[PAUSED]).await?;
        self.state.set(PAUSED, paused.into());
        self.await_status(status, |_, _, _| Ok(true)).await
    }

    /// Reads until the API shows what was written, so that the next plan is empty.
    async fn read_back(&mut self, written: &[&str]) -> Result<Value, Fault> {
        let mut watch = self.watch();
        let mut known = self.object.clone();
        loop {
            let object = match known.take() {
                Some(object) => object,
                None => self.poll_present(&mut watch).await?,
            };
            let mut values = self.shown(&object);
            let hidden = self.not_shown(&mut values, written).await?;
            if hidden.is_empty() {
                return Ok(values);
            }
            if watch.elapsed() > READ_BACK {
                let summary = format!(
                    "The API does not show the new `{}` of {}",
                    hidden.join("`, `"),
                    self.mention()
                );
                self.warn(summary, "It accepted the request. If it overruled the value, the next plan shows a change.");
                return Ok(values);
            }
        }
    }

    /// Fetches the values that the plan left unknown. Failing to is no reason to taint a healthy
    /// object: the next refresh tries again.
    async fn fetch_missing(&mut self, values: &mut Value) -> Result<(), Fault> {
        let resource = self.resource;
        let (watch, mut backoff) = (self.watch(), Backoff::default());
        let mut freshness = Freshness::Current;
        let missing = loop {
            let open = resource
                .attributes
                .iter()
                .filter(|one| matches!(one.origin, Origin::Once(_) | Origin::Each(_)));
            let open: Vec<_> = open
                .filter(|one| values.get(one.name).is_unknown())
                .map(|one| one.name)
                .collect();
            let faults = self
                .reader
                .complete(values, freshness, |attribute| {
                    open.contains(&attribute.name)
                })
                .await;
            let is_due = |one: &&Attribute| {
                values.get(one.name).is_unknown() && condition::is_met(one.fetch_when, values)
            };
            let missing: Vec<_> = resource.attributes_named(&open).filter(is_due).collect();
            if missing.is_empty() || watch.elapsed() > GRACE {
                break missing
                    .into_iter()
                    .map(|one| {
                        (
                            one,
                            faults
                                .iter()
                                .find(|(other, _)| other.name == one.name)
                                .map(|(_, fault)| fault.detail()),
                        )
                    })
                    .collect::<Vec<_>>();
            }
            freshness = self.reader.fresh();
            self.reader.sleep(backoff.next()).await?;
        };
        for (attribute, cause) in missing {
            let summary = format!("Can't read `{}` of {} yet", attribute.name, self.mention());
            let cause = cause.unwrap_or_else(|| "The API's answer is empty.".to_owned());
            self.diagnostics.push(Diagnostic::warning(
                summary,
                format!("{cause}\nIt is null until a refresh gets it."),
            ));
        }
        let withheld = resource
            .attributes
            .iter()
            .filter(|one| one.is_credential() && values.get(one.name).is_unknown());
        self.diagnostics
            .extend(withheld.filter_map(|attribute| withheld_warning(resource, attribute, values)));
        Ok(())
    }

    fn record_result(&mut self, values: &Value) {
        let mut values = crate::values::without_unknowns(values);
        // Derived values must follow from the values that Terraform will store.
        for attribute in self
            .resource
            .attributes
            .iter()
            .filter(|one| one.name != PAUSED && one.derive.is_none())
        {
            let promised = self.wanted.get(attribute.name);
            if promised.is_wholly_known() {
                values.set(attribute.name, promised.clone());
            }
        }
        response::derive_all(self.resource, &mut values);
        self.state = values;
    }
}
