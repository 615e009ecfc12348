//! Everything that happens under one seed.

use std::collections::BTreeSet;
use std::mem::replace;
use std::time::Duration;

use cloider_sandbox::{
    Config, Fault, FaultBody, Limiter, LogSize, Readings, RequestInfo, Verification,
};
use fastrand::Rng;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::blueprint::Blueprint;
use super::catalog::Type;
use super::generators;
use super::inventory::Object;
use super::network::Hazards;
use super::rules::Verdict;
use super::terraform::{Configuration, Options, Run, Terraform};
use super::turns::{self, BUILD_FAILURE};
use super::world::World;

/// The provider's tolerance for clocks, and the second that the `Date` header cuts off.
const TELLS_OLD_FROM_NEW: Duration = Duration::from_secs(3);

const SECRET_EDITS: usize = 2;

pub struct Story {
    pub world: World,
    /// Those of [`turns::all`] that it took.
    pub reached: BTreeSet<&'static str>,
    rng: Rng,
    blueprint: Blueprint,
}

impl Story {
    /// Consecutive seeds take each resource type in turn as their subject.
    pub fn new(seed: u64) -> Self {
        let (mut rng, types) = (Rng::with_seed(seed), Type::all());
        let mut blueprint = Blueprint::new(rng.fork());
        let subject = types[(seed % types.len() as u64) as usize];
        blueprint.add(subject.name, subject);
        match rng.u8(..4) {
            0 | 1 => blueprint.add_sibling(subject.name),
            2 => rng
                .choice(types)
                .into_iter()
                .for_each(|ty| blueprint.add(ty.name, ty)),
            _ => {}
        }
        Self {
            world: World::new(climate(seed, &mut rng)),
            reached: BTreeSet::new(),
            rng,
            blueprint,
        }
    }

    /// Two or three troubled applies, with edits between them, perhaps a revert, and then calm.
    pub async fn play(&mut self) -> Verdict {
        let rounds = if self.one_in(5) { 3 } else { 2 };
        for round in 1..=rounds {
            if round > 1 {
                self.between_applies().await;
            }
            let edited = self.blueprint.render();
            let may_revert = round == rounds && self.one_in(3);
            self.change_to(edited, may_revert).await?;
        }
        self.world.converge().await?;
        // Faults spoil most creates, and a change of many variables hides the fate of one.
        for _ in 0..SECRET_EDITS {
            let mut edited = self.world.terraform.configuration.clone();
            let apps = edited.values_mut().filter(|one| one.ty.name == "app");
            let Some(app) = self.rng.choice(Vec::from_iter(apps)) else {
                break;
            };
            generators::edit_one_secret(&mut app.arguments, &mut self.rng);
            self.change_to(edited, true).await?;
            self.world.converge().await?;
        }
        Ok(())
    }

    async fn change_to(&mut self, edited: Configuration, may_revert: bool) -> Verdict {
        let earlier = replace(&mut self.world.terraform.configuration, edited);
        let run = self.troubled_apply().await?;
        self.reached.extend(turns::removals(
            &earlier,
            &self.world.terraform.configuration,
            &run,
        ));
        if may_revert && run.has_failed() {
            self.reached.extend(turns::reverts(&run));
            self.world.trace(|| "the user reverts".to_owned());
            self.world.delete_strays().await;
            self.world.terraform.configuration = earlier;
            if self.one_in(3) {
                self.troubled_apply().await?;
            }
        }
        Ok(())
    }

    async fn troubled_apply(&mut self) -> Verdict<Run> {
        self.world.terraform.options = self.choose_options();
        self.describe();
        self.let_predecessors_age().await;
        self.invite_stranger().await;
        self.make_trouble();
        let patient = self.world.terraform.configuration.clone();
        if self.has_app() {
            self.make_build_trouble();
        }
        let interrupt = self
            .one_in(4)
            .then(|| self.rng.choice([1_000, 5_000, 30_000]).unwrap());
        let interrupt = interrupt.map(|latest| Duration::from_millis(self.rng.u64(..latest)));
        let run = self.world.try_apply(interrupt).await?;
        self.world.terraform.configuration = patient;
        self.world.calm();
        Ok(run)
    }

    fn has_app(&self) -> bool {
        self.world
            .terraform
            .configuration
            .values()
            .any(|one| one.ty.name == "app")
    }

    /// Fails the next build, or has the user give updates too little time.
    fn make_build_trouble(&mut self) {
        let declared = self.world.terraform.configuration.values_mut();
        match self.rng.u8(..4) {
            0 if !self.world.terraform.state.is_empty() => {
                self.world.sandbox.fail_next_build(BUILD_FAILURE, "")
            }
            1 => {
                for app in declared.filter(|one| one.ty.name == "app") {
                    app.arguments["timeouts"] =
                        json!({ "update": format!("{}s", self.rng.u8(2..30)) });
                }
            }
            _ => {}
        }
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn choose_options(&mut self) -> Options {
        let (configuration, rng) = (&self.world.terraform.configuration, &mut self.rng);
        let mut pick = |chance: u8, is_fit: fn(&Type) -> bool| {
            let fit = configuration.iter().filter(|(_, one)| is_fit(one.ty));
            let picked = fit.filter(|_| rng.u8(..chance) == 0);
            picked.map(|(address, _)| address.clone()).collect()
        };
        Options {
            replace: pick(8, |_| true),
            ephemeral_twins: pick(3, |ty| ty.temporary_block().is_some()),
            create_before_destroy: rng.u8(..3) == 0,
        }
    }

    /// The provider cannot tell the object of a lost create from an identical one that no list
    /// shows yet, unless that is older.
    async fn let_predecessors_age(&self) {
        let Terraform {
            configuration,
            options,
            state,
            ..
        } = &self.world.terraform;
        let has_moved = state
            .keys()
            .any(|address| !configuration.contains_key(address));
        if options.create_before_destroy || has_moved {
            sleep(TELLS_OLD_FROM_NEW).await;
        }
    }

    fn describe(&self) {
        self.world
            .trace(|| format!("{:?}", self.world.terraform.options));
        for (address, declaration) in &self.world.terraform.configuration {
            self.world
                .trace(|| format!("{address} = {}", declaration.arguments));
        }
    }

    async fn between_applies(&mut self) {
        self.world.delete_strays().await;
        self.blueprint.edit();
        match self.rng.u8(..8) {
            0 => self.blueprint.move_one(),
            1 | 2 => self.blueprint.swap_siblings(),
            _ => {}
        }
        if self.one_in(8)
            && let Some(object) = self.rng.choice(Object::all_of(&self.world.terraform.state))
        {
            self.world.trace(|| format!("someone deletes {object}"));
            object.delete(&self.world.sandbox);
            self.world.network.traffic().last_write_ended = Some(Instant::now());
        }
        sleep(Duration::from_secs(self.rng.choice([0, 0, 2, 60]).unwrap())).await;
    }

    async fn invite_stranger(&mut self) {
        let terraform = &self.world.terraform;
        let new = terraform
            .configuration
            .keys()
            .filter(|address| !terraform.state.contains_key(*address));
        let new: Vec<_> = new.cloned().collect();
        if self.one_in(5)
            && let Some(address) = self.rng.choice(new)
        {
            self.world.plant_look_alike(&address).await;
        }
    }

    fn make_trouble(&mut self) {
        let sandbox = &self.world.sandbox;
        match self.rng.u8(..30) {
            0 => sandbox.fail_next_create(),
            1 => sandbox.fail_next_resize(),
            2 => sandbox.fail_next_build(BUILD_FAILURE, "error: no such file"),
            3 => sandbox.fail_next_app_env(),
            4 => sandbox.fail_next_app_start(),
            _ => {}
        }
        let reads = self.rng.choice([0.0, 0.03, 0.1, 0.25]).unwrap();
        let writes = self.rng.choice([0.1, 0.3, 0.6]).unwrap();
        let mut rng = self.rng.fork();
        sandbox.set_fault_source(move |request| {
            let chance = if request.method.is_safe() {
                reads
            } else {
                writes
            };
            (rng.f64() < chance).then(|| fault(&mut rng, request))
        });
        let intrusion = if self.could_intruder_be_identical() {
            0.0
        } else {
            0.15
        };
        self.world.network.traffic().hazards = Some(Hazards {
            rng: self.rng.fork(),
            no_connection: reads / 4.0,
            late_create: writes / 5.0,
            intrusion,
        });
    }

    /// A stranger's key differs from the user's in `read_only` alone. If one of the user's does too,
    /// the two are identical, and nothing could tell them apart.
    fn could_intruder_be_identical(&self) -> bool {
        let declared = || self.world.terraform.configuration.values();
        declared().any(|one| {
            declared().any(|other| {
                one.ty.name == other.ty.name
                    && one.arguments["read_only"] != other.arguments["read_only"]
            })
        })
    }
}

fn climate(seed: u64, rng: &mut Rng) -> Config {
    let mut milliseconds = |options: &[u64]| Duration::from_millis(*rng.choice(options).unwrap());
    let provisioning_time = milliseconds(&[0, 1_000, 4_000, 15_000]);
    let latency = milliseconds(&[20, 200, 900]);
    let list_lag = milliseconds(&[0, 0, 700, 3_000, 8_000]);
    let busy_time = milliseconds(&[0, 0, 2_000]);
    let limiter = rng
        .choice([
            None,
            None,
            Some(Limiter::sliding_window()),
            Some(Limiter::leaky_bucket(100, 3)),
        ])
        .unwrap();
    Config {
        seed,
        provisioning_time,
        latency,
        list_lag,
        busy_time,
        limiter: limiter.map(|limiter| Limiter {
            status: rng.choice([429, 503]).unwrap(),
            retry_after: rng.bool(),
            ..limiter
        }),
        verification: Verification::AfterAttempts(rng.u32(..2)),
        readings: Readings::choose(|_| rng.bool()),
        log: LogSize::Off,
        ..Config::default()
    }
}

fn fault(rng: &mut Rng, request: &RequestInfo) -> Fault {
    let either_side = match rng.u8(..14) {
        0 => Fault::answer(500, FaultBody::Envelope),
        1 | 2 => Fault::status(502),
        3 => Fault::status(503),
        4 => Fault::status(504),
        5 => Fault::reset(),
        6 => Fault::hang(),
        7 => Fault::delay(Duration::from_millis(rng.u64(..10_000))),
        8 => return Fault::status(429),
        9 => return Fault::status(rng.choice([403, 404]).unwrap()),
        10 => return Fault::malformed_json(),
        11 => return Fault::empty(),
        // For a list, `null` is no fault but a valid way to say that it is empty.
        12 if !request.method.is_safe() => return Fault::null(),
        _ => return Fault::status(502).after(),
    };
    if rng.bool() {
        either_side.after()
    } else {
        either_side
    }
}
