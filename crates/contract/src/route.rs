//! Matches a request's path to the document's path templates.

use document::METHODS;

use crate::operation::Operation;

pub(crate) fn split(path_and_query: &str) -> (&str, &str) {
    path_and_query
        .split_once('?')
        .unwrap_or((path_and_query, ""))
}

/// The name inside a template segment such as `{app_id}` or `{id}:start`, and the text after it.
pub(crate) fn parameter(segment: &str) -> Option<(&str, &str)> {
    segment.strip_prefix('{')?.split_once('}')
}

/// As in OpenAPI, the path is chosen first and only then the method.
pub(crate) fn find<'a>(
    operations: &'a [Operation],
    method: &str,
    path_and_query: &str,
) -> Option<&'a Operation> {
    let (path, _) = split(path_and_query);
    let template = operations
        .iter()
        .map(|operation| operation.path.as_str())
        .filter(|template| fits(template, path))
        .min_by_key(|template| {
            template
                .split('/')
                .map(|s| parameter(s).map(|(_, rest)| rest.is_empty()))
                .collect::<Vec<_>>()
        })?;
    operations
        .iter()
        .find(|op| op.path == template && op.method.eq_ignore_ascii_case(method))
}

fn fits(template: &str, path: &str) -> bool {
    template.split('/').count() == path.split('/').count()
        && template
            .split('/')
            .zip(path.split('/'))
            .all(|(expected, found)| match parameter(expected) {
                Some((_, rest)) => found.len() > rest.len() && found.ends_with(rest),
                None => expected == found,
            })
}

/// An unknown route, with `*` for each word that the document does not have in that position.
pub(crate) fn masked(operations: &[Operation], method: &str, path_and_query: &str) -> String {
    let method = METHODS
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(method));
    let mask = |(position, segment)| {
        let known = operations
            .iter()
            .any(|op| op.path.split('/').nth(position) == Some(segment));
        if known { segment } else { "*" }
    };
    let segments: Vec<_> = split(path_and_query)
        .0
        .split('/')
        .enumerate()
        .map(mask)
        .collect();
    format!(
        "{} {}",
        method.unwrap_or("*").to_uppercase(),
        segments.join("/")
    )
}
