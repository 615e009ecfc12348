//! How the API behaves under one seed, and what goes wrong.

use std::collections::BTreeSet;
use std::time::Duration;

use cloider_sandbox::{
    Config, Fault, FaultBody, Limiter, LogSize, Readings, RequestInfo, Sandbox, Verification,
};
use fastrand::Rng;
use serde_json::json;
use tokio::time::Instant;

use super::network::Hazards;
use super::terraform::{Configuration, Terraform};
use super::turns::BUILD_FAILURE;
use super::world::World;

pub fn climate(seed: u64, rng: &mut Rng) -> Config {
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

/// Lasts until [`World::calm`].
pub fn begin(world: &World, rng: &mut Rng) {
    let sandbox = &world.sandbox;
    if world.terraform.state.is_empty() && rng.u8(..20) == 0 {
        return hide_what_is_new(sandbox);
    }
    match rng.u8(..30) {
        0 => sandbox.fail_next_create(),
        1 => sandbox.fail_next_build(BUILD_FAILURE, "error: no such file"),
        2 => sandbox.fail_next_app_env(),
        _ => {}
    }
    if world
        .terraform
        .state
        .values()
        .any(|one| one.ty.name == "database")
        && rng.bool()
    {
        sandbox.fail_next_resize();
    }
    let reads = rng.choice([0.0, 0.03, 0.1, 0.25]).unwrap();
    let writes = rng.choice([0.1, 0.3, 0.6]).unwrap();
    let (mut dice, mut outage) = (rng.fork(), Outage::choose(rng));
    sandbox.set_fault_source(move |request| {
        if let Some(fault) = outage.as_mut().and_then(|outage| outage.strike(request)) {
            return Some(fault);
        }
        let chance = if request.method.is_safe() {
            reads
        } else {
            writes
        };
        (dice.f64() < chance).then(|| fault(&mut dice, request))
    });
    let may_intrude = !could_intruder_be_identical(&world.terraform.configuration);
    world.network.traffic().hazards = Some(Hazards {
        rng: rng.fork(),
        no_connection: reads / 4.0,
        late_create: writes / 5.0,
        intrusion: if may_intrude { 0.15 } else { 0.0 },
        twin: if has_one_of_each_type(&world.terraform) {
            0.1
        } else {
            0.0
        },
        deletion: 0.1,
        nameless_answer: 0.02,
        lingering_name: 0.2,
        troubled_delete: 0.3,
    });
}

/// From some write on, every request of one sort fails for a while.
struct Outage {
    covers: fn(&RequestInfo) -> bool,
    status: u16,
    writes_before: u8,
    length: Duration,
    began: Option<Instant>,
}

impl Outage {
    fn choose(rng: &mut Rng) -> Option<Self> {
        type Sort = fn(&RequestInfo) -> bool;
        let sorts: [(Sort, u16); 4] = [
            (|request| request.method.is_safe(), 401),
            (|request| request.method.is_safe(), 500),
            // All reads but the lists at the top level.
            (
                |request| request.method.is_safe() && request.path[1..].contains('/'),
                500,
            ),
            (|request| !request.method.is_safe(), 502),
        ];
        let (covers, status) = rng.choice(sorts).filter(|_| rng.u8(..8) == 0)?;
        Some(Self {
            covers,
            status,
            writes_before: rng.u8(..2),
            length: Duration::from_secs(rng.choice([30, 150]).unwrap()),
            began: None,
        })
    }

    fn strike(&mut self, request: &RequestInfo) -> Option<Fault> {
        if !request.method.is_safe() {
            match self.writes_before.checked_sub(1) {
                Some(left) => self.writes_before = left,
                None => self.began = self.began.or(Some(Instant::now())),
            }
        }
        let lasts = self.began?.elapsed() < self.length;
        (lasts && (self.covers)(request)).then(|| Fault::status(self.status))
    }
}

/// Some lists stay empty, whatever the API accepts.
fn hide_what_is_new(sandbox: &Sandbox) {
    for list in [
        "listBuilds",
        "listTargets",
        "listBucketKeys",
        "listRegistryTokens",
    ] {
        let rule = Fault::json(200, json!([])).on(list).always();
        sandbox.inject(rule).unwrap();
    }
}

/// Otherwise a stranger's twin of one object could be taken for the next of its type.
fn has_one_of_each_type(terraform: &Terraform) -> bool {
    let types: BTreeSet<_> = terraform
        .configuration
        .values()
        .map(|one| one.ty.name)
        .collect();
    types.len() == terraform.configuration.len() && terraform.options.ephemeral_twins.is_empty()
}

/// May fail the next build, rollout or start of an app, or have the user give updates too little
/// time. Tells whether it does.
pub fn for_apps(world: &mut World, rng: &mut Rng) -> bool {
    let (sandbox, is_new) = (&world.sandbox, world.terraform.state.is_empty());
    let declared = world.terraform.configuration.values_mut();
    let mut apps = declared.filter(|one| one.ty.name == "app").peekable();
    match apps.peek().map(|_| rng.u8(..8)) {
        Some(0) if is_new => sandbox.fail_next_app_start(),
        Some(0 | 1) if !is_new => sandbox.fail_next_build(BUILD_FAILURE, ""),
        Some(2 | 3) if !is_new => {
            sandbox.configure(|config| config.provisioning_time = Duration::from_secs(15));
            for app in apps {
                app.arguments["timeouts"] = json!({ "update": format!("{}s", rng.u8(2..15)) });
            }
        }
        Some(4) if !is_new => sandbox.fail_next_rollout("It crashed.", rng.bool()),
        _ => return false,
    }
    true
}

/// A stranger's key differs from the user's in `read_only` alone. If one of the user's does too,
/// the two are identical, and nothing could tell them apart.
fn could_intruder_be_identical(configuration: &Configuration) -> bool {
    configuration.values().any(|one| {
        configuration.values().any(|other| {
            one.ty.name == other.ty.name
                && one.arguments["read_only"] != other.arguments["read_only"]
        })
    })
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
