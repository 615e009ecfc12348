//! Tells from the document's paths which kinds of object there are.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::description::Described;
use super::jobs;
use super::objects::HAND_WRITTEN;
use super::schema::{self, properties};
use super::words::Words;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The generic store makes them.
    Stored,
    /// The answers of writes make them, for a client to poll.
    Job,
    HandWritten,
    /// No request makes them, as with regions, so any id names one.
    Fixed,
}

pub struct Kind {
    /// The path of an object without its id, such as `/databases/{}/users`.
    pub template: String,
    /// Where they are listed or made: `template`, and any other path that ends as it does.
    pub collections: Vec<String>,
    pub origin: Origin,
    /// The name of the path parameter that takes an id. Empty if no path has one.
    pub parameter: String,
    /// The field whose value that parameter takes.
    pub key: String,
    /// The schema of an object, with the fields of both its GET and its list.
    pub shown: Value,
    pub settable: BTreeSet<String>,
    /// The schemas of the secrets that the API makes, by field.
    pub secrets: Vec<(String, Value)>,
    pub words: Option<Words>,
}

/// `is_generic` tells the operations that have no hand-written handler.
pub fn find(
    operations: &[Described],
    is_generic: impl Fn(&Described) -> bool,
    conventions: &Value,
) -> Vec<Kind> {
    let mut templates = BTreeSet::new();
    for Described { template, .. } in operations {
        templates.extend(template.match_indices("/{}").map(|(at, _)| &template[..at]));
    }
    let at = |method: &str, template: &str| {
        let mut all = operations.iter();
        all.find(|one| one.method == method && one.template == template)
    };
    let is_listed = |template: &str| {
        at("GET", template).is_some_and(|list| schema::list_in(&list.answer().schema).is_some())
    };
    let mut families: Vec<_> = templates
        .iter()
        .map(|one| vec![(*one).to_owned()])
        .collect();
    let others: BTreeSet<_> = (operations.iter())
        .filter(|one| !templates.contains(one.template.as_str()) && !one.tail().is_empty())
        .map(|one| (one.template.as_str(), one.last_word()))
        .collect();
    for (template, word) in others {
        let (lists, creates) = (is_listed(template), at("POST", template).is_some());
        // Objects are made in one place, so a second create is of another kind.
        let is_same = |family: &&mut Vec<String>| {
            let is_made = family.iter().any(|one| at("POST", one).is_some());
            family[0].ends_with(&format!("/{word}")) && if creates { !is_made } else { lists }
        };
        match families.iter_mut().find(is_same) {
            Some(family) => family.push(template.to_owned()),
            None if lists && creates => families.push(vec![template.to_owned()]),
            None => {}
        }
    }
    let kinds = families.into_iter().map(|collections| {
        let item = format!("{}/{{}}", collections[0]);
        let family = Family {
            create: (collections.iter().find_map(|one| at("POST", one)))
                .or_else(|| at("DELETE", &item).and(at("PUT", &item))),
            get: at("GET", &item),
            lists: collections
                .iter()
                .filter_map(|one| at("GET", one))
                .collect(),
            below: operations
                .iter()
                .filter(|one| one.template.starts_with(&item))
                .collect(),
            collections,
        };
        family.kind(&is_generic, conventions)
    });
    let mut kinds: Vec<_> = kinds.collect();
    // What has a status and no create may be a region, say: no write brings one, or requests name it.
    let writes = || {
        operations
            .iter()
            .filter(|one| one.method != "GET" && is_generic(one))
    };
    for kind in kinds.iter_mut().filter(|kind| kind.origin == Origin::Job) {
        let is_brought = writes().any(|one| jobs::mention(kind, &one.answer().schema).is_some());
        let is_named = kind.parameter != kind.key
            && writes().any(|one| schema::has(&one.request, &kind.parameter));
        if is_named || !is_brought {
            kind.origin = Origin::Fixed;
        }
    }
    kinds
}

/// The operations around one collection.
struct Family<'a> {
    collections: Vec<String>,
    /// A POST, or a PUT of an object that may not exist.
    create: Option<&'a Described>,
    get: Option<&'a Described>,
    lists: Vec<&'a Described>,
    below: Vec<&'a Described>,
}

impl Family<'_> {
    fn kind(self, is_generic: impl Fn(&Described) -> bool, conventions: &Value) -> Kind {
        let template = self.collections[0].clone();
        let depth = template.matches("{}").count();
        let parameter = self
            .below
            .first()
            .and_then(|one| one.parameters().nth(depth));
        let parameter = parameter.unwrap_or_default();
        let id = conventions["id"].as_str().unwrap_or("id");
        let shown = self.shown(&[parameter, id, "id"]);
        let own = (self.below.iter().copied()).filter(|one| one.parameters().count() == depth + 1);
        let requests = own.chain(self.create).map(|one| &one.request);
        let settable: BTreeSet<_> = requests.flat_map(schema::settable).collect();
        let words = Words::of(&conventions["status"], &shown);
        // A status that requests set is a field like any other.
        let words = words.filter(|words| !settable.contains(&words.field));
        let origin = match self.create {
            _ if HAND_WRITTEN.contains(&template.as_str()) => Origin::HandWritten,
            Some(create) if is_generic(create) => Origin::Stored,
            None if words.is_some() && self.get.is_some_and(is_generic) => Origin::Job,
            _ => Origin::Fixed,
        };
        Kind {
            key: key(&shown, parameter, id),
            parameter: parameter.to_owned(),
            secrets: self.secrets(&shown, &settable, &[parameter, id, "id"]),
            collections: self.collections,
            template,
            origin,
            shown,
            settable,
            words,
        }
    }

    fn shown(&self, ids: &[&str]) -> Value {
        let listed = (self.lists.iter()).filter_map(|list| schema::list_in(&list.answer().schema));
        let mut forms: Vec<_> = listed.map(|(_, element)| element).collect();
        forms.extend(self.get.map(|get| unwrapped(&get.answer().schema, ids)));
        if forms.is_empty() {
            forms.extend(
                self.create
                    .map(|create| unwrapped(&create.answer().schema, ids)),
            );
        }
        let fields = forms.iter().flat_map(|form| properties(form));
        let fields: serde_json::Map<_, _> = fields
            .map(|(name, field)| (name.clone(), field.clone()))
            .collect();
        let required = forms.iter().filter_map(|form| form["required"].as_array());
        let required: Vec<_> = required.flatten().collect();
        json!({ "type": "object", "properties": fields, "required": required })
    }

    /// Passwords that no request gives, and any text that only the create's answer shows.
    fn secrets(
        &self,
        shown: &Value,
        settable: &BTreeSet<String>,
        ids: &[&str],
    ) -> Vec<(String, Value)> {
        let answer = self
            .create
            .map_or(&Value::Null, |create| &create.answer().schema);
        let once = properties(answer).chain(properties(unwrapped(answer, ids)));
        let once = once.filter(|(name, field)| {
            let is_plain_text = field["type"] == "string"
                && ["enum", "format", "pattern"]
                    .iter()
                    .all(|key| field.get(key).is_none());
            let is_id = ids.contains(&name.as_str()) || schema::plain(name).ends_with("id");
            let is_its_own = !schema::has(shown, name) && !settable.contains(*name);
            schema::is_secret(field) || (is_plain_text && is_its_own && !is_id)
        });
        let always = properties(shown)
            .filter(|(name, field)| schema::is_secret(field) && !settable.contains(*name));
        let mut secrets: Vec<_> = once.chain(always).collect();
        secrets.sort_by_key(|(name, _)| *name);
        secrets.dedup_by_key(|(name, _)| *name);
        (secrets
            .into_iter()
            .map(|(name, field)| (name.clone(), field.clone())))
        .collect()
    }
}

/// The object in an answer that may have an envelope, such as `{ "volume": { … } }`.
fn unwrapped<'a>(answer: &'a Value, ids: &[&str]) -> &'a Value {
    let has_id = |schema: &Value| {
        ids.iter()
            .any(|id| schema::field_named(schema, id).is_some())
    };
    let is_alone = properties(answer).count() == 1;
    let inner = properties(answer).map(|(_, field)| field);
    let inner = inner.filter(|field| schema::is_object(field) && (has_id(field) || is_alone));
    let largest = inner.max_by_key(|field| properties(field).count());
    largest.filter(|_| !has_id(answer)).unwrap_or(answer)
}

fn key(shown: &Value, parameter: &str, id: &str) -> String {
    let named = |name: &str| schema::field_named(shown, name);
    // `{user_name}` takes the field `name`, even where there is an id too.
    let ending = ["name", "slug", "key"].into_iter();
    let mut ending = ending.filter(|word| schema::plain(parameter).ends_with(word));
    let found = (named(parameter).filter(|_| parameter != "id"))
        .or_else(|| ending.find_map(named))
        .or_else(|| [id, "id", "uuid"].into_iter().find_map(named));
    found.map_or(id, String::as_str).to_owned()
}

impl Kind {
    /// Whether a part of an answer is one of these objects.
    pub fn describes(&self, schema: &Value) -> bool {
        let shared = properties(schema).filter(|(name, _)| schema::has(&self.shown, name));
        schema::has(schema, &self.key) && 2 * shared.count() > properties(schema).count()
    }

    /// Whether reads leave this field out, since only the answer that made it shows it.
    pub fn hides(&self, field: &str) -> bool {
        self.secrets.iter().any(|(name, _)| name == field)
            && !self.settable.contains(field)
            && !schema::requires(&self.shown, field)
    }
}
