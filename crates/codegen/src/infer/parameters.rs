//! Accounts for every parameter of an operation: it is supplied, it turns pages, or an override
//! leaves it out. Any other stops the build.

use serde_json::Value as Json;

use super::declaration::{Declaration, Phase};
use super::inputs::Resolver;
use super::resource::id_from;
use super::scope::Scope;
use super::{Project, first_segment};
use crate::CONVENTIONS;
use crate::api::{ApiParameter, Operation};
use crate::model::{Input, Role};
use crate::overrides::Step;
use crate::yaml::Location;

const ID: &str = "id";

enum Supply {
    Input(Input),
    /// It is left out, or its mistake is reported.
    Nothing,
    /// It is required, and nothing has its name.
    Open,
}

/// One use of an operation.
pub struct Call<'a> {
    pub scope: &'a Scope<'a>,
    pub resolver: &'a Resolver<'a>,
    pub operation: &'a Operation,
    pub step: Option<&'a Step>,
    pub location: &'a Location<'a>,
}

impl Call<'_> {
    pub fn bind(&self) -> Vec<(String, Input)> {
        let Operation {
            id, method, paging, ..
        } = self.operation;
        if method == "GET" && self.operation.has_link_header && paging.is_none() {
            self.location.mistake(format!(
                "`{id}` has a `Link` header, so it has pages; add `{{ next: Link }}` to `paging` in {CONVENTIONS}"
            ));
        }
        let parameters = self.operation.own_parameters();
        let supplies: Vec<_> = parameters.map(|one| (one, self.supply(one))).collect();
        let is_id =
            |supply: &Supply| matches!(supply, Supply::Input(Input::Attribute(name)) if name == ID);
        let open = supplies
            .iter()
            .filter(|(_, one)| matches!(one, Supply::Open));
        let takes_id = match supplies.iter().any(|(_, supply)| is_id(supply)) {
            true => None,
            false => self.id_parameter(open.map(|(one, _)| *one).collect()),
        };
        let bound = supplies.into_iter().filter_map(|(parameter, supply)| {
            let name = parameter.name.clone();
            match supply {
                Supply::Input(input) => Some((name, input)),
                Supply::Nothing => None,
                Supply::Open if takes_id == Some(&name) => {
                    Some((name, Input::Attribute(ID.into())))
                }
                Supply::Open => {
                    self.location.mistake(format!(
                        "nothing supplies the parameter `{name}` of `{}`; add an attribute of \
                         that name, or write `send: {{ {name}: <attribute> }}`",
                        self.operation.id
                    ));
                    None
                }
            }
        });
        bound.collect()
    }

    fn supply(&self, parameter: &ApiParameter) -> Supply {
        let (declaration, name) = (self.scope.declaration, &parameter.name);
        let (keys, qualified) = (declaration.keys, qualified(self.operation, name));
        if self.step.is_some_and(|step| step.send.contains_key(name)) {
            return self.sent(name, parameter);
        }
        if keys.send.contains_key(&qualified) {
            return self.sent(&qualified, parameter);
        }
        if (keys.send.get(name)).is_some_and(|value| is_reached_by(declaration, parameter, value)) {
            return self.sent(name, parameter);
        }
        let paired = self.scope.drafts.paired(name);
        let attribute = if !parameter.shape.required {
            let is_argument = declaration.role == Role::Query && self.is_main_read();
            match paired.iter().find(|one| is_argument && one.is_declared) {
                Some(draft) => &draft.name,
                // A header neither turns pages nor filters.
                None if parameter.in_header => return Supply::Nothing,
                None => return self.leave_out(name),
            }
        } else if declaration.kept_names().contains(name) {
            name
        } else if let Some(parent) = &keys.parent
            && declaration.is_parent_parameter(name)
        {
            &parent.attribute
        } else if let Some(draft) = paired.first().filter(|_| declaration.id != Some(name)) {
            &draft.name
        } else {
            return Supply::Open;
        };
        Supply::Input(Input::Attribute(attribute.clone()))
    }

    fn sent(&self, key: &str, parameter: &ApiParameter) -> Supply {
        let is_null = self.scope.declaration.sent(key, self.step) == Some(&Json::Null);
        if is_null && parameter.shape.required {
            self.location.mistake(format!(
                "`{}` requires the parameter `{}`, so `send` must give it a value, not `null`",
                self.operation.id, parameter.name
            ));
        }
        let step = self.step.map(|step| (step, self.location));
        let input = self.resolver.sent_input(key, &parameter.shape, step);
        input.map_or(Supply::Nothing, Supply::Input)
    }

    /// An optional parameter may turn pages, or narrow what the request reaches.
    fn leave_out(&self, name: &str) -> Supply {
        let declaration = self.scope.declaration;
        if !is_left_out(declaration.project, self.operation, name) && !is_folder(declaration, name)
        {
            self.location.mistake(unaccounted(self.operation, name));
        }
        Supply::Nothing
    }

    fn is_main_read(&self) -> bool {
        let read = self.scope.declaration.main_read();
        read.is_some_and(|(reference, _)| first_segment(reference) == self.operation.id)
    }

    /// The one of the `open` parameters that takes the object's id, if the call has an id to give.
    fn id_parameter<'p>(&self, open: Vec<&'p ApiParameter>) -> Option<&'p String> {
        let Declaration { project, keys, .. } = self.scope.declaration;
        let (field, id) = (self.scope.declaration.id?, &self.operation.id);
        let list = keys.read.list.as_deref().map(first_segment);
        let steps = [Phase::Prepare, Phase::Create].map(|one| self.scope.declaration.steps(one));
        let is_early = steps
            .iter()
            .flatten()
            .any(|(step, _)| step.operation == *id);
        if list == Some(id) || is_early && id_from(self.scope).is_none() {
            return None;
        }
        let collection = list.and_then(|list| project.api.operations.get(list));
        let within = collection.and_then(|list| {
            let rest = self.operation.path.strip_prefix(&list.path)?;
            rest.strip_prefix("/{")?.split('}').next()
        });
        let is_anothers = |name: &str| {
            let mut files = project.overrides.iter();
            files.any(|file| {
                let other = file.keys.as_ref().and_then(|one| one.resource.as_ref());
                other != keys.resource.as_ref()
                    && other.is_some_and(|one| name == format!("{one}_id"))
            })
        };
        let mut open = open.into_iter().filter(|one| match within {
            Some(name) => one.name == name,
            None => {
                (one.in_path || one.name == ID || one.name == *field) && !is_anothers(&one.name)
            }
        });
        open.next_back().map(|one| &one.name)
    }
}

/// The key of the file's `send` for one operation's parameter.
pub fn qualified(operation: &Operation, parameter: &str) -> String {
    format!("{}.{parameter}", operation.id)
}

/// Whether an entry of the file's `send` with this parameter's bare name applies to it. One that was
/// written for a request's field must not fill a filter that a list gains later.
pub fn is_reached_by(declaration: &Declaration, parameter: &ApiParameter, value: &Json) -> bool {
    parameter.shape.required || value.is_null() || is_folder(declaration, &parameter.name)
}

fn is_folder(declaration: &Declaration, name: &str) -> bool {
    let folders = declaration.keys.read.folders.as_ref();
    folders.is_some_and(|path| path.rsplit('.').next() == Some(name))
}

/// One override can say so for all that use the operation.
pub fn is_left_out(project: &Project, operation: &Operation, name: &str) -> bool {
    let key = qualified(operation, name);
    let mut files = project.overrides.iter().filter_map(|one| one.keys.as_ref());
    files.any(|keys| keys.send.get(&key) == Some(&Json::Null))
}

pub fn unaccounted(operation: &Operation, name: &str) -> String {
    let paging = match operation.method.as_str() {
        "GET" => {
            format!("if it turns pages, add that way to `paging` in {CONVENTIONS}; otherwise ")
        }
        _ => String::new(),
    };
    format!(
        "nothing accounts for the optional parameter `{name}` of `{}`; {paging}write \
         `send: {{ {}: null }}` to leave it out, or give its value there",
        operation.id,
        qualified(operation, name)
    )
}
