//! The operations around a list, sorted by what they seem to do.

use heck::ToSnakeCase;

use super::{Project, singular};
use crate::api::Operation;
use crate::shape::{Form, Shape};

/// Verbs, each with the one that undoes it.
const OPPOSITES: [(&str, &str); 6] = [
    ("attach", "detach"),
    ("assign", "unassign"),
    ("bind", "unbind"),
    ("connect", "disconnect"),
    ("link", "unlink"),
    ("mount", "unmount"),
];
const RESIZING: [&str; 4] = ["resize", "grow", "expand", "extend"];
/// Terraform reads these itself at the top of a block.
const RESERVED: [&str; 7] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];

pub struct Family<'a> {
    pub name: String,
    pub list: &'a Operation,
    /// The field of the list's answer that holds the objects, unless the answer is the list.
    pub list_field: Option<&'a str>,
    pub object: &'a Shape,
    /// The parent's name, and the argument for its id.
    pub parent: Option<(&'a str, String)>,
    pub create: &'a Operation,
    pub get: Option<&'a Operation>,
    pub updates: Vec<Update<'a>>,
    pub delete: Option<&'a Operation>,
    pub pause: Option<(&'a Operation, &'a Operation)>,
    pub unused: Vec<&'a Operation>,
}

pub enum Update<'a> {
    Plain(&'a Operation),
    Resize(&'a Operation),
    Attachment {
        attach: &'a Operation,
        detach: &'a Operation,
        field: &'a str,
    },
    /// With the field of the create's answer that it renews.
    Rotation(&'a Operation, &'a str),
}

impl<'a> Update<'a> {
    /// The one whose request holds the new values.
    pub fn operation(&self) -> &'a Operation {
        match *self {
            Self::Plain(one) | Self::Resize(one) | Self::Rotation(one, _) => one,
            Self::Attachment { attach, .. } => attach,
        }
    }
}

/// The objects that a GET lists, and the field that holds them. Of several lists, the richest.
pub fn listed(operation: &Operation) -> Option<(Option<&str>, &Shape)> {
    let inner = operation.answer.fields();
    let inner = inner.map(|(name, field)| (Some(name.as_str()), field));
    let lists = inner.chain([(None, &operation.answer)]);
    lists
        .filter(|(_, list)| operation.method == "GET" && is_list_of_objects(list))
        .map(|(name, list)| (name, list.element()))
        .max_by_key(|(_, object)| object.fields().count())
}

pub fn is_list_of_objects(shape: &Shape) -> bool {
    matches!(shape.form, Form::List(_)) && shape.element().fields().next().is_some()
}

impl<'a> Family<'a> {
    pub(super) fn around(project: &'a Project, list: &'a Operation) -> Result<Self, String> {
        let operations = || project.api.operations.values();
        let collection = template(&list.path);
        let at = |method: &str, path: &str| {
            operations().find(|one| one.method == method && template(&one.path) == path)
        };
        let (Some((list_field, object)), Some(create)) = (listed(list), at("POST", &collection))
        else {
            return Err(format!(
                "no POST at {} makes what `{}` lists. For a setting or a data source, \
                 start from a like file in schema-overrides/.",
                list.path, list.id
            ));
        };
        // An object with an id of its own may be reached without its parent's.
        let (below, apart) = (
            format!("{collection}/{{}}"),
            format!("/{}/{{}}", last_word(list)),
        );
        let has_below = operations().any(|one| template(&one.path).starts_with(&below));
        let item = if has_below { below } else { apart };
        let mut family = Self {
            name: name(list),
            list,
            list_field,
            object,
            parent: parent(project, list)?,
            create,
            get: at("GET", &item).or_else(|| at("GET", &format!("{item}/status"))),
            updates: Vec::new(),
            delete: at("DELETE", &item),
            pause: None,
            unused: Vec::new(),
        };
        let is_own = |one: &&Operation| {
            let path = template(&one.path);
            (path.strip_prefix(&item)).is_some_and(|rest| !rest.contains("{}"))
        };
        family.sort(operations().filter(is_own).collect());
        Ok(family)
    }

    fn sort(&mut self, mut rest: Vec<&'a Operation>) {
        rest.retain(|one| {
            !self
                .get
                .iter()
                .chain(&self.delete)
                .any(|own| own.id == one.id)
        });
        self.pause = take_pair(&mut rest, "pause", "resume", |_| true);
        let mut last = Vec::new();
        for (verb, undo) in OPPOSITES {
            let is_shown = |attach: &Operation| self.shown_field(attach).is_some();
            if let Some((attach, detach)) = take_pair(&mut rest, verb, undo, is_shown) {
                last.extend(self.shown_field(attach).map(|field| Update::Attachment {
                    attach,
                    detach,
                    field,
                }));
            }
        }
        for operation in rest {
            let has_secret = operation.answer.fields().any(|(_, field)| field.sensitive);
            let secret = self.secrets().next().filter(|_| has_secret);
            let id = operation.id.to_snake_case();
            match secret {
                _ if ["GET", "DELETE"].contains(&&*operation.method) => self.unused.push(operation),
                _ if self.shown_field(operation).is_none() => match secret {
                    Some(secret) => last.push(Update::Rotation(operation, secret)),
                    None => self.unused.push(operation),
                },
                // Such as a restore, which makes another object.
                _ if operation.method == "POST" && !self.shows_all_of(operation) => {
                    self.unused.push(operation);
                }
                _ if id.split('_').any(|word| RESIZING.contains(&word)) => {
                    self.updates.push(Update::Resize(operation));
                }
                _ => self.updates.push(Update::Plain(operation)),
            }
        }
        self.updates.extend(last);
    }

    /// The first field of a request that the object shows.
    fn shown_field(&self, operation: &'a Operation) -> Option<&'a str> {
        let mut names = operation.request_fields().map(|(name, _)| name.as_str());
        names.find(|name| self.shows(name))
    }

    fn shows_all_of(&self, operation: &Operation) -> bool {
        operation.request_fields().all(|(name, _)| self.shows(name))
    }

    pub fn shows(&self, field: &str) -> bool {
        self.object.field(field).is_some()
    }

    /// The fields of the create's answer that no read shows again.
    pub fn secrets(&self) -> impl Iterator<Item = &'a str> {
        let fields = self.create.answer.fields();
        fields
            .filter(|(name, field)| field.sensitive && !self.shows(name))
            .map(|(name, _)| name.as_str())
    }

    /// The fields of the create's request and then of the updates', each once.
    pub fn arguments(&self) -> Vec<(&'a str, &'a Shape)> {
        let updates = self.updates.iter().map(Update::operation);
        let requests = [self.create].into_iter().chain(updates);
        let mut fields: Vec<(&str, &Shape)> = Vec::new();
        for (name, shape) in requests.flat_map(Operation::request_fields) {
            let is_parent =
                (self.parent.as_ref()).is_some_and(|(_, own)| *own == name.to_snake_case());
            if !is_parent && fields.iter().all(|(other, _)| other != name) {
                fields.push((name, shape));
            }
        }
        fields
    }

    /// The field that people call an object by.
    pub fn name_field(&self) -> Option<&'a str> {
        let arguments = self.arguments().into_iter();
        let texts: Vec<_> = arguments
            .filter(|(name, shape)| self.shows(name) && matches!(shape.form, Form::String))
            .filter(|(name, _)| self.create.request_fields().any(|(own, _)| own == name))
            .map(|(name, _)| name)
            .collect();
        let word = self.name.rsplit('_').next().unwrap_or_default();
        let (short, long) = (format!("{word}_name"), format!("{}_name", self.name));
        let mut likeliest = ["name", &long, &short, "label", "title"].into_iter();
        likeliest.find_map(|wanted| {
            texts
                .iter()
                .copied()
                .find(|one| one.to_snake_case() == wanted)
        })
    }

    /// The attribute's name for a field of the object or of a request.
    pub fn attribute(&self, field: &str, shape: &Shape) -> String {
        let name = field.to_snake_case();
        if self.name_field() == Some(field) && name.ends_with("_name") && !self.shows("name") {
            "name".to_owned()
        } else if RESERVED.contains(&&*name) {
            format!("{}_{name}", self.name)
        } else if self.is_block(field, shape) && !self.shows(&singular(&name)) {
            singular(&name)
        } else {
            name
        }
    }

    pub fn is_block(&self, field: &str, shape: &Shape) -> bool {
        let is_argument = self.arguments().iter().any(|(own, _)| *own == field);
        is_argument && is_list_of_objects(shape) && self.shows(field)
    }

    pub fn noun(&self) -> String {
        self.name.replace('_', " ")
    }
}

/// Takes out the writes whose paths end in these words, if there are both.
fn take_pair<'a>(
    operations: &mut Vec<&'a Operation>,
    verb: &str,
    undo: &str,
    fits: impl Fn(&'a Operation) -> bool,
) -> Option<(&'a Operation, &'a Operation)> {
    let named = |word| {
        let mut writes = operations.iter().copied().filter(|one| one.method != "GET");
        writes.find(|one| last_word(one) == word)
    };
    let (one, other) = named(verb).filter(|one| fits(one)).zip(named(undo))?;
    operations.retain(|rest| rest.id != one.id && rest.id != other.id);
    Some((one, other))
}

/// `listDatabaseUsers` gives `database_user`. An id that says nothing leaves it to the path.
fn name(list: &Operation) -> String {
    let (id, plural) = (list.id.to_snake_case(), last_word(list).to_snake_case());
    let words: Vec<_> = (id.split('_'))
        .filter(|word| !["list", "get", "all", "index"].contains(word))
        .collect();
    let from_id = singular(&words.join("_"));
    let from_path = singular(&plural);
    let last = from_path.rsplit('_').next().unwrap_or_default();
    if from_id.ends_with(last) {
        from_id
    } else {
        from_path
    }
}

/// The resource whose id the list needs.
fn parent<'a>(project: &'a Project, list: &Operation) -> Result<Option<(&'a str, String)>, String> {
    let mut needed = list.parameters.iter().filter(|one| one.shape.required);
    let Some(parameter) = needed.next() else {
        return Ok(None);
    };
    let placeholder = format!("/{{{}}}", parameter.name);
    let outer = list.path.split_once(&placeholder).map(|(outer, _)| outer);
    let owns = |keys| {
        let is_outer = (project.read_by(keys, "list")).is_some_and(|one| Some(&*one.path) == outer);
        let get = project.read_by(keys, "get").filter(|_| outer.is_none());
        is_outer || get.is_some_and(|get| get.path.ends_with(&placeholder))
    };
    if let Some(second) = needed.next() {
        return Err(format!(
            "`{}` needs both `{}` and `{}`, and a resource has only one parent.",
            list.id, parameter.name, second.name
        ));
    }
    if let Some((name, _)) = project.top_level().find(|(_, keys)| owns(keys)) {
        return Ok(Some((name, parameter.name.to_snake_case())));
    }
    let mut operations = project.api.operations.values();
    let outer = operations.find(|one| Some(&*one.path) == outer && listed(one).is_some());
    let hint = outer.map_or(String::new(), |one| {
        format!(" Scaffold `{}` first.", one.id)
    });
    Err(format!(
        "`{}` needs `{}`, and no resource has that id.{hint}",
        list.id, parameter.name
    ))
}

/// Operations may have different names for one parameter.
fn template(path: &str) -> String {
    let segments = path.trim_end_matches('/').split('/');
    let blank = segments.map(|one| if one.starts_with('{') { "{}" } else { one });
    blank.collect::<Vec<_>>().join("/")
}

fn last_word(operation: &Operation) -> &str {
    let path = operation.path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or_default()
}
