//! The attributes that need a request of their own.

use futures::future::{join_all, try_join_all};
use tfplugin::Value;

use super::{Reader, find, secrets};
use crate::api::Pages;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Attribute, Context, Joins, Origin, Reads};
use crate::values::{condition, is_empty, response, text, walk};

/// Reads the wanted attributes that the object does not show, all at once, into `values`.
/// An attribute whose read fails keeps its value, and is returned with the fault.
pub async fn complete(
    reader: &Reader<'_>,
    values: &mut Value,
    freshness: Freshness,
    wanted: impl Fn(&Attribute) -> bool,
) -> Vec<(&'static Attribute, Fault)> {
    complete_trusting(reader, values, freshness, wanted, &[]).await
}

/// As [`complete`], where the `trusted` maps of secrets keep the values that they have.
pub async fn complete_trusting(
    reader: &Reader<'_>,
    values: &mut Value,
    freshness: Freshness,
    wanted: impl Fn(&Attribute) -> bool,
    trusted: &[&str],
) -> Vec<(&'static Attribute, Fault)> {
    let resource = reader.resource;
    let due = resource.attributes.iter().filter(|attribute| {
        matches!(
            attribute.origin,
            Origin::Each(_) | Origin::Once(_) | Origin::Joins(_)
        ) && wanted(attribute)
            && condition::applies(resource, attribute, values) == Some(true)
            && condition::is_met(attribute.fetch_when, values)
    });
    let due: Vec<_> = due.collect();
    let mut reads = Vec::new();
    for attribute in &due {
        let is_trusted = trusted.contains(&attribute.name);
        reads.push(detail(reader, attribute, values, freshness, is_trusted));
    }
    let results = join_all(reads).await;
    let mut faults = Vec::new();
    for (attribute, result) in due.into_iter().zip(results) {
        match result {
            // A value that never changes is not forgotten because the API stops showing it.
            Ok(Value::Null) if matches!(attribute.origin, Origin::Once(_)) => {}
            Ok(value) => values.set(attribute.name, value),
            Err(fault) => faults.push((attribute, fault)),
        }
    }
    faults
}

async fn detail(
    reader: &Reader<'_>,
    attribute: &'static Attribute,
    values: &Value,
    freshness: Freshness,
    is_trusted: bool,
) -> Result<Value, Fault> {
    let endpoint = match &attribute.origin {
        Origin::Each(endpoint) | Origin::Once(endpoint) => *endpoint,
        Origin::Joins(joins) => {
            return joined(reader, joins, values.get(attribute.name), values, freshness).await;
        }
        _ => return Ok(values.get(attribute.name).clone()),
    };
    let reading = reader.read(endpoint, values, freshness).await?;
    let shown = reading
        .map(endpoint)?
        .values(Context::of(reader.resource, values));
    let value = response::normalised(attribute, &shown);
    secrets::remember(attribute, &value);
    let Some((reveal, parameter)) = attribute
        .reveal
        .filter(|_| !is_trusted && !is_empty(&value))
    else {
        return Ok(value);
    };
    let mut revealed = Vec::new();
    for (key, kept) in value.entries() {
        revealed.push(secret(
            reader, reveal, parameter, key, kept, values, freshness,
        ));
    }
    Ok(try_join_all(revealed).await?.into_iter().collect())
}

async fn secret(
    reader: &Reader<'_>,
    reveal: Reads<Value>,
    parameter: &'static str,
    key: &str,
    kept: &Value,
    values: &Value,
    freshness: Freshness,
) -> Result<(String, Value), Fault> {
    let parameters = reader.parameters(reveal, values).await?;
    let parameters = parameters.with(parameter, key.to_owned());
    let reading = reader.read_with(reveal, parameters, Pages::All, freshness);
    let shown = &reading.await?.map(reveal)?;
    secrets::remember_strings(shown);
    // Whether a text answer ends in a newline of the server's own is not documented.
    let is_kept = text(shown).strip_suffix('\n') == kept.as_str();
    Ok((key.to_owned(), if is_kept { kept } else { shown }.clone()))
}

/// Those of `ids` whose object lists this one. Others may list it by their own choice.
async fn joined(
    reader: &Reader<'_>,
    joins: &'static Joins,
    ids: &Value,
    values: &Value,
    freshness: Freshness,
) -> Result<Value, Fault> {
    let entry = reader
        .require(Context::of(reader.resource, values), joins.entry)
        .await?;
    let (other, mut members) = (reader.of(joins.resource), Vec::new());
    for id in ids.items() {
        let object = find::in_list(&other, &joins.resource.stub(&text(id)), freshness)
            .await?
            .object?;
        if object.is_some_and(|object| {
            walk(&object.fields.api_form(), joins.field)
                .items()
                .contains(&entry)
        }) {
            members.push(id.clone());
        }
    }
    Ok(Some(members).filter(|members| !members.is_empty()).into())
}
