//! The attributes that need a request of their own.

use futures::future::{join_all, try_join_all};
use tfplugin::Value;

use super::Reader;
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Attribute, Endpoint, Joins, Origin};
use crate::values::inputs::Context;
use crate::values::{condition, is_empty, remember_secret, response, text, walk};

impl Reader<'_> {
    /// Reads the wanted attributes that the object does not show, all at once, into `values`.
    /// An attribute whose read fails keeps its value, and is returned with the fault.
    pub async fn complete(
        &self,
        values: &mut Value,
        freshness: Freshness,
        wanted: impl Fn(&Attribute) -> bool,
    ) -> Vec<(&'static Attribute, Fault)> {
        let resource = self.resource;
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
            reads.push(self.detail(attribute, values, freshness));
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
        &self,
        attribute: &'static Attribute,
        values: &Value,
        freshness: Freshness,
    ) -> Result<Value, Fault> {
        let endpoint = match &attribute.origin {
            Origin::Each(endpoint) | Origin::Once(endpoint) => endpoint,
            Origin::Joins(joins) => {
                return self
                    .joined(joins, values.get(attribute.name), values, freshness)
                    .await;
            }
            _ => return Ok(values.get(attribute.name).clone()),
        };
        let reading = self.fetch(endpoint, values, freshness).await?;
        let value = response::from_api(
            attribute,
            reading.value()?,
            Context::of(self.resource, values),
        );
        let Some((reveal, parameter)) = attribute.reveal.as_ref().filter(|_| !is_empty(&value))
        else {
            return Ok(value);
        };
        let mut secrets = Vec::new();
        for (key, kept) in value.entries() {
            secrets.push(self.secret(reveal, parameter, key, kept, values, freshness));
        }
        Ok(try_join_all(secrets).await?.into_iter().collect())
    }

    async fn secret(
        &self,
        reveal: &'static Endpoint,
        parameter: &'static str,
        key: &str,
        kept: &Value,
        values: &Value,
        freshness: Freshness,
    ) -> Result<(String, Value), Fault> {
        let context = Context::of(self.resource, values);
        let mut parameters = self
            .require(context, |context| {
                crate::values::request::parameters(reveal, context)
            })
            .await?;
        parameters.insert(parameter, key.to_owned());
        let reading = self
            .read(reveal, parameters, crate::session::Pages::All, freshness)
            .await?;
        let shown = reading.value()?;
        remember_secret(shown);
        // Whether a text answer ends in a newline of the server's own is not documented.
        let is_kept = text(shown).strip_suffix('\n') == kept.as_str();
        Ok((key.to_owned(), if is_kept { kept } else { shown }.clone()))
    }

    /// Those of `ids` whose object lists this one. Others may list it by their own choice.
    async fn joined(
        &self,
        joins: &'static Joins,
        ids: &Value,
        values: &Value,
        freshness: Freshness,
    ) -> Result<Value, Fault> {
        let entry = self
            .require(Context::of(self.resource, values), |context| {
                context.derive(&joins.entry)
            })
            .await?;
        let (other, mut members) = (self.of(joins.resource), Vec::new());
        for id in ids.items() {
            let object = other
                .look(&joins.resource.stub(&text(id)), freshness)
                .await?
                .object?;
            if object.is_some_and(|object| walk(&object, joins.field).items().contains(&entry)) {
                members.push(id.clone());
            }
        }
        Ok(Some(members).filter(|members| !members.is_empty()).into())
    }
}
