//! Random arguments from a resource's schema, and from the values that its example shows.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use provider::spec::{
    Attribute, Mode, PROTECTION, Preset, Replace, Resource, Rules, TIMEOUTS, Type,
};
use provider::values::condition;
use provider::values::inputs::WRITE_ONLY_TRIGGER;
use regex_lite::Regex;
use serde_json::{Map, Value as Json, json};
use tfplugin::Value;

use crate::e2e::examples;
use crate::simulation::blueprint::Draft;

/// What an example and its change give each argument, at any depth. A block has no values.
type Shown = BTreeMap<String, Vec<Json>>;

static EXAMPLES: LazyLock<BTreeMap<&str, Shown>> = LazyLock::new(|| {
    let each = examples::resources().map(|view| (view.resource.name, shown_in(view.type_name)));
    each.collect()
});

fn shown_in(type_name: &str) -> Shown {
    let (mut shown, head) = (Shown::new(), format!("resource \"{type_name}\""));
    for file in ["resource.tf", "change/override.tf"] {
        let path = harness::root().join(format!("examples/resources/{type_name}/{file}"));
        let text = fs::read_to_string(path).unwrap_or_default();
        let lines = text.lines().skip_while(|line| !line.starts_with(&head));
        for line in lines.skip(1).take_while(|line| *line != "}") {
            let (name, value) = line.split_once(['=', '{']).unwrap_or_default();
            let literal = serde_json::from_str(value)
                .ok()
                .filter(|_| !value.contains("${"));
            let values = shown.entry(name.trim().to_owned()).or_default();
            values.extend(literal.filter(|value: &Json| !value.is_null()));
        }
    }
    shown
}

pub fn generate(draft: &mut Draft) -> Json {
    let resource = draft.ty.resource();
    let mut chooser = Chooser {
        resource,
        shown: &EXAMPLES[resource.name],
        is_fixed: false,
        draft,
    };
    let mut arguments = Map::new();
    for attribute in resource.attributes {
        let is_version = |one: &Attribute| one.write_only && one.trigger() == attribute.name;
        if [TIMEOUTS, PROTECTION, WRITE_ONLY_TRIGGER].contains(&attribute.name)
            || resource.attributes.iter().any(is_version)
        {
            continue;
        }
        chooser.is_fixed = matches!(attribute.replace, Replace::Always);
        let Some(value) = chooser.argument(attribute, attribute.name) else {
            continue;
        };
        if attribute.write_only {
            let version = value.to_string().bytes().map(u32::from).sum::<u32>();
            arguments.insert(attribute.trigger(), version.into());
        }
        arguments.insert(attribute.name.to_owned(), value);
    }
    without_what_does_not_apply(resource.attributes, arguments)
}

fn without_what_does_not_apply(attributes: &[Attribute], mut set: Map<String, Json>) -> Json {
    let value = |one: &Attribute| (set.get(one.name).cloned()).or_else(|| default(one));
    let values = attributes
        .iter()
        .map(|one| (one.name, value(one).unwrap_or_default()));
    let values = Value::from_json(&values.collect());
    for one in attributes {
        if !condition::is_met(one.null_unless, &values)
            || !condition::is_met(one.applies_when, &values)
        {
            set.remove(one.name);
        }
    }
    set.into()
}

fn default(attribute: &Attribute) -> Option<Json> {
    match &attribute.default {
        Some(Preset::Constant(constant)) => Some(constant.value().to_json()),
        _ => None,
    }
}

struct Chooser<'a, 'd> {
    resource: &'static Resource,
    shown: &'static Shown,
    /// Only a replacement changes the argument at hand, so few edits should.
    is_fixed: bool,
    draft: &'a mut Draft<'d>,
}

impl Chooser<'_, '_> {
    fn index_below(&mut self, count: usize) -> usize {
        self.draft.index_below(count, self.is_fixed)
    }

    /// Named functions and kinds have rules that no schema shows, and that the example keeps.
    fn follows_example(&self, attribute: &Attribute) -> bool {
        attribute.converted || !self.resource.checks.is_empty() || !self.resource.kinds.is_empty()
    }

    fn argument(&mut self, attribute: &'static Attribute, path: &str) -> Option<Json> {
        let resource = self.resource;
        let names = resource.adopt.iter().flat_map(|adopt| adopt.by.first());
        let is_name = names
            .chain(resource.known_as.iter().copied().flatten())
            .any(|name| *name == path);
        let is_set = match attribute.mode {
            Mode::Computed => false,
            Mode::Required => true,
            _ if self.follows_example(attribute) => self.shown.contains_key(attribute.name),
            _ => is_name || self.index_below(4) > 0,
        };
        if !is_set {
            return None;
        }
        let mut references = resource.references.iter().filter(|one| one.path == path);
        let Some(reference) = references.find(|one| !one.by_name) else {
            return match &attribute.ty {
                Type::String if is_name && choices(attribute.rules.as_ref()).is_empty() => {
                    Some(self.name(attribute))
                }
                ty => self.value(attribute, ty, attribute.rules.as_ref(), path),
            };
        };
        // A first object can't refer to one of its own type.
        (reference.resource.name != resource.name).then(|| {
            let id = self.draft.id_of(reference.resource.name);
            let id = json!(format!("{}{id}", reference.prefix));
            if matches!(attribute.ty, Type::String) {
                id
            } else {
                json!([id])
            }
        })
    }

    /// The draft's own name, spelt in a way that fits.
    fn name(&self, attribute: &Attribute) -> Json {
        let own = &self.draft.name;
        let (shown, plain) = (self.shown.get(attribute.name), own.replace('-', ""));
        let example = shown
            .and_then(|values| values.first()?.as_str())
            .unwrap_or_default();
        let number = own.trim_start_matches(|c: char| !c.is_ascii_digit());
        let spellings = [
            format!("{plain}{example}"),
            format!("{example}{number}"),
            plain.to_uppercase(),
            plain,
        ];
        let mut spellings = spellings.into_iter().map(Json::from);
        let fitting = spellings.find(|one| fits(one, attribute.rules.as_ref()));
        fitting.unwrap_or_else(|| self.give_up(attribute))
    }

    fn value(
        &mut self,
        attribute: &'static Attribute,
        ty: &Type,
        rules: Option<&Rules>,
        path: &str,
    ) -> Option<Json> {
        let elements = attribute.element_rules.as_ref();
        match ty {
            Type::Object(fields) => {
                let set = fields.iter().filter_map(|field| {
                    let value = self.argument(field, &format!("{path}.{}", field.name))?;
                    Some((field.name.to_owned(), value))
                });
                Some(without_what_does_not_apply(fields, set.collect()))
            }
            Type::List(element) | Type::Set(element) => {
                let (min, max) = bounds(rules);
                let count = (1 + self.index_below(2) as i64).max(min).min(max);
                let mut items = Vec::new();
                for _ in 0..count {
                    let item = self.value(attribute, element, elements, path);
                    items.extend(item.filter(|item| !items.contains(item)));
                }
                Some(items.into())
            }
            Type::Map(element) => {
                let key = ["one", "two"][self.index_below(2)];
                Some(json!({ key: self.value(attribute, element, elements, path)? }))
            }
            _ => {
                let candidates = self.candidates(attribute, ty, rules);
                if candidates.is_empty() && attribute.mode == Mode::Required {
                    self.give_up(attribute);
                }
                candidates
                    .get(self.index_below(candidates.len().max(1)))
                    .cloned()
            }
        }
    }

    fn candidates(&self, attribute: &Attribute, ty: &Type, rules: Option<&Rules>) -> Vec<Json> {
        let shown = self.shown.get(attribute.name).into_iter().flatten();
        let mut all: Vec<_> = shown
            .flat_map(|one| {
                one.as_array()
                    .map_or(std::slice::from_ref(one), Vec::as_slice)
            })
            .cloned()
            .collect();
        if !self.follows_example(attribute) || all.is_empty() {
            let first = bounds(rules).0.max(1);
            all.extend(default(attribute).filter(|one| !one.is_array() && !one.is_object()));
            match ty {
                Type::Bool => all.extend([json!(false), json!(true)]),
                Type::Number if choices(rules).is_empty() => {
                    all.extend([first, first + 1, first * 4].map(Json::from));
                }
                Type::Number => {
                    all.extend(choices(rules).iter().flat_map(|one| one.parse::<Json>()))
                }
                Type::Time => {
                    all.extend([1, 2].map(|day| json!(format!("2040-01-0{day}T00:00:00Z"))))
                }
                _ if attribute.sensitive => all.extend([json!("hidden-1"), json!("hidden-2")]),
                _ => all.extend(
                    choices(rules)
                        .iter()
                        .chain(&["one", "two"])
                        .map(|one| json!(one)),
                ),
            }
        }
        all.retain(|one| fits(one, rules));
        all
    }

    fn give_up(&self, attribute: &Attribute) -> ! {
        panic!(
            "The simulation finds no value for `{}` of a {}. Give it a plain one in the example, \
             or give the resource an entry in tests/simulation/catalog.rs.",
            attribute.name, self.resource.name
        )
    }
}

fn choices(rules: Option<&Rules>) -> &'static [&'static str] {
    rules.map_or(&[], |rules| rules.one_of)
}

fn bounds(rules: Option<&Rules>) -> (i64, i64) {
    let (min, max) = rules.map_or((None, None), |rules| (rules.min, rules.max));
    (min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX))
}

fn fits(value: &Json, rules: Option<&Rules>) -> bool {
    let (min, max) = bounds(rules);
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    let size = value.as_i64().unwrap_or(text.chars().count() as i64);
    let matches = |pattern| Regex::new(pattern).unwrap().is_match(&text);
    rules.is_none_or(|rules| {
        (min..=max).contains(&size)
            && (rules.one_of.is_empty() || rules.one_of.contains(&&*text))
            && rules.pattern.is_none_or(matches)
            && !rules.reserved.is_some_and(matches)
    })
}
