//! What users rely on in a schema, as text with one line for each attribute.

use std::collections::BTreeMap;
use std::fmt;

/// The attributes of each type, by a heading such as `resource cloider_bucket`.
#[derive(Debug, Default, PartialEq)]
pub struct Facts(pub BTreeMap<String, Attributes>);

/// By dotted path.
pub type Attributes = BTreeMap<String, Fact>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact {
    pub ty: String,
    pub flags: Vec<String>,
    pub default: Option<String>,
}

impl Fact {
    pub fn new<'a>(ty: String, flags: impl IntoIterator<Item = (&'a str, bool)>) -> Self {
        let set = flags.into_iter().filter(|(_, is_set)| *is_set);
        Self {
            ty,
            flags: set.map(|(flag, _)| flag.to_owned()).collect(),
            default: None,
        }
    }

    pub fn is(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    fn parse(text: &str) -> Self {
        let mut parts = text.splitn(2, " = ").map(str::to_owned);
        let head = parts.next().unwrap_or_default();
        let mut words = head.split(' ').map(str::to_owned);
        Self {
            ty: words.next().unwrap_or_default(),
            flags: words.collect(),
            default: parts.next(),
        }
    }
}

impl Facts {
    pub fn parse(text: &str) -> Self {
        let (mut facts, mut heading) = (Self::default(), "");
        for line in text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let attribute = line.strip_prefix("  ");
            if attribute.is_none() {
                heading = line;
            }
            let attributes = facts.0.entry(heading.to_owned()).or_default();
            attributes.extend(attribute.map(|attribute| {
                let (path, fact) = (attribute.split_once(": "))
                    .unwrap_or_else(|| panic!("expected `name: type`, not {line:?}"));
                (path.to_owned(), Fact::parse(fact))
            }));
        }
        facts
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.ty)?;
        self.flags
            .iter()
            .try_for_each(|flag| write!(f, " {flag}"))?;
        self.default
            .iter()
            .try_for_each(|default| write!(f, " = {default}"))
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (heading, attributes) in &self.0 {
            writeln!(f, "\n{heading}")?;
            for (path, fact) in attributes {
                writeln!(f, "  {path}: {fact}")?;
            }
        }
        Ok(())
    }
}
