//! The ways in which the API's lists are paged, and which of them each GET takes.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::{Api, Operation};
use crate::shape::Form;
use crate::yaml::Location;

/// The most entries that a page is asked to hold.
const PAGE_SIZE: i64 = 100;

/// An entry of `paging`. A GET takes the first way whose parameters, fields and header it has.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Paging {
    /// The parameter that takes the page's number. The first is its `default` or `minimum`, or else 1. Pages are read until one is empty.
    /// Example: `page: page`
    pub page: Option<String>,
    /// The field with the number of all entries, which saves the request for an empty page.
    /// Example: `total: total`
    pub total: Option<String>,
    /// The parameter that takes what the page before gave as `next`.
    /// Example: `cursor: token`
    pub cursor: Option<String>,
    /// The field with the cursor of the next page, empty on the last. `Link` stands for that header: the query of its `next` link is sent as it is.
    /// Example: `next: next_token`
    pub next: Option<String>,
    /// The parameter for the size of a page. It is sent as 100, or as its `maximum` if that is less.
    /// Example: `size: page_size`
    pub size: Option<String>,
}

pub const LINK: &str = "Link";

impl Paging {
    pub fn parameters(&self) -> impl Iterator<Item = &String> {
        [&self.page, &self.cursor, &self.size].into_iter().flatten()
    }

    pub fn follows_link(&self) -> bool {
        self.next.as_deref() == Some(LINK)
    }

    fn fits(&self, operation: &Operation) -> bool {
        let takes = |name: &String| operation.parameters.iter().any(|one| one.name == *name);
        let gives = |path: &String| match path.as_str() {
            LINK => operation.has_link_header,
            path => {
                let mut names = path.split('.');
                let field = names.try_fold(&operation.answer, |shape, name| shape.field(name));
                field.is_some_and(|one| matches!(one.form, Form::String | Form::Integer))
            }
        };
        operation.method == "GET"
            && self.parameters().all(takes)
            && self.next.iter().chain(&self.total).all(gives)
    }

    /// The parameter for the size, with its value.
    pub fn size_in(&self, operation: &Operation) -> Option<(&str, i64)> {
        let mut parameters = operation.parameters.iter();
        let size = parameters.find(|one| Some(&one.name) == self.size.as_ref())?;
        let most = size.shape.rules.max.unwrap_or(PAGE_SIZE);
        Some((self.size.as_deref()?, most.min(PAGE_SIZE)))
    }

    pub fn first_page_in(&self, operation: &Operation) -> i64 {
        let mut parameters = operation.parameters.iter();
        let page = parameters.find(|one| Some(&one.name) == self.page.as_ref());
        let stated = page.and_then(|page| {
            let default = page.shape.default.as_ref().and_then(|one| one.as_i64());
            default.or(page.shape.rules.min)
        });
        stated.unwrap_or(1)
    }
}

/// Each way must say how to get from one page to the next, and have no key that it would not use.
pub fn check(ways: &[Paging], location: &Location) {
    for (index, way) in ways.iter().enumerate() {
        let is_sound = match (&way.page, &way.cursor, &way.next) {
            _ if way.follows_link() => way.total.is_none(),
            (Some(_), None, None) => true,
            (None, Some(_), Some(_)) => way.total.is_none(),
            _ => false,
        };
        if !is_sound {
            location.at(index).mistake(
                "a way of paging is `page` with or without `total`, `cursor` with `next`, or `next: Link`",
            );
        }
    }
}

pub fn assign(ways: &[Paging], api: &mut Api) {
    for operation in api.operations.values_mut() {
        operation.paging = ways.iter().find(|way| way.fits(operation)).cloned();
    }
}
