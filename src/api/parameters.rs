//! The parameters of one call, which the generated glue turns into typed arguments.

use std::collections::BTreeMap;

use super::ApiError;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters(BTreeMap<&'static str, String>);

impl<const N: usize> From<[(&'static str, String); N]> for Parameters {
    fn from(pairs: [(&'static str, String); N]) -> Self {
        Self(pairs.into())
    }
}

impl Parameters {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn with(mut self, name: &'static str, value: String) -> Self {
        self.0.insert(name, value);
        self
    }

    /// A parameter that nothing sets is empty, and is left out.
    pub fn optional_text(&self, name: &str) -> Result<Option<&str>, ApiError> {
        Ok(self.get(name).filter(|text| !text.is_empty()))
    }

    pub fn text(&self, name: &str) -> Result<&str, ApiError> {
        let text = self.get(name).filter(|text| !text.is_empty());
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
        (self.optional_text(name)?)
            .map(|_| self.integer(name))
            .transpose()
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
