//! Durations as Go writes them, which is what `timeouts` takes.

use std::time::Duration;

use fundu::TimeUnit::{Hour, MicroSecond, MilliSecond, Minute, NanoSecond, Second};
use fundu::{CustomDurationParser, CustomTimeUnit};

/// Go's longest duration, about 292 years.
const LONGEST: Duration = Duration::from_nanos(i64::MAX.unsigned_abs());

const UNITS: [CustomTimeUnit; 6] = [
    CustomTimeUnit::with_default(NanoSecond, &["ns"]),
    CustomTimeUnit::with_default(MicroSecond, &["us", "µs", "μs"]),
    CustomTimeUnit::with_default(MilliSecond, &["ms"]),
    CustomTimeUnit::with_default(Second, &["s"]),
    CustomTimeUnit::with_default(Minute, &["m"]),
    CustomTimeUnit::with_default(Hour, &["h"]),
];

/// Each number has a unit. fundu would take a bare `40` for seconds, where minutes may be meant.
const FORM: &str = r"^[-+]?(0|(\d*\.?\d*[nuµμmsh]+)+)$";

/// Reads `90s`, `1h30m` or `1.5h`. A negative duration is zero.
pub fn parse(text: &str) -> Option<Duration> {
    regex_lite::Regex::new(FORM).ok()?.find(text)?;
    let parser = CustomDurationParser::builder()
        .time_units(&UNITS)
        .parse_multiple(None)
        .build();
    let length = parser.parse(text.trim_start_matches('-')).ok()?;
    let length = Duration::try_from(length)
        .ok()
        .filter(|length| *length <= LONGEST)?;
    Some(if text.starts_with('-') {
        Duration::ZERO
    } else {
        length
    })
}
