//! The schedules of cron jobs: five fields, in UTC.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

struct Field {
    noun: &'static str,
    first: i8,
    last: i8,
    names: &'static str,
}

#[rustfmt::skip]
const FIELDS: [Field; 5] = [
    Field { noun: "minute", first: 0, last: 59, names: "" },
    Field { noun: "hour", first: 0, last: 23, names: "" },
    Field { noun: "day of month", first: 1, last: 31, names: "" },
    Field { noun: "month", first: 1, last: 12, names: "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC" },
    Field { noun: "day of week", first: 0, last: 6, names: "SUN MON TUE WED THU FRI SAT" },
];

impl Field {
    fn value(&self, text: &str) -> Option<i8> {
        let named = self
            .names
            .split_whitespace()
            .zip(self.first..)
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        named
            .map(|(_, value)| value)
            .or_else(|| text.parse().ok())
            .filter(|value| (self.first..=self.last).contains(value))
    }

    /// In ascending order.
    fn values(&self, text: &str) -> Option<Vec<i8>> {
        let mut values = Vec::new();
        for part in text.split(',') {
            let (range, step) = part.split_once('/').unwrap_or((part, "1"));
            let (from, to) = match range.split_once('-') {
                Some((from, to)) => (self.value(from)?, self.value(to)?),
                None if range == "*" => (self.first, self.last),
                None if part.contains('/') => (self.value(range)?, self.last),
                None => (self.value(range)?, self.value(range)?),
            };
            values.extend(
                (from..=to).step_by(step.parse().ok().filter(|step| *step > 0 && from <= to)?),
            );
        }
        values.sort_unstable();
        Some(values)
    }
}

/// The first run after `now`, or what is wrong with the schedule.
pub fn next_run(schedule: &str, now: Timestamp) -> Result<Timestamp, String> {
    let schedule = match schedule {
        "@hourly" => "0 * * * *",
        "@daily" | "@midnight" => "0 0 * * *",
        "@weekly" => "0 0 * * 0",
        "@monthly" => "0 0 1 * *",
        "@yearly" | "@annually" => "0 0 1 1 *",
        fields => fields,
    };
    let texts: [&str; 5] = Vec::from_iter(schedule.split_whitespace())
        .try_into()
        .map_err(
            |_| "A schedule has five fields: minute, hour, day of month, month and day of week.",
        )?;
    let field = |index: usize| {
        let field @ Field {
            noun, first, last, ..
        } = &FIELDS[index];
        field
            .values(texts[index])
            .ok_or_else(|| format!("The {noun} must be between {first} and {last}."))
    };
    let (minutes, hours, days, months, weekdays) =
        (field(0)?, field(1)?, field(2)?, field(3)?, field(4)?);
    // As in every cron, either day field is enough when both are restricted.
    let either = !texts[2].starts_with('*') && !texts[4].starts_with('*');

    let now = TimeZone::UTC.to_datetime(now);
    // Long enough for a 29th of February, which can be eight years away.
    let dates = now.date().series(1.day()).take(366 * 8).filter(|date| {
        let (day, weekday) = (
            days.contains(&date.day()),
            weekdays.contains(&date.weekday().to_sunday_zero_offset()),
        );
        months.contains(&date.month())
            && if either {
                day || weekday
            } else {
                day && weekday
            }
    });
    let (hours, minutes) = (&hours, &minutes);
    let mut runs = dates.flat_map(|date| {
        hours.iter().flat_map(move |hour| {
            minutes
                .iter()
                .map(move |minute| date.at(*hour, *minute, 0, 0))
        })
    });
    let next = runs
        .find(|run| *run > now)
        .and_then(|run| TimeZone::UTC.to_timestamp(run).ok());
    next.ok_or_else(|| "This schedule never runs, check the day of month and month.".to_owned())
}
