//! The refresh and the plan.

use std::collections::BTreeMap;

use futures::{StreamExt, stream};
use tfplugin::plan::{check_plan, proposed_new_state};
use tfplugin::{Kind, PlanRequest, PlanResponse, Provider, ReadRequest, ValidateRequest, Value};

use super::{Action, Declaration, Instance, PARALLELISM, Phase, State};
use crate::simulation::catalog::Type;

/// By address.
pub type Changes = BTreeMap<String, Change>;

pub struct Change {
    pub action: Action,
    pub plan: PlanResponse,
}

impl Phase<'_> {
    pub(super) async fn refresh(&self, state: &State) -> Option<State> {
        let reads = stream::iter(state).map(|(address, instance)| self.read(address, instance));
        let read: Vec<_> = reads.buffer_unordered(PARALLELISM).collect().await;
        let mut state: State = read.into_iter().collect::<Option<_>>()?;
        state.retain(|_, instance| !instance.values.is_null());
        Some(state)
    }

    async fn read(&self, address: &str, instance: &Instance) -> Option<(String, Instance)> {
        let request = ReadRequest {
            type_name: instance.ty.type_name(),
            state: instance.values.clone(),
            private: instance.private.clone(),
            identity: instance.identity.clone(),
        };
        let mut response = self.provider.read(request).await;
        (self.terraform.tampering.read)(&mut response);
        self.hear(address, response.diagnostics)?;
        let refreshed = Instance {
            values: self.accept_state(address, instance.ty, response.state),
            private: response.private,
            identity: response.identity,
            dependencies: instance.dependencies.clone(),
            ..*instance
        };
        Some((address.to_owned(), refreshed))
    }

    pub(super) async fn plan(&self, state: &State) -> Option<Changes> {
        let configuration = &self.terraform.configuration;
        let mut changes = Changes::new();
        for address in self.in_dependency_order() {
            let declaration = &configuration[address];
            let config = evaluate(declaration, |other| match changes.get(other) {
                Some(change) => &change.plan.planned_state,
                None => &state[other].values,
            });
            self.validate(address, declaration.ty, &config).await?;
            let change = self
                .plan_change(address, declaration.ty, state.get(address), &config)
                .await?;
            changes.extend(change.map(|change| (address.clone(), change)));
        }
        for (address, instance) in state
            .iter()
            .filter(|(address, _)| !configuration.contains_key(*address))
        {
            let plan = self
                .call_plan(address, instance.ty, prior(Some(instance), &Value::Null))
                .await?;
            changes.insert(
                address.clone(),
                Change {
                    action: Action::Destroy,
                    plan,
                },
            );
        }
        Some(changes)
    }

    fn in_dependency_order(&self) -> Vec<&String> {
        let configuration = &self.terraform.configuration;
        let depth = |address: &&String| {
            let deeper = |level: &Vec<String>| {
                let next: Vec<_> = level
                    .iter()
                    .flat_map(|one| configuration[one].dependencies())
                    .collect();
                (!next.is_empty()).then_some(next)
            };
            std::iter::successors(Some(vec![(*address).clone()]), deeper).count()
        };
        let mut addresses: Vec<_> = configuration.keys().collect();
        addresses.sort_by_cached_key(depth);
        addresses
    }

    async fn validate(&self, address: &str, ty: &Type, config: &Value) -> Option<()> {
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
        ty: &Type,
        instance: Option<&Instance>,
        config: &Value,
    ) -> Option<Option<Change>> {
        let sound = instance.filter(|instance| !instance.is_tainted);
        let mut plan = self.call_plan(address, ty, prior(sound, config)).await?;
        let is_forced = self.terraform.options.replace.contains(address);
        let action = match sound {
            None if instance.is_some() => Action::Replace,
            None => Action::Create,
            Some(sound) if !is_forced && sound.values == plan.planned_state => return Some(None),
            Some(_) if !is_forced && plan.requires_replace.is_empty() => Action::Update,
            Some(_) => {
                let second = PlanRequest {
                    prior_private: plan.planned_private,
                    ..prior(None, config)
                };
                plan = self.call_plan(address, ty, second).await?;
                Action::Replace
            }
        };
        Some(Some(Change { action, plan }))
    }

    async fn call_plan(
        &self,
        address: &str,
        ty: &Type,
        mut request: PlanRequest,
    ) -> Option<PlanResponse> {
        request.type_name = ty.type_name();
        request.proposed_new_state =
            proposed_new_state(ty.block(), &request.prior_state, &request.config);
        let (prior, config) = (request.prior_state.clone(), request.config.clone());
        let mut plan = self.provider.plan(request).await;
        self.hear(address, std::mem::take(&mut plan.diagnostics))?;
        self.object_to(
            address,
            check_plan(ty.block(), &prior, &config, &plan.planned_state),
        );
        plan.planned_state = self.accept(address, ty, plan.planned_state);
        Some(plan)
    }
}

pub fn evaluate<'a>(declaration: &Declaration, values_of: impl Fn(&str) -> &'a Value) -> Value {
    let config = declaration
        .ty
        .block()
        .conform(declaration.evaluate(values_of));
    config.unwrap_or_else(|mismatch| panic!("{}: {}", declaration.arguments, mismatch.detail))
}

fn prior(instance: Option<&Instance>, config: &Value) -> PlanRequest {
    let mut request = PlanRequest {
        config: config.clone(),
        ..PlanRequest::default()
    };
    if let Some(instance) = instance {
        request.prior_state = instance.values.clone();
        request.prior_private = instance.private.clone();
        request.prior_identity = instance.identity.clone();
    }
    request
}
