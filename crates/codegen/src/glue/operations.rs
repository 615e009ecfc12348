//! The typed `Operation` for each operation that overrides use.

use std::collections::BTreeSet;

use askama::Template;

use super::client_types::ClientTypes;
use super::code::{Expr, atom, call, closure, literal, structure, with_defaults};
use super::paths::Typed;
use super::scope::TypedOperation;
use super::unused;
use crate::api::paging::Paging;
use crate::api::{ApiParameter, Media, Operation};
use crate::model::Provider;
use crate::rust::Literal;
use crate::rust_type::RustType;
use crate::shape::Form;

#[derive(Template)]
#[template(path = "rust/operations.rs.j2", escape = "none")]
pub struct Operations<'a> {
    operations: Vec<(&'a TypedOperation<'a>, Lists<'a>, Vec<String>)>,
    /// The operation's constant, and the account in its answer.
    token_check: Option<(String, Expr)>,
}

struct Lists<'a> {
    /// The paths of those that objects are looked up in, unless the answer is the list.
    paths: BTreeSet<&'a str>,
    paged: Option<Paged>,
}

struct Paged {
    way: Expr,
    size: String,
    page: Expr,
    /// Each list of the whole answer, beside the same one of a further page.
    lists: Vec<(Expr, Expr)>,
}

pub fn lower<'a>(
    provider: &'a Provider,
    operations: &'a [TypedOperation],
    token_check: Option<(&str, &str)>,
    types: &ClientTypes,
) -> Operations<'a> {
    let paged = |one: &TypedOperation| {
        let answer = &one.method.answer;
        let reads = provider
            .resources
            .iter()
            .filter_map(|one| one.list.as_ref());
        let own = reads.filter(|list| list.operation == one.operation.constant());
        let paths = own.map(|list| &*list.path).filter(|path| !path.is_empty());
        let paths = paths.collect();
        let paged = one.operation.paging.as_ref().map(|paging| Paged {
            way: way(paging, one.operation),
            size: paging.size_in(one.operation).literal(),
            page: closure("answer", page(paging, answer, &paths, types)),
            lists: (lists(atom("whole"), answer, types).into_iter())
                .zip(lists(atom("page"), answer, types))
                .collect(),
        });
        Lists { paths, paged }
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

fn way(paging: &Paging, operation: &Operation) -> Expr {
    match (&paging.page, &paging.cursor) {
        (_, Some(cursor)) if !paging.follows_link() => call("Way::Cursor", [literal(cursor)]),
        (Some(page), _) if !paging.follows_link() => {
            let first = literal(paging.first_page_in(operation));
            structure(
                "Way::Numbered",
                [("parameter", literal(page)), ("first", first)],
            )
        }
        _ => atom("Way::Link"),
    }
}

fn page(paging: &Paging, ty: &RustType, paths: &BTreeSet<&str>, types: &ClientTypes) -> Expr {
    let field = |path: &str| Typed::variable("answer", ty).at(path, types);
    let lists = types.fields(ty).iter().filter(|one| is_list(&one.ty));
    let paths: Vec<_> = match paths.is_empty() {
        true if is_list(ty) => vec![""],
        true => lists.map(|one| &*one.in_api).collect(),
        false => paths.iter().copied().collect(),
    };
    let length = |path| Some(field(path)?.or_default().expr.method("len", []));
    let lengths = Expr::Array(paths.into_iter().filter_map(length).collect());
    let cursor = paging.next.as_deref().filter(|_| !paging.follows_link());
    let total = paging.total.as_deref().and_then(field);
    with_defaults(
        "Page",
        [
            (
                "cursor",
                cursor.and_then(field).map(|one| one.through("text_of")),
            ),
            (
                "total",
                total.map(|one| one.through("to_value").method("as_i64", [])),
            ),
            ("lengths", Some(call("Vec::from", [lengths]))),
        ],
    )
}

/// The further statuses whose answers are decoded, and those that count as empty. A GET that
/// answers in another form has not shown what was asked for.
fn successes(operation: &Operation) -> String {
    let (mut decoded, mut empty) = (Vec::new(), Vec::new());
    for other in &operation.other_successes {
        if other.is_alike && operation.media != Media::Nothing {
            decoded.push(&other.status);
        } else if operation.method != "GET" || other.status == "204" {
            empty.push(&other.status);
        }
    }
    format!("&{decoded:?}, &{empty:?}")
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
