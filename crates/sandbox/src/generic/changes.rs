//! What a write does to the fields of an object.

use serde_json::Value;

use super::description::Described;
use super::kinds::Kind;
use super::objects::{Fields, Object};
use super::schema::{self, plain, properties};
use super::words::{OPPOSITES, inflections};
use super::{Api, values};
use crate::reply::{Outcome, refusal, refuse_if, reject_if};

/// Where the fields of a write are kept.
enum Home<'a> {
    Object,
    /// In the object's field that the path is named after.
    Field(&'a String),
    /// Apart from the object, so that a setting's `name` is not the object's.
    Setting,
}

/// A write, with its body in terms of the object's fields.
pub struct Write<'a> {
    pub operation: &'a Described,
    kind: Option<&'a Kind>,
    keeps_omitted: bool,
    /// The fields that the operation can set, by their names in the object.
    names: Vec<String>,
    /// Those that this request sets or empties.
    schemas: Vec<(String, &'a Value)>,
    pub given: Fields,
}

impl<'a> Write<'a> {
    pub fn new(api: &Api, operation: &'a Described, kind: Option<&'a Kind>, body: Value) -> Self {
        let shown = kind.map_or(&Value::Null, |kind| &kind.shown);
        let (mut schema, mut body) = (&operation.request, body);
        if let Some((name, inner)) = envelope(schema, shown) {
            (schema, body) = (
                inner,
                body.get_mut(name).map(Value::take).unwrap_or_default(),
            );
        }
        let mut write = Self {
            operation,
            kind,
            keeps_omitted: false,
            names: Vec::new(),
            schemas: Vec::new(),
            given: Fields::new(),
        };
        let method = operation.method.as_str();
        let omitted = api.conventions["omitted"][method].as_str();
        let is_create = kind.is_some_and(|kind| kind.collections.contains(&operation.template));
        write.keeps_omitted =
            !is_create && omitted.map_or(method == "PATCH", |word| word == "kept");
        if schema::is_object(schema) {
            let is_alone = properties(schema).count() == 1 && write.is_below_object();
            for (name, field) in properties(schema).filter(|(_, field)| field["readOnly"] != true) {
                let own = is_alone.then(|| write.field_like(name, field)).flatten();
                write.take(
                    own.unwrap_or(name).clone(),
                    field,
                    body.get_mut(name).map(Value::take),
                );
            }
        } else if !schema.is_null() {
            let mut lists = properties(shown).filter(|(_, field)| field["type"] == schema["type"]);
            let only = lists
                .next()
                .filter(|_| lists.next().is_none())
                .map(|(name, _)| name);
            let word = operation.last_word();
            let own = schema::field_named(shown, word).or(only.filter(|_| word == "{}"));
            write.take(
                own.map_or(word, String::as_str).to_owned(),
                schema,
                Some(body),
            );
        }
        write
    }

    fn take(&mut self, name: String, schema: &'a Value, value: Option<Value>) {
        self.names.push(name.clone());
        let is_kept = schema["x-kept-if-omitted"]
            .as_bool()
            .unwrap_or(self.keeps_omitted);
        let value = value.or_else(|| values::default(schema).filter(|_| !is_kept));
        if value.is_some() || !is_kept {
            self.schemas.push((name.clone(), schema));
        }
        self.given
            .extend(value.map(|value| (name, values::accept(schema, value))));
    }

    fn is_below_object(&self) -> bool {
        let collections = self.kind.map_or(&[][..], |kind| &kind.collections);
        !self.operation.tail().is_empty() && !collections.contains(&self.operation.template)
    }

    /// The object's field for the only one of a request: `size_gb` for `size`, or `attached_to`
    /// for whatever an attach names.
    fn field_like(&self, name: &str, schema: &Value) -> Option<&'a String> {
        let shown = &self.kind?.shown;
        let (own, word) = (plain(name), plain(self.operation.last_word()));
        let mut fields = properties(shown).filter(|(_, field)| field["type"] == schema["type"]);
        schema::field_named(shown, name).or_else(|| {
            let is_like = |other: &str| {
                other.starts_with(&own)
                    || other.starts_with(&word)
                    || (own != "id" && other.ends_with(&own))
            };
            fields
                .find(|(other, _)| is_like(&plain(other)))
                .map(|(other, _)| other)
        })
    }

    /// The words that may say what it does: of its path's end, and the first of its id.
    pub fn verbs(&self) -> Vec<String> {
        let words = self.operation.last_word().split(['-', '_']);
        let first = self.operation.id.split(|c: char| !c.is_lowercase()).next();
        words.take(1).chain(first).map(str::to_lowercase).collect()
    }

    /// Changes the object, or one of its settings if that is what the path names.
    pub fn apply(&self, api: &Api, object: &mut Object) -> Outcome<()> {
        self.check_growth(object)?;
        self.check_attachments(api, object)?;
        let word = self.operation.last_word();
        let undone = match OPPOSITES.iter().find(|(_, undo)| *undo == word) {
            Some((verb, _)) => api.beside(self.operation, verb),
            None if self.operation.method == "DELETE" => api.beside(self.operation, word),
            None => None,
        };
        if let Some(undone) = undone {
            let write = Write::new(api, undone, self.kind, Value::Null);
            let fields = write.fields_in(api, object);
            fields.retain(|name, _| !write.names.contains(name));
            fields.extend(write.given.clone());
            write.set_switch(object, false);
        }
        let fields = self.fields_in(api, object);
        fields.retain(|name, _| !self.schemas.iter().any(|(own, _)| own == name));
        fields.extend(self.given.clone());
        if undone.is_none() {
            self.set_switch(object, true);
        }
        Ok(())
    }

    fn home(&self, api: &Api) -> Home<'a> {
        let shown = self.kind.map_or(&Value::Null, |kind| &kind.shown);
        if !self.is_below_object() || self.names.iter().all(|name| schema::has(shown, name)) {
            return Home::Object;
        }
        let nested = schema::field_named(shown, self.operation.last_word());
        match nested.filter(|name| schema::is_object(&shown["properties"][name])) {
            Some(name) => Home::Field(name),
            None if api.operation("GET", &self.operation.template).is_some() => Home::Setting,
            None => Home::Object,
        }
    }

    fn fields_in<'o>(&self, api: &Api, object: &'o mut Object) -> &'o mut Fields {
        match self.home(api) {
            Home::Object => &mut object.fields,
            Home::Setting => (object.settings.entry(self.operation.tail().to_owned())).or_default(),
            Home::Field(name) => {
                let value = object.fields.entry(name).or_insert(Value::Null);
                if !value.is_object() {
                    *value = Fields::new().into();
                }
                value.as_object_mut().expect("it was just made an object")
            }
        }
    }

    /// `enable` turns on the field `enabled`.
    fn set_switch(&self, object: &mut Object, on: bool) {
        let Some(kind) = self.kind.filter(|_| self.is_below_object()) else {
            return;
        };
        let names = inflections(self.operation.last_word(), "ed");
        let names = names
            .iter()
            .flat_map(|name| [name.clone(), format!("is_{name}")]);
        for name in names.filter_map(|name| schema::field_named(&kind.shown, &name)) {
            if kind.shown["properties"][name]["type"] == "boolean" {
                object.fields.insert(name.clone(), on.into());
            }
        }
    }

    fn check_growth(&self, object: &Object) -> Outcome<()> {
        for (name, schema) in &self.schemas {
            let only_grows = schema["description"]
                .as_str()
                .is_some_and(|text| text.contains("only grow"));
            let [old, new] = [&object.fields, &self.given].map(|fields| fields.get(name)?.as_f64());
            reject_if(
                only_grows && new.is_some() && new < old,
                name,
                "It can only grow!",
            )?;
        }
        Ok(())
    }

    /// Refuses what the summary offers only for "a detached" object, or the like.
    pub fn check_attachments(&self, api: &Api, object: &Object) -> Outcome<()> {
        let summary = self.operation.summary.to_lowercase();
        for (verb, undo) in OPPOSITES {
            let [done, _] = inflections(verb, "ed");
            let [undone, _] = inflections(undo, "ed");
            let is_asked = ["a", "an"]
                .iter()
                .any(|article| summary.contains(&format!(" {article} {undone} ")));
            let Some(kind) = self.kind.filter(|_| is_asked) else {
                continue;
            };
            let below = format!("{}/{{}}/", kind.template);
            let mut operations = api.operations.iter();
            let Some(attach) =
                operations.find(|one| one.template.starts_with(&below) && one.last_word() == verb)
            else {
                continue;
            };
            let attach = Write::new(api, attach, self.kind, Value::Null);
            let mut held = attach.schemas.iter().filter(|(name, _)| {
                schema::requires(&attach.operation.request, name) || attach.schemas.len() == 1
            });
            let is_set = |value: &Value| !(value.is_null() || *value == "" || *value == 0);
            refuse_if(
                held.any(|(name, _)| object.fields.get(name).is_some_and(is_set)),
                format!("It is {done}; {undo} it first!"),
            )?;
        }
        Ok(())
    }
}

/// What a GET below an object may show: what the write to the same path set, or else `view`.
pub fn below(
    api: &Api,
    get: &Described,
    kind: Option<&Kind>,
    object: &Object,
    mut view: Fields,
) -> Fields {
    // Such a GET is there to show what the object's own hides.
    for (name, value) in &object.fields {
        view.entry(name).or_insert_with(|| value.clone());
    }
    let Some(write) = api.beside(get, get.last_word()) else {
        return view;
    };
    let write = Write::new(api, write, kind, Value::Null);
    let own = match write.home(api) {
        Home::Object => return view,
        Home::Field(name) => object.fields.get(name).and_then(Value::as_object),
        Home::Setting => object.settings.get(get.tail()),
    };
    view.retain(|name, _| !write.names.contains(name));
    view.extend(own.unwrap_or(&write.given).clone());
    view
}

/// The only field of a request such as `{ "volume": { … } }`, if it holds the object's fields.
fn envelope<'a>(request: &'a Value, shown: &Value) -> Option<(&'a String, &'a Value)> {
    let mut fields = properties(request);
    let (name, inner) = fields.next().filter(|_| fields.next().is_none())?;
    let holds_fields = properties(inner).any(|(field, _)| schema::has(shown, field));
    (holds_fields && !schema::has(shown, name)).then_some((name, inner))
}

pub fn body(bytes: &[u8]) -> Outcome<Value> {
    if bytes.is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(bytes).map_err(|_| refusal("400 Bad Request"))
}
