//! Terraform's values as the parameters and the body of a request.

use tfplugin::Value;

use super::{condition, literal, text, walk};
use crate::api::{Parameters, Request};
use crate::inputs::{Crossing, Halt, Outcome, Scene};
use crate::spec::{Attribute, BodyField, Endpoint, Source, Step, Type};

pub fn build(step: &Step, scene: Scene) -> Outcome<Request> {
    let mut fields = Vec::new();
    for field in step.body {
        fields.extend(body_field(field, scene)?.map(|value| (field.name, value)));
    }
    Ok(Request {
        parameters: parameters(&step.endpoint, scene)?,
        body: fields.into_iter().collect(),
    })
}

pub fn parameters(endpoint: &Endpoint, scene: Scene) -> Outcome<Parameters> {
    let values = endpoint.parameters.iter();
    values
        .map(|(name, source)| Ok((*name, text(&wire_value(source, scene)?))))
        .collect()
}

fn body_field(field: &BodyField, scene: Scene) -> Outcome<Option<Value>> {
    for source in field.sources {
        match wire_value(source, scene) {
            // What is still unknown at apply is for the API to choose.
            Ok(Value::Null) | Err(Halt::Unknown) => {}
            other => return other.map(Some),
        }
    }
    let applies = |source: &Source| {
        let attribute = source_attribute(source, scene);
        attribute
            .is_some_and(|one| condition::applies(scene.resource, one, scene.values) == Some(true))
    };
    Ok(field
        .unset
        .filter(|_| field.required || field.sources.iter().any(applies))
        .map(literal))
}

pub fn source_attribute(source: &Source, scene: Scene) -> Option<&'static Attribute> {
    match source {
        Source::Attribute(path) => scene.resource.attribute(path.split('.').next()?),
        _ => None,
    }
}

fn wire_value(source: &'static Source, scene: Scene) -> Outcome {
    match source {
        Source::Attribute(path) => attribute(path, scene),
        other => scene.evaluate(other),
    }
}

/// The API's form of an attribute, or of a part of it.
pub fn attribute(path: &str, scene: Scene) -> Outcome {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let value = scene.values.get(name);
    let converted = match scene.resource.attribute(name) {
        _ if !value.is_wholly_known() => return Err(Halt::Unknown),
        Some(attribute) => to_api(attribute, value, scene)?,
        None => value.clone(),
    };
    Ok(walk(&converted, rest).into_owned())
}

fn to_api(attribute: &Attribute, value: &Value, scene: Scene) -> Outcome {
    match &attribute.convert {
        _ if value.is_null() => Ok(Value::Null),
        Some(convert) => (convert.run)(Crossing::ToApi(value), &scene.inputs(convert)),
        None => typed(&attribute.ty, value, scene),
    }
}

fn typed(ty: &Type, value: &Value, scene: Scene) -> Outcome {
    match ty {
        Type::List(element) | Type::Set(element) => value
            .items()
            .iter()
            .map(|item| typed(element, item, scene))
            .collect(),
        Type::Object(attributes) => {
            let mut fields = Vec::new();
            for attribute in *attributes {
                let sent = Some(to_api(attribute, value.get(attribute.name), scene)?)
                    .filter(|sent| !sent.is_null());
                let name = attribute.fields.first().unwrap_or(&attribute.name);
                fields.extend(
                    sent.or_else(|| attribute.unset.map(literal))
                        .map(|sent| (*name, sent)),
                );
            }
            Ok(fields.into_iter().collect())
        }
        _ => Ok(value.clone()),
    }
}
