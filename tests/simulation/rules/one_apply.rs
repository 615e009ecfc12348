//! With no fault injected, one apply is enough for a plan that gave no warning.

use tokio::time::sleep;

use super::{LateWrite, Rule, Verdict};
use crate::simulation::inventory::holders;
use crate::simulation::stored::Account;
use crate::simulation::terraform::{Run, Terraform};
use crate::simulation::world::A_WHILE;

/// The ways in which an error says that a name is taken.
const TAKEN: [&str; 4] = ["exists", "already", "taken", "whole domain"];

/// Warnings with these words give no cause to expect an error or a second apply.
const HARMLESS: [&str; 3] = ["has no effect", "needs a TXT record", "to everyone"];

/// Plans again, and tells whether nothing is left to do. A warning excuses only an error of the
/// resource that it is about, and what is left to do for that resource and its dependents.
pub async fn one_apply_is_enough(
    run: &Run,
    terraform: &Terraform,
    created_first: bool,
    contested: &[String],
) -> Verdict<bool> {
    if run.was_refused() {
        return Ok(false);
    }
    let is_excused = |address: &String| {
        let mut warnings = run.plan_warnings().iter();
        let is_serious = |summary: &str| !HARMLESS.iter().any(|words| summary.contains(words));
        // The warning about a `-replace` comes with the plan of another resource.
        let replaced = terraform.state.get(address).and_then(|one| {
            let name = one.values.get("name").as_str()?;
            Some(format!("This plan replaces the {} {name},", one.ty.name))
        });
        let is_named = |summary: &str| replaced.as_ref().is_some_and(|it| summary.starts_with(it));
        contested.contains(address)
            || warnings.any(|(about, said)| {
                about == address && is_serious(&said.summary) || is_named(&said.summary)
            })
    };
    for (address, said) in run.errors() {
        // No provider is told of `create_before_destroy`, so its plan cannot foresee this.
        let text = format!("{} {}", said.summary, said.detail);
        let meets_predecessor = created_first && TAKEN.iter().any(|words| text.contains(words));
        if !is_excused(address) && !meets_predecessor {
            return Rule::OneApplyIsEnough.broken(format!("{address} failed: {text}"));
        }
    }
    if run.has_failed() || run.actions.is_empty() {
        return Ok(!run.has_failed());
    }
    sleep(A_WHILE).await;
    let (_, next) = terraform.plan().await;
    let refused = next.errors().map(|(address, _)| address);
    for address in next.actions.keys().chain(refused) {
        let needed = terraform.state.get(address).map(|one| &one.dependencies);
        if !is_excused(address) && !needed.into_iter().flatten().any(is_excused) {
            return Rule::OneApplyIsEnough
                .broken(format!("{address} is not done: the next run {next}"));
        }
    }
    Ok(next.actions.is_empty() && !next.has_failed())
}

/// The resources of which someone changed a configured value after the plan.
pub fn contested(terraform: &Terraform, account: &Account, writes: &[LateWrite]) -> Vec<String> {
    let mut contested = Vec::new();
    for (object, field) in writes {
        for (address, declaration) in &terraform.configuration {
            let is_own = match terraform.state.contains_key(address) && object.is_whole() {
                true => holders(&terraform.state, object).any(|holder| holder == address),
                false => declaration.ty.name == object.ty,
            };
            let is_configured = || {
                let fields = account.fields(object, &declaration.arguments);
                fields.is_none_or(|fields| fields[*field].configured.is_some())
            };
            if is_own && is_configured() {
                contested.push(address.clone());
            }
        }
    }
    contested
}
