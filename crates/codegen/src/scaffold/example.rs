//! The text of the example, and of the change that its test makes.

use heck::{ToKebabCase, ToSnakeCase};

use super::Project;
use super::family::{Family, Update};
use super::keys::version_of;
use super::samples::{self, Sample};
use crate::EXAMPLES;
use crate::infer::type_name;
use crate::shape::{Form, Shape};

const LABEL: &str = "example";

/// The inside of a block.
#[derive(Default)]
struct Body {
    arguments: Vec<(String, String)>,
    blocks: Vec<(String, Body)>,
}

impl Body {
    fn is_empty(&self) -> bool {
        self.arguments.is_empty() && self.blocks.is_empty()
    }

    /// Laid out as `terraform fmt` does.
    fn text(&self, head: &str, indent: &str) -> String {
        let names = self.arguments.iter().map(|(name, _)| name.len());
        let width = names.max().unwrap_or(0);
        let mut text = format!("{indent}{head} {{\n");
        for (name, value) in &self.arguments {
            text += &format!("{indent}  {name:width$} = {value}\n");
        }
        for (index, (name, block)) in self.blocks.iter().enumerate() {
            text += if index > 0 || width > 0 { "\n" } else { "" };
            text += &block.text(name, &format!("{indent}  "));
        }
        format!("{text}{indent}}}\n")
    }

    fn resource(&self, resource: &str, label: &str) -> String {
        self.text(
            &format!("resource \"{}\" \"{label}\"", type_name(resource)),
            "",
        )
    }

    fn set(&mut self, family: &Family, field: &str, shape: &Shape, sample: Sample) {
        let name = family.attribute(field, shape);
        if family.is_block(field, shape) {
            let arguments = samples::fields(shape.element(), sample);
            let block = Self {
                arguments,
                ..Self::default()
            };
            self.blocks.push((name, block));
        } else {
            self.arguments.push((name, samples::value(shape, sample)));
        }
    }
}

/// The example, and the file that Terraform merges into it.
pub fn write(project: &Project, family: &Family) -> (String, String) {
    let (mut body, mut needed) = (Body::default(), Vec::new());
    let mut id_of = |resource| {
        if !needed.contains(&resource) {
            needed.push(resource);
        }
        format!("{}.{}.id", type_name(resource), family.name)
    };
    if let Some((parent, attribute)) = &family.parent {
        body.arguments.push((attribute.clone(), id_of(*parent)));
    }
    let is_attached = |field: &str| {
        let mut updates = family.updates.iter();
        updates.any(|one| matches!(one, Update::Attachment { field: own, .. } if *own == field))
    };
    for (field, shape) in family.arguments() {
        let is_in_create = family.create.request_fields().any(|(own, _)| own == field);
        let is_shown = is_in_create && shape.required
            || family.name_field() == Some(field)
            || family.is_block(field, shape)
            || is_attached(field);
        match project.referent(field) {
            _ if !is_shown => {}
            Some(other) if matches!(shape.form, Form::List(_)) => {
                (body.arguments).push((field.to_snake_case(), format!("[{}]", id_of(other))));
            }
            Some(other) => body.arguments.push((field.to_snake_case(), id_of(other))),
            None => body.set(family, field, shape, Sample::First),
        }
    }
    let mut parts: Vec<_> = (needed.iter())
        .map(|other| dependency(project, family, other))
        .collect();
    parts.push(format!(
        "# Guess: the values only fit the document's rules. Write ones that a user would.\n{}",
        body.resource(&family.name, LABEL)
    ));
    let change = format!(
        "# Guess: a new value for what can change. The example's test applies this.\n{}",
        change(project, family).resource(&family.name, LABEL)
    );
    (parts.join("\n"), change)
}

fn change(project: &Project, family: &Family) -> Body {
    let mut body = Body::default();
    let can_differ = |(field, shape): &(&str, &Shape)| {
        let [first, second] = [Sample::First, Sample::Second].map(|one| samples::value(shape, one));
        first != second && family.shows(field) && project.referent(field).is_none()
    };
    let arguments: Vec<_> = family.arguments().into_iter().filter(can_differ).collect();
    for (field, shape) in &arguments {
        let mut updates = family
            .updates
            .iter()
            .flat_map(|one| one.operation().request_fields());
        if updates.any(|(own, _)| own == field) {
            body.set(family, field, shape, Sample::Second);
        }
    }
    for update in &family.updates {
        if let Update::Rotation(_, secret) = update {
            body.arguments.push((version_of(secret), "2".to_owned()));
        }
    }
    if let Some((field, shape)) = arguments.first().filter(|_| body.is_empty()) {
        body.set(family, field, shape, Sample::Second);
    }
    body
}

/// Another resource, with the plain values of its own example. Its label and name are new, since
/// a release records all examples as one configuration.
fn dependency(project: &Project, family: &Family, resource: &str) -> String {
    let path = format!("{EXAMPLES}/{}/resource.tf", type_name(resource));
    let example = project.sources.get(&path).map_or("", String::as_str);
    let head = format!("resource \"{}\"", type_name(resource));
    let lines = example.lines().skip_while(|line| !line.starts_with(&head));
    let lines = lines
        .take_while(|line| *line != "}")
        .filter(|line| !line.starts_with("   "));
    let is_plain = |value: &str| {
        value.starts_with('"') && !value.contains("${") || value.parse::<f64>().is_ok()
    };
    let arguments = (lines.filter_map(|line| line.split_once(" = ")))
        .filter(|(_, value)| is_plain(value))
        .map(|(name, value)| match name.trim() {
            "name" => (
                "name",
                value.replacen('"', &format!("\"{}-", family.name.to_kebab_case()), 1),
            ),
            other => (other, value.to_owned()),
        });
    let body = Body {
        arguments: arguments
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        ..Body::default()
    };
    body.resource(resource, &family.name)
}
