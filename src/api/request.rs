//! The values for one call, which the generated glue turns into typed arguments.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use tfplugin::Value;

use super::ApiError;

pub type Parameters = BTreeMap<&'static str, String>;

#[derive(Clone, Default)]
pub struct Request {
    pub parameters: Parameters,
    pub body: Value,
}

impl Request {
    pub fn optional_text(&self, name: &str) -> Result<Option<&str>, ApiError> {
        Ok(self.parameters.get(name).map(String::as_str))
    }

    pub fn text(&self, name: &str) -> Result<&str, ApiError> {
        let text = self.optional_text(name)?.filter(|text| !text.is_empty());
        text.ok_or_else(|| ApiError::invalid(format!("`{name}` is empty; give an id or a name.")))
    }

    pub fn segment(&self, name: &str) -> Result<&str, ApiError> {
        check_segment(self.text(name)?)
    }

    pub fn integer(&self, name: &str) -> Result<i64, ApiError> {
        let text = self.text(name)?;
        text.parse().map_err(|_| {
            ApiError::invalid(format!("`{name}` must be a whole number, not {text:?}."))
        })
    }

    pub fn optional_integer(&self, name: &str) -> Result<Option<i64>, ApiError> {
        self.parameters
            .contains_key(name)
            .then(|| self.integer(name))
            .transpose()
    }

    /// serde's own message could quote a secret, so it is not passed on.
    pub fn body<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        serde_json::from_value(self.body.to_json()).map_err(|_| {
            ApiError::invalid("A value is missing or has a type that the API does not take.")
        })
    }
}

/// Refuses what URL parsing would turn into another path, whatever is escaped.
pub fn check_segment(text: &str) -> Result<&str, ApiError> {
    if matches!(text, "" | "." | "..") || text.contains('\\') {
        let rule = "it may not be empty, `.` or `..`, or hold a backslash";
        return Err(ApiError::invalid(format!(
            "{text:?} is not a valid id or name: {rule}."
        )));
    }
    Ok(text)
}
