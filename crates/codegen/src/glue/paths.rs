//! Expressions that reach into a typed answer.

use super::client_types::ClientTypes;
use super::code::{Expr, atom, call, closure};
use super::unused;
use crate::rust_type::RustType;

/// An expression with its type.
#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    pub ty: RustType,
}

impl Typed {
    pub fn variable(name: &str, ty: &RustType) -> Self {
        Self {
            expr: atom(name),
            ty: ty.clone(),
        }
    }

    /// The value itself, or its type's zero where it is missing.
    pub fn or_default(self) -> Self {
        match self.ty {
            RustType::Option(ty) => Self {
                expr: call("or_default", [self.expr.borrowed()]),
                ty: *ty,
            },
            _ => self,
        }
    }

    /// Follows a dotted path through objects.
    pub fn at(self, path: &str, types: &ClientTypes) -> Option<Self> {
        let mut names = path.split('.').filter(|name| !name.is_empty());
        names.try_fold(self, |owner, name| {
            let field = types.field(&owner.ty, name)?;
            field.is_used.set(true);
            Some(Self {
                expr: owner.or_default().expr.field(&field.in_rust),
                ty: field.ty.clone(),
            })
        })
    }

    /// Calls `function` with this list, and with a closure that `read` makes for one element.
    pub fn each(self, function: &str, read: impl FnOnce(Self) -> Option<Expr>) -> Option<Expr> {
        let list = self.or_default();
        let RustType::List(element) = &list.ty else {
            return None;
        };
        let read = closure("item", read(Self::variable("item", element))?);
        Some(call(function, [list.expr.borrowed(), read]))
    }

    /// The value that `read` makes of what is at a dotted path. Through a list, a list of them.
    pub fn value_at(
        self,
        path: &str,
        types: &ClientTypes,
        read: &dyn Fn(Self) -> Option<Expr>,
    ) -> Option<Expr> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        match self.ty.without_option() {
            _ if path.is_empty() => read(self),
            RustType::List(_) => self.each("list_of", |item| item.value_at(path, types, read)),
            _ => self.at(name, types)?.value_at(rest, types, read),
        }
    }

    pub fn plain_value_at(self, path: &str, types: &ClientTypes) -> Option<Expr> {
        self.value_at(path, types, &|part| Some(part.plain_value(types)))
    }

    /// All of this, as its JSON reads.
    pub fn plain_value(self, types: &ClientTypes) -> Expr {
        unused::note_whole(&self.ty, types);
        self.through("to_value")
    }

    /// A call of a function that takes a reference to this.
    pub fn through(self, function: &str) -> Expr {
        call(function, [self.expr.borrowed()])
    }
}
