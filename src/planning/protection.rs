//! `deletion_protection`, and the warnings for a plan that loses data.

use tfplugin::{Diagnostic, Path, Value};

use crate::spec::{PROTECTION, Resource, Role, View};

const REMEDY: &str =
    "If that is what you want, first apply `deletion_protection = false` on its own.";
const ON_REQUEST: &str = "`-replace` or `replace_triggered_by` asks for a new one. ";
const UNTAINT: &str = "run `terraform untaint` to keep it or to change the protection.";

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

/// Terraform plans a tainted object as a new one, so the plan can't always refuse that.
pub fn refusal_at_apply(resource: &Resource, state: &Value) -> Option<Diagnostic> {
    let mut refusal = refusal(resource, state, "destroy")?;
    refusal.detail += &format!(" If it is tainted, {UNTAINT}");
    Some(refusal)
}

/// For a replacement that Terraform decided on, which shows only in its second plan call.
pub fn forced_replacement(resource: &Resource, config: &Value) -> Diagnostic {
    protected(resource, config, "replace", ON_REQUEST)
}

/// As [`forced_replacement`], without protection.
pub fn on_request(resource: &Resource, planned: &Value) -> Option<Diagnostic> {
    loss(resource, planned, ON_REQUEST)
}

/// Where names can repeat, the plan only infers that this is the object to be replaced. Then it
/// leaves the refusal to the apply.
pub fn of_tainted(resource: &Resource, state: &Value, is_certain: bool) -> Option<Diagnostic> {
    if !is_on(state) {
        let cause = "It is tainted; `terraform untaint` would keep it. ";
        return loss(resource, state, cause);
    }
    let cause = format!("It is tainted; {UNTAINT} ");
    let error = protected(resource, state, "replace", &cause);
    Some(match is_certain {
        true => error,
        false => Diagnostic::warning(error.summary, error.detail),
    })
}

pub fn replacement(resource: &Resource, state: &Value, arguments: &[&str]) -> Option<Diagnostic> {
    let cause = format!(
        "The change of `{}` needs a new {}. {}",
        arguments.join("`, `"),
        resource.noun,
        how_to_keep(resource, state, arguments)
    );
    let diagnostic = match loss(resource, state, &cause)? {
        _ if is_on(state) => protected(resource, state, "replace", &cause),
        warning => warning,
    };
    Some(diagnostic.at(Path::attribute(*arguments.first()?)))
}

/// The object may have changed in the dashboard, so its present values are worth saying.
fn how_to_keep(resource: &Resource, state: &Value, arguments: &[&str]) -> String {
    let present = resource.attributes_named(arguments).filter_map(|one| {
        let value = state.get(one.name).as_str().filter(|_| !one.sensitive)?;
        let name = one.name;
        Some(format!(
            "`{name}` is {value:?} now, and can't make this change in place: to keep the {}, set `{name} = {value:?}`. ",
            resource.noun
        ))
    });
    present.collect()
}

fn loss(resource: &Resource, values: &Value, cause: &str) -> Option<Diagnostic> {
    let (holds, dependents) = (resource.holds?, dependents(resource).unwrap_or_default());
    Some(Diagnostic::warning(
        format!(
            "This plan replaces {}, and its data is lost",
            resource.mention(values)
        ),
        format!(
            "{cause}The old one is deleted with {holds}. {dependents}`deletion_protection = true` refuses such plans."
        ),
    ))
}

/// A destroy shows in the plan, but not the objects of other types that the API deletes with it.
pub fn cascade(resource: &Resource, state: &Value) -> Option<Diagnostic> {
    let holds = resource
        .holds
        .map(|holds| format!("It is deleted with {holds}. "));
    Some(Diagnostic::warning(
        format!(
            "This plan deletes {}, and all that belongs to it",
            resource.mention(state)
        ),
        (holds.unwrap_or_default() + &dependents(resource)?).trim_end(),
    ))
}

fn dependents(resource: &Resource) -> Option<String> {
    let depends = |view: &&View| {
        let mut references = view.resource.references.iter();
        view.role == Role::Resource
            && references.any(|one| one.deleted_with_it && std::ptr::eq(one.resource, resource))
    };
    let types: Vec<_> = View::all()
        .filter(depends)
        .map(|one| one.type_name)
        .collect();
    (!types.is_empty()).then(|| {
        format!(
            "Cloider also deletes each `{}` of it, whoever made that; only those that this plan creates or changes come back. ",
            types.join("`, `")
        )
    })
}
