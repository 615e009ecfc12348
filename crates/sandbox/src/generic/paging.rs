//! Cuts a list into pages, in the way that the conventions declare or its names suggest.

use serde_json::{Value, json};

use super::description::{Answer, Described, Parameter};
use super::objects::Object;
use super::schema::{self, plain, properties};
use crate::api::Call;
use crate::reply::{Outcome, Reply};

/// Usual names, as [`plain`] spells them.
const NUMBER: &str = "page pagenumber";
const SIZE: &str = "perpage pagesize limit maxresults size";
const OFFSET: &str = "offset skip";
const CURSOR: &str = "cursor token pagetoken nexttoken nextpagetoken after startingafter marker";

/// Small where the document names no size, so that a client that stops at one page is found out.
const DEFAULT_SIZE: u64 = 2;

/// The parameters with which a list is paged.
pub struct Paging<'a> {
    number: Option<&'a Parameter>,
    size: Option<&'a Parameter>,
    offset: Option<&'a Parameter>,
    cursor: Option<&'a Parameter>,
    /// The entry of the conventions' `paging` that the list takes, or `Null`.
    way: &'a Value,
}

/// One page, as a range of the whole list.
pub struct Page<'a> {
    way: &'a Value,
    pub start: usize,
    pub end: usize,
    size: usize,
    /// The number of the first page.
    first: usize,
    total: usize,
    /// The parameter that asks for the next page, and its value.
    next: Option<(String, String)>,
    next_url: Option<String>,
}

impl<'a> Paging<'a> {
    pub fn of(operation: &'a Described, conventions: &'a Value) -> Self {
        let declared =
            |way: &Value, key: &str| operation.query.iter().find(|one| way[key] == one.name);
        let fits = |way: &&Value| {
            let takes = |key| way[key].is_null() || declared(way, key).is_some();
            let gives = |key| {
                way[key]
                    .as_str()
                    .is_none_or(|path| gives(operation.answer(), path))
            };
            ["page", "cursor", "size"].into_iter().all(takes)
                && ["next", "total"].into_iter().all(gives)
        };
        let mut ways = conventions["paging"].as_array().into_iter().flatten();
        let way = ways.find(fits).unwrap_or(&Value::Null);
        let [number, cursor, size] = ["page", "cursor", "size"].map(|key| declared(way, key));
        let named = |usual: &str| {
            let mut query = operation.query.iter();
            query.find(|one| usual.split(' ').any(|name| name == plain(&one.name)))
        };
        let size = size.or_else(|| named(SIZE));
        if number.or(cursor).is_some() {
            return Self {
                number,
                size,
                offset: None,
                cursor,
                way,
            };
        }
        // Some APIs call their cursor `page`.
        let (number, text) = match named(NUMBER) {
            Some(page) if page.schema["type"] == "string" => (None, Some(page)),
            other => (other, None),
        };
        Self {
            number,
            size,
            way,
            offset: named(OFFSET),
            cursor: named(CURSOR).or(text),
        }
    }

    pub fn takes(&self, name: &str) -> bool {
        let all = [self.number, self.size, self.offset, self.cursor];
        all.into_iter().flatten().any(|one| one.name == name)
    }

    /// The page that the call asks for, of `objects`, which are newest first.
    pub fn page(&self, call: &Call, objects: &[&Object]) -> Outcome<Page<'a>> {
        let given =
            |parameter: Option<&Parameter>| call.query(&parameter?.name).parse::<u64>().ok();
        let total = objects.len();
        let first = self.number.and_then(|Parameter { schema, .. }| {
            schema["default"].as_u64().or(schema["minimum"].as_u64())
        });
        let first = first.unwrap_or(1).min(1);
        let size = match self.cursor.or(self.number).or(self.offset) {
            None => given(self.size).unwrap_or(u64::MAX),
            Some(_) => {
                let usual = self.size.and_then(|size| size.schema["default"].as_u64());
                given(self.size).or(usual).unwrap_or(DEFAULT_SIZE)
            }
        };
        let size = usize::try_from(size).unwrap_or(usize::MAX).max(1);
        let start = match self.cursor.map(|one| (one, call.query(&one.name))) {
            Some((parameter, cursor)) if !cursor.is_empty() => {
                let number: i64 = cursor
                    .parse()
                    .map_err(|_| Reply::error(400, &parameter.name, "No page has this token!"))?;
                objects.partition_point(|object| object.number >= number)
            }
            _ => {
                let before = given(self.number).map(|page| page.saturating_sub(first));
                let before = before.map(|pages| pages.saturating_mul(size as u64));
                before.or(given(self.offset)).unwrap_or(0).min(total as u64) as usize
            }
        };
        let end = start.saturating_add(size).min(total);
        let next = match (self.cursor, self.number, self.offset) {
            _ if end == total => None,
            (Some(cursor), ..) => Some((cursor, objects[end - 1].number.to_string())),
            (_, Some(number), _) => Some((number, (end / size + first as usize).to_string())),
            (.., offset) => offset.map(|offset| (offset, end.to_string())),
        };
        let next = next.map(|(parameter, value)| (parameter.name.clone(), value));
        Ok(Page {
            way: self.way,
            first: first as usize,
            start,
            end,
            size: if size == usize::MAX {
                total.max(1)
            } else {
                size
            },
            total,
            next_url: next
                .as_ref()
                .map(|(name, value)| url_with(call, name, value)),
            next,
        })
    }
}

/// Whether an answer has the field at this dotted path, or the header `Link`.
fn gives(answer: &Answer, path: &str) -> bool {
    let field = (path.split('.')).fold(&answer.schema, |outer, name| &outer["properties"][name]);
    if path == "Link" {
        answer.has_link
    } else {
        field.is_object()
    }
}

fn url_with(call: &Call, name: &str, value: &str) -> String {
    let request = call.request;
    let others =
        url::form_urlencoded::parse(request.query.as_bytes()).filter(|(key, _)| key != name);
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(others)
        .append_pair(name, value)
        .finish();
    format!("{}/api{}?{query}", request.origin(), request.path)
}

impl Page<'_> {
    pub fn link(&self) -> Option<String> {
        self.next_url
            .as_ref()
            .map(|url| format!("<{url}>; rel=\"next\""))
    }

    /// Fills in the fields of `answer` that tell of the pages, at any depth outside the list.
    pub fn describe(&self, schema: &Value, answer: &mut Value, outer: &str) {
        let Value::Object(fields) = answer else {
            return;
        };
        for (name, field) in properties(schema) {
            let path = format!("{outer}{name}");
            let declared = ["next", "total"]
                .into_iter()
                .find(|key| self.way[key] == path);
            match self.fact(&plain(declared.unwrap_or(name)), field) {
                _ if schema::is_object(field) => {
                    let inner = fields.entry(name).or_insert(Value::Null);
                    if inner.is_null() {
                        *inner = json!({});
                    }
                    self.describe(field, inner, &format!("{path}."));
                }
                None => {}
                Some(Value::Null) if field["nullable"] == true => {
                    drop(fields.insert(name.clone(), Value::Null))
                }
                Some(Value::Null) if schema::requires(schema, name) => {
                    let none = if schema::is_number(field) {
                        json!(0)
                    } else {
                        json!("")
                    };
                    fields.insert(name.clone(), none);
                }
                Some(Value::Null) => drop(fields.remove(name)),
                Some(fact) => drop(fields.insert(name.clone(), fact)),
            }
        }
    }

    /// What a field of this name says. `Null` stands for a page that there is not.
    fn fact(&self, name: &str, schema: &Value) -> Option<Value> {
        let has = |words: &str| words.split(' ').any(|word| name.contains(word));
        let is = |words: &str| words.split(' ').any(|word| name == word);
        let next = self.next.as_ref().map(|(_, value)| value.as_str());
        let number = self.start / self.size + self.first;
        Some(match schema["type"].as_str()? {
            "boolean" if has("more next truncated") => next.is_some().into(),
            "string" if has("prev") => Value::Null,
            "string"
                if has("next")
                    && self.way.is_null()
                    && (has("url link") || schema["format"] == "uri") =>
            {
                json!(self.next_url)
            }
            "string" if has("next") || is(CURSOR) || has("cursor") => json!(next),
            "integer" | "number" if has("next") => {
                json!(next.and_then(|one| one.parse::<u64>().ok()))
            }
            "integer" | "number" if has("prev") => json!((number > self.first).then(|| number - 1)),
            "integer" | "number" if is("totalpages lastpage pages pagecount") => {
                self.total.div_ceil(self.size).max(1).into()
            }
            "integer" | "number" if has("total count") => self.total.into(),
            "integer" | "number" if is(NUMBER) || is("currentpage") => number.into(),
            "integer" | "number" if is(SIZE) => self.size.into(),
            "integer" | "number" if is(OFFSET) => self.start.into(),
            _ => return None,
        })
    }
}
