//! Conversions and comparisons of plain text.

use tfplugin::Value;

use crate::values::inputs::{Crossing, Input, Outcome, Pair};
use crate::values::text;

/// Reads a string, or a list of them, in lower case, and sends it unchanged.
pub fn lowercase(crossing: Crossing) -> Outcome {
    Ok(match crossing {
        Crossing::FromApi(Value::List(items)) => items
            .iter()
            .map(|item| Value::from(text(item).to_lowercase()))
            .collect(),
        Crossing::FromApi(value) => Some(text(value).to_lowercase())
            .filter(|text| !text.is_empty())
            .into(),
        Crossing::ToApi(value) => value.clone(),
    })
}

/// Reads in lower case, and sends the spelling that the API offers.
pub fn lowercase_of(crossing: Crossing, offered: Input) -> Outcome {
    let Crossing::ToApi(value) = crossing else {
        return lowercase(crossing);
    };
    let offered = offered.value()?;
    let spelling = offered
        .items()
        .iter()
        .find(|one| text(one).eq_ignore_ascii_case(&text(value)));
    Ok(spelling.unwrap_or(value).clone())
}

/// A number that the API writes as a string. Anything else reads as null.
pub fn integer_string(crossing: Crossing) -> Outcome {
    Ok(match crossing {
        Crossing::FromApi(value) => text(value).trim().parse::<i64>().ok().into(),
        Crossing::ToApi(value) => text(value).into(),
    })
}

/// A text answer without the newline that may end it.
pub fn one_line(crossing: Crossing) -> Outcome {
    let (Crossing::FromApi(value) | Crossing::ToApi(value)) = crossing;
    Ok(Some(text(value).trim_end_matches(['\r', '\n']))
        .filter(|line| !line.is_empty())
        .into())
}

/// A list that the API writes as one string, an element to a line.
pub fn lines(crossing: Crossing) -> Outcome {
    Ok(match crossing {
        Crossing::FromApi(value) => text(value).lines().map(Value::from).collect(),
        Crossing::ToApi(value) => value
            .items()
            .iter()
            .map(text)
            .collect::<Vec<_>>()
            .join("\n")
            .into(),
    })
}

/// A string that stays `""` when empty, where others read as null.
pub fn verbatim(crossing: Crossing) -> Outcome {
    let (Crossing::FromApi(value) | Crossing::ToApi(value)) = crossing;
    Ok(text(value).into())
}

/// A switch that the API sets with a boolean and shows as the status `Enabled`.
pub fn enabled_status(crossing: Crossing) -> Outcome {
    Ok(match crossing {
        Crossing::FromApi(status) => (status.as_str() == Some("Enabled")).into(),
        Crossing::ToApi(value) => value.clone(),
    })
}

/// Ignores the case of letters.
pub fn same_ignoring_case(pair: Pair) -> Outcome<bool> {
    Ok(pair.ours.eq_ignore_ascii_case(pair.theirs))
}
