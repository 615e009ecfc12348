//! What the server keeps of one type's schema, to read and write its values.

use crate::{Block, Diagnostic, Diagnostics, IdentitySchema, Schema, Type, Value, codec, wire};

pub(super) struct Layout {
    pub version: i64,
    pub block: Block,
    ty: Type,
    pub has_write_only: bool,
    pub identity_version: i64,
    identity_type: Option<Type>,
}

impl Layout {
    pub fn new(schema: Schema, identity: Option<IdentitySchema>) -> Self {
        Self {
            version: schema.version,
            ty: schema.block.ty(),
            has_write_only: schema.block.body().any(|attribute| attribute.write_only),
            block: schema.block,
            identity_version: identity.as_ref().map_or(0, |identity| identity.version),
            identity_type: identity.as_ref().map(IdentitySchema::ty),
        }
    }

    pub fn decode(&self, encoded: Option<wire::Encoded>) -> Result<Value, Diagnostic> {
        decode(&self.ty, encoded)
    }

    pub fn encode(&self, mut state: Value, report: &mut Diagnostics) -> Option<wire::Encoded> {
        self.block.settle(&mut state);
        encode(&self.ty, state, report)
    }

    pub fn decode_identity(&self, identity: Option<wire::Identity>) -> Result<Value, Diagnostic> {
        match (&self.identity_type, identity) {
            (Some(ty), Some(identity)) => decode(ty, identity.value),
            _ => Ok(Value::Null),
        }
    }

    /// A type without an identity schema has no identity, whatever the provider returns.
    pub fn encode_identity(
        &self,
        identity: Value,
        report: &mut Diagnostics,
    ) -> Option<wire::Identity> {
        let ty = self
            .identity_type
            .as_ref()
            .filter(|_| !identity.is_null())?;
        let value = encode(ty, identity, report);
        Some(wire::Identity { value })
    }
}

pub(super) fn decode(ty: &Type, encoded: Option<wire::Encoded>) -> Result<Value, Diagnostic> {
    match encoded {
        Some(encoded) if !encoded.msgpack.is_empty() => codec::decode(ty, &encoded.msgpack),
        Some(encoded) if !encoded.json.is_empty() => codec::decode_json(ty, &encoded.json),
        _ => Ok(Value::Null),
    }
}

pub(super) fn encode(ty: &Type, value: Value, report: &mut Diagnostics) -> Option<wire::Encoded> {
    Some(wire::Encoded {
        msgpack: codec::encode(ty, value, report),
        json: Vec::new(),
    })
}
