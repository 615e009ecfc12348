//! Terraform's values as the parameters and the body of a request.

use tfplugin::Value;

use super::{condition, text, walk};
use crate::api::{Parameters, Request};
use crate::spec::{Attribute, BodyField, Endpoint, Source, Step, Type};
use crate::values::inputs::{Context, Crossing, Halt, Outcome};

pub fn build(step: &Step, context: Context) -> Outcome<Request> {
    let mut fields = Vec::new();
    for field in step.body {
        fields.extend(body_field(field, context)?.map(|value| (field.name, value)));
    }
    Ok(Request {
        parameters: parameters(&step.endpoint, context)?,
        body: fields.into_iter().collect(),
    })
}

pub fn parameters(endpoint: &Endpoint, context: Context) -> Outcome<Parameters> {
    let values = endpoint.parameters.iter();
    values
        .map(|(name, source)| Ok((*name, text(&wire_value(source, context)?))))
        .collect()
}

fn body_field(field: &BodyField, context: Context) -> Outcome<Option<Value>> {
    for source in field.sources {
        match wire_value(source, context) {
            // What is still unknown at apply is for the API to choose.
            Ok(Value::Null) | Err(Halt::Unknown) => {}
            other => return other.map(Some),
        }
    }
    let applies = |source: &Source| {
        let attribute = source_attribute(source, context);
        attribute.is_some_and(|one| {
            condition::applies(context.resource, one, context.values) == Some(true)
        })
    };
    Ok(field
        .unset
        .filter(|_| field.required || field.sources.iter().any(applies))
        .map(|unset| unset.value()))
}

pub fn source_attribute(source: &Source, context: Context) -> Option<&'static Attribute> {
    match source {
        Source::Attribute(path) => context.resource.attribute(path.split('.').next()?),
        _ => None,
    }
}

fn wire_value(source: &'static Source, context: Context) -> Outcome {
    match source {
        Source::Attribute(path) => attribute(path, context),
        other => context.evaluate(other),
    }
}

/// The API's form of an attribute, or of a part of it.
pub fn attribute(path: &str, context: Context) -> Outcome {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let value = context.values.get(name);
    let converted = match context.resource.attribute(name) {
        _ if !value.is_wholly_known() => return Err(Halt::Unknown),
        Some(attribute) => to_api(attribute, value, context)?,
        None => value.clone(),
    };
    Ok(walk(&converted, rest).into_owned())
}

fn to_api(attribute: &Attribute, value: &Value, context: Context) -> Outcome {
    match &attribute.convert {
        _ if value.is_null() => Ok(Value::Null),
        Some(convert) => (convert.run)(Crossing::ToApi(value), &context.inputs(convert)),
        None => typed(&attribute.ty, value, context),
    }
}

fn typed(ty: &Type, value: &Value, context: Context) -> Outcome {
    match ty {
        Type::List(element) | Type::Set(element) => value
            .items()
            .iter()
            .map(|item| typed(element, item, context))
            .collect(),
        Type::Object(attributes) => {
            let mut fields = Vec::new();
            for attribute in *attributes {
                let sent = Some(to_api(attribute, value.get(attribute.name), context)?)
                    .filter(|sent| !sent.is_null());
                let name = attribute.fields.first().unwrap_or(&attribute.name);
                fields.extend(
                    sent.or_else(|| attribute.unset.map(|unset| unset.value()))
                        .map(|sent| (*name, sent)),
                );
            }
            Ok(fields.into_iter().collect())
        }
        _ => Ok(value.clone()),
    }
}
