//! Values to and from the wire, directed by their type.
//!
//! Either way, objects end up with exactly the attributes of their type, and sets sorted and
//! without duplicates. An error names a path and never shows a value.

mod conform;
mod json;
mod msgpack;

use std::collections::BTreeMap;

use crate::body::Body;
use crate::{Block, Diagnostic, Diagnostics, Nesting, Type, Value};
use conform::{Origin, conform};

/// Deeper than any schema, and shallow enough for any stack.
const MAX_DEPTH: usize = 64;

/// Reads msgpack, in which Terraform sends nearly everything.
pub fn decode(ty: &Type, bytes: &[u8]) -> Result<Value, Diagnostic> {
    typed(ty, msgpack::read(bytes), "msgpack")
}

/// Reads JSON, in which Terraform stores state.
pub fn decode_json(ty: &Type, bytes: &[u8]) -> Result<Value, Diagnostic> {
    typed(ty, json::read(bytes), "JSON")
}

/// Writes msgpack. A part of the wrong type is reported and written as null, so that one wrong
/// attribute cannot lose a whole resource.
pub fn encode(ty: &Type, mut value: Value, diagnostics: &mut Diagnostics) -> Vec<u8> {
    diagnostics.extend(conform(ty, &mut value, Origin::Provider));
    msgpack::write(&value)
}

fn typed(ty: &Type, value: Option<Value>, format: &str) -> Result<Value, Diagnostic> {
    let mut value = value.ok_or_else(|| {
        Diagnostic::error(
            "Unreadable value",
            format!("Terraform sent {format} that is malformed or nested too deeply."),
        )
    })?;
    let mismatch = conform(ty, &mut value, Origin::Terraform)
        .into_iter()
        .next();
    mismatch.map_or(Ok(value), Err)
}

impl Block {
    /// A configuration as a provider receives it: absent attributes null, absent collections of
    /// blocks empty, sets sorted.
    pub fn conform(&self, mut value: Value) -> Result<Value, Diagnostic> {
        self.body().edit(&mut value, fill_blocks);
        let mismatches = conform(&self.ty(), &mut value, Origin::Provider);
        mismatches.into_iter().next().map_or(Ok(value), Err)
    }

    /// A state or a plan as Terraform holds it once the provider has returned it: conformed, and
    /// with write-only attributes null.
    pub fn stored(&self, mut value: Value) -> Result<Value, Diagnostic> {
        self.settle(&mut value);
        self.conform(value)
    }

    /// Does to a state what its type alone cannot say.
    pub(crate) fn settle(&self, state: &mut Value) {
        self.body().edit(state, |body, object| {
            fill_blocks(body, object);
            for attribute in body.attributes.iter().filter(|a| a.write_only) {
                object.set(&attribute.name, Value::Null);
            }
        });
    }
}

fn fill_blocks(body: Body, object: &mut Value) {
    for block in body.blocks {
        if object.get(&block.name).is_null() {
            let empty = match block.nesting {
                Nesting::Single => continue,
                Nesting::List | Nesting::Set => Value::List(Vec::new()),
                Nesting::Map => Value::Map(BTreeMap::new()),
            };
            object.set(&block.name, empty);
        }
    }
}
