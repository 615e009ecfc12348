use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use provider::values::duration::parse;

const NANOSECONDS: &[(&str, u64)] = &[
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("m", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

/// Terms such as `1.25h` in a row, and their sum.
fn spelt() -> impl Strategy<Value = (String, Duration)> {
    let term = (
        0..1000u64,
        proptest::option::of(0..100u64),
        select(NANOSECONDS),
    );
    vec(term, 1..4).prop_map(|terms| {
        let (mut text, mut sum) = (String::new(), 0);
        for (whole, hundredths, (unit, scale)) in terms {
            let fraction = hundredths
                .map(|digits| format!(".{digits:02}"))
                .unwrap_or_default();
            text += &format!("{whole}{fraction}{unit}");
            sum += whole * scale + hundredths.unwrap_or(0) * scale / 100;
        }
        (text, Duration::from_nanos(sum))
    })
}

#[test]
fn the_rare_forms_of_go_are_read_and_a_bare_number_is_not() {
    for (text, seconds) in [
        ("0", Some(0)),
        ("-0", Some(0)),
        (".5h", Some(1800)),
        ("1.h", Some(3600)),
        ("30m1h", Some(5400)),
        ("1.5h30m", Some(7200)),
        ("2000000μs", Some(2)),
        ("40", None),
        ("h", None),
        ("1hm", None),
        ("", None),
        ("2562048h", None),
    ] {
        assert_eq!(parse(text), seconds.map(Duration::from_secs), "{text}");
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_duration_is_the_sum_of_its_terms((text, sum) in spelt(), sign in "\\+?") {
        let parsed = parse(&(sign + &text)).unwrap();
        prop_assert!(parsed.abs_diff(sum) < Duration::from_nanos(10), "{parsed:?}");
    }

    #[test]
    fn a_negative_duration_is_zero((text, _) in spelt()) {
        prop_assert_eq!(parse(&format!("-{text}")), Some(Duration::ZERO));
    }

    #[test]
    fn anything_after_the_last_unit_is_refused((text, _) in spelt(), rest in "[0-9]{1,3}|[0-9]d|[ ,+-]1s|\\.s|1\\.2\\.3s| ") {
        prop_assert_eq!(parse(&(text + &rest)), None);
    }

    #[test]
    fn whatever_is_accepted_can_be_added_to_the_clock(text in "[-+]?([0-9.]{0,25}[nuµmshe]{0,2}){1,3}|\\PC{0,12}") {
        let deadline = std::time::Instant::now().checked_add(parse(&text).unwrap_or_default());
        prop_assert!(deadline.is_some());
    }
}
