//! `deletion_protection`, and the warning for a replacement that loses data.

use tfplugin::{Diagnostic, Path, Value};

use crate::spec::{PROTECTION, Resource};

const REMEDY: &str =
    "If that is what you want, first apply `deletion_protection = false` on its own.";

pub fn is_on(state: &Value) -> bool {
    state.get(PROTECTION).as_bool() == Some(true)
}

fn protected(resource: &Resource, values: &Value, verb: &str, cause: &str) -> Diagnostic {
    let summary = format!(
        "Can't {verb} {}: it has deletion protection",
        resource.mention(values)
    );
    let holds = resource.holds.unwrap_or_default();
    Diagnostic::error(summary, format!("{cause}It would lose {holds}. {REMEDY}"))
}

pub fn refusal(resource: &Resource, state: &Value, verb: &str) -> Option<Diagnostic> {
    is_on(state).then(|| protected(resource, state, verb, ""))
}

/// Terraform plans a tainted object as a new one, so only the apply can refuse that.
pub fn refusal_at_apply(resource: &Resource, state: &Value) -> Option<Diagnostic> {
    let mut refusal = refusal(resource, state, "destroy")?;
    refusal.detail.push_str(
        " If it is tainted, run `terraform untaint` to keep it or to change the protection.",
    );
    Some(refusal)
}

/// For a replacement that Terraform decided on, which shows only in its second plan call.
pub fn forced_replacement(resource: &Resource, config: &Value) -> Diagnostic {
    protected(
        resource,
        config,
        "replace",
        "`-replace` or `replace_triggered_by` asks for a new one. ",
    )
}

pub fn replacement(resource: &Resource, state: &Value, arguments: &[&str]) -> Option<Diagnostic> {
    let holds = resource.holds?;
    let cause = format!(
        "The change of `{}` needs a new {}. ",
        arguments.join("`, `"),
        resource.noun
    );
    let diagnostic = if is_on(state) {
        protected(resource, state, "replace", &cause)
    } else {
        let summary = format!(
            "This plan replaces {}, and its data is lost",
            resource.mention(state)
        );
        Diagnostic::warning(
            summary,
            format!(
                "{cause}The old one is deleted with {holds}. `deletion_protection = true` refuses such plans."
            ),
        )
    };
    Some(diagnostic.at(Path::attribute(*arguments.first()?)))
}
