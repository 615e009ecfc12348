//! Spells the model as Markdown: the reference pages for users and for contributors.

mod checks;
mod example;
mod language;
mod schema;
mod section;

use askama::Template;

use crate::functions::Functions;
use crate::infer::describe;
use crate::model::{Provider, Resource, Role, UsedOperation, View};
use crate::overrides;
use crate::{Files, conventions, rust};
use checks::Checks;
use language::Language;
use schema::Table;
pub use section::SECTIONS;
use section::Section;

/// The folders under `docs/` that hold generated pages and nothing else.
pub fn folders() -> impl Iterator<Item = &'static str> {
    let sections = SECTIONS.iter().map(|section| section.pages);
    sections.chain(["docs/reference"])
}

pub fn render(provider: &Provider, functions: &Functions, sources: &Files) -> Files {
    let schema = overrides::implied::without_retired_keys(overrides::JSON_SCHEMA.clone());
    let conventions = conventions::json_schema();
    let mut files = Files::from([
        (
            format!("{}/override.schema.json", rust::FOLDER),
            format!("{schema:#}"),
        ),
        (
            format!("{}/conventions.schema.json", rust::FOLDER),
            format!("{conventions:#}"),
        ),
        (
            "docs/reference/overrides.md".to_owned(),
            Language::new(&schema, &conventions, functions).to_string(),
        ),
        (
            "docs/reference/operations.md".to_owned(),
            Coverage {
                operations: &provider.operations,
            }
            .to_string(),
        ),
    ]);
    for resource in &provider.resources {
        files.extend(
            resource
                .views
                .iter()
                .map(|view| Page::new(resource, view, functions, sources))
                .map(|page| (page.path(), page.to_string())),
        );
    }
    files
        .values_mut()
        .for_each(|text| *text = format!("{}\n", text.trim_end()));
    files
}

#[derive(Template)]
#[template(path = "docs/operations.md.j2", escape = "none")]
struct Coverage<'a> {
    operations: &'a [UsedOperation],
}

#[derive(Template)]
#[template(path = "docs/page.md.j2", escape = "none")]
struct Page<'a> {
    resource: &'a Resource,
    view: &'a View,
    section: &'static Section,
    example: String,
    tables: Vec<Table>,
    checks: Checks,
}

impl<'a> Page<'a> {
    fn new(resource: &'a Resource, view: &'a View, functions: &Functions, sources: &Files) -> Self {
        Self {
            resource,
            view,
            section: Section::of(view.role),
            example: example::of(resource, view, sources),
            tables: schema::tables(resource, view),
            checks: checks::of(resource, view, functions),
        }
    }

    /// The address of the example's block, without a word such as `action` before it.
    fn address(&self) -> String {
        let name = &self.view.type_name;
        format!(
            "{name}.{}",
            example::label(&self.example, self.view.role, name)
        )
    }

    /// Whether the type comes with a resource, whose page says more.
    fn follows_a_resource(&self) -> bool {
        let is_resource = |view: &View| view.role == Role::Resource;
        !is_resource(self.view) && self.resource.views.iter().any(is_resource)
    }

    /// Whether a default on the page ends with these words.
    fn marks(&self, words: &str) -> bool {
        let mut rows = self.tables.iter().flat_map(|table| &table.rows);
        rows.any(|row| row.default.ends_with(words))
    }

    fn has_rules_for_new_values(&self) -> bool {
        let mut rules = self.checks.errors.iter();
        self.view.role == Role::Resource && rules.any(|[_, rule]| rule.contains(" new "))
    }

    /// The rows of a table, without the line breaks and bars that would end a cell.
    fn lines(&self, rows: &[[String; 2]]) -> String {
        let line = |[one, other]: &[String; 2]| format!("| {} | {} |", cell(one), cell(other));
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn path(&self) -> String {
        format!(
            "{}/{}.md",
            self.section.pages,
            self.view.type_name.trim_start_matches("cloider_")
        )
    }

    /// The first sentence of the description, as plain text.
    fn summary(&self) -> String {
        let text = self.view.description.replace(['`', '*'], "");
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let first = words.split_inclusive(". ").next().unwrap_or_default();
        first.trim_end().to_owned()
    }

    /// What a user should know before using the type, a sentence or two each.
    fn cautions(&self) -> Vec<String> {
        let resource = self.resource;
        match self.view.role {
            Role::Resource => {
                let restarting = resource.update.iter().filter(|step| step.restarts).flat_map(|step| &step.attributes);
                let (noun, restarting) = (&resource.noun, Vec::from_iter(restarting));
                let restart = format!("A change to {} can restart the {noun}.", describe::listed(&restarting, "or"));
                let loss = resource.holds.as_ref().map(|holds| {
                    format!("~> Destroying or replacing the {noun} deletes {holds}. `deletion_protection` guards against that.")
                });
                (!restarting.is_empty()).then_some(restart).into_iter().chain(loss).collect()
            }
            Role::Credentials | Role::Temporary => vec!["It needs Terraform 1.10 or OpenTofu 1.11. [Secrets](../guides/secrets.md) says where its values can go.".to_owned()],
            Role::Listing => vec!["It needs Terraform 1.14. Put the block in a `.tfquery.hcl` file, and run `terraform query`. It stops at 100 results unless the block has a higher `limit`. [Importing](../guides/importing.md) shows how to turn them into configuration.".to_owned()],
            Role::Action => vec![format!(
                "It needs Terraform 1.14. Run it with `terraform apply -invoke=action.{}`, or from a resource's `action_trigger`.",
                self.address()
            )],
            Role::Query | Role::Lookup | Role::Collection => Vec::new(),
        }
    }

    /// Each kind's name, the arguments that it needs, and its other attributes.
    fn kinds(&self) -> Vec<[String; 3]> {
        let kinds = self
            .resource
            .kinds
            .iter()
            .filter(|_| matches!(self.view.role, Role::Resource | Role::Action));
        // A kind without attributes cannot be chosen, only imported.
        let kinds = kinds.filter(|(_, kind)| !kind.needs.is_empty() || !kind.allows.is_empty());
        kinds
            .map(|(name, kind)| {
                [
                    name.clone(),
                    match &kind.needs[..] {
                        [] => "None of the above".to_owned(),
                        needs => describe::listed(needs, "and"),
                    },
                    describe::listed(&kind.allows, "and"),
                ]
            })
            .collect()
    }

    /// The forms that an import id can take.
    fn import_forms(&self) -> Vec<String> {
        let resource = self.resource;
        if self.view.role != Role::Resource {
            return Vec::new();
        }
        let parent = resource.parent.as_ref();
        if let Some(parent) = parent.filter(|_| resource.is_setting()) {
            let whole = format!("<{}>", parent.name);
            let part = (resource.mirror.is_some()).then(|| format!("{whole}/<prefix>"));
            return [whole].into_iter().chain(part).collect();
        }
        let prefix = parent.map_or_else(String::new, |parent| format!("<{}>/", parent.name));
        let by_id = resource.id_from.is_none().then(|| "id".to_owned());
        let forms = by_id
            .into_iter()
            .chain(resource.known_as.iter().map(|names| names.join(">/<")));
        forms.map(|form| format!("{prefix}<{form}>")).collect()
    }
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}
