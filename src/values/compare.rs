//! Comparison by meaning, so that the API's spelling never shows as a change.

use tfplugin::Value;

use super::{is_empty, is_zero};
use crate::spec::{Attribute, Context, Mode, Pair, Type};

/// Whether two values of an attribute mean the same. An unknown value equals nothing.
pub fn same(attribute: &Attribute, ours: &Value, theirs: &Value, context: Context) -> bool {
    let is_plain_option = attribute.mode == Mode::Optional && !attribute.nullable;
    let is_blank = if is_plain_option && attribute.is_readable() {
        is_zero
    } else {
        is_empty
    };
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
    // Only a plain optional argument can be null because the user wants it so.
    let may_keep = !kept.is_null() || attribute.mode == Mode::Optional && !attribute.block;
    if may_keep && same(attribute, kept, &read, context) {
        return kept.clone();
    }
    respell_parts(&attribute.ty, attribute, kept, read, context)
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
                    old.is_wholly_known() && same_as(element, attribute, old, &item, context)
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
