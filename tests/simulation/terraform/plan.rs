//! The refresh and the plan.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use fastrand::Rng;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tfplugin::plan::{check_plan, proposed_new_state};
use tfplugin::{
    Kind, Path, PlanRequest, PlanResponse, Provider, ReadRequest, Step, ValidateRequest, Value,
};

use super::{Action, Declaration, Instance, PARALLELISM, Phase, State, Terraform};
use crate::simulation::catalog::Type;

/// By address.
pub type Changes = BTreeMap<String, Change>;

#[derive(Default)]
pub struct Plan {
    pub refreshed: State,
    pub changes: Changes,
}

impl Plan {
    /// With the values that the plan so far gives what it refers to.
    fn evaluate(&self, declaration: &Declaration) -> Value {
        evaluate(declaration, |other| match self.changes.get(other) {
            Some(change) => &change.plan.planned_state,
            None => &self.refreshed[other].values,
        })
    }
}

pub struct Change {
    pub ty: &'static Type,
    pub action: Action,
    pub plan: PlanResponse,
    pub(super) has_unknown_arguments: bool,
}

impl Phase<'_> {
    /// Each resource is refreshed and planned in one go, once all that it depends on is planned.
    pub(super) async fn plan(&self) -> Option<Plan> {
        let Terraform {
            configuration,
            state,
            ..
        } = self.terraform;
        let declared = (configuration.iter()).map(|(address, one)| (address, one.dependencies()));
        let left = state.keys().filter(|one| !configuration.contains_key(*one));
        let mut waiting: Vec<_> = declared
            .chain(left.map(|one| (one, BTreeSet::new())))
            .collect();
        // Among those that are ready, Terraform keeps to no order.
        Rng::with_seed(self.terraform.jitter_seed).shuffle(&mut waiting);
        let plan = RefCell::new(Plan::default());
        let (mut running, mut done) = (FuturesUnordered::new(), BTreeSet::new());
        loop {
            let ready = waiting.extract_if(.., |(_, needs)| done.is_superset(needs));
            let ready = ready.take(PARALLELISM - running.len());
            running.extend(ready.map(|(address, _)| self.refresh_and_plan(address, &plan)));
            match running.next().await {
                Some(succeeded) => done.extend(succeeded),
                None => return (!self.run.borrow().has_failed()).then(|| plan.take()),
            }
        }
    }

    /// Gives the address back if it succeeds.
    async fn refresh_and_plan(&self, address: &str, plan: &RefCell<Plan>) -> Option<String> {
        let mut instance = match self.terraform.state.get(address) {
            Some(instance) => Some(self.read(address, instance).await?),
            None => None,
        };
        instance.take_if(|instance| instance.values.is_null());
        let change = match (self.terraform.configuration.get(address), &mut instance) {
            (Some(declaration), instance) => {
                let config = plan.borrow().evaluate(declaration);
                self.validate(address, declaration.ty, &config).await?;
                let change = self
                    .plan_change(address, instance.as_ref(), &config)
                    .await?;
                if let Some(Instance { dependencies, .. }) = instance {
                    // Until a change is applied, the former dependencies order it too.
                    dependencies.retain(|_| change.is_some());
                    dependencies.extend(self.terraform.all_dependencies(address));
                }
                change
            }
            (None, Some(instance)) => {
                let request = prior(Some(instance), Value::Null);
                Some(Change {
                    ty: instance.ty,
                    action: Action::Destroy,
                    plan: self.call_plan(address, instance.ty, request).await?,
                    has_unknown_arguments: false,
                })
            }
            (None, None) => None,
        };
        let Plan { refreshed, changes } = &mut *plan.borrow_mut();
        refreshed.extend(instance.map(|instance| (address.to_owned(), instance)));
        changes.extend(change.map(|change| (address.to_owned(), change)));
        Some(address.to_owned())
    }

    async fn read(&self, address: &str, instance: &Instance) -> Option<Instance> {
        let request = ReadRequest {
            type_name: instance.ty.type_name(),
            state: instance.values.clone(),
            private: instance.private.clone(),
            identity: instance.identity.clone(),
        };
        let mut response = self.provider.read(request).await;
        (self.terraform.tampering.read)(&mut response);
        self.hear(address, response.diagnostics)?;
        Some(Instance {
            values: match response.state == instance.values {
                true => response.state,
                false => self.accept_state(address, instance.ty, response.state),
            },
            private: response.private,
            identity: response.identity,
            dependencies: instance.dependencies.clone(),
            ..*instance
        })
    }

    pub(super) async fn validate(&self, address: &str, ty: &Type, config: &Value) -> Option<()> {
        for attribute in ty.block().attributes.iter().filter(|one| one.required) {
            let name = &attribute.name;
            assert!(!config.get(name).is_null(), "{address} lacks `{name}`");
        }
        let request = ValidateRequest {
            kind: Kind::Resource,
            type_name: ty.type_name(),
            config: config.clone(),
        };
        self.hear(address, self.provider.validate(request).await)
    }

    /// The outer `None` is a failure, and the inner one means that nothing changes.
    pub(super) async fn plan_change(
        &self,
        address: &str,
        instance: Option<&Instance>,
        config: &Value,
    ) -> Option<Option<Change>> {
        let declaration = &self.terraform.configuration[address];
        let ty = declaration.ty;
        let sound = instance.filter(|instance| !instance.is_tainted);
        let first = prior(sound, without_ignored(declaration, config, sound));
        let mut plan = self.call_plan(address, ty, first).await?;
        let needs_replacement = |sound: &Instance| {
            let mut paths = plan.requires_replace.iter();
            paths.any(|path| at(&sound.values, path) != at(&plan.planned_state, path))
        };
        let is_forced = self.terraform.options.replace.contains(address);
        let action = match sound {
            None if instance.is_some() => Action::Replace,
            None => Action::Create,
            Some(sound) if !is_forced && sound.values == plan.planned_state => return Some(None),
            Some(sound) if !is_forced && !needs_replacement(sound) => Action::Update,
            Some(_) => {
                let second = PlanRequest {
                    prior_private: plan.planned_private,
                    ..prior(None, config.clone())
                };
                plan = self.ask_for_plan(address, ty, second).await;
                // Terraform drops the warnings of this second call, unless it fails.
                if plan.diagnostics.has_error() {
                    self.hear(address, take(&mut plan.diagnostics))?;
                }
                Action::Replace
            }
        };
        Some(Some(Change {
            ty,
            action,
            plan,
            has_unknown_arguments: !config.is_wholly_known(),
        }))
    }

    async fn call_plan(
        &self,
        address: &str,
        ty: &Type,
        request: PlanRequest,
    ) -> Option<PlanResponse> {
        let mut plan = self.ask_for_plan(address, ty, request).await;
        self.hear(address, take(&mut plan.diagnostics))?;
        Some(plan)
    }

    async fn ask_for_plan(
        &self,
        address: &str,
        ty: &Type,
        mut request: PlanRequest,
    ) -> PlanResponse {
        request.type_name = ty.type_name();
        request.proposed_new_state =
            proposed_new_state(ty.block(), &request.prior_state, &request.config);
        let (prior, config) = (request.prior_state.clone(), request.config.clone());
        let proposes_no_change = request.proposed_new_state == prior;
        let mut plan = self.provider.plan(request).await;
        (self.terraform.tampering.plan)(&mut plan);
        // Terraform always accepts a plan that keeps the state as it proposed to.
        if plan.diagnostics.has_error() || proposes_no_change && plan.planned_state == prior {
            return plan;
        }
        self.object_to(
            address,
            check_plan(ty.block(), &prior, &config, &plan.planned_state),
        );
        plan.planned_state = self.accept(address, ty, plan.planned_state);
        plan
    }
}

pub fn evaluate<'a>(declaration: &Declaration, values_of: impl Fn(&str) -> &'a Value) -> Value {
    let config = declaration
        .ty
        .block()
        .conform(declaration.evaluate(values_of));
    config.unwrap_or_else(|mismatch| panic!("{}: {}", declaration.arguments, mismatch.detail))
}

/// The provider is not told of `ignore_changes`: it sees the prior values as if they were configured.
fn without_ignored(declaration: &Declaration, config: &Value, prior: Option<&Instance>) -> Value {
    let mut config = config.clone();
    if let Some(prior) = prior.filter(|_| declaration.ignore_changes.is_some()) {
        let block = declaration.ty.block();
        let arguments = (block.attributes.iter()).filter(|one| one.optional || one.required);
        let blocks = block.blocks.iter().map(|one| &one.name);
        for name in arguments.map(|one| &one.name).chain(blocks) {
            if declaration.ignores(name) {
                config.set(name, prior.values.get(name).clone());
            }
        }
    }
    config
}

fn at<'a>(values: &'a Value, path: &Path) -> &'a Value {
    path.0.iter().fold(values, |value, step| match step {
        Step::Attribute(name) | Step::Key(name) => value.get(name),
        Step::Index(index) => value.items().get(*index).unwrap_or(&Value::Null),
    })
}

fn prior(instance: Option<&Instance>, config: Value) -> PlanRequest {
    let mut request = PlanRequest {
        config,
        ..PlanRequest::default()
    };
    if let Some(instance) = instance {
        request.prior_state = instance.values.clone();
        request.prior_private = instance.private.clone();
        request.prior_identity = instance.identity.clone();
    }
    request
}
