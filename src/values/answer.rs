//! Ways into the API's typed answers, whose every field may be missing. Generated code uses these.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Serialize;
use tfplugin::Value;

use super::{is_zero, text};
use crate::spec::to_value;

/// A field, or its type's zero.
pub fn or_default<T: Clone + Default>(field: &Option<T>) -> Cow<'_, T> {
    field.as_ref().map_or_else(Cow::default, Cow::Borrowed)
}

/// What `read` makes of a field, or null.
pub fn if_present<T>(field: &Option<T>, read: impl FnOnce(&T) -> Value) -> Value {
    field.as_ref().map_or(Value::Null, read)
}

pub fn collect<T, U, C: FromIterator<U>>(list: &[T], read: impl Fn(&T) -> U) -> C {
    list.iter().map(read).collect()
}

pub fn list_of<T>(list: &[T], read: impl Fn(&T) -> Value) -> Value {
    collect(list, read)
}

pub fn object_of<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().collect()
}

pub fn text_of<T: Serialize>(field: &T) -> String {
    text(&to_value(field))
}

pub fn texts(list: Value) -> Vec<String> {
    list.items().iter().map(text).collect()
}

pub fn time_of<T: Serialize>(field: &T) -> Option<Timestamp> {
    text_of(field).parse().ok()
}

pub fn are_all_zero<const N: usize>(fields: [Value; N]) -> bool {
    fields.iter().all(is_zero)
}
