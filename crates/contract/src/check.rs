//! Checks both sides of an exchange against its operation.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use url::form_urlencoded;

use crate::difference::{Difference, Findings, Kind, Side, printable_key};
use crate::operation::{Body, Operation, Place, is_json};
use crate::{Exchange, route};

const JSON: &str = "application/json";
const TEXT: &str = "text/plain";
const ROOT: &str = "$";

pub(crate) fn exchange(operation: &Operation, exchange: &Exchange<'_>) -> Vec<Difference> {
    let sides = [
        (Side::Request, request(operation, exchange)),
        (Side::Response, response(operation, exchange)),
    ];
    let mut differences = Vec::new();
    for (side, findings) in sides {
        differences.extend(findings.0.into_iter().map(|(location, kind)| Difference {
            operation: Some(operation.id.clone()),
            side,
            location,
            kind,
        }));
    }
    differences
}

fn request(operation: &Operation, exchange: &Exchange<'_>) -> Findings {
    let mut findings = Findings::default();
    let (path, query) = route::split(exchange.path_and_query);
    let in_path =
        operation
            .path
            .split('/')
            .zip(path.split('/'))
            .filter_map(|(template, segment)| {
                let (name, rest) = route::parameter(template)?;
                Some((
                    name.into(),
                    percent_decode_str(segment.strip_suffix(rest)?).decode_utf8_lossy(),
                ))
            });
    parameters(operation, Place::Path, in_path, &mut findings);
    parameters(
        operation,
        Place::Query,
        form_urlencoded::parse(query.as_bytes()),
        &mut findings,
    );

    let documented = &operation.request_body;
    if !exchange.request_body.is_empty() {
        let json = documented.content.keys().find(|one| is_json(one));
        body(
            documented,
            json.map_or(JSON, String::as_str),
            exchange.request_body,
            &mut findings,
        );
    } else if documented.required {
        findings.add(ROOT, Kind::Missing);
    }
    if !exchange.succeeded() {
        findings.0.retain(|(_, kind)| !kind.is_constraint());
    }
    findings
}

fn parameters<'a>(
    operation: &Operation,
    place: Place,
    given: impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)>,
    findings: &mut Findings,
) {
    let given: Vec<_> = given.collect();
    let documented = || {
        operation
            .parameters
            .iter()
            .filter(|parameter| parameter.place == place)
    };
    let at = |name: &str| match place {
        Place::Path => format!("{{{name}}}"),
        Place::Query => format!("?{name}"),
    };
    for (name, value) in &given {
        match documented().find(|parameter| parameter.name == *name) {
            Some(parameter) => parameter.schema.check_text(value, &at(name), findings),
            None => findings.add(&at(printable_key(name)), Kind::Undocumented),
        }
    }
    for parameter in documented().filter(|parameter| parameter.required) {
        if !given.iter().any(|(name, _)| parameter.name == *name) {
            findings.add(&at(&parameter.name), Kind::Missing);
        }
    }
}

fn response(operation: &Operation, exchange: &Exchange<'_>) -> Findings {
    let mut findings = Findings::default();
    let failed = exchange.status >= 400;
    let documented = operation.response(exchange.status);
    // The generator asks for no description of errors, so a document may lack one.
    if failed && documented.is_none_or(|body| body.content.is_empty()) {
        return findings;
    }
    let Some(documented) = documented else {
        findings.add(
            "status",
            Kind::Status {
                found: exchange.status,
            },
        );
        return findings;
    };
    if !exchange.response_body.is_empty() {
        let media_type = exchange
            .content_type
            .and_then(|header| header.split(';').next());
        let media_type = media_type.unwrap_or_default().trim().to_ascii_lowercase();
        body(
            documented,
            &media_type,
            exchange.response_body,
            &mut findings,
        );
    } else if !failed {
        // An error may be empty, and servers do not label an empty text.
        match documented.content.get(TEXT) {
            Some(schema) => schema.check_text("", ROOT, &mut findings),
            None if documented.content.is_empty() => {}
            None => findings.add(ROOT, Kind::Missing),
        }
    }
    findings
}

fn body(documented: &Body, media_type: &str, bytes: &[u8], findings: &mut Findings) {
    if documented.content.is_empty() {
        return findings.add(ROOT, Kind::Undocumented);
    }
    let Some(schema) = (documented.content.get(media_type)).or(documented.content.get("*/*"))
    else {
        let expected: Vec<_> = documented.content.keys().map(String::as_str).collect();
        return findings.add(
            ROOT,
            Kind::MediaType {
                expected: expected.join(" or "),
            },
        );
    };
    if !is_json(media_type) {
        // The API does not say whether its texts end in a newline.
        return schema.check_text(String::from_utf8_lossy(bytes).trim_end(), ROOT, findings);
    }
    match serde_json::from_slice(bytes) {
        Ok(value) => schema.check(&value, ROOT, findings),
        Err(_) => findings.add(
            ROOT,
            Kind::Type {
                expected: "JSON",
                found: "something else",
            },
        ),
    }
}
