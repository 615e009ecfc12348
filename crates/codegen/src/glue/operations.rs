//! The typed `Operation` for each operation that overrides use.

use askama::Template;

use super::client_types::ClientTypes;
use super::code::{Expr, atom, call, closure, with_defaults};
use super::paths::Typed;
use super::scope::TypedOperation;
use super::unused;
use crate::api::{ApiParameter, Media, Paging};
use crate::rust::Literal;
use crate::rust_type::RustType;
use crate::shape::Form;

#[derive(Template)]
#[template(path = "rust/operations.rs.j2", escape = "none")]
pub struct Operations<'a> {
    operations: Vec<(&'a TypedOperation<'a>, Option<Paged>, Vec<String>)>,
    /// The operation's constant, and the account in its answer.
    token_check: Option<(String, Expr)>,
}

struct Paged {
    page: Expr,
    /// Each list of the whole answer, beside the same one of a further page.
    lists: Vec<(Expr, Expr)>,
}

pub fn lower<'a>(
    operations: &'a [TypedOperation],
    token_check: Option<(&str, &str)>,
    types: &ClientTypes,
) -> Operations<'a> {
    let paged = |one: &TypedOperation| {
        let answer = &one.method.answer;
        (one.operation.paging() != Paging::Whole).then(|| Paged {
            page: closure("answer", page(answer, types)),
            lists: (lists(atom("whole"), answer, types).into_iter())
                .zip(lists(atom("page"), answer, types))
                .collect(),
        })
    };
    // Paging reads fields too, so it comes before any is called unused.
    let paged: Vec<_> = operations.iter().map(|one| (one, paged(one))).collect();
    let with_unused = |(one, paged): (&'a TypedOperation, _)| {
        (one, paged, unused::paths(&one.method.answer, types))
    };
    Operations {
        operations: paged.into_iter().map(with_unused).collect(),
        // This comes last, so that an account of another type counts as none and fails nothing.
        token_check: token_check.and_then(|(id, path)| {
            let typed = operations.iter().find(|one| one.operation.id == id)?;
            let account = Typed::variable("answer", &typed.method.answer).at(path, types);
            let account = account
                .filter(|_| !path.is_empty())
                .map(|one| one.through("text_of"));
            Some((
                typed.operation.constant(),
                account.unwrap_or_else(|| atom("String::new()")),
            ))
        }),
    }
}

fn page(ty: &RustType, types: &ClientTypes) -> Expr {
    let field = |name: &str| Typed::variable("answer", ty).at(name, types);
    let lists = types.fields(ty).iter().filter(|one| is_list(&one.ty));
    let lengths =
        lists.filter_map(|one| Some(field(&one.in_api)?.or_default().expr.method("len", [])));
    with_defaults(
        "Page",
        [
            (
                "next_token",
                field("next_token").map(|token| token.through("text_of")),
            ),
            (
                "total",
                field("total").map(|total| total.through("to_value").method("as_i64", [])),
            ),
            (
                "lengths",
                Some(call("Vec::from", [Expr::Array(lengths.collect())])),
            ),
        ],
    )
}

fn is_list(ty: &RustType) -> bool {
    matches!(ty.without_option(), RustType::List(_))
}

/// Every list in an answer, to be changed.
fn lists(owner: Expr, ty: &RustType, types: &ClientTypes) -> Vec<Expr> {
    let filled = match ty {
        RustType::Option(_) => owner.method("get_or_insert_default", []),
        _ => owner,
    };
    if is_list(ty) {
        return vec![filled];
    }
    let fields = types.fields(ty).iter();
    fields
        .flat_map(|field| lists(filled.clone().field(&field.in_rust), &field.ty, types))
        .collect()
}

/// The method of the runtime's parameters that gives this one its Rust type.
fn accessor(parameter: &ApiParameter) -> &'static str {
    match (
        &parameter.shape.form,
        parameter.shape.required,
        parameter.in_path,
    ) {
        (Form::Integer, true, _) => "integer",
        (Form::Integer, false, _) => "optional_integer",
        (_, true, true) => "segment",
        (_, true, false) => "text",
        (_, false, _) => "optional_text",
    }
}
