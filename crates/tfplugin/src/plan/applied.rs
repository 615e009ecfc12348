//! The rules behind "Provider produced inconsistent result after apply".

use super::{holds_secret, is_secret, show, violation};
use crate::{Block, Path, Type, Value};

/// Why Terraform would refuse the result of a successful apply; empty if it would accept it.
///
/// Whatever the plan knew must hold, and nothing may remain unknown.
pub fn check_applied(block: &Block, planned: &Value, applied: &Value) -> Vec<String> {
    let (planned, applied) = match (block.stored(planned.clone()), block.stored(applied.clone())) {
        (Ok(planned), Ok(applied)) => (planned, applied),
        (Err(mismatch), _) | (_, Err(mismatch)) => return vec![mismatch.detail],
    };
    let root = Path::default();
    match (planned.is_null(), applied.is_null()) {
        (true, true) => return Vec::new(),
        (true, false) => return vec![violation(&root, "planned as absent, but present")],
        (false, true) => return vec![violation(&root, "planned as present, but absent")],
        (false, false) => {}
    }
    let attributes = block
        .attributes
        .iter()
        .map(|a| (&a.name, a.shape.ty(), holds_secret(a)));
    let blocks = block
        .blocks
        .iter()
        .map(|b| (&b.name, b.ty(), b.block.body().any(is_secret)));
    let check = |(name, ty, secret): (&String, Type, bool)| {
        let path = Path::attribute(name);
        compare(&ty, planned.get(name), applied.get(name), &path, secret)
    };
    attributes.chain(blocks).flat_map(check).collect()
}

fn compare(ty: &Type, planned: &Value, applied: &Value, path: &Path, secret: bool) -> Vec<String> {
    let inside = |ty, planned, applied, path| compare(ty, planned, applied, &path, secret);
    match (ty, planned, applied) {
        (_, Value::Unknown, _) | (_, _, Value::Unknown) if !applied.is_wholly_known() => {
            vec![violation(path, "still unknown after apply")]
        }
        (_, Value::Unknown, _) => Vec::new(),
        (Type::Object(attributes), Value::Map(_), Value::Map(_)) => attributes
            .iter()
            .flat_map(|(name, ty)| {
                inside(
                    ty,
                    planned.get(name),
                    applied.get(name),
                    path.clone().child(name),
                )
            })
            .collect(),
        (Type::Map(ty), Value::Map(before), Value::Map(after))
            if before.keys().eq(after.keys()) =>
        {
            before
                .iter()
                .flat_map(|(key, planned)| {
                    inside(ty, planned, applied.get(key), path.clone().key(key))
                })
                .collect()
        }
        (Type::List(ty), Value::List(before), Value::List(after))
            if before.len() == after.len() =>
        {
            (0..before.len())
                .flat_map(|at| inside(ty, &before[at], &after[at], path.clone().index(at)))
                .collect()
        }
        (Type::Set(ty), Value::List(before), Value::List(after))
            if sets_agree(ty, before, after) =>
        {
            Vec::new()
        }
        _ if planned == applied && applied.is_wholly_known() => Vec::new(),
        _ => {
            let (planned, applied) = (show(planned, secret), show(applied, secret));
            vec![violation(
                path,
                &format!("planned as {planned}, but applied as {applied}"),
            )]
        }
    }
}

/// Every element needs a partner on the other side. Elements may merge as they become known, but
/// not multiply.
fn sets_agree(element: &Type, planned: &[Value], applied: &[Value]) -> bool {
    let agree = |before, after| compare(element, before, after, &Path::default(), true).is_empty();
    applied.len() <= planned.len()
        && planned
            .iter()
            .all(|before| applied.iter().any(|after| agree(before, after)))
        && applied
            .iter()
            .all(|after| planned.iter().any(|before| agree(before, after)))
}
