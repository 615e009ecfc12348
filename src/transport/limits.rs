use crate::credentials::{Environment, Notice};
use crate::text;

/// The most requests to send in any second and in any minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub per_second: u32,
    pub per_minute: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            per_second: 10,
            per_minute: 100,
        }
    }
}

impl Limits {
    pub fn from_env(environment: &Environment) -> Result<Self, Notice> {
        let default = Self::default();
        Ok(Self {
            per_second: limit(
                environment,
                "CLOIDER_REQUESTS_PER_SECOND",
                default.per_second,
            )?,
            per_minute: limit(
                environment,
                "CLOIDER_REQUESTS_PER_MINUTE",
                default.per_minute,
            )?,
        })
    }
}

fn limit(environment: &Environment, name: &str, default: u32) -> Result<u32, Notice> {
    let Some(value) = environment.text(name) else {
        return Ok(default);
    };
    match text::bare(&value).parse() {
        Ok(limit @ 1..) => Ok(limit),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Ok(u32::MAX),
        _ => Err(Notice {
            summary: "Invalid request limit".to_owned(),
            detail: format!(
                "{name} is {:?}. Set it to a whole number from 1 up, or unset it for the default of {default}.",
                crate::redact::excerpt(&value)
            ),
            argument: None,
        }),
    }
}
