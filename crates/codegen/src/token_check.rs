//! The request that checks the token when the provider is configured.

use crate::api::Api;
use crate::shape::Form;
use crate::yaml::Location;

/// Checks the conventions' `token_check`.
pub fn check(reference: &str, api: &Api, location: &Location) {
    let Some((operation, path, shape)) = api.reading(reference, location) else {
        return;
    };
    let mut parameters = operation.parameters.iter();
    if let Some(parameter) = parameters.find(|one| one.shape.required) {
        let name = &parameter.name;
        location.mistake(format!(
            "nothing can supply the parameter `{name}`; name a GET that needs none"
        ));
    }
    let mut holders = path
        .match_indices('.')
        .map(|(end, _)| &path[..end])
        .chain([""]);
    let is_in_list = holders.any(|holder| {
        (operation.answer.find(holder)).is_some_and(|one| matches!(one.form, Form::List(_)))
    });
    if !path.is_empty() && (is_in_list || !matches!(shape.form, Form::String | Form::Integer)) {
        location.mistake(format!(
            "`{path}` must be one text or integer that names the account"
        ));
    }
}

/// The operation's id, and the path to the account in its answer, which may be empty.
pub fn parts(reference: &str) -> (&str, &str) {
    reference.split_once('.').unwrap_or((reference, ""))
}
