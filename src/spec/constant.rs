//! Values that an override writes out, and conditions on them.

use tfplugin::Value;

#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Decimal(&'static str),
    Text(&'static str),
    List(&'static [Constant]),
    Map(&'static [(&'static str, Constant)]),
}

impl Constant {
    pub fn value(&self) -> Value {
        match *self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Int(number) => number.into(),
            Self::Decimal(digits) => Value::Decimal(digits.to_owned()),
            Self::Text(text) => text.into(),
            Self::List(items) => items.iter().map(Self::value).collect(),
            Self::Map(entries) => (entries.iter())
                .map(|(key, entry)| (*key, entry.value()))
                .collect(),
        }
    }
}

/// Attribute names, each with the values that it may have.
pub type Condition = &'static [(&'static str, &'static [Allowed])];

#[derive(Debug)]
pub enum Allowed {
    Unset,
    Set,
    Is(Constant),
}
