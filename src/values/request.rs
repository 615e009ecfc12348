//! Terraform's values on their way into the fields of a request. Generated code chains these.

use serde::de::DeserializeOwned;
use tfplugin::Value;

use super::{condition, json, text, walk};
use crate::spec::{Context, Halt, Outcome};

/// The value for one field, unless nothing sets it.
pub struct Field<T> {
    /// The attribute or the field, for a message.
    name: &'static str,
    value: Outcome<Option<T>>,
    /// Whether it is an attribute that this kind of object has.
    applies: bool,
}

/// An attribute, or a kept part of an answer.
pub fn attribute(context: &Context, name: &'static str) -> Field<Value> {
    let (resource, values) = (context.resource, context.values);
    let applies = |one| condition::applies(resource, one, values) == Some(true);
    Field {
        applies: resource.attribute(name).is_some_and(applies),
        ..nested(values, name)
    }
}

/// An attribute of a nested object.
pub fn nested(object: &Value, name: &'static str) -> Field<Value> {
    let value = Some(object.get(name)).filter(|value| value.is_wholly_known());
    Field {
        applies: true,
        ..computed(name, value.cloned().ok_or(Halt::Unknown))
    }
}

/// The result of a named function that gives a plain value.
pub fn computed(name: &'static str, result: Outcome) -> Field<Value> {
    typed(name, result.map(unless_null))
}

/// The result of a named function that gives objects of the API.
pub fn typed<T>(name: &'static str, result: Outcome<impl Into<Option<T>>>) -> Field<T> {
    Field {
        name,
        value: result.map(Into::into),
        applies: false,
    }
}

/// The name of the object's kind.
pub fn kind(context: &Context) -> Outcome {
    let kind = condition::kind(context.resource, context.values)?;
    Ok(kind.map(|kind| kind.name).into())
}

/// A value in the Rust type of its field. serde's own message could quote a secret.
pub fn plain<T: DeserializeOwned>(name: &'static str, value: &Value) -> Outcome<T> {
    serde_json::from_value(value.to_json()).map_err(|_| Halt::Unsendable(name))
}

pub fn each<T>(list: &Value, build: impl Fn(&Value) -> Outcome<T>) -> Outcome<Vec<T>> {
    list.items().iter().map(build).collect()
}

fn unless_null(value: Value) -> Option<Value> {
    (!value.is_null()).then_some(value)
}

impl Field<Value> {
    pub fn convert<T>(self, convert: impl FnOnce(&Value) -> Outcome<T>) -> Field<T> {
        self.and_then(|value| convert(value).map(Some))
    }

    /// Converts to another plain value, which may be null.
    pub fn respell(self, convert: impl FnOnce(&Value) -> Outcome) -> Self {
        self.and_then(|value| convert(value).map(unless_null))
    }

    pub fn parse_json(self) -> Self {
        let name = self.name;
        self.respell(|text| json::parse(text).map_err(|_| Halt::Unsendable(name)))
    }

    pub fn part(self, path: &str) -> Self {
        self.respell(|whole| Ok(walk(whole, path).into_owned()))
    }

    /// One of the several fields that a conversion has made.
    pub fn nth(self, index: usize) -> Self {
        self.respell(|fields| Ok(fields.items().get(index).cloned().unwrap_or_default()))
    }

    pub fn plain<T: DeserializeOwned>(self) -> Field<T> {
        let name = self.name;
        self.convert(|value| plain(name, value))
    }

    /// For a parameter, which is empty if nothing sets it.
    pub fn text(self) -> Outcome<String> {
        Ok(text(&self.value?.unwrap_or_default()))
    }

    fn and_then<T>(self, next: impl FnOnce(&Value) -> Outcome<Option<T>>) -> Field<T> {
        Field {
            name: self.name,
            value: (self.value).and_then(|value| value.as_ref().map_or(Ok(None), next)),
            applies: self.applies,
        }
    }
}

impl<T> Field<T> {
    /// This one if it is set, else the other.
    pub fn or(self, other: Self) -> Self {
        let applies = self.applies || other.applies;
        match self.value {
            Ok(None) | Err(Halt::Unknown) => Self { applies, ..other },
            _ => Self { applies, ..self },
        }
    }

    /// For an input of a named function, which must wait for an unknown value.
    pub fn known(self) -> Outcome<T>
    where
        T: Default,
    {
        Ok(self.value?.unwrap_or_default())
    }

    /// What is still unknown at apply is for the API to choose.
    pub fn optional(self) -> Outcome<Option<T>> {
        match self.value {
            Err(Halt::Unknown) => Ok(None),
            other => other,
        }
    }

    pub fn required(self) -> Outcome<T> {
        let name = self.name;
        self.optional()?.ok_or(Halt::Unsendable(name))
    }

    pub fn or_zero(self) -> Outcome<T>
    where
        T: Default,
    {
        Ok(self.optional()?.unwrap_or_default())
    }

    /// Leaves the field out only where the object has no such attribute.
    pub fn or_zero_if_it_applies(self) -> Outcome<Option<T>>
    where
        T: Default,
    {
        let zero = self.applies.then(T::default);
        Ok(self.optional()?.or(zero))
    }
}
