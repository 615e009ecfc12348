//! Attributes that hold a whole field as JSON text.

use tfplugin::Value;

/// What the text stands for. Null and unknown stay as they are.
pub fn parse(text: &Value) -> Result<Value, serde_json::Error> {
    match text.as_str() {
        Some(text) => serde_json::from_str(text).map(|json| Value::from_json(&json)),
        None => Ok(text.clone()),
    }
}

pub fn write(field: &Value) -> Value {
    match field {
        Value::Null => Value::Null,
        _ => field.to_json().to_string().into(),
    }
}
