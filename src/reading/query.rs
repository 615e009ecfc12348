//! Data sources, and the ephemeral resources that only read.

use tfplugin::{Diagnostics, Value};

use super::identify::{by_id, by_names};
use super::secrets::{forget_credentials, withheld_warning};
use super::{Reader, details, listing, values_of};
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Attribute, Context, ID, Origin, Role, View};
use crate::values::{is_empty, merged, response, text};

pub async fn query(
    reader: &Reader<'_>,
    view: &View,
    config: &Value,
    warnings: &mut Diagnostics,
) -> Result<Value, Fault> {
    let resource = reader.resource;
    let configured: Value = config
        .entries()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name, value.clone()))
        .collect();
    if let Some((name, _)) = view.collection {
        let listed = listing::all(reader, config, warnings)
            .await?
            .into_iter()
            .map(|listed| listed.values);
        return Ok(merged(
            &configured,
            &[(name, listed.collect())].into_iter().collect(),
        ));
    }
    let mut values = match view.role {
        Role::Query => select(reader, &configured).await?,
        _ => by_id_or_names(reader, &configured).await?,
    };
    let with_credentials =
        view.role == Role::Credentials || reader.session.preferences.store_credentials;
    let wanted = |attribute: &Attribute| {
        view.attributes
            .iter()
            .any(|(name, _)| *name == attribute.name)
            && (with_credentials || !attribute.is_credential())
    };
    for (attribute, fault) in
        details::complete(reader, &mut values, Freshness::Current, wanted).await
    {
        // An object that is starting or paused may have no such value to give.
        if !(fault.is_not_found() && matches!(attribute.origin, Origin::Once(_))) {
            return Err(fault);
        }
    }
    let credentials = resource
        .attributes
        .iter()
        .filter(|one| one.is_credential() && wanted(one));
    warnings
        .extend(credentials.filter_map(|attribute| withheld_warning(resource, attribute, &values)));
    response::derive_all(resource, &mut values);
    if !with_credentials {
        forget_credentials(resource, &mut values);
    }
    Ok(merged(&values, &configured))
}

/// One object of a resource type, by its id or its names.
async fn by_id_or_names(reader: &Reader<'_>, configured: &Value) -> Result<Value, Fault> {
    let resource = reader.resource;
    let scope = resource.under(&crate::values::parent_id(resource, configured).unwrap_or_default());
    if resource.is_setting() {
        return by_id(reader, &scope).await;
    }
    if let Some(id) = configured.get(ID).as_str() {
        return by_id(reader, &merged(&scope, &resource.stub(id))).await;
    }
    let names = resource.known_as.first().copied().unwrap_or_default();
    let wanted: Value = names
        .iter()
        .map(|name| (*name, text(configured.get(name)).into()))
        .collect();
    by_names(
        reader,
        &scope,
        std::slice::from_ref(&wanted),
        &arguments(&wanted),
    )
    .await
}

/// The answer of a data source's own read.
async fn select(reader: &Reader<'_>, configured: &Value) -> Result<Value, Fault> {
    let resource = reader.resource;
    if let Some(get) = resource.get {
        let reading = reader.read(get, configured, Freshness::Current).await?;
        return Ok(values_of(resource, &reading.map(get)?, configured));
    }
    if resource.list.is_none() {
        return Ok(configured.clone());
    }
    let objects = listing::objects(reader, configured).await?;
    let mut all = objects
        .iter()
        .map(|object| values_of(resource, object, configured));
    let found = all.find(|values| {
        resource
            .find
            .is_none_or(|find| Context::of(resource, values).affirms(find))
    });
    let noun = resource.noun;
    found.ok_or_else(|| {
        Fault::error(
            format!("No such {noun}"),
            format!("There is no {noun} with {}.", arguments(configured)),
        )
    })
}

fn arguments(values: &Value) -> String {
    let given = values.entries().filter(|(_, value)| !is_empty(value));
    given
        .map(|(name, value)| format!("{name} = {:?}", text(value)))
        .collect::<Vec<_>>()
        .join(", ")
}
