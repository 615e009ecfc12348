//! The walk over a plan's graph.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tfplugin::plan::check_applied;
use tfplugin::{ApplyRequest, PlanResponse, Provider, Value};
use tokio::time::{Instant, sleep};

use super::graph::Node;
use super::plan::{Change, Changes, evaluate};
use super::{Action, CALLER, Caller, Instance, PARALLELISM, Phase, State};
use crate::simulation::catalog::Type;

impl Phase<'_> {
    pub(super) async fn apply(
        &self,
        state: State,
        changes: &Changes,
        interrupt: Option<Duration>,
    ) -> State {
        let mut waiting = self.graph(&state, changes);
        let state = RefCell::new(state);
        let (mut running, mut done) = (FuturesUnordered::new(), BTreeSet::new());
        let mut ctrl_c = pin!(sleep(interrupt.unwrap_or_default()));
        let mut may_be_interrupted = interrupt.is_some();
        loop {
            let ready = waiting.extract_if(.., |_, needs| done.is_superset(needs));
            let ready = ready.take(PARALLELISM - running.len());
            running.extend(ready.map(|(node, _)| self.visit(node, changes, &state)));
            tokio::select! {
                biased;
                visited = running.next() => match visited {
                    Some(succeeded) => done.extend(succeeded),
                    None => {
                        let is_stuck = !waiting.is_empty() && !self.run.borrow().has_failed();
                        assert!(!is_stuck, "the graph has a cycle");
                        return state.take();
                    }
                },
                () = &mut ctrl_c, if may_be_interrupted => {
                    may_be_interrupted = false;
                    waiting.clear();
                    self.run.borrow_mut().interrupted_at = Some(Instant::now());
                    self.provider.stop();
                }
            }
        }
    }

    async fn visit<'a>(
        &self,
        node: Node<'a>,
        changes: &Changes,
        state: &RefCell<State>,
    ) -> Option<Node<'a>> {
        match node {
            Node::Destroy(address) => self.destroy(address, &changes[address], state).await?,
            Node::Write(address) if self.deposes(address, &changes[address]) => {
                self.write_successor(address, &changes[address], state)
                    .await?
            }
            Node::Write(address) => self.write(address, &changes[address], state).await?,
            Node::Ephemeral(address) => self.open_and_close(address, state).await?,
        }
        Some(node)
    }

    fn deposes(&self, address: &str, change: &Change) -> bool {
        self.terraform.options.creates_first(address) && change.action == Action::Replace
    }

    /// Where this run keeps an object that it deposes.
    fn deposed(&self, address: &str) -> String {
        (1..)
            .map(|count| format!("{address} (deposed {count})"))
            .find(|deposed| !self.terraform.state.contains_key(deposed))
            .unwrap()
    }

    async fn destroy(&self, address: &str, change: &Change, state: &RefCell<State>) -> Option<()> {
        let plan = PlanResponse {
            planned_private: change.plan.planned_private.clone(),
            ..PlanResponse::default()
        };
        let place = match self.deposes(address, change) {
            true => self.deposed(address),
            false => address.to_owned(),
        };
        let ty = state.borrow()[&place].ty;
        self.call_apply(&place, ty, plan, Value::Null, state)
            .await?;
        self.run.borrow_mut().destroyed.insert(address.to_owned());
        Some(())
    }

    /// Deposes the old object, and restores it if the create returns no new one.
    async fn write_successor(
        &self,
        address: &str,
        change: &Change,
        state: &RefCell<State>,
    ) -> Option<()> {
        let shift = |from: &str, to: &str| {
            let instance = state.borrow_mut().remove(from).unwrap();
            state.borrow_mut().insert(to.to_owned(), instance);
        };
        shift(address, &self.deposed(address));
        let outcome = self.write(address, change, state).await;
        if !state.borrow().contains_key(address) {
            shift(&self.deposed(address), address);
        }
        outcome
    }

    /// Plans again, now that every reference is known, and applies that.
    async fn write(&self, address: &str, change: &Change, state: &RefCell<State>) -> Option<()> {
        let declaration = &self.terraform.configuration[address];
        let (config, instance) = {
            let state = state.borrow();
            (
                evaluate(declaration, |other| &state[other].values),
                state.get(address).cloned(),
            )
        };
        if change.has_unknown_arguments {
            self.validate(address, declaration.ty, &config).await?;
        }
        let last = self.plan_change(address, instance.as_ref(), &config);
        let Some(last) = last.await? else {
            let dependencies = self.terraform.all_dependencies(address);
            state.borrow_mut().get_mut(address).unwrap().dependencies = dependencies;
            return Some(());
        };
        self.object_to(address, broken_promises(change, &last));
        // Unlike the plan, the apply gets the configuration without regard to `ignore_changes`.
        self.call_apply(address, declaration.ty, last.plan, config, state)
            .await
    }

    async fn call_apply(
        &self,
        address: &str,
        ty: &'static Type,
        plan: PlanResponse,
        config: Value,
        state: &RefCell<State>,
    ) -> Option<()> {
        let prior = state.borrow().get(address).cloned();
        let (planned, is_creating) = (plan.planned_state, prior.is_none());
        let request = ApplyRequest {
            type_name: ty.type_name(),
            prior_state: prior
                .as_ref()
                .map(|prior| prior.values.clone())
                .unwrap_or_default(),
            planned_state: planned.clone(),
            config,
            planned_private: plan.planned_private,
            planned_identity: plan.planned_identity,
        };
        let caller = Caller {
            address: address.to_owned(),
            ty,
            is_creating,
        };
        let mut response = CALLER
            .scope(caller, Box::pin(self.provider.apply(request)))
            .await;
        if is_creating {
            (self.terraform.tampering.create)(&mut response);
        }
        let outcome = self.hear(address, response.diagnostics);
        if outcome.is_some() {
            self.object_to(
                address,
                check_applied(ty.block(), &planned, &response.new_state),
            );
        }
        let values = self.accept_state(address, ty, response.new_state);
        if !values.is_null() {
            let instance = Instance {
                ty,
                values,
                is_tainted: prior
                    .as_ref()
                    .map_or(outcome.is_none(), |prior| prior.is_tainted),
                private: response.private,
                identity: response.identity,
                dependencies: match prior {
                    Some(prior) if planned.is_null() => prior.dependencies,
                    _ => self.terraform.all_dependencies(address),
                },
            };
            state.borrow_mut().insert(address.to_owned(), instance);
            let mut run = self.run.borrow_mut();
            run.created.extend(is_creating.then(|| address.to_owned()));
        } else if outcome.is_some() {
            state.borrow_mut().remove(address);
        }
        outcome
    }
}

/// Where the plan made during the apply contradicts the one that the user approved.
fn broken_promises(approved: &Change, last: &Change) -> Vec<String> {
    let promised = approved.plan.planned_state.entries();
    let changed =
        promised.filter(|(name, value)| !fulfils(last.plan.planned_state.get(name), value));
    let replacement =
        (last.action == Action::Replace).then(|| "the final plan is a replacement".to_owned());
    changed
        .map(|(name, _)| format!("the final plan changes {name}"))
        .chain(replacement)
        .collect()
}

/// Whether all that was known of a value still holds.
fn fulfils(value: &Value, promised: &Value) -> bool {
    match (promised, value) {
        (Value::Unknown, _) => true,
        (Value::Map(entries), Value::Map(_)) => entries
            .iter()
            .all(|(key, promised)| fulfils(value.get(key), promised)),
        // The elements of a set change places as they become known.
        (Value::List(items), Value::List(known)) if !promised.is_wholly_known() => items
            .iter()
            .all(|promised| known.iter().any(|value| fulfils(value, promised))),
        _ => value == promised,
    }
}
