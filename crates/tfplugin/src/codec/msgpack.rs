//! Untyped msgpack, in Terraform's dialect.

use rmpv::ValueRef;

use super::MAX_DEPTH;
use crate::Value;

pub(super) fn read(mut bytes: &[u8]) -> Option<Value> {
    // rmpv counts each level twice.
    let raw = rmpv::decode::read_value_ref_with_max_depth(&mut bytes, 2 * MAX_DEPTH).ok()?;
    bytes.is_empty().then(|| from_raw(raw))?
}

pub(super) fn write(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value_ref(&mut bytes, &to_raw(value)).expect("a Vec takes every write");
    bytes
}

fn from_raw(raw: ValueRef) -> Option<Value> {
    match raw {
        ValueRef::Nil => Some(Value::Null),
        // Extension 0 is a plain unknown; the others add hints about it.
        ValueRef::Ext(..) => Some(Value::Unknown),
        ValueRef::Boolean(flag) => Some(Value::Bool(flag)),
        ValueRef::Integer(number) => Some(match number.as_i64() {
            Some(number) => Value::Int(number),
            None => Value::Decimal(number.to_string()),
        }),
        ValueRef::F32(number) => Value::parse_number(&number.to_string()),
        ValueRef::F64(number) => Value::parse_number(&number.to_string()),
        ValueRef::String(text) => text.into_string().map(Value::String),
        ValueRef::Binary(_) => None,
        ValueRef::Array(items) => items.into_iter().map(from_raw).collect(),
        ValueRef::Map(entries) => entries
            .into_iter()
            .map(|(key, entry)| match key {
                ValueRef::String(key) => Some((key.into_string()?, from_raw(entry)?)),
                _ => None,
            })
            .collect(),
    }
}

fn to_raw(value: &Value) -> ValueRef<'_> {
    match value {
        Value::Null => ValueRef::Nil,
        Value::Unknown => ValueRef::Ext(0, &[0]),
        Value::Bool(flag) => ValueRef::Boolean(*flag),
        Value::Int(number) => ValueRef::from(*number),
        Value::Decimal(text) | Value::String(text) => ValueRef::from(text.as_str()),
        Value::List(items) => ValueRef::Array(items.iter().map(to_raw).collect()),
        Value::Map(entries) => ValueRef::Map(
            entries
                .iter()
                .map(|(key, entry)| (ValueRef::from(key.as_str()), to_raw(entry)))
                .collect(),
        ),
    }
}
