//! The attributes that an override declares, and those that answers show.

use heck::ToTitleCase;

use super::declaration::{Declaration, Phase};
use super::drafts::{Draft, Drafts, local};
use super::{attribute_name, status};
use crate::api::Api;
use crate::conventions::STATUS;
use crate::mistakes::nearest;
use crate::model::Role;
use crate::overrides::{self, Mode, TypeName};
use crate::shape::{Form, Shape};

/// An answer whose fields become attributes.
struct Answer<'a> {
    shape: Shape,
    /// The operation, if it is that of `read.once` or of an ephemeral resource.
    once: Option<&'a String>,
}

pub fn draft_attributes<'a>(declaration: &Declaration<'a>) -> Option<Drafts<'a>> {
    let Declaration {
        project,
        keys,
        location,
        ..
    } = declaration;
    let mut drafts = declared(declaration, main_object(declaration)?);
    let mut answers = vec![Answer {
        shape: drafts.object.clone(),
        once: None,
    }];
    if let Some(once) = &keys.read.once {
        let Some((_, _, shape)) = project.api.reading(once, &location.at("read").at("once")) else {
            drafts.are_complete = false;
            return Some(drafts);
        };
        read_once(&mut drafts, once, shape);
        answers.push(Answer {
            shape: shape.clone(),
            once: Some(once),
        });
    }
    let steps = declaration.steps(Phase::Run);
    if let (Role::Temporary, Some((step, _))) = (declaration.role, steps.first())
        && let Some((id, operation)) = project.api.operations.get_key_value(&step.operation)
    {
        read_once(&mut drafts, id, &operation.answer);
        answers.push(Answer {
            shape: operation.answer.clone(),
            once: Some(id),
        });
    }
    check_ignored(declaration, &answers);
    // A setting that is read from its parent's object has no claim to the other fields.
    let parents_list = declaration
        .parent
        .and_then(|parent| parent.keys.read.list.as_ref());
    if parents_list.is_none() || parents_list != keys.read.list.as_ref() {
        for answer in &answers {
            add_fields(declaration, &mut drafts, answer);
        }
    }
    Some(drafts)
}

fn main_object(declaration: &Declaration) -> Option<Shape> {
    let Declaration {
        project,
        keys,
        role,
        ..
    } = declaration;
    let Some((reference, location)) = declaration.main_read() else {
        let mut attributes = keys.attributes.values();
        let has_own_reads = attributes.any(|one| one.expanded().from.is_some());
        if matches!(role, Role::Action | Role::Temporary)
            || *role == Role::Query && has_own_reads
            || keys.mirror.is_some()
        {
            return Some(Shape::default());
        }
        let key = if *role == Role::Query {
            "data_source"
        } else {
            "resource"
        };
        declaration
            .location
            .at(key)
            .mistake("this needs `read.list` or `read.get`");
        return None;
    };
    let (_, _, shape) = project.api.reading(reference, &location)?;
    if keys.read.list.is_some() && !matches!(shape.form, Form::List(_)) {
        location.mistake(format!(
            "`{reference}` is not a list; add `.field` if the list is inside it"
        ));
        return None;
    }
    Some(shape.element().clone())
}

/// The id, the entries of `attributes`, and the argument that holds the parent's id.
fn declared<'a>(declaration: &Declaration<'a>, object: Shape) -> Drafts<'a> {
    let Declaration {
        project,
        keys,
        location,
        ..
    } = declaration;
    let mut drafts = Drafts {
        object,
        by_name: Default::default(),
        are_complete: true,
    };
    if declaration.role == Role::Resource {
        drafts.add(id(declaration, &drafts.object));
    }
    for mut draft in Draft::declared(&keys.attributes, location) {
        find_response(project.api, &drafts.object, &mut draft);
        if drafts.by_name.contains_key(&draft.name) {
            draft
                .location
                .mistake("the attribute `id` comes from the `id` key");
        }
        drafts.add(draft);
    }
    for draft in super::mirror::drafts(declaration) {
        drafts.add(draft);
    }
    if let (Some(link), Some(parent)) = (&keys.parent, declaration.parent) {
        let id_from = parent.model.id_from.as_ref();
        let what = id_from.map_or_else(|| "ID".to_owned(), |name| name.to_title_case());
        let description = format!("{what} of the {}.", parent.model.noun);
        let draft = drafts.add(Draft::new(
            &link.attribute,
            Default::default(),
            location.at("parent"),
        ));
        draft.keys.ty = Some(TypeName::String);
        draft.keys.mode = Some(Mode::Required);
        draft.keys.replace = Some(overrides::Replace::Always(true));
        draft.keys.description.get_or_insert(description);
    }
    drafts
}

fn id<'a>(declaration: &Declaration<'a>, object: &Shape) -> Draft<'a> {
    let mut field = declaration.id;
    if let Some(usual) = field
        && declaration.keys.id.is_none()
        && object.field(usual).is_none()
    {
        declaration.location.at("read").mistake(format!(
            "this object lacks `{usual}`, the API's id field; name its own under `id`{}",
            nearest(usual, object.fields().map(|(name, _)| name))
        ));
        field = None;
    }
    let description = match (field, &declaration.keys.parent) {
        (None, Some(parent)) if declaration.keys.mirror.is_some() => {
            format!(
                "`{}`, and after a `/` the prefix if there is one.",
                parent.attribute
            )
        }
        (None, Some(parent)) => format!("The same as `{}`.", parent.attribute),
        _ => format!("ID of the {}.", declaration.noun()),
    };
    let keys = overrides::Attribute {
        mode: Some(Mode::Computed),
        field: field.cloned().map(overrides::OneOrMany::One),
        ..local(TypeName::String, description)
    };
    Draft {
        response: field.and_then(|field| object.field(field)).cloned(),
        ..Draft::new("id", keys, declaration.location.at("id"))
    }
}

fn find_response(api: &Api, object: &Shape, draft: &mut Draft) {
    let Some((id, location)) = draft.secondary_read() else {
        draft.find_field_in(object);
        let shapes: Option<Vec<_>> = draft
            .fields
            .iter()
            .map(|field| object.find(field))
            .collect();
        draft.response = shapes.and_then(|shapes| shapes.first().copied().cloned());
        return;
    };
    let Some(operation) = api.operation(id, &location) else {
        return;
    };
    let owner = format!("`{id}`'s answer");
    draft.find_field_in(&operation.answer);
    if draft.keys.field.is_none() && !matches!(operation.answer.form, Form::Object(_)) {
        draft.fields.clear();
    }
    let field = draft.fields.first().map_or("", String::as_str);
    draft.response = operation
        .answer
        .require(field, &owner, &draft.location.at("field"))
        .cloned();
}

/// Gives `read.once` the declared attributes that only its answer shows.
fn read_once(drafts: &mut Drafts, operation: &str, answer: &Shape) {
    for draft in drafts.by_name.values_mut() {
        if draft.response.is_none() && draft.secondary_read().is_none() {
            draft.find_field_in(answer);
        }
        let shown = draft.fields.first().and_then(|field| answer.find(field));
        if shown.is_some() && draft.response.is_none() && draft.secondary_read().is_none() {
            draft.response = shown.cloned();
            draft.keys.once = Some(operation.to_owned());
        }
    }
}

fn check_ignored(declaration: &Declaration, answers: &[Answer]) {
    let fields = answers.iter().flat_map(|answer| answer.shape.fields());
    let names: Vec<_> = fields.map(|(name, _)| name).collect();
    for (index, field) in declaration.keys.ignore.iter().enumerate() {
        if !names.contains(&field) {
            let location = declaration.location.at("ignore").at(index);
            location.unknown::<(), _>("response field", field, &names);
        }
    }
}

/// Each field that nothing claims or ignores becomes an attribute of its name.
fn add_fields<'a>(declaration: &Declaration<'a>, drafts: &mut Drafts<'a>, answer: &Answer) {
    for (field, shape) in answer.shape.fields() {
        let claims = |draft: &Draft| {
            let same_answer = draft
                .secondary_read()
                .is_none_or(|(id, _)| answer.once.is_some_and(|once| once == id));
            same_answer && draft.claims(field)
        };
        if drafts.all().any(claims)
            || declaration.keys.ignore.contains(field)
            || declaration.is_kind_field(field)
        {
            continue;
        }
        let is_status = answer.once.is_none() && field == status::field(declaration, &answer.shape);
        let name = if is_status {
            STATUS.to_owned()
        } else {
            attribute_name(field)
        };
        if let Some(draft) = drafts.by_name.get(&name) {
            let remedy = "give it another name here, or add it to `ignore`";
            draft.location.mistake(format!(
                "the response field `{field}` has this attribute's name, `{name}`; {remedy}"
            ));
        }
        let keys = overrides::Attribute {
            once: answer.once.cloned(),
            ..Default::default()
        };
        let draft = Draft {
            name,
            ..Draft::of_field(field, keys, declaration.location.at("read"))
        };
        drafts.add(draft).response = Some(shape.clone());
    }
}
