//! What progenitor's types cannot say of an exchange: a link to follow, a field that is missing
//! rather than null, a nullable field that a request leaves out, and a list that requests share.
//!
//! The generated client lies between a call and its hook, so these cross it on the task.

use std::cell::RefCell;

use bytes::Bytes;
use http::HeaderMap;
use http::header::LINK;
use serde_json::Value as Json;

tokio::task_local! {
    static QUERY: Option<String>;
    static OMITTED: Vec<&'static str>;
    static REPLACED: (String, Json);
    static SEEN: RefCell<Seen>;
}

/// An answer as it came.
#[derive(Default)]
pub struct Seen {
    /// The query of the link to the next page.
    pub next_query: Option<String>,
    body: Bytes,
}

impl Seen {
    /// The first of these dotted paths that the body lacks. Null is Go's empty list, so it counts.
    pub fn missing<'p>(&self, paths: &[&'p str]) -> Option<&'p str> {
        paths.first()?;
        let body: Json = serde_json::from_slice(&self.body).unwrap_or_default();
        let is_there = |path: &str| {
            path.split('.')
                .try_fold(&body, |json, name| json.get(name))
                .is_some()
        };
        paths.iter().copied().find(|path| !is_there(path))
    }
}

/// Makes a call, with `query` in place of its own if there is one.
pub async fn observe<T>(query: Option<String>, call: impl Future<Output = T>) -> (T, Seen) {
    let observed = async { (call.await, SEEN.with(RefCell::take)) };
    (QUERY.scope(query, SEEN.scope(RefCell::default(), observed))).await
}

/// Makes a call whose body lacks the fields at these dotted paths.
pub async fn omitting<T>(fields: Vec<&'static str>, call: impl Future<Output = T>) -> T {
    OMITTED.scope(fields, call).await
}

/// Makes a call whose body has this value in one field.
pub async fn replacing<T>(field: &str, value: Json, call: impl Future<Output = T>) -> T {
    REPLACED.scope((field.to_owned(), value), call).await
}

pub(super) fn amend(request: &mut reqwest::Request) {
    if let Ok(Some(query)) = QUERY.try_with(Clone::clone) {
        request.url_mut().set_query(Some(&query));
    }
    let omitted = OMITTED.try_with(Clone::clone).unwrap_or_default();
    let replaced = REPLACED.try_with(Clone::clone).ok();
    let body = request.body().and_then(reqwest::Body::as_bytes);
    let body = body.filter(|_| !omitted.is_empty() || replaced.is_some());
    if let Some(mut body) = body.and_then(|bytes| serde_json::from_slice::<Json>(bytes).ok()) {
        for path in omitted {
            // A field's own name may have a dot.
            super::decode::remove(&mut body, &[path]);
            super::decode::remove(&mut body, &path.splitn(2, '.').collect::<Vec<_>>());
        }
        if let Some(fields) = body.as_object_mut() {
            fields.extend(replaced);
        }
        *request.body_mut() = Some(body.to_string().into());
    }
}

pub(super) fn note(headers: &HeaderMap, body: &Bytes) {
    let _unobserved = SEEN.try_with(|seen| {
        let links = headers.get_all(LINK).iter();
        seen.replace(Seen {
            next_query: links
                .filter_map(|one| one.to_str().ok())
                .find_map(next_query),
            body: body.clone(),
        })
    });
}

/// Only the query of the link is taken, so the token goes to no other address.
fn next_query(header: &str) -> Option<String> {
    let links = header.split('<').filter_map(|link| link.split_once('>'));
    let is_next = |parameter: &str| {
        let (name, value) = parameter.split_once('=').unwrap_or_default();
        let mut relations = value.trim_matches([' ', '"', ',']).split(' ');
        name.trim().eq_ignore_ascii_case("rel")
            && relations.any(|one| one.eq_ignore_ascii_case("next"))
    };
    let mut next = links.filter(|(_, parameters)| parameters.split(';').any(is_next));
    let (target, _) = next.next()?;
    let query = target.split('#').next()?.split_once('?');
    Some(query.map_or("", |(_, query)| query).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_query_of_the_next_link_is_taken() {
        for (header, expected) in [
            (r#"</a?page=2>; rel="next""#, Some("page=2")),
            (
                r#"</a?p=1>; rel="prev", </a?p=3,4#x>; rel=next, </a?p=9>; rel=last"#,
                Some("p=3,4"),
            ),
            (
                r#"<http://localhost/b?c=d>; title="x"; REL="last Next""#,
                Some("c=d"),
            ),
            (r#"</a/2>; rel="next""#, Some("")),
            (r#"</a?p=1>; rel="prev"; title="next""#, None),
            ("nonsense", None),
        ] {
            assert_eq!(next_query(header).as_deref(), expected, "{header}");
        }
    }

    #[test]
    fn a_null_list_is_there_and_a_missing_one_is_not() {
        let seen = Seen {
            body: r#"{ "a": null, "b": { "c": [] } }"#.into(),
            ..Seen::default()
        };
        assert_eq!(seen.missing(&["a", "b.c"]), None);
        assert_eq!(seen.missing(&["a", "b.d"]), Some("b.d"));
        assert_eq!(Seen::default().missing(&["a"]), Some("a"));
    }
}
