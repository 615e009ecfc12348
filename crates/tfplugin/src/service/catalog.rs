//! The calls that ask what the provider offers.

use std::collections::BTreeMap;

use super::{Handled, Service};
use crate::{Diagnostics, Kind, Schema, wire};

const FEATURES: wire::ServerFeatures = wire::ServerFeatures {
    plans_destroys: true,
    schema_call_optional: true,
    moves_state: true,
};

impl Service {
    pub(super) async fn metadata(
        &self,
        _: wire::Nothing,
        _: &mut Diagnostics,
    ) -> Handled<wire::Metadata> {
        let named = |name| wire::Name { name };
        let names = |kind| {
            self.provider
                .type_names(kind)
                .into_iter()
                .map(named)
                .collect()
        };
        Ok(wire::Metadata {
            features: Some(FEATURES),
            resources: names(Kind::Resource),
            data_sources: names(Kind::DataSource),
            ephemerals: names(Kind::Ephemeral),
            lists: names(Kind::List),
            actions: names(Kind::Action),
            functions: self.signatures().into_keys().map(named).collect(),
            ..Default::default()
        })
    }

    pub(super) async fn schemas(
        &self,
        _: wire::Nothing,
        _: &mut Diagnostics,
    ) -> Handled<wire::Schemas> {
        Ok(wire::Schemas {
            features: Some(FEATURES),
            provider: Some(self.schema(Kind::Provider, "")?.into()),
            resources: self.schemas_of(Kind::Resource)?,
            data_sources: self.schemas_of(Kind::DataSource)?,
            ephemerals: self.schemas_of(Kind::Ephemeral)?,
            lists: self.schemas_of(Kind::List)?,
            actions: self.schemas_of(Kind::Action)?,
            functions: self.signatures(),
            ..Default::default()
        })
    }

    pub(super) async fn identity_schemas(
        &self,
        _: wire::Nothing,
        _: &mut Diagnostics,
    ) -> Handled<wire::IdentitySchemas> {
        let names = self.provider.type_names(Kind::Resource).into_iter();
        let resources = names.filter_map(|name| {
            let schema = self.provider.identity_schema(&name)?;
            Some((name, schema.into()))
        });
        Ok(wire::IdentitySchemas {
            resources: resources.collect(),
            ..Default::default()
        })
    }

    pub(super) async fn functions(
        &self,
        _: wire::Nothing,
        _: &mut Diagnostics,
    ) -> Handled<wire::Functions> {
        Ok(wire::Functions {
            functions: self.signatures(),
            ..Default::default()
        })
    }

    fn schemas_of<W: From<Schema>>(&self, kind: Kind) -> Handled<BTreeMap<String, W>> {
        let names = self.provider.type_names(kind).into_iter();
        names
            .map(|name| self.schema(kind, &name).map(|schema| (name, schema.into())))
            .collect()
    }

    fn signatures(&self) -> BTreeMap<String, wire::Signature> {
        let functions = self.provider.functions().into_iter();
        functions.map(|f| (f.name.clone(), f.into())).collect()
    }
}
