//! Access policies, which are JSON in a string.

use tfplugin::Value;

use crate::text::decode;
use crate::values::inputs::{Crossing, Input, Outcome, Pair, Verdict};
use crate::values::response::sorted_set;
use crate::values::text;

fn parse(policy: &str) -> Result<Value, serde_json::Error> {
    serde_json::from_str(&decode(policy)).map(|json| Value::from_json(&json))
}

/// Text that may come from `file()`, sent without its byte order mark.
pub fn file_text(crossing: Crossing) -> Outcome {
    let (Crossing::FromApi(value) | Crossing::ToApi(value)) = crossing;
    Ok(decode(&text(value)).into_owned().into())
}

/// Ignores layout, order, the case of actions, and whether one value is written as a list.
pub fn same_policy(pair: Pair) -> Outcome<bool> {
    let meaning = |policy| parse(policy).ok().map(|policy| canonical("", &policy));
    Ok(meaning(pair.ours).is_some_and(|ours| Some(ours) == meaning(pair.theirs)))
}

fn canonical(key: &str, value: &Value) -> Value {
    match value {
        Value::Map(entries) => entries
            .iter()
            .map(|(key, entry)| (key, canonical(key, entry)))
            .collect(),
        Value::List(items) => match sorted_set(items.iter().map(|item| canonical(key, item))) {
            Value::List(mut only) if only.len() == 1 => only.remove(0),
            several => several,
        },
        Value::String(action) if key == "Action" => action.to_lowercase().into(),
        Value::String(everyone) if key == "Principal" && everyone == "*" => {
            [("AWS", value.clone())].into_iter().collect()
        }
        Value::Bool(flag) => flag.to_string().into(),
        Value::Int(_) | Value::Decimal(_) => text(value).into(),
        other => other.clone(),
    }
}

/// The text is a JSON object.
pub fn valid_json(document: Input) -> Verdict {
    let remedy = "Write it with `jsonencode`.";
    match parse(&document.text()?) {
        Ok(Value::Map(_)) => Ok(()),
        Ok(_) => document.error(
            "Invalid JSON",
            format!("`{}` must be a JSON object. {remedy}", document.name()),
        ),
        Err(error) => document.error(
            "Invalid JSON",
            format!("`{}` is not JSON: {error}. {remedy}", document.name()),
        ),
    }
}
