//! What Terraform does around a provider's plan and apply, for tests that stand in for it.
//!
//! The checks take values as the provider returned them and see them as Terraform would, after
//! [`Block::stored`](crate::Block::stored).

mod applied;
mod planned;
mod proposed;

pub use applied::check_applied;
pub use planned::check_plan;
pub use proposed::proposed_new_state;

use crate::{Attribute, Path, Value};

fn violation(path: &Path, problem: &str) -> String {
    match path.0.is_empty() {
        true => format!("the resource: {problem}"),
        false => format!("{path}: {problem}"),
    }
}

fn is_secret(attribute: &Attribute) -> bool {
    attribute.sensitive || attribute.write_only
}

fn holds_secret(attribute: &Attribute) -> bool {
    is_secret(attribute)
        || attribute
            .nested()
            .is_some_and(|(_, body)| body.any(is_secret))
}

fn show(value: &Value, secret: bool) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Unknown => "unknown".to_owned(),
        _ if secret => "a sensitive value".to_owned(),
        _ if value.is_wholly_known() => value.to_json().to_string(),
        _ => format!("{value:?}"),
    }
}
