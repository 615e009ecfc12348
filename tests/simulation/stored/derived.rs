//! What the sandbox's generic store holds of a resource that has no entry in the catalog.
//!
//! The description tells which field of a request has each argument. No code of the provider runs.

use provider::spec::{self, Attribute, Mode, Origin, PAUSED, Preset, Resource};
use serde_json::{Value as Json, json};
use tfplugin::Value;

use super::{Account, Comparison, Inventory, items, text};
use crate::simulation::catalog::Type;
use crate::simulation::inventory::Object;

/// Each with the record of the generic store, also those that are being deleted.
fn records(account: &Account) -> impl Iterator<Item = (Object, &Json)> {
    items(&account.0["objects"]).filter_map(|record| {
        let mut types = Type::derived().iter();
        let ty = types.find(|ty| ty.collection == record["kind"].as_str())?;
        let parent = record["parent"].as_str().filter(|_| ty.parent().is_some());
        let parent = parent.and_then(|path| path.rsplit('/').next());
        let object = Object::new(ty.name, parent.unwrap_or_default(), text(&record["id"]));
        Some((object, record))
    })
}

pub fn objects(account: &Account) -> Inventory<'_> {
    let is_living =
        |record: &Json| !["Terminating", "Terminated"].contains(&text(&record["status"]));
    records(account)
        .filter(|(_, record)| is_living(record))
        .collect()
}

pub fn status_of<'a>(account: &'a Account, id: &str) -> Option<&'a str> {
    let (_, record) = records(account).find(|(object, _)| object.id == id)?;
    record["status"].as_str()
}

pub fn secrets(account: &Account) -> impl Iterator<Item = &Json> {
    records(account).flat_map(|(object, record)| {
        let resource = Type::named(object.ty).resource();
        let secret = resource.attributes.iter().filter(|one| one.sensitive);
        let values =
            secret.map(move |one| stored(record, field_of(resource, one).unwrap_or(one.name)));
        values.filter(|value| value.is_string())
    })
}

/// A secret that is shown once, and that state has otherwise than the sandbox.
pub fn stale_secret(account: &Account, object: &Object, state: &Value) -> Option<&'static str> {
    let record = *objects(account).get(object)?;
    let attributes = Type::named(object.ty).resource().attributes.iter();
    let mut once =
        attributes.filter(|one| one.sensitive && matches!(one.origin, Origin::CreateAnswer));
    let is_held = |secret: Json| {
        let mut fields = record["fields"].as_object().into_iter().flatten();
        fields.any(|(_, value)| *value == secret)
    };
    Some(
        once.find(|one| !is_held(state.get(one.name).to_json()))?
            .name,
    )
}

pub fn compare(it: &mut Comparison) -> Option<()> {
    let record = *objects(it.account).get(it.object)?;
    let resource = Type::named(it.object.ty).resource();
    for attribute in resource
        .attributes
        .iter()
        .filter(|one| one.mode != Mode::Computed)
    {
        let name = attribute.name;
        if resource
            .parent
            .as_ref()
            .is_some_and(|parent| parent.attribute == name)
        {
            it.if_set(name, &json!(it.object.parent));
        } else if name == PAUSED && resource.pause.is_some() {
            let is_paused = matches!(text(&record["status"]), "Pausing" | "Paused");
            it.or(name, false, &json!(is_paused));
        } else {
            let configured = it.take(name);
            // What a conversion makes of a value is not known here.
            if let Some(field) = field_of(resource, attribute).filter(|_| !attribute.converted) {
                let is_left_alone = configured.is_null()
                    && attribute.mode == Mode::OptionalComputed
                    && default(attribute).is_none();
                let configured = normal(attribute, &configured, true);
                let stored = normal(attribute, stored(record, field), false);
                it.pair(name, (!is_left_alone).then_some(configured), &stored);
            }
        }
    }
    Some(())
}

/// The request field that holds this argument and nothing else.
fn field_of(resource: &Resource, attribute: &Attribute) -> Option<&'static str> {
    let steps = resource.create.iter().chain(resource.update);
    let mut fields = steps.flat_map(|step| step.fields);
    let (field, _) = fields.find(|(_, names)| **names == [attribute.name])?;
    Some(field)
}

/// A field of the object, or of a setting that has a path of its own.
fn stored<'a>(record: &'a Json, field: &str) -> &'a Json {
    let settings = record["settings"].as_object().into_iter().flatten();
    let holders = [&record["fields"]]
        .into_iter()
        .chain(settings.map(|(_, one)| one));
    let mut values = holders.map(|holder| named(holder, field));
    values.find(|value| !value.is_null()).unwrap_or(&Json::Null)
}

/// Whatever the case of the name, and its separators.
fn named<'a>(object: &'a Json, name: &str) -> &'a Json {
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let mut fields = object.as_object().into_iter().flatten();
    let found = fields.find(|(own, _)| plain(own) == plain(name));
    found.map_or(&Json::Null, |(_, value)| value)
}

fn default(attribute: &Attribute) -> Option<Json> {
    match &attribute.default {
        Some(Preset::Constant(constant)) => Some(constant.value().to_json()),
        _ => None,
    }
}

/// With null for every zero value, and in a configuration with the defaults filled in.
fn normal(attribute: &Attribute, value: &Json, is_configured: bool) -> Json {
    let default = default(attribute).filter(|_| is_configured && value.is_null());
    let value = parts(
        &attribute.ty,
        default.as_ref().unwrap_or(value),
        is_configured,
    );
    let zeros = [json!(""), json!(0), json!(false), json!([]), json!({})];
    if zeros.contains(&value) {
        Json::Null
    } else {
        value
    }
}

fn parts(ty: &spec::Type, value: &Json, is_configured: bool) -> Json {
    match (ty, value) {
        (spec::Type::List(element) | spec::Type::Set(element), Json::Array(list)) => list
            .iter()
            .map(|item| parts(element, item, is_configured))
            .collect(),
        (spec::Type::Object(fields), Json::Object(_)) => {
            let compared = fields
                .iter()
                .filter(|one| one.mode != Mode::Computed && !one.converted);
            compared
                .map(|one| (one.name, normal(one, named(value, one.name), is_configured)))
                .collect()
        }
        _ => value.clone(),
    }
}

#[test]
fn an_unset_field_of_a_block_counts_as_its_default() {
    let rules = Type::named("bucket_lifecycle")
        .resource()
        .attribute("rule")
        .unwrap();
    let configured = normal(rules, &json!([{ "id": "a", "expire_days": 3 }]), true);
    for (enabled, prefix, is_same) in [(true, "", true), (false, "", false), (true, "a/", false)] {
        let held = json!([{ "id": "a", "expireDays": 3, "enabled": enabled, "prefix": prefix }]);
        assert_eq!(normal(rules, &held, false) == configured, is_same, "{held}");
    }
}
