//! Comparison by meaning, so that the API's spelling never shows as a change.

use jiff::Timestamp;
use tfplugin::Value;

use super::{is_empty, is_zero, json};
use crate::spec::{Attribute, Context, Mode, Pair, Type};

/// Whether two values of an attribute mean the same. An unknown value equals nothing.
pub fn same(attribute: &Attribute, ours: &Value, theirs: &Value, context: Context) -> bool {
    let is_plain_option = attribute.mode == Mode::Optional && !attribute.nullable;
    let is_blank = if is_plain_option && attribute.is_readable() {
        is_zero
    } else {
        is_empty
    };
    if attribute.json
        && let (Ok(ours), Ok(theirs)) = (json::parse(ours), json::parse(theirs))
    {
        return ours.is_wholly_known() && (ours == theirs || is_blank(&ours) && is_blank(&theirs));
    }
    ours.is_wholly_known()
        && theirs.is_wholly_known()
        && (is_blank(ours) && is_blank(theirs)
            || same_as(&attribute.ty, attribute, ours, theirs, context))
}

fn same_as(
    ty: &Type,
    attribute: &Attribute,
    ours: &Value,
    theirs: &Value,
    context: Context,
) -> bool {
    match (ty, ours, theirs) {
        _ if ours == theirs => true,
        (Type::Object(fields), Value::Map(_), Value::Map(_)) => fields
            .iter()
            .all(|field| same(field, ours.get(field.name), theirs.get(field.name), context)),
        (Type::List(element) | Type::Set(element), Value::List(ours), Value::List(theirs)) => {
            let alike = |a: &Value, b: &Value| same_as(element, attribute, a, b, context);
            if attribute.unordered || matches!(ty, Type::Set(_)) {
                pair_off(ours, theirs, alike)
            } else {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| alike(a, b))
            }
        }
        (Type::Map(element), Value::Map(_), Value::Map(_)) => {
            let (ours, theirs) = (
                Vec::from_iter(ours.entries()),
                Vec::from_iter(theirs.entries()),
            );
            let mut pairs = ours.iter().zip(&theirs);
            ours.len() == theirs.len()
                && pairs.all(|(a, b)| a.0 == b.0 && same_as(element, attribute, a.1, b.1, context))
        }
        (Type::Time, Value::String(ours), Value::String(theirs)) if same_second(ours, theirs) => {
            true
        }
        (_, Value::String(ours), Value::String(theirs)) => {
            attribute.compare.as_ref().is_some_and(|compare| {
                let pair = Pair {
                    ours,
                    theirs,
                    from_api: context.prior.is_none(),
                };
                compare(pair, context).unwrap_or(false)
            })
        }
        _ => false,
    }
}

/// State keeps no fractions of a second.
fn same_second(ours: &str, theirs: &str) -> bool {
    let second = |time: &str| time.parse::<Timestamp>().ok().map(Timestamp::as_second);
    second(ours).is_some() && second(ours) == second(theirs)
}

/// Whether the two lists have alike entries, in any order.
pub fn pair_off(ours: &[Value], theirs: &[Value], alike: impl Fn(&Value, &Value) -> bool) -> bool {
    let mut unpaired: Vec<_> = theirs.iter().collect();
    let all_paired = ours.iter().all(|one| {
        let partner = unpaired.iter().position(|other| alike(one, other));
        partner.map(|index| unpaired.swap_remove(index)).is_some()
    });
    all_paired && unpaired.is_empty()
}

/// The value that was read, in the spelling of `kept` wherever both mean the same.
pub fn respell(attribute: &Attribute, kept: &Value, read: Value, context: Context) -> Value {
    if attribute.never_shown {
        return kept.clone();
    }
    // Only a plain optional argument can be null because the user wants it so.
    let may_keep = !kept.is_null() || attribute.mode == Mode::Optional && !attribute.block;
    if may_keep && same(attribute, kept, &read, context) {
        return kept.clone();
    }
    let respelled = respell_parts(&attribute.ty, attribute, kept, read, context);
    // With its secrets back, a list may differ only in its order.
    if may_keep && hides_fields(&attribute.ty) && same(attribute, kept, &respelled, context) {
        return kept.clone();
    }
    respelled
}

fn hides_fields(ty: &Type) -> bool {
    match ty {
        Type::List(element) | Type::Set(element) => hides_fields(element),
        Type::Object(fields) => (fields.iter()).any(|one| one.never_shown || hides_fields(&one.ty)),
        _ => false,
    }
}

fn respell_parts(
    ty: &Type,
    attribute: &Attribute,
    kept: &Value,
    read: Value,
    context: Context,
) -> Value {
    match (ty, kept, read) {
        (Type::Object(fields), Value::Map(_), read @ Value::Map(_)) => (fields.iter())
            .map(|field| {
                (
                    field.name,
                    respell(
                        field,
                        kept.get(field.name),
                        read.get(field.name).clone(),
                        context,
                    ),
                )
            })
            .collect(),
        (Type::List(element) | Type::Set(element), Value::List(kept), Value::List(read)) => {
            let respelled = read.into_iter().enumerate().map(|(index, item)| {
                let twin = kept.iter().find(|old| {
                    let completed = hides_fields(element)
                        .then(|| respell_parts(element, attribute, old, item.clone(), context));
                    let item = completed.as_ref().unwrap_or(&item);
                    old.is_wholly_known() && same_as(element, attribute, old, item, context)
                });
                let counterpart = kept.get(index).unwrap_or(&Value::Null);
                twin.cloned().unwrap_or_else(|| {
                    respell_parts(element, attribute, counterpart, item, context)
                })
            });
            respelled.collect()
        }
        (_, _, read) => read,
    }
}
