//! A random configuration that a user keeps editing.

use std::collections::BTreeMap;

use fastrand::Rng;
use provider::spec::Duplicates;
use serde_json::Value as Json;

use super::catalog::Type;
use super::terraform::{Configuration, Declaration};

pub type Generator = fn(&mut Draft) -> Json;

/// The seeds of one resource's arguments.
#[derive(Clone, Copy)]
struct Roll {
    /// Of its name, and what else only a replacement changes.
    lasting: u16,
    passing: u64,
}

pub struct Blueprint {
    rng: Rng,
    /// What the user wants, by address. Their dependencies come with them.
    wanted: BTreeMap<String, &'static Type>,
    /// Dependencies that stay declared when nothing refers to them any more.
    lasting: BTreeMap<String, (&'static Type, Generator)>,
    rolls: BTreeMap<String, Roll>,
}

impl Blueprint {
    pub fn new(rng: Rng) -> Self {
        Self {
            rng,
            wanted: BTreeMap::new(),
            lasting: BTreeMap::new(),
            rolls: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, address: &str, ty: &'static Type) {
        self.wanted.insert(address.to_owned(), ty);
    }

    /// Adds a second one of the type where there can be two: an identical one if the API allows it.
    pub fn add_sibling(&mut self, address: &str) {
        let (ty, sibling) = (self.wanted[address], format!("{address}-2"));
        if ty.duplicates() == Some(Duplicates::Possible) {
            let roll = self.roll(address);
            self.rolls.insert(sibling.clone(), roll);
        }
        if !ty.resource().is_setting() {
            self.add(&sibling, ty);
        }
    }

    /// Changes some arguments, renames a few resources and removes a few.
    pub fn edit(&mut self) {
        let rng = &mut self.rng;
        for roll in self.rolls.values_mut() {
            match rng.u8(..10) {
                0 => roll.lasting = roll.lasting.wrapping_add(1),
                1..7 => roll.passing = rng.u64(..),
                _ => {}
            }
        }
        self.wanted.retain(|_, _| rng.u8(..5) > 0);
    }

    /// Renames something that others depend on, which replaces most types.
    pub fn rename_dependency(&mut self) {
        let rolls = self.rolls.iter_mut();
        let dependencies = rolls.filter(|(address, _)| !self.wanted.contains_key(*address));
        if let Some((_, roll)) = self.rng.choice(Vec::from_iter(dependencies)) {
            roll.lasting = roll.lasting.wrapping_add(1);
        }
    }

    pub fn wants(&self, address: &str) -> bool {
        self.wanted.contains_key(address)
    }

    /// Gives a resource a new address with no `moved` block, so that one apply destroys and
    /// creates it.
    pub fn move_one(&mut self) {
        if let Some(old) = self.rng.choice(self.wanted.keys()).cloned() {
            let (new, roll) = (format!("{old}-moved"), self.roll(&old));
            self.rolls.insert(new.clone(), roll);
            let ty = self.wanted.remove(&old).unwrap();
            self.add(&new, ty);
        }
    }

    /// Makes siblings trade names, as a reordered list under `count` does. The API would refuse
    /// that of objects that are renamed in place, so it is only for those whose name is their id.
    pub fn swap_siblings(&mut self) {
        if let [(one, ty), (other, other_ty)] = &Vec::from_iter(self.wanted.clone())[..]
            && ty.name == other_ty.name
            && ty.resource().id_from.is_some()
        {
            let rolls = [self.roll(other), self.roll(one)];
            self.rolls
                .extend([one.clone(), other.clone()].into_iter().zip(rolls));
        }
    }

    pub fn render(&mut self) -> Configuration {
        let mut configuration = Configuration::new();
        for (address, ty) in self.wanted.clone() {
            self.declare(&mut configuration, &address, ty, ty.generate);
        }
        for (address, (ty, generate)) in self.lasting.clone() {
            self.declare(&mut configuration, &address, ty, generate);
        }
        configuration
    }

    fn roll(&mut self, address: &str) -> Roll {
        // Far enough apart that renaming never makes two names meet.
        let lasting = self.rng.u16(..100) * 10 + self.rolls.len() as u16 * 1100;
        let fresh = Roll {
            lasting,
            passing: self.rng.u64(..),
        };
        *self.rolls.entry(address.to_owned()).or_insert(fresh)
    }

    fn declare(
        &mut self,
        configuration: &mut Configuration,
        address: &str,
        ty: &'static Type,
        generate: Generator,
    ) {
        if configuration.contains_key(address) {
            return;
        }
        let roll = self.roll(address);
        let arguments = generate(&mut Draft {
            address,
            ty,
            name: format!("name-{}", roll.lasting),
            lasting: Rng::with_seed(roll.lasting.into()),
            passing: Rng::with_seed(roll.passing),
            blueprint: self,
            configuration,
        });
        configuration.insert(address.to_owned(), Declaration::new(ty, arguments));
    }
}

/// What a generator draws on.
pub struct Draft<'a> {
    pub address: &'a str,
    pub ty: &'static Type,
    pub name: String,
    lasting: Rng,
    passing: Rng,
    blueprint: &'a mut Blueprint,
    configuration: &'a mut Configuration,
}

impl Draft<'_> {
    /// A choice that the next edit may change.
    pub fn pick<T, const N: usize>(&mut self, options: [T; N]) -> T {
        self.passing.choice(options).unwrap()
    }

    pub fn flip(&mut self) -> bool {
        self.passing.bool()
    }

    /// A choice that changes only with the name.
    pub fn settle_on<T, const N: usize>(&mut self, options: [T; N]) -> T {
        self.lasting.choice(options).unwrap()
    }

    /// As `settle_on` or as `pick`, among a number of options that is not constant.
    pub fn index_below(&mut self, count: usize, lasts: bool) -> usize {
        let rng = if lasts {
            &mut self.lasting
        } else {
            &mut self.passing
        };
        rng.usize(..count)
    }

    /// Mostly this address, and at times that of an alternative, so that edits change references.
    pub fn either(&mut self, address: &str) -> String {
        format!(
            "{}-{address}",
            self.pick(["the", "the", "the", "the", "another"])
        )
    }

    /// Refers to the id of a resource of this type, which dependents share.
    pub fn id_of(&mut self, ty: &str) -> String {
        self.refer_to_either(ty, ty, Type::named(ty).generate, "id")
    }

    pub fn refer_to_either(
        &mut self,
        address: &str,
        ty: &str,
        generate: Generator,
        attribute: &str,
    ) -> String {
        let address = self.either(address);
        self.refer(&address, ty, generate, attribute)
    }

    /// Refers to an attribute of another resource, which is declared if it is missing.
    pub fn refer(
        &mut self,
        address: &str,
        ty: &str,
        generate: Generator,
        attribute: &str,
    ) -> String {
        let (blueprint, ty) = (&mut *self.blueprint, Type::named(ty));
        if !blueprint.rolls.contains_key(address) && blueprint.rng.u8(..4) == 0 {
            blueprint.lasting.insert(address.to_owned(), (ty, generate));
        }
        blueprint.declare(self.configuration, address, ty, generate);
        format!("${{{address}.{attribute}}}")
    }
}
