//! Keeps track of what was sent of write-only arguments, whose changes Terraform cannot see.
//!
//! Only names are kept: those of the arguments, and the keys of the maps among them.

use std::collections::{BTreeMap, BTreeSet};

use tfplugin::{Diagnostic, Path, Value};

use super::due_steps;
use crate::private::Private;
use crate::spec::{Attribute, Context, Type};
use crate::values::inputs::WRITE_ONLY_TRIGGER;
use crate::values::is_empty;

/// One warning for each write-only argument with a change that the plan does not send.
pub fn warnings(context: Context, private: &Private) -> Vec<Diagnostic> {
    let attributes = context.resource.attributes.iter();
    attributes
        .filter(|one| one.write_only && !is_sent_anew(context, private, one))
        .filter(|one| !context.values.get(one.name).is_unknown())
        .filter_map(|one| warning(context, private, one))
        .collect()
}

fn warning(context: Context, private: &Private, attribute: &Attribute) -> Option<Diagnostic> {
    let (name, version) = (attribute.name, attribute.trigger());
    let (mention, configured) = (
        context.resource.mention(context.values),
        keys(context, name),
    );
    let is_carried = is_carried(context, private, attribute);
    let has_version = !context.values.get(&version).is_null();
    let (summary, cause) = match private.secret_keys.get(name) {
        None if is_carried || has_version || is_empty(context.values.get(name)) => return None,
        None => (
            format!("`{name}` may not have reached {mention}"),
            "There is no record that it was sent.".to_owned(),
        ),
        Some(sent) if !is_carried && !configured.is_subset(sent) => (
            format!("A change of `{name}` is not sent to {mention}"),
            format!("It has gained {}.", listed(configured.difference(sent))),
        ),
        Some(sent) => {
            let wanted = keys_of_step(context, attribute);
            sent.difference(&wanted).next()?;
            let left = listed(sent.difference(&wanted));
            // A plan is given null for an ignored argument too.
            if context.values.get(name).is_null() {
                (
                    format!("What was sent of `{name}` stays on {mention}"),
                    format!("It no longer has {left}, unless `ignore_changes` covers it."),
                )
            } else {
                (
                    format!("What has left `{name}` stays on {mention}"),
                    format!("It no longer has {left}."),
                )
            }
        }
    };
    let verb = if has_version { "Change" } else { "Set" };
    let other_way = if is_empty(context.values.get(name)) {
        String::new()
    } else {
        format!(", or change `{WRITE_ONLY_TRIGGER}`")
    };
    let detail = format!(
        "{cause} Terraform cannot see a change of a write-only value. \
         {verb} `{version}` to send it{other_way}."
    );
    Some(Diagnostic::warning(summary, detail).at(Path::attribute(name)))
}

/// [`Private::secret_keys`] after an apply. One that failed may have sent its keys, and may not
/// have removed any.
pub fn secret_keys_after(
    context: Context,
    private: &Private,
    has_succeeded: bool,
) -> BTreeMap<String, BTreeSet<String>> {
    let mut record = private.secret_keys.clone();
    let attributes = context.resource.attributes.iter();
    for attribute in attributes.filter(|one| is_carried(context, private, one)) {
        let name = attribute.name;
        let is_exact = is_create(context) || is_sent_anew(context, private, attribute);
        if has_succeeded && (!attribute.write_only || is_exact) {
            record.remove(name);
        }
        // An empty record tells a map that was sent empty from one of which nothing is known.
        let is_known = is_exact && matches!(attribute.ty, Type::Map(_));
        if attribute.write_only && (is_known || !is_empty(context.values.get(name))) {
            let sent = record.entry(name.to_owned()).or_default();
            sent.extend(keys(context, name));
        }
    }
    record
}

/// Whether the API is made to hold exactly what the argument has now.
fn is_sent_anew(context: Context, private: &Private, attribute: &Attribute) -> bool {
    let version = context.resource.attribute(&attribute.trigger());
    version.is_some_and(|one| context.changes(one) || private.unfinished.contains(one.name))
}

/// Whether a request that holds the argument is sent, for whatever reason.
fn is_carried(context: Context, private: &Private, attribute: &Attribute) -> bool {
    let trigger = attribute.trigger();
    is_create(context)
        || (due_steps(context, private).iter()).any(|step| step.attributes.contains(&&*trigger))
}

fn is_create(context: Context) -> bool {
    context.prior.is_some_and(Value::is_null)
}

fn keys(context: Context, name: &str) -> BTreeSet<String> {
    let entries = context.values.get(name).entries();
    entries.map(|(key, _)| key.clone()).collect()
}

/// The keys of all the maps that go into one field with this one, since a key can move among them.
fn keys_of_step(context: Context, attribute: &Attribute) -> BTreeSet<String> {
    let fields = context.resource.update.iter().flat_map(|step| step.fields);
    fields
        .filter(|(_, sources)| sources.contains(&attribute.name))
        .flat_map(|(_, sources)| *sources)
        .flat_map(|name| keys(context, name))
        .collect()
}

fn listed<'a>(keys: impl Iterator<Item = &'a String>) -> String {
    keys.map(String::as_str).collect::<Vec<_>>().join(", ")
}
