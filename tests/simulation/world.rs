//! A sandbox, a user's Terraform and some strangers, with the rules checked after every run.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cloider_sandbox::{Config, Sandbox};
use provider::credentials::Environment;
use serde_json::{Value as Json, json};
use tokio::time::sleep;

use super::catalog::Type;
use super::inventory::{self, Inventory, Object};
use super::network::{LATEST_EFFECT, Network};
use super::rules::{self, Evidence, Rule, Verdict};
use super::terraform::{Configuration, Declaration, Options, Run, State, Tampering, Terraform};

/// Long enough for every list to catch up, and for `created_at` to tell old from new.
pub const A_WHILE: Duration = Duration::from_secs(30);

/// Each mishap that the sandbox still holds in store can spoil one.
const MOST_APPLIES: usize = 5;

pub struct World {
    pub sandbox: Sandbox,
    pub network: Network,
    pub terraform: Terraform,
    pub foreign: BTreeSet<Object>,
    /// Outside the state, as an error has said.
    pub strays: BTreeSet<Object>,
    /// The types that were ever declared.
    pub types: BTreeSet<&'static str>,
}

impl World {
    pub fn new(config: Config) -> Self {
        let jitter_seed = config.seed;
        let epoch = Some(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));
        let sandbox = Sandbox::new(Config { epoch, ..config });
        let network = Network::to(&sandbox);
        let terraform = terraform(&sandbox, &network, jitter_seed);
        Self {
            sandbox,
            network,
            terraform,
            foreign: BTreeSet::new(),
            strays: BTreeSet::new(),
            types: BTreeSet::new(),
        }
    }

    pub fn declare(&mut self, address: &str, ty: &str, arguments: Json) {
        let declaration = Declaration {
            ty: Type::named(ty),
            arguments,
        };
        self.terraform
            .configuration
            .insert(address.to_owned(), declaration);
    }

    pub async fn try_apply(&mut self, interrupt: Option<Duration>) -> Verdict<Run> {
        let declared = self.terraform.configuration.values();
        self.types.extend(
            declared
                .flat_map(|one| [Some(one.ty), one.ty.parent()])
                .flatten()
                .map(|ty| ty.name),
        );
        let before = self.terraform.state.clone();
        let existed = (!self.foreign.is_empty()).then(|| self.inventory());
        let is_current = self.lists_are_current();
        let run = self.terraform.apply(interrupt).await;
        self.trace(|| format!("{run}interrupted: {}\n", run.interrupted_at.is_some()));
        rules::stops_promptly(&run, self.network.traffic().last_write_ended)?;
        let stored = rules::stored_as_configured(&run, &self.terraform, &self.sandbox, is_current);
        self.await_aftermath().await;
        let writes = take(&mut self.network.traffic().writes);
        let evidence = Evidence {
            run: &run,
            configuration: &self.terraform.configuration,
            before: &before,
            after: &self.terraform.state,
            writes: &writes,
            existing: &self.inventory(),
            foreign: &self.foreign,
            existed: &existed.unwrap_or_default(),
            excused: &self.strays,
        };
        self.strays = evidence.judge()?;
        stored.map(|()| run)
    }

    fn lists_are_current(&self) -> bool {
        let mut lag = Duration::ZERO;
        self.sandbox.configure(|config| lag = config.list_lag);
        let last_write = self.network.traffic().last_write_ended;
        last_write.is_none_or(|ended| ended.elapsed() >= lag)
    }

    async fn await_aftermath(&mut self) {
        let (intrusions, has_late_creates) = {
            let mut traffic = self.network.traffic();
            (
                take(&mut traffic.intrusions),
                take(&mut traffic.has_late_creates),
            )
        };
        if has_late_creates || !intrusions.is_empty() {
            sleep(LATEST_EFFECT + A_WHILE).await;
        }
        self.foreign.extend(intrusions);
    }

    pub fn inventory(&self) -> Inventory {
        inventory::take(&self.sandbox, &self.types)
    }

    pub fn trace(&self, text: impl FnOnce() -> String) {
        if self.network.traffic().is_traced {
            println!("{}", text());
        }
    }

    /// Has a stranger in the same account make what the user is about to, if its dependencies exist.
    pub async fn plant_look_alike(&mut self, address: &str) {
        let (own, state) = (
            &self.terraform.configuration[address],
            &self.terraform.state,
        );
        if own.ty.duplicates().is_none()
            || !own
                .dependencies()
                .iter()
                .all(|other| state.contains_key(other))
        {
            return;
        }
        self.trace(|| format!("a stranger makes {address}"));
        let mut arguments = own.evaluate(|other| &state[other].values).to_json();
        arguments.as_object_mut().unwrap().remove("trusted_by");
        let mut stranger = terraform(&self.sandbox, &self.network, 0);
        stranger.configuration.insert(
            address.to_owned(),
            Declaration {
                ty: own.ty,
                arguments,
            },
        );
        stranger.apply(None).await;
        self.network.traffic().writes.clear();
        // Where the name is the id, a new object is to Terraform the one that its state names.
        let (made, held) = (Object::all_of(&stranger.state), Object::all_of(state));
        self.foreign.extend(made.difference(&held).cloned());
        sleep(A_WHILE).await;
    }

    /// Deletes, in the dashboard, what errors have told the user to look for.
    pub async fn delete_strays(&mut self) {
        if self.strays.iter().any(|stray| stray.is_whole()) {
            delete_all(&mut self.strays, &self.sandbox).await;
        }
    }

    /// Ends all faults, frees the names that others hold, and applies until the plan is empty.
    pub async fn converge(&mut self) -> Verdict {
        self.calm();
        self.set_list_lag(Duration::ZERO);
        if !self.foreign.is_empty() {
            delete_all(&mut self.foreign, &self.sandbox).await;
        }
        self.delete_strays().await;
        let mut run = Run::default();
        for _ in 0..MOST_APPLIES {
            run = self.try_apply(None).await?;
            if run.actions.is_empty() && !run.has_failed() {
                return Ok(());
            }
            self.resume_as_advised(&run);
            sleep(A_WHILE).await;
        }
        Rule::Converges.broken(format!("apply {MOST_APPLIES} without faults still {run}"))
    }

    pub fn set_list_lag(&self, lag: Duration) {
        self.sandbox.configure(|config| config.list_lag = lag);
    }

    pub fn calm(&self) {
        self.sandbox.clear_faults();
        self.network.traffic().hazards = None;
    }

    fn resume_as_advised(&mut self, run: &Run) {
        for (address, _) in run
            .errors()
            .filter(|(_, said)| said.detail.contains("Set `paused = false`"))
        {
            self.terraform
                .configuration
                .get_mut(address)
                .unwrap()
                .arguments["paused"] = json!(false);
        }
    }
}

/// Leaves those that could not be deleted. A parent is busy for a moment after each.
async fn delete_all(objects: &mut BTreeSet<Object>, sandbox: &Sandbox) {
    sleep(A_WHILE).await;
    for object in objects.clone() {
        if object.delete(sandbox) {
            objects.remove(&object);
            sleep(A_WHILE).await;
        }
    }
}

fn terraform(sandbox: &Sandbox, network: &Network, jitter_seed: u64) -> Terraform {
    let environment = Environment::default().with("CLOIDER_API_URL", "http://127.0.0.1/api");
    Terraform {
        configuration: Configuration::new(),
        options: Options::default(),
        state: State::new(),
        environment: environment.with("CLOIDER_TOKEN", sandbox.token()),
        wire: Arc::new(network.clone()),
        tampering: Tampering::NONE,
        jitter_seed,
    }
}
