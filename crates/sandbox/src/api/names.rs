//! The naming rules that several kinds of object share.

use crate::reply::Problems;

pub struct NameRules<'a> {
    pub key: &'a str,
    /// How each message starts.
    pub noun: &'a str,
    /// The one special character that is allowed inside.
    pub separator: char,
    pub max_length: usize,
    pub reserved: &'a [&'a str],
}

impl<'a> NameRules<'a> {
    pub const fn new(key: &'a str, noun: &'a str) -> Self {
        Self {
            key,
            noun,
            separator: '-',
            max_length: 64,
            reserved: &[],
        }
    }

    pub fn check(&self, name: &str, problems: &mut Problems) {
        let mut rule = |broken: bool, text: &str| {
            if broken {
                problems.add(self.key, format!("{} {text}", self.noun));
            }
        };
        if name.is_empty() {
            return rule(true, "must not be empty");
        }
        let special = |c: char| !c.is_ascii_alphanumeric();
        let foreign = name.contains(|c| special(c) && c != self.separator && c != ' ');
        rule(name.contains(' '), "must not have spaces");
        rule(
            name.contains(|c: char| c.is_ascii_uppercase()),
            "can not be upper case",
        );
        rule(
            name.starts_with(|c: char| c.is_ascii_digit()),
            "can not start with numbers",
        );
        rule(
            foreign,
            &format!(
                "must not have special characters except \"{}\"",
                self.separator
            ),
        );
        rule(
            name.starts_with(special),
            "must not start with any special character",
        );
        rule(
            name.ends_with(special),
            "must not end with any special character",
        );
        rule(name.len() < 2, "must be at least 2 characters");
        rule(
            name.len() > self.max_length,
            &format!("must not exceed {} characters", self.max_length),
        );
        rule(self.reserved.contains(&name), "is reserved");
    }
}

/// The name, or else the name with the first free suffix.
pub fn free_label<'a>(name: &str, taken: impl Iterator<Item = &'a String>) -> String {
    let taken: Vec<_> = taken.filter(|label| label.starts_with(name)).collect();
    let mut label = name.to_owned();
    let mut suffix = 0;
    while taken.contains(&&label) {
        suffix += 1;
        label = format!("{name}-{suffix}");
    }
    label
}

/// Checks the name of a bucket or project against the rules of both, and against its `own_rules`.
pub fn check_global_name(
    name: &str,
    key: &str,
    noun: &str,
    own_rules: &[(bool, &str)],
    problems: &mut Problems,
) {
    if name.is_empty() {
        return problems.add(key, format!("{noun} must not be empty"));
    }
    let foreign = !consists_of(name, "-") || name.contains(char::is_uppercase);
    problems.add_if(
        name.len() < 3,
        key,
        format!("{noun} must be at least 3 characters"),
    );
    problems.add_if(
        name.len() > 63,
        key,
        format!("{noun} must not exceed 63 characters"),
    );
    problems.add_if(
        foreign,
        key,
        format!("{noun} can only have lowercase letters, numbers and \"-\""),
    );
    for (broken, message) in own_rules {
        problems.add_if(*broken, key, *message);
    }
}

/// Whether `text` has only ASCII letters, digits and these `extra` characters.
pub fn consists_of(text: &str, extra: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
}
