//! The rules that a page lists: the constraints on each argument, then the named checks.

use indexmap::IndexSet;

use crate::functions::Functions;
use crate::infer::describe::listed;
use crate::model::{Attribute, Call, Input, Resource, Role, Type, View};
use crate::rules::Rules;

/// The arguments that each rule is about, and the rule.
pub fn of(resource: &Resource, view: &View, functions: &Functions) -> Vec<[String; 2]> {
    let steps = match view.role {
        Role::Resource => vec![
            &resource.prepare,
            &resource.create,
            &resource.update,
            &resource.delete,
        ],
        Role::Temporary => vec![&resource.prepare, &resource.create, &resource.run],
        Role::Action | Role::Query => vec![&resource.run],
        Role::Lookup | Role::Collection | Role::Credentials | Role::Listing => return Vec::new(),
    };
    let of_steps = steps.into_iter().flatten().flat_map(|step| &step.checks);
    let calls = resource.checks.iter().chain(of_steps);
    let rows = constraints("", &view.attributes, view.role == Role::Resource)
        .into_iter()
        .chain(calls.filter_map(|call| named(call, functions)));
    rows.collect::<IndexSet<_>>().into_iter().collect()
}

fn constraints(prefix: &str, attributes: &[Attribute], has_state: bool) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    let mut attributes = Vec::from_iter(attributes);
    attributes.sort_by_key(|one| &one.name);
    for attribute in attributes {
        let (path, ty) = (format!("{prefix}{}", attribute.name), &attribute.ty);
        let own = attribute.rules.iter();
        let own = own.flat_map(|rules| sentences(rules, ty, ["It", "A new value"], has_state));
        let each = attribute.element_rules.iter();
        let each = each
            .flat_map(|rules| sentences(rules, ty.element(), ["Each", "Each new one"], has_state));
        let rule = own.chain(each).collect::<Vec<_>>().join(" ");
        if !rule.is_empty() {
            rows.push([format!("`{path}`"), rule]);
        }
        rows.extend(constraints(&format!("{path}."), ty.attributes(), has_state));
    }
    rows
}

/// The subjects are for the rules that always hold, and for those that an existing object may break.
fn sentences(rules: &Rules, ty: &Type, [any, new]: [&str; 2], has_state: bool) -> Vec<String> {
    let words = rules.words(ty);
    let new = if rules.strict || !has_state { any } else { new };
    let is_length = matches!(ty, Type::String) && (rules.min, rules.max) != (Some(1), None);
    let demands = [
        (any, words.one_of),
        (if is_length { new } else { any }, words.bounds),
        (new, words.pattern),
        (new, words.reserved),
    ];
    let mut previous = "";
    let stated = demands.into_iter().filter(|(_, must)| !must.is_empty());
    let sentences = stated.map(|(subject, must)| {
        let is_repeated = std::mem::replace(&mut previous, subject) == subject;
        format!("{} must {must}.", if is_repeated { "It" } else { subject })
    });
    sentences.chain(rules.advice.clone()).collect()
}

/// The function's description, with each input that it quotes under the name of its attribute.
fn named(call: &Call, functions: &Functions) -> Option<[String; 2]> {
    let function = functions.0.get(&call.name)?;
    let inputs = function.inputs.iter().zip(&call.inputs);
    let attributes: Vec<_> = inputs
        .filter_map(|(parameter, input)| match input {
            Input::Attribute(path) => Some((parameter, path)),
            _ => None,
        })
        .collect();
    let parts = function.description.split('`').enumerate();
    let renamed = parts.map(|(index, part)| {
        let is_quoted = index % 2 == 1;
        let input = attributes
            .iter()
            .find(|(name, _)| is_quoted && *name == part);
        input.map_or(part, |(_, path)| path)
    });
    let rule = renamed.collect::<Vec<_>>().join("`");
    let paths: Vec<_> = attributes.iter().map(|(_, path)| path).collect();
    Some([listed(&paths, "and"), rule])
}
