//! The changes to a schema that would break users' configurations or state.

use super::facts::{Attributes, Fact, Facts};

pub fn changes(old: &Facts, new: &Facts) -> Vec<String> {
    let mut found = Vec::new();
    for (heading, before) in &old.0 {
        let Some(after) = new.0.get(heading) else {
            found.push(format!("{heading} was removed"));
            continue;
        };
        let mut note = |path: &str, what: &str| found.push(format!("{heading}: `{path}` {what}"));
        for (path, was) in before {
            match after.get(path) {
                Some(now) => altered(was, now).iter().for_each(|what| note(path, what)),
                None => note(path, "was removed"),
            }
        }
        for (path, fact) in after.iter().filter(|(path, _)| is_addition(path, before)) {
            added(fact).into_iter().for_each(|what| note(path, what));
        }
    }
    found
}

/// The fields of a new object do not count: no existing configuration has that object.
fn is_addition(path: &str, before: &Attributes) -> bool {
    let holder = path.rsplit_once('.').map(|(holder, _)| holder);
    !before.contains_key(path) && holder.is_none_or(|holder| before.contains_key(holder))
}

fn added(fact: &Fact) -> Option<&'static str> {
    if fact.is("required") {
        return Some("is new and required");
    }
    let resets_existing_objects = !is_for_creates_only(fact.default.as_deref()?);
    resets_existing_objects.then_some("is new and has a default, which existing objects would get")
}

fn is_for_creates_only(default: &str) -> bool {
    default.starts_with("initially") || default == "chosen at create"
}

fn altered(was: &Fact, now: &Fact) -> Vec<String> {
    let gained = |flag| !was.is(flag) && now.is(flag);
    let lost = |flag| was.is(flag) && !now.is(flag);
    let is_argument = |fact: &Fact| fact.is("required") || fact.is("optional");
    let default = |fact: &Fact| fact.default.clone().unwrap_or("none".into());
    let retyped = format!("changed type from {} to {}", was.ty, now.ty);
    let new_default = format!(
        "changed its default from {} to {}",
        default(was),
        default(now)
    );
    [
        (was.ty != now.ty, &*retyped),
        (gained("required"), "is newly required"),
        (
            is_argument(was) && !is_argument(now),
            "can no longer be set",
        ),
        (
            lost("computed") && !now.is("required"),
            "is no longer computed",
        ),
        (gained("sensitive"), "is newly sensitive"),
        (lost("sensitive"), "is no longer sensitive"),
        (gained("write-only"), "is newly write-only"),
        (lost("write-only"), "is no longer write-only"),
        (
            is_argument(was)
                && !was.is("replaces")
                && (gained("replaces") || gained("may-replace")),
            "newly forces replacement",
        ),
        // Every configuration sets a required argument, so none feels its new default.
        (
            !was.is("required") && was.default != now.default,
            &*new_default,
        ),
    ]
    .into_iter()
    .filter(|(happened, _)| *happened)
    .map(|(_, what)| what.to_owned())
    .collect()
}

fn between(before: &str, after: &str) -> Vec<String> {
    let facts = |attributes: &str| {
        Facts::parse(&format!(
            "resource r\n  {}",
            attributes.replace("; ", "\n  ")
        ))
    };
    changes(&facts(before), &facts(after))
}

#[test]
fn each_kind_of_breaking_change_is_named() {
    for (before, after, expected) in [
        (
            "a: bool computed; b: bool computed",
            "b: bool computed",
            "`a` was removed",
        ),
        (
            "a: string optional",
            "a: number optional",
            "`a` changed type from string to number",
        ),
        (
            "a: block(list)",
            "a: nested(list)",
            "`a` changed type from block(list) to nested(list)",
        ),
        (
            "a: string optional",
            "a: string required",
            "`a` is newly required",
        ),
        (
            "a: bool optional",
            "a: bool optional; b: bool required",
            "`b` is new and required",
        ),
        (
            "a: block(list)",
            "a: block(list); a.b: bool required",
            "`a.b` is new and required",
        ),
        (
            "a: bool optional computed",
            "a: bool computed",
            "`a` can no longer be set",
        ),
        (
            "a: bool optional computed",
            "a: bool optional",
            "`a` is no longer computed",
        ),
        (
            "a: string computed",
            "a: string computed sensitive",
            "`a` is newly sensitive",
        ),
        (
            "a: string computed sensitive",
            "a: string computed",
            "`a` is no longer sensitive",
        ),
        (
            "a: string optional",
            "a: string optional write-only",
            "`a` is newly write-only",
        ),
        (
            "a: string optional write-only",
            "a: string optional",
            "`a` is no longer write-only",
        ),
        (
            "a: bool required",
            "a: bool required replaces",
            "`a` newly forces replacement",
        ),
        (
            "a: bool required",
            "a: bool required may-replace",
            "`a` newly forces replacement",
        ),
        (
            "a: bool required may-replace",
            "a: bool required replaces",
            "`a` newly forces replacement",
        ),
        (
            "a: number optional = 5",
            "a: number optional = 6",
            "`a` changed its default from 5 to 6",
        ),
        (
            "a: number optional = 5",
            "a: number optional",
            "`a` changed its default from 5 to none",
        ),
        (
            "a: number optional",
            "a: number optional = 5",
            "`a` changed its default from none to 5",
        ),
        (
            "a: bool optional",
            "a: bool optional; b: bool optional = true",
            "`b` is new and has a default, which existing objects would get",
        ),
    ] {
        assert_eq!(between(before, after), [format!("resource r: {expected}")]);
    }
}

#[test]
fn a_removed_type_is_named() {
    let (both, one) = (Facts::parse("action a\naction b"), Facts::parse("action b"));
    assert_eq!(changes(&both, &one), ["action a was removed"]);
    assert_eq!(changes(&one, &both), [""; 0]);
}

#[test]
fn compatible_changes_pass() {
    for (before, after) in [
        ("a: bool required", "a: bool optional computed = true"),
        ("a: bool required replaces", "a: bool required may-replace"),
        ("a: bool computed", "a: bool optional computed replaces"),
        (
            "a: bool computed",
            "a: bool computed; b: bool optional computed = initially true",
        ),
        (
            "a: bool computed",
            "a: bool computed; b: nested(single) optional; b.c: bool required",
        ),
    ] {
        assert_eq!(between(before, after), [""; 0], "{before} to {after}");
    }
}
