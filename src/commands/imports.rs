//! The `imports` command: an `import` block for everything in an account.

use std::collections::HashSet;

use tfplugin::{ConfigureRequest, Diagnostics, Provider, Value};

use crate::fault::{Fault, or_report};
use crate::plugin::Cloider;
use crate::reading::{Reader, listing};
use crate::spec::{Role, View};
use crate::values::import_id;

/// The blocks for every resource type but those in `skip`. There are none beside an error.
pub async fn blocks(provider: &Cloider, config: Value, skip: &[String]) -> (String, Diagnostics) {
    let request = ConfigureRequest {
        terraform_version: "none".to_owned(),
        config,
    };
    let mut diagnostics = provider.configure(request).await;
    if diagnostics.has_error() {
        return (String::new(), diagnostics);
    }
    let blocks = collect(provider, skip, &mut diagnostics).await;
    (
        or_report(blocks, "Can't list the account", &mut diagnostics).unwrap_or_default(),
        diagnostics,
    )
}

pub fn resource_types() -> impl Iterator<Item = &'static View> {
    View::all().filter(|view| view.role == Role::Listing)
}

async fn collect(
    provider: &Cloider,
    skip: &[String],
    warnings: &mut Diagnostics,
) -> Result<String, Fault> {
    let session = provider.session()?;
    let mut blocks = Vec::new();
    for view in
        resource_types().filter(|view| !skip.iter().any(|skipped| skipped == view.type_name))
    {
        let mut listed = listing::all(
            &Reader::new(&session, view.resource),
            &Value::Null,
            warnings,
        )
        .await?;
        // Lists come newest first; the oldest of several namesakes keeps the plain name.
        listed.reverse();
        listed.sort_by(|a, b| a.name.cmp(&b.name));
        let mut taken = HashSet::new();
        for found in listed {
            let (name, id) = (
                unique(&identifier(&found.name), &mut taken),
                quoted(&import_id(view.resource, &found.values)),
            );
            blocks.push(format!(
                "import {{\n  to = {}.{name}\n  id = {id}\n}}\n",
                view.type_name
            ));
        }
    }
    Ok(blocks.join("\n"))
}

fn identifier(name: &str) -> String {
    let name = name.to_lowercase().replace('*', " wildcard ");
    let words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    match words.join("_") {
        joined if joined.starts_with(|first: char| first.is_ascii_lowercase()) => joined,
        joined if joined.is_empty() => "unnamed".to_owned(),
        joined => format!("_{joined}"),
    }
}

fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let mut candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
    candidates
        .find(|candidate| taken.insert(candidate.clone()))
        .unwrap_or_default()
}

/// An HCL string with no template in it.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!(
        "\"{}\"",
        escaped
            .collect::<String>()
            .replace("${", "$${")
            .replace("%{", "%%{")
    )
}
