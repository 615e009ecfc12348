//! Untyped JSON. Read through raw values, because `serde_json::Value` rounds long numbers.

use std::collections::BTreeMap;

use serde_json::from_str;
use serde_json::value::RawValue;

use super::MAX_DEPTH;
use crate::Value;

pub(super) fn read(bytes: &[u8]) -> Option<Value> {
    convert(serde_json::from_slice(bytes).ok()?, MAX_DEPTH)
}

fn convert(raw: &RawValue, depth: usize) -> Option<Value> {
    let depth = depth.checked_sub(1)?;
    let text = raw.get();
    match text.bytes().next()? {
        b'n' => Some(Value::Null),
        b't' => Some(Value::Bool(true)),
        b'f' => Some(Value::Bool(false)),
        b'"' => from_str(text).ok().map(Value::String),
        b'[' => from_str::<Vec<&RawValue>>(text)
            .ok()?
            .into_iter()
            .map(|item| convert(item, depth))
            .collect(),
        b'{' => from_str::<BTreeMap<String, &RawValue>>(text)
            .ok()?
            .into_iter()
            .map(|(key, entry)| Some((key, convert(entry, depth)?)))
            .collect(),
        _ => Value::parse_number(text),
    }
}
