//! Everything that happens under one seed.

use std::collections::BTreeSet;
use std::mem::replace;
use std::time::Duration;

use fastrand::Rng;
use tfplugin::Value;
use tokio::time::{Instant, sleep};

use super::blueprint::Blueprint;
use super::catalog::Type;
use super::generators::FIXED_PORT_IMAGE;
use super::inventory::Object;
use super::others::{self, EDITS};
use super::rules::Verdict;
use super::terraform::{ALL, Configuration, Options, Run, Terraform};
use super::world::{A_WHILE, World};
use super::{generators, trouble, turns};

/// The provider's tolerance for clocks, and the second that the `Date` header cuts off.
const TELLS_OLD_FROM_NEW: Duration = Duration::from_secs(3);

const SINGLE_EDITS: usize = 2;
const CALM_CHANGES: usize = 2;

/// Consecutive seeds are about each of these in turn. An app has the most ways to change.
pub fn subjects() -> Vec<&'static Type> {
    [Type::all(), vec![Type::named("app")]].concat()
}

pub struct Story {
    pub world: World,
    /// Those of [`turns::all`] that it took.
    pub reached: BTreeSet<String>,
    rng: Rng,
    blueprint: Blueprint,
}

impl Story {
    pub fn new(seed: u64) -> Self {
        let types = subjects();
        Self::about(types[(seed % types.len() as u64) as usize], seed)
    }

    pub fn about(subject: &'static Type, seed: u64) -> Self {
        let (mut rng, types) = (Rng::with_seed(seed), subjects());
        let mut blueprint = Blueprint::new(rng.fork());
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
            world: World::new(trouble::climate(seed, &mut rng)),
            reached: BTreeSet::new(),
            rng,
            blueprint,
        }
    }

    pub async fn play(&mut self) -> Verdict {
        if self.one_in(2) {
            self.change_a_running_account().await
        } else {
            self.build_under_faults().await
        }
    }

    /// Applies that must each be enough, and perhaps a troubled one after them.
    async fn change_a_running_account(&mut self) -> Verdict {
        let mut first = self.blueprint.render();
        // What joins a parent later may find something in its place.
        if self.one_in(4) && first.keys().any(|address| !self.blueprint.wants(address)) {
            first.retain(|address, _| !self.blueprint.wants(address));
        }
        self.world.terraform.configuration = first;
        self.describe();
        let (_, mut is_done) = self.world.apply_once().await?;
        for _ in 0..CALM_CHANGES {
            self.between_applies().await;
            let edited = self.blueprint.render();
            is_done = self.change_calmly_to(edited).await?;
        }
        if self.one_in(3) {
            self.between_applies().await;
            let (edited, may_revert) = (self.blueprint.render(), self.one_in(3));
            self.change_to(edited, may_revert).await?;
        } else if is_done {
            return Ok(());
        }
        self.world.converge().await
    }

    /// Tells whether the next plan is empty.
    async fn change_calmly_to(&mut self, edited: Configuration) -> Verdict<bool> {
        let earlier = replace(&mut self.world.terraform.configuration, edited);
        if !self.one_in(3) {
            self.let_others_edit().await;
        }
        self.world.terraform.options = self.choose_options();
        self.describe();
        let (mut run, mut is_done) = self.world.apply_once().await?;
        if run.was_refused() {
            self.world.follow_advice(&run);
            (run, is_done) = self.world.apply_once().await?;
        }
        self.reached
            .extend(turns::changes(&earlier, &self.world, &run));
        Ok(is_done)
    }

    /// Two or three troubled applies, with edits between them, perhaps a revert, and then calm.
    async fn build_under_faults(&mut self) -> Verdict {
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
        for _ in 0..SINGLE_EDITS {
            let mut edited = self.world.terraform.configuration.clone();
            let apps = edited.values_mut().filter(|one| one.ty.name == "app");
            let Some(app) = self.rng.choice(Vec::from_iter(apps)) else {
                break;
            };
            let port = app.arguments["port"].clone();
            generators::edit_one_value(&mut app.arguments, &mut self.rng);
            let cannot_start =
                app.arguments["image"] == FIXED_PORT_IMAGE && app.arguments["port"] != port;
            let earlier = self.world.terraform.configuration.clone();
            self.change_to(edited, true).await?;
            // The apply passes all the same if the port is ignored, or someone deploys another tag.
            if cannot_start {
                self.world.terraform.configuration = earlier;
            }
            self.world.converge().await?;
        }
        Ok(())
    }

    async fn change_to(&mut self, edited: Configuration, may_revert: bool) -> Verdict {
        let earlier = replace(&mut self.world.terraform.configuration, edited);
        if self.one_in(3) {
            self.let_others_edit().await;
        }
        let run = self.troubled_apply().await?;
        self.reached
            .extend(turns::changes(&earlier, &self.world, &run));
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
        let patient = self.world.terraform.configuration.clone();
        // Other faults often end a run before it gets that far.
        if !trouble::for_apps(&mut self.world, &mut self.rng) || self.one_in(2) {
            trouble::begin(&self.world, &mut self.rng);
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

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn choose_options(&mut self) -> Options {
        let Terraform {
            configuration,
            state,
            ..
        } = &self.world.terraform;
        let rng = &mut self.rng;
        let mut pick = |chance: u8, is_fit: fn(&Type) -> bool| {
            let fit = configuration.iter().filter(|(_, one)| is_fit(one.ty));
            let picked = fit.filter(|_| rng.u8(..chance) == 0);
            picked.map(|(address, _)| address.clone()).collect()
        };
        let mut options = Options {
            replace: pick(8, |_| true),
            ephemeral_twins: pick(3, |ty| ty.temporary_block().is_some()),
            destroy_first: pick(2, |_| true),
            create_before_destroy: rng.u8(..3) == 0,
        };
        let used_now = configuration.values().flat_map(|one| one.dependencies());
        for used in used_now.chain(state.values().flat_map(|one| one.dependencies.clone())) {
            options.destroy_first.remove(&used);
        }
        options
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
            self.world.trace(|| {
                format!(
                    "{address} = {}, ignoring {:?}",
                    declaration.arguments, declaration.ignore_changes
                )
            });
        }
    }

    async fn between_applies(&mut self) {
        self.world.delete_strays().await;
        self.blueprint.edit();
        match self.rng.u8(..8) {
            0 => self.blueprint.move_one(),
            1 | 2 => self.blueprint.swap_siblings(),
            3 | 4 => self.blueprint.rename_dependency(),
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

    /// Someone edits an object of the user's before the plan, after it, or both. The user may have
    /// foreseen that with `ignore_changes`.
    async fn let_others_edit(&mut self) {
        self.world.is_forestalled = self.one_in(3);
        let declared = self.world.terraform.configuration.keys();
        let choices =
            declared.filter_map(|address| Some((address.clone(), self.object_at(address)?)));
        let Some((address, object)) = self.rng.choice(Vec::from_iter(choices)) else {
            return;
        };
        if self.one_in(6) {
            self.world
                .foreign
                .extend(others::build_on(&self.world.sandbox, &object));
            return sleep(A_WHILE).await;
        }
        let mut edits: Vec<_> = EDITS.iter().filter(|edit| edit.ty == object.ty).collect();
        self.rng.shuffle(&mut edits);
        edits.truncate(edits.len().div_ceil(2));
        let (early, late) = self
            .rng
            .choice([(true, false), (false, true), (true, true)])
            .unwrap();
        for &edit in &edits {
            if early && self.world.edit_by_hand(edit, &object) {
                sleep(A_WHILE).await;
            }
            self.world
                .after_plan
                .extend(late.then(|| (edit, object.clone())));
        }
        if let Some([argument]) = edits.first().map(|edit| edit.fields) {
            let Terraform {
                configuration,
                state,
                ..
            } = &mut self.world.terraform;
            let declaration = configuration.get_mut(&address).unwrap();
            // To ignore a changed reference would be to ask for one that dangles, and a secret that
            // is exposed is hidden again whatever is ignored.
            let exposes = edits.iter().any(|edit| edit.fields[0] == "secret_env");
            let may_ignore_all = state.get(&address).is_some_and(|held| {
                let has_no_references =
                    held.dependencies.is_empty() && declaration.dependencies().is_empty();
                Object::of(held) == object && (has_no_references || object.ty == "bucket_object")
            }) && !exposes;
            // An image that listens on one port has to change with it.
            let is_bound =
                *argument == "image_tag" && declaration.arguments["image"] == FIXED_PORT_IMAGE;
            declaration.ignore_changes = match self.rng.u8(..6) {
                0 if may_ignore_all => Some(ALL),
                1 | 2 if !is_bound => Some(argument),
                _ => None,
            };
        }
    }

    /// The object in state, or the part of a parent that the next apply will write.
    fn object_at(&self, address: &str) -> Option<Object> {
        let Terraform {
            configuration,
            state,
            ..
        } = &self.world.terraform;
        let declaration = &configuration[address];
        let ty = declaration.ty;
        let Some(parent) = ty
            .resource()
            .parent
            .as_ref()
            .filter(|_| ty.collection.is_none())
        else {
            return state.get(address).map(Object::of);
        };
        let arguments = declaration
            .evaluate(|other| state.get(other).map_or(&Value::Unknown, |one| &one.values));
        let parent = arguments.get(parent.attribute).as_str()?;
        Some(Object::new(
            ty.name,
            parent,
            arguments.get("key").as_str().unwrap_or(parent),
        ))
    }
}
