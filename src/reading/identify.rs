//! Finds the one object that an import id or a data source's arguments name.

use tfplugin::Value;

use super::{Reader, find, names, values_of};
use crate::api::check_segment;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{ID, Resource};
use crate::values::{self, merged, text};

/// An import id, taken apart.
#[derive(Debug, PartialEq)]
pub struct ImportId<'a> {
    pub parent: Option<&'a str>,
    /// The object's own id or name. A setting has none.
    pub own: Option<&'a str>,
}

impl<'a> ImportId<'a> {
    pub fn parse(resource: &Resource, id: &'a str) -> Result<Self, Fault> {
        let (parent, own) = match id.split_once('/') {
            _ if resource.is_setting() => (Some(id.trim()), None),
            Some((parent, own)) if resource.parent.is_some() && !own.is_empty() => {
                (Some(parent.trim()), Some(own))
            }
            // The object's own GET tells its parent.
            None if resource.parent.is_some()
                && resource.get.is_some()
                && id.trim().parse::<u64>().is_ok() =>
            {
                (None, Some(id.trim()))
            }
            _ if resource.parent.is_some() => return Err(Self::invalid(resource, id)),
            _ => (None, Some(id.trim())),
        };
        check_segment(parent.or(own).unwrap_or_default())?;
        Ok(Self { parent, own })
    }

    fn invalid(resource: &Resource, id: &str) -> Fault {
        let parent = resource
            .parent
            .as_ref()
            .map_or("", |parent| parent.resource.name);
        let names = resource.known_as.iter().map(|names| names.join(">/<"));
        let forms = resource
            .id_from
            .is_none()
            .then(|| ID.to_owned())
            .into_iter()
            .chain(names);
        let forms: Vec<_> = forms.map(|form| format!("<{parent}>/<{form}>")).collect();
        Fault::error(
            format!("Invalid {} import id", resource.noun),
            format!("{id:?} is not of the form {}.", forms.join(" or ")),
        )
    }
}

/// What the list shows of the object that an import id names.
pub async fn by_import_id(reader: &Reader<'_>, id: &str) -> Result<Value, Fault> {
    let resource = reader.resource;
    if resource.mirror.is_some() {
        return super::mirror::by_import_id(reader, id).await;
    }
    let id = ImportId::parse(resource, id)?;
    let scope = match (&resource.parent, id.parent) {
        (Some(parent), Some(name)) => resource.under(&text(
            by_id_or_name(&reader.of(parent.resource), &Value::Null, name)
                .await?
                .get(ID),
        )),
        (Some(_), None) => return by_id_alone(reader, id.own.unwrap_or_default()).await,
        _ => Value::Null,
    };
    let values = match id.own {
        Some(own) => by_id_or_name(reader, &scope, own).await?,
        None => by_id(reader, &scope).await?,
    };
    refuse_platform_object(resource, &values).map(|()| values)
}

async fn by_id_alone(reader: &Reader<'_>, id: &str) -> Result<Value, Fault> {
    let stub = reader.resource.stub(id);
    let object = find::current(reader, &stub)
        .await?
        .ok_or_else(|| none(reader, &format!("the id {id:?}")))?;
    Ok(values_of(reader.resource, &object, &stub))
}

/// `values` holds the id, and the parent if there is one.
pub async fn by_id(reader: &Reader<'_>, values: &Value) -> Result<Value, Fault> {
    if reader.resource.folder_parameter.is_none() {
        check_segment(&text(values.get(ID)))?;
    }
    let object = find::confirmed(reader, values).await?;
    let object =
        object.ok_or_else(|| none(reader, &format!("the id {:?}", text(values.get(ID)))))?;
    Ok(values_of(reader.resource, &object, values))
}

pub(super) async fn by_id_or_name(
    reader: &Reader<'_>,
    scope: &Value,
    given: &str,
) -> Result<Value, Fault> {
    let resource = reader.resource;
    let stub = merged(scope, &resource.stub(given));
    if let Some(object) = find::in_list(reader, &stub, Freshness::Current)
        .await?
        .object?
    {
        return Ok(values_of(resource, &object, &stub));
    }
    let spellings = resource.known_as.iter().map(|names| {
        let parts = given.splitn(names.len(), '/').chain(std::iter::repeat(""));
        names.iter().copied().zip(parts.map(Value::from)).collect()
    });
    let what = format!("the id or name {given:?}");
    by_names(reader, scope, &spellings.collect::<Vec<_>>(), &what).await
}

/// The one object in `scope` that has all the values of any of `wanted`.
pub async fn by_names(
    reader: &Reader<'_>,
    scope: &Value,
    wanted: &[Value],
    what: &str,
) -> Result<Value, Fault> {
    let resource = reader.resource;
    // An object whose name is its id needs no search through every folder.
    let own_name = resource
        .id_from
        .and_then(|name| wanted.first()?.get(name).as_str())
        .filter(|_| resource.folder_parameter.is_some());
    if let Some(name) = own_name {
        return by_id(reader, &merged(scope, &resource.stub(name))).await;
    }
    let mut candidates = names::bearers(reader, scope, wanted).await?;
    if candidates.len() <= 1 {
        return candidates.pop().ok_or_else(|| none(reader, what));
    }
    let lines: Vec<_> = candidates
        .iter()
        .map(|values| describe(resource, values))
        .collect();
    let summary = format!("Several {}s have this name", resource.noun);
    Err(Fault::error(
        summary,
        format!("These have {what}. Use one's id:\n{}", lines.join("\n")),
    ))
}

fn none(reader: &Reader<'_>, what: &str) -> Fault {
    let (noun, account) = (reader.resource.noun, reader.session.account_mention());
    Fault::error(
        format!("No such {noun}"),
        format!("{account} has no {noun} with {what}. Check the spelling and the token."),
    )
}

fn describe(resource: &'static Resource, values: &Value) -> String {
    let names = resource
        .known_as
        .iter()
        .copied()
        .flatten()
        .chain(&["created_at"]);
    let facts: Vec<_> = names
        .filter_map(|name| Some(format!("{name} {}", values.get(name).as_str()?)))
        .collect();
    format!(
        "- {} ({})",
        values::import_id(resource, values),
        facts.join(", ")
    )
}

/// Refuses to manage what only the platform may.
pub fn refuse_platform_object(resource: &'static Resource, values: &Value) -> Result<(), Fault> {
    match resource
        .platform
        .as_ref()
        .and_then(|platform| platform.refusal)
    {
        Some(refusal) if resource.is_platform_owned(values) => {
            let (summary, detail) = refusal.split_once(". ").unwrap_or((refusal, ""));
            Err(Fault::error(summary, detail))
        }
        _ => Ok(()),
    }
}
