//! Reports keys and constants that contradict an attribute's type, mode or fields.

use serde_json::Value as Json;

use super::describe;
use super::drafts::Draft;
use super::scope::Scope;
use crate::model::{Attribute, Collection, Role, Type};
use crate::overrides::Mode;
use crate::rules::spelt;
use crate::shape::{Form, Shape};
use crate::yaml::Location;

/// An attribute of a resource must reach the API if it is set, and be read if it names a field.
pub fn check_round_trip(scope: &Scope, draft: &Draft, attribute: &Attribute) {
    let Scope {
        declaration,
        drafts,
        ..
    } = scope;
    let is_parent = declaration
        .keys
        .parent
        .as_ref()
        .is_some_and(|parent| parent.attribute == draft.name);
    if declaration.role != Role::Resource || is_parent || !drafts.are_complete {
        return;
    }
    let (name, field) = (&draft.name, draft.fields.join("`, `"));
    let has_effect = draft.in_create || draft.in_update || draft.keys.replace.is_some();
    if attribute.mode != Mode::Computed && draft.response.is_some() && !has_effect {
        draft.location.mistake(format!(
            "`{name}` is an argument, but no request carries `{field}`"
        ));
    }
    if draft.keys.field.is_some()
        && draft.keys.mode.is_none()
        && draft.is_only_sent()
        && !attribute.is_never_shown
    {
        let remedy = "name the field that does, or give a `mode` if the API never shows it";
        draft.location.at("field").mistake(format!(
            "no answer shows `{field}`, so `{name}` cannot be read; {remedy}"
        ));
    }
}

pub fn check(draft: &Draft, attribute: &Attribute) {
    check_keys(draft, attribute);
    check_rule_keys(draft, attribute);
    if draft.keys.is_json() {
        let is_whole = matches!(&draft.fields[..], [field] if !field.contains('.'));
        if !is_whole
            || draft.keys.convert.is_some()
            || draft.request.is_none() && draft.response.is_none()
        {
            let cause = "`json` takes one field of the object or of a request, and no `convert`";
            draft.location.at("type").mistake(cause);
        }
    } else if draft.keys.convert.is_none() {
        check_types(draft, attribute);
    }
    for (key, value) in [
        ("default", &draft.keys.default),
        ("initial", &draft.keys.initial),
        ("api_default", &draft.keys.api_default),
    ] {
        let Some(value) = value else { continue };
        let choices = attribute
            .rules
            .as_ref()
            .map_or(&[][..], |rules| &rules.one_of);
        check_constant(
            value,
            &describe::type_name(&attribute.ty),
            choices,
            &draft.name,
            &draft.location.at(key),
        );
        if attribute.mode != Mode::OptionalComputed {
            draft
                .location
                .at(key)
                .mistake(format!("`{key}` needs the mode `optional_computed`"));
        }
    }
}

fn check_keys(draft: &Draft, attribute: &Attribute) {
    let location = &draft.location;
    let has = |key| draft.is_declared && location.json().get(key).is_some();
    let is_object_list = matches!(&attribute.ty, Type::Collection(Collection::List, element) if matches!(**element, Type::Object(_)));
    if attribute.block && !is_object_list {
        location
            .at("block")
            .mistake("only a list of objects can be a block");
    }
    for (one, other) in [("from", "once"), ("default", "initial")] {
        if has(one) && has(other) {
            location
                .at(other)
                .mistake(format!("`{one}` and `{other}` exclude each other"));
        }
    }
    if has("fetch_when") && draft.keys.once.is_none() {
        location
            .at("fetch_when")
            .mistake("`fetch_when` needs `once`");
    }
    if draft.keys.field.is_some() && draft.fields.len() != 1 && !has("convert") {
        location
            .at("field")
            .mistake("give one field, or a `convert` that joins several");
    }
}

fn check_rule_keys(draft: &Draft, attribute: &Attribute) {
    let keys = &draft.keys;
    let rules = || attribute.rules.iter().chain(&attribute.element_rules);
    let is_text = matches!(attribute.ty.element(), Type::String);
    let has_form = rules()
        .any(|one| one.regexes() != (None, None) || is_text && one.min.or(one.max).is_some());
    let is_preset = keys.default.is_some() || keys.initial.is_some();
    let is_idle = |value: &Json| is_preset || value.is_object();
    for (key, is_misplaced, needs) in [
        (
            "must",
            keys.must.is_some() && keys.pattern.is_none(),
            "a `pattern`",
        ),
        ("strict", keys.strict && !has_form, "a pattern or a length"),
        (
            "advice",
            keys.advice.is_some() && rules().next().is_none(),
            "a constraint on the value",
        ),
        (
            "api_default",
            keys.api_default.as_ref().is_some_and(is_idle),
            "a constant, and neither `default` nor `initial`",
        ),
    ] {
        if is_misplaced {
            (draft.location.at(key)).mistake(format!("`{key}` needs {needs}"));
        }
    }
}

/// Without a conversion, a value crosses between Terraform and the API as it is.
fn check_types(draft: &Draft, attribute: &Attribute) {
    let (name, location) = (&draft.name, &draft.location);
    let [shown, sent] = [&draft.response, &draft.request].map(|shape| type_name(shape.as_ref()?));
    if let (Some(shown), Some(sent)) = (shown, sent)
        && shown != sent
    {
        location.mistake(format!(
            "`{name}` is a {shown} in answers and {sent} in requests; add a `convert`"
        ));
    }
    let holds_objects = |shape: &Shape| matches!(&shape.form, Form::List(one) | Form::Map(one) if one.fields().next().is_some());
    if draft.keys.ty.is_some()
        && draft
            .response
            .iter()
            .chain(&draft.request)
            .any(holds_objects)
    {
        location.at("type").mistake(format!(
            "`{name}` holds objects, which have no `type`; write `unordered: true` if their order means nothing"
        ));
    }
    let own = describe::type_name(&attribute.ty).replace("set", "list");
    if let (Some(_), Some(documented)) =
        (draft.keys.ty.filter(|_| draft.is_declared), shown.or(sent))
        && !own.starts_with(documented)
    {
        location
            .at("type")
            .mistake(format!("the field is a {documented}; add a `convert`"));
    }
}

fn type_name(shape: &Shape) -> Option<&'static str> {
    Some(match shape.form {
        Form::Any => return None,
        Form::String | Form::Time => "string",
        Form::Integer | Form::Number => "number",
        Form::Bool => "bool",
        Form::List(_) => "list",
        Form::Map(_) => "map",
        Form::Object(_) => "object",
    })
}

/// Checks a constant that is sent as the field `name`, or compared with it.
pub fn check_against(value: &Json, shape: &Shape, name: &str, location: &Location) {
    if let Some(ty) = type_name(shape) {
        check_constant(value, ty, &shape.rules.one_of, name, location);
    }
}

pub fn check_constant(value: &Json, ty: &str, choices: &[String], name: &str, location: &Location) {
    let value = value.get("literal").unwrap_or(value);
    let fits = match value {
        // Any other object is a named function.
        Json::Null | Json::Object(_) => true,
        Json::String(_) => ty == "string",
        Json::Number(_) => ty == "number",
        Json::Bool(_) => ty == "bool",
        Json::Array(_) => ty.starts_with("list") || ty.starts_with("set"),
    };
    if !fits {
        let remedy = match ty {
            "bool" => "; write `true` or `false`",
            "string" => "; put it in quotes",
            _ => "",
        };
        location.mistake(format!(
            "`{name}` has the type {ty}, and `{value}` does not{remedy}"
        ));
    } else if matches!(value, Json::String(_) | Json::Number(_))
        && !choices.is_empty()
        && !choices.contains(&spelt(value))
    {
        location.unknown::<(), _>(&format!("choice of `{name}` named"), &spelt(value), choices);
    }
}

/// Checks the values that a condition allows for an attribute. One that it can never have would
/// turn a step or an attribute off for good.
pub fn check_allowed(allowed: &[Json], draft: &Draft, location: &Location) {
    let shape = draft.request.as_ref().or(draft.response.as_ref());
    for value in allowed.iter().filter(|value| *value != "*") {
        match (draft.keys.ty, shape) {
            (Some(ty), _) => check_constant(
                value,
                &format!("{ty:?}").to_lowercase(),
                &draft.keys.one_of,
                &draft.name,
                location,
            ),
            (None, Some(shape)) if draft.keys.convert.is_none() => {
                check_against(value, shape, &draft.name, location)
            }
            _ => check_constant(value, "string", &draft.keys.one_of, &draft.name, location),
        }
    }
}
