//! Guesses a first override and example from the operations around a list's path.

mod example;
mod family;
mod keys;
mod samples;

use heck::ToSnakeCase;
use serde_json::Value as Json;

use crate::api::{Api, Operation, paging};
use crate::infer::type_name;
use crate::mistakes::Mistakes;
use crate::{CONVENTIONS, EXAMPLES, Files, OVERRIDES, conventions, under};
use family::Family;

const SUGGESTIONS: usize = 3;

/// The project as it is before the new resource.
struct Project<'a> {
    api: Api,
    sources: &'a Files,
    conventions: Json,
    /// The overrides of resources, by path.
    resources: Vec<(&'a str, Json)>,
}

/// The new files of the resource that this operation lists, or why there can be none.
pub fn scaffold(sources: &Files, list: &str) -> Result<Files, String> {
    let project = Project::read(sources)?;
    let family = Family::around(&project, project.list(list)?)?;
    let folder = format!("{EXAMPLES}/{}", type_name(&family.name));
    let (example, change) = example::write(&project, &family);
    let files = Files::from([
        (
            format!("{OVERRIDES}/{}.yaml", family.name),
            keys::write(&project, &family),
        ),
        (format!("{folder}/resource.tf"), example),
        (format!("{folder}/change/override.tf"), change),
    ]);
    match files.keys().find(|path| sources.contains_key(*path)) {
        Some(path) => Err(in_the_way(path)),
        None => Ok(files),
    }
}

pub fn in_the_way(path: &str) -> String {
    format!("{path} exists, so nothing was written. Edit it, or move it away to start again.")
}

impl<'a> Project<'a> {
    fn read(sources: &'a Files) -> Result<Self, String> {
        let mistakes = Mistakes::default();
        let (Some(mut api), Some(checked)) = (
            Api::read(sources, &mistakes),
            conventions::read(sources, None, &mistakes),
        ) else {
            return Err(mistakes.report().to_string());
        };
        paging::assign(&checked.paging, &mut api);
        let parse = |path: &str, text: &str| match document::parse(text) {
            Ok(node) => Ok(node.json()),
            Err(problem) => Err(format!("{path}:{}: {}", problem.line, problem.cause)),
        };
        let (mut conventions, mut resources) = (Json::Null, Vec::new());
        for (path, text) in under(sources, OVERRIDES) {
            match parse(path, text)? {
                keys if path == CONVENTIONS => conventions = keys,
                keys if keys["resource"].is_string() => resources.push((path, keys)),
                _ => {}
            }
        }
        Ok(Self {
            api,
            sources,
            conventions,
            resources,
        })
    }

    fn list(&self, id: &str) -> Result<&Operation, String> {
        let is_list = |one: &&Operation| family::listed(one).is_some();
        let found = self.api.operations.get(id);
        let Some(list) = found.filter(is_list) else {
            let lists = self.api.operations.values().filter(is_list);
            let cause = match found {
                Some(other) => format!("`{id}` is a {} that lists no objects", other.method),
                None => format!("the document has no operation `{id}`"),
            };
            return Err(format!("{cause}.{}", nearest_lists(id, lists)));
        };
        let mut resources = self.resources.iter();
        match resources.find(|(_, keys)| self.read_by(keys, "list").is_some_and(|one| one.id == id))
        {
            Some((path, _)) => Err(format!(
                "{path} reads `{id}` already, so nothing was written."
            )),
            None => Ok(list),
        }
    }

    /// The operation under `read.list` or `read.get` of an override.
    fn read_by(&self, keys: &Json, key: &str) -> Option<&Operation> {
        let id = keys["read"][key].as_str()?.split('.').next()?;
        self.api.operations.get(id)
    }

    /// The resources that another can belong or refer to, by name.
    fn top_level(&self) -> impl Iterator<Item = (&str, &Json)> {
        let all = self.resources.iter().map(|(_, keys)| keys);
        all.filter(|keys| keys["parent"].is_null())
            .filter_map(|keys| Some((keys["resource"].as_str()?, keys)))
    }

    /// The resource whose ids a field holds, going by the field's name.
    fn referent(&self, field: &str) -> Option<&str> {
        let field = field.to_snake_case();
        let stem = field.strip_suffix("_id").or(field.strip_suffix("_ids"))?;
        self.top_level()
            .map(|(name, _)| name)
            .find(|name| *name == stem)
    }
}

fn nearest_lists<'a>(id: &str, lists: impl Iterator<Item = &'a Operation>) -> String {
    let likeness = |other: &str| strsim::sorensen_dice(&id.to_lowercase(), &other.to_lowercase());
    let mut names: Vec<_> = lists.map(|list| list.id.as_str()).collect();
    names.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
    names.truncate(SUGGESTIONS);
    if names.is_empty() {
        return " It has no GET that lists objects.".to_owned();
    }
    format!(" The nearest lists are `{}`.", names.join("`, `"))
}

fn singular(plural: &str) -> String {
    let hissing = ["sses", "xes", "ches", "shes", "uses", "iases"];
    match plural.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if hissing.iter().any(|ending| plural.ends_with(ending)) => {
            plural[..plural.len() - 2].to_owned()
        }
        None if plural.ends_with("ss") => plural.to_owned(),
        None => plural.strip_suffix('s').unwrap_or(plural).to_owned(),
    }
}
