//! How to get from one page of a list to the next.

use super::{ApiError, Parameters};

pub struct Paging<A> {
    pub way: Way,
    /// The parameter for the size of a page, and its value.
    pub size: Option<(&'static str, i64)>,
    pub page: fn(&A) -> Page,
    /// Moves the elements of the second answer's lists to the first one's.
    pub join: fn(&mut A, &mut A),
}

pub enum Way {
    /// With the parameter that takes it.
    Cursor(&'static str),
    Numbered {
        parameter: &'static str,
        first: i64,
    },
    Link,
}

/// What an answer says of its place among the pages.
#[derive(Default)]
pub struct Page {
    pub cursor: String,
    pub total: Option<i64>,
    /// The length of each of its lists.
    pub lengths: Vec<usize>,
}

impl Page {
    pub fn longest(&self) -> usize {
        self.lengths.iter().copied().max().unwrap_or(0)
    }
}

/// What asks for one page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    pub parameters: Parameters,
    /// That of a link, which is sent in place of the parameters'.
    pub query: Option<String>,
}

impl Way {
    /// The position after the page at `position` and its `link`. `count` pages have been read,
    /// with `so_far` entries.
    pub fn after(
        &self,
        position: &Position,
        (page, link): (Page, Option<String>),
        count: i64,
        so_far: usize,
    ) -> Result<Option<Position>, ApiError> {
        let with = |name, value| Position {
            parameters: position.parameters.clone().with(name, value),
            query: None,
        };
        let is_empty = page.longest() == 0;
        let next = match *self {
            Self::Cursor(name) => (!page.cursor.is_empty()).then(|| with(name, page.cursor)),
            // A short page proves nothing, since the API may hold pages to a size of its own.
            Self::Numbered { parameter, first } => {
                let total = page.total.map(|total| usize::try_from(total).unwrap_or(0));
                let has_more = !is_empty && total.is_none_or(|total| total > so_far);
                has_more.then(|| with(parameter, first.saturating_add(count).to_string()))
            }
            Self::Link => link.map(|query| Position {
                query: Some(query),
                ..position.clone()
            }),
        };
        match next {
            Some(next) if next == *position && is_empty => Ok(None),
            Some(next) if next == *position => {
                Err(ApiError::malformed("names itself as the next page"))
            }
            next => Ok(next),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(cursor: &str, total: Option<i64>, length: usize) -> Page {
        Page {
            cursor: cursor.to_owned(),
            total,
            lengths: vec![length],
        }
    }

    #[test]
    fn numbered_pages_end_at_the_total_or_else_at_an_empty_one() {
        let way = Way::Numbered {
            parameter: "page",
            first: 1,
        };
        for (total, length, expected) in [
            (Some(5), 2, Some("3")),
            (Some(4), 2, None),
            (Some(5), 0, None),
            (None, 1, Some("3")),
            (None, 0, None),
        ] {
            let next = way.after(&Position::default(), (page("", total, length), None), 2, 4);
            let next = next.unwrap().map(|next| next.parameters);
            assert_eq!(next.as_ref().and_then(|one| one.get("page")), expected);
        }
    }

    #[test]
    fn a_cursor_goes_on_past_an_empty_page_but_never_in_a_circle() {
        let position = Position {
            parameters: [("cursor", "a".to_owned())].into(),
            query: None,
        };
        let after = |cursor, length| {
            let next =
                Way::Cursor("cursor").after(&position, (page(cursor, None, length), None), 2, 4);
            next.ok().map(|next| next.is_some())
        };
        assert_eq!(after("b", 0), Some(true));
        assert_eq!(after("", 2), Some(false));
        assert_eq!(after("a", 0), Some(false));
        assert_eq!(after("a", 2), None);
    }
}
