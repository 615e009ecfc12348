//! The functions that map progenitor's answer types to objects and to attributes' values.

use super::calls::{self, Reach};
use super::code::{Expr, atom, call, closure, literal, pairs, slice, with_defaults};
use super::paths::Typed;
use super::scope::Scope;
use crate::conventions::STATUS;
use crate::functions::FROM_API;
use crate::model::{Attribute, Call, Origin, Type};
use crate::rust_type::RustType;

const CREATED: &str = "created_at";
const UPDATED: &str = "updated_at";

/// How much of an object an answer is needed for.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Whole,
    IdAndTimes,
}

/// The function that makes an `Object` of a value of the type `ty`.
pub fn object(scope: &Scope, ty: &RustType, need: Need) -> Expr {
    let (resource, shown) = (scope.resource, Typed::variable("shown", ty));
    let field = |name: &str, function| Some(shown.clone().at(name, scope.types)?.through(function));
    let time = |name: &str| {
        let found = scope
            .types
            .fields(ty)
            .iter()
            .find(|one| one.in_rust == name)?;
        Some(
            shown
                .clone()
                .at(&found.in_api, scope.types)?
                .through("time_of"),
        )
    };
    let whole = |part: &dyn Fn() -> Option<Expr>| (need == Need::Whole).then(part).flatten();
    let is_absent = || {
        let present = resource.present.iter();
        let present = present.filter_map(|path| shown.clone().plain_value_at(path, scope.types));
        (!resource.present.is_empty())
            .then(|| call("are_all_zero", [Expr::Array(present.collect())]))
    };
    let attributes = resource
        .attributes
        .iter()
        .filter(|one| matches!(one.origin, Origin::Object));
    let name = ty.struct_name().unwrap_or("answer");
    let built = with_defaults(
        "Object",
        [
            ("id", id(scope, &shown)),
            ("status", whole(&|| field(status_field(scope), "text_of"))),
            (
                "kind",
                whole(&|| field(resource.kind_field.as_ref()?, "text_of")),
            ),
            ("created_at", time(CREATED)),
            ("updated_at", time(UPDATED)),
            ("is_absent", whole(&is_absent)),
            (
                "fields",
                whole(&|| Some(fields(scope, name, shown.clone(), attributes.clone()))),
            ),
        ],
    );
    let parameter = format!("shown: &{ty}");
    scope.define_function(
        &format!("object from {name}"),
        parameter,
        "Object".to_owned(),
        with_one_ready_word(scope, built),
    )
}

/// That of the attribute `status`.
fn status_field<'a>(scope: &'a Scope) -> &'a str {
    let attribute = scope
        .resource
        .attributes
        .iter()
        .find(|one| one.name == STATUS);
    let shown = attribute.filter(|one| matches!(one.origin, Origin::Object));
    shown
        .and_then(|one| one.fields.first())
        .map_or(STATUS, String::as_str)
}

/// Waits know one word for ready, so an object gives that for each of the others.
pub fn with_one_ready_word(scope: &Scope, object: Expr) -> Expr {
    match scope
        .resource
        .status
        .as_ref()
        .map(|status| status.ready.as_slice())
    {
        Some(words @ [_, _, ..]) => {
            object.method("ready_if_any_of", [slice(words.iter().map(literal))])
        }
        _ => object,
    }
}

/// An id that is an argument is read as that argument is, so that two spellings are one object.
fn id(scope: &Scope, shown: &Typed) -> Option<Expr> {
    let resource = scope.resource;
    let field = resource.id_field.as_deref().unwrap_or("id");
    let argument = (resource.id_from.as_ref()).and_then(|name| scope.attribute(name));
    let reads_alone = |named: &&Call| {
        calls::signature(scope, named, Some(FROM_API)).is_some_and(|one| one.inputs.is_empty())
    };
    match argument.and_then(|one| one.convert.as_ref().filter(reads_alone)) {
        Some(named) => {
            let value = converted(scope, shown.clone(), &[field.to_owned()], named)?;
            Some(call("crate::values::text", [value.borrowed()]))
        }
        None => Some(shown.clone().at(field, scope.types)?.through("text_of")),
    }
}

/// `Fields` that give these attributes from `holder`, by a function called after `words`.
pub fn fields<'a>(
    scope: &Scope,
    words: &str,
    holder: Typed,
    attributes: impl Iterator<Item = &'a Attribute>,
) -> Expr {
    let function = scope.define_function(
        &format!("values from {words}"),
        format!("shown: &{}, context: Context", holder.ty),
        "Value".to_owned(),
        values(scope, &Typed::variable("shown", &holder.ty), attributes),
    );
    call("Fields::new", [holder.expr.borrowed(), function])
}

/// An attribute whose field this answer lacks is left out, and so reads as unset.
fn values<'a>(
    scope: &Scope,
    holder: &Typed,
    attributes: impl Iterator<Item = &'a Attribute>,
) -> Expr {
    let entries =
        attributes.filter_map(|one| Some((&one.name, value(scope, holder.clone(), one)?)));
    call("object_of", [pairs(entries)])
}

fn value(scope: &Scope, holder: Typed, attribute: &Attribute) -> Option<Expr> {
    let path = attribute.fields.first().map_or("", String::as_str);
    match &attribute.convert {
        Some(named) => converted(scope, holder, &attribute.fields, named),
        None => holder.value_at(path, scope.types, &|part| {
            unconverted(scope, part, &attribute.ty)
        }),
    }
}

fn unconverted(scope: &Scope, part: Typed, own: &Type) -> Option<Expr> {
    match (own, &part.ty) {
        _ if own.attributes().is_empty() || part.ty.struct_name().is_none() => {
            Some(part.plain_value(scope.types))
        }
        (Type::Collection(_, own), _) => part.each("list_of", |item| unconverted(scope, item, own)),
        (_, RustType::Option(ty)) => {
            let read = unconverted(scope, Typed::variable("inner", ty), own)?;
            Some(call(
                "if_present",
                [part.expr.borrowed(), closure("inner", read)],
            ))
        }
        _ => Some(values(scope, &part, own.attributes().iter())),
    }
}

fn converted(scope: &Scope, holder: Typed, fields: &[String], named: &Call) -> Option<Expr> {
    let plain = |path: &str| holder.clone().plain_value_at(path, scope.types);
    let path = fields.first().map_or("", String::as_str);
    let shown = match fields {
        [] | [_] => plain(path)?,
        several => {
            let each = several
                .iter()
                .map(|path| plain(path))
                .collect::<Option<_>>()?;
            call("Value::from_iter", [Expr::Array(each)])
        }
    };
    let Some(signature) = calls::signature(scope, named, Some(FROM_API)) else {
        return Some(shown);
    };
    let subject = match &signature.subject {
        Some(ty) => {
            let part = holder.clone().at(path, scope.types);
            let part = part.unwrap_or_else(|| Typed {
                expr: atom("()"),
                ty: RustType::plain("Value"),
            });
            calls::check_type(scope, named, ty, &part.ty);
            part.or_default().expr
        }
        None => shown,
    };
    Some(calls::invoke(
        scope,
        named,
        Some(FROM_API),
        Some(subject.borrowed()),
        Reach::Offline,
    ))
}

/// The objects in a list.
pub fn all(scope: &Scope, list: Typed) -> Option<Expr> {
    let list = list.or_default();
    let RustType::List(element) = &list.ty else {
        return None;
    };
    let object = object(scope, element, Need::Whole);
    Some(call("collect", [list.expr.borrowed(), object]))
}
