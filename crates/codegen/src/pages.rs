//! Spells the model as Markdown: the reference pages for users and for contributors.

use askama::Template;
use serde_json::Value as Json;

use crate::functions::{Function, Functions, Purpose};
use crate::infer::describe;
use crate::model::{Attribute, Provider, Resource, Role, UsedOperation, View};
use crate::overrides::{self, Mode};
use crate::{Files, rust};

/// The folders under `docs/` that hold generated pages and nothing else.
pub const FOLDERS: [&str; 6] = [
    "docs/actions",
    "docs/data-sources",
    "docs/ephemeral-resources",
    "docs/list-resources",
    "docs/reference",
    "docs/resources",
];

pub fn render(provider: &Provider, functions: &Functions) -> Files {
    let schema = overrides::json_schema();
    let mut files = Files::from([
        (
            format!("{}/override.schema.json", rust::FOLDER),
            format!("{schema:#}"),
        ),
        (
            "docs/reference/overrides.md".to_owned(),
            Language::new(&schema, functions).to_string(),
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
                .map(|view| Page::new(resource, view))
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
    label: &'static str,
    /// The block that uses this type, and the folder of its page.
    keyword: &'static str,
    folder: &'static str,
    tables: Vec<Table>,
}

struct Table {
    title: String,
    rows: Vec<Row>,
}

struct Row {
    name: String,
    ty: String,
    usage: String,
    description: String,
}

impl<'a> Page<'a> {
    fn new(resource: &'a Resource, view: &'a View) -> Self {
        let (label, keyword, folder) = match view.role {
            Role::Resource => ("Resource", "resource", "resources"),
            Role::Query | Role::Lookup | Role::Collection => {
                ("Data Source", "data", "data-sources")
            }
            Role::Credentials | Role::Temporary => {
                ("Ephemeral Resource", "ephemeral", "ephemeral-resources")
            }
            Role::Listing => ("List Resource", "list", "list-resources"),
            Role::Action => ("Action", "action", "actions"),
        };
        let attributes: Vec<_> = view.attributes.iter().chain(&view.collection).collect();
        let mut tables = Vec::new();
        add_tables("", attributes, &mut tables);
        Self {
            resource,
            view,
            label,
            keyword,
            folder,
            tables,
        }
    }

    fn path(&self) -> String {
        format!(
            "docs/{}/{}.md",
            self.folder,
            self.view.type_name.trim_start_matches("cloider_")
        )
    }

    /// The smallest valid configuration of a type that has no written example.
    fn example_arguments(&self) -> Vec<String> {
        let view = self.view;
        let is_lookup = matches!(view.role, Role::Lookup | Role::Credentials);
        let names = self
            .resource
            .known_as
            .first()
            .map_or_else(|| vec!["id".to_owned()], Clone::clone);
        let selectors = self
            .resource
            .checks
            .iter()
            .filter(|_| view.role == Role::Temporary);
        let selectors: Vec<_> = selectors
            .take(1)
            .filter_map(|check| check.first_attribute())
            .collect();
        let needed = view.attributes.iter().filter(|one| {
            one.mode == Mode::Required
                || is_lookup && one.mode == Mode::OptionalComputed && names.contains(&one.name)
                || selectors.contains(&&*one.name)
        });
        let needed: Vec<_> = needed.collect();
        let width = needed
            .iter()
            .map(|one| one.name.len())
            .max()
            .unwrap_or_default();
        needed
            .iter()
            .map(|one| format!("{:width$} = {}", one.name, describe::sample(one)))
            .collect()
    }

    /// The forms that an import id can take.
    fn import_forms(&self) -> Vec<String> {
        let resource = self.resource;
        let parent = resource.parent.as_ref();
        if let Some(parent) =
            parent.filter(|parent| resource.id_from.as_ref() == Some(&parent.attribute))
        {
            return vec![format!("<{}>", parent.name)];
        }
        let prefix = parent.map_or_else(String::new, |parent| format!("<{}>/", parent.name));
        let by_id = resource.id_from.is_none().then(|| "id".to_owned());
        let forms = by_id
            .into_iter()
            .chain(resource.known_as.iter().map(|names| names.join(">/<")));
        forms.map(|form| format!("{prefix}<{form}>")).collect()
    }
}

fn add_tables(path: &str, mut attributes: Vec<&Attribute>, tables: &mut Vec<Table>) {
    attributes.sort_by_key(|one| {
        (
            one.mode != Mode::Required,
            one.mode == Mode::Computed,
            one.name.clone(),
        )
    });
    let rows: Vec<_> = attributes.iter().map(|one| row(one)).collect();
    if !rows.is_empty() {
        tables.push(Table {
            title: path.to_owned(),
            rows,
        });
    }
    for attribute in attributes {
        let path = format!("{path}.{}", attribute.name);
        add_tables(
            path.trim_start_matches('.'),
            attribute.ty.attributes().iter().collect(),
            tables,
        );
    }
}

fn row(attribute: &Attribute) -> Row {
    let mode = match attribute.mode {
        Mode::Required => "Required",
        Mode::Optional | Mode::OptionalComputed => "Optional",
        Mode::Computed => "Read-only",
    };
    let secrecy = match (attribute.write_only, attribute.sensitive) {
        (true, _) => ", write-only",
        (false, true) => ", sensitive",
        (false, false) => "",
    };
    Row {
        name: attribute.name.clone(),
        ty: if attribute.block {
            "blocks".to_owned()
        } else {
            describe::type_name(&attribute.ty)
        },
        usage: format!("{mode}{secrecy}"),
        description: cell(&attribute.description),
    }
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}

#[derive(Template)]
#[template(path = "docs/overrides.md.j2", escape = "none")]
struct Language<'a> {
    groups: Vec<KeyGroup>,
    functions: Vec<(&'static str, Vec<&'a Function>)>,
}

struct KeyGroup {
    name: String,
    description: String,
    keys: Vec<(String, String)>,
}

impl<'a> Language<'a> {
    fn new(schema: &Json, functions: &'a Functions) -> Self {
        let definitions = schema["$defs"].as_object().into_iter().flatten();
        let objects = [("File", schema)]
            .into_iter()
            .chain(definitions.map(|(name, one)| (&**name, one)));
        let text = |json: &Json| cell(json["description"].as_str().unwrap_or_default());
        let groups = objects.filter_map(|(name, object)| {
            let keys = object["properties"].as_object()?.iter();
            Some(KeyGroup {
                name: name.to_owned(),
                description: text(object),
                keys: keys
                    .map(|(key, rule)| {
                        (
                            key.clone(),
                            format!("{}{}", text(rule), choices(rule, schema)),
                        )
                    })
                    .collect(),
            })
        });
        let purposes = [
            ("Conversions", Purpose::Conversion),
            ("Comparisons", Purpose::Comparison),
            ("Checks", Purpose::Check),
            ("Values", Purpose::Derivation),
        ];
        Self {
            groups: groups.collect(),
            functions: purposes
                .map(|(title, purpose)| (title, functions.with(purpose).collect()))
                .into(),
        }
    }
}

/// The words that a key with a closed set of values takes.
fn choices(rule: &Json, schema: &Json) -> String {
    let reference = rule["$ref"].as_str().or(rule["anyOf"][0]["$ref"].as_str());
    let target = reference.and_then(|target| schema.pointer(target.strip_prefix('#')?));
    target
        .and_then(|target| target["enum"].as_array())
        .map_or_else(String::new, |words| {
            let words: Vec<_> = words.iter().filter_map(Json::as_str).collect();
            format!(" One of `{}`.", words.join("`, `"))
        })
}
