//! Decides where each attribute's value is read.

use heck::ToShoutySnakeCase;

use super::Inference;
use super::drafts::{Draft, Phase};
use crate::functions::Purpose;
use crate::model::{Endpoint, Input, Joins, Origin};
use crate::overrides;

impl Inference<'_> {
    pub fn origin(&self, draft: &Draft) -> Origin {
        if let Some(joins) = &draft.keys.joins {
            return self
                .joins(joins, draft)
                .map_or(Origin::Local, Origin::Joins);
        }
        let Some((id, place)) = draft.secondary_read() else {
            return if draft.response.is_some() {
                Origin::Object
            } else {
                Origin::Local
            };
        };
        if self
            .step_keys(Phase::Create)
            .iter()
            .any(|(step, _)| step.operation == id)
        {
            return Origin::CreateAnswer;
        }
        let endpoint = self.read_endpoint(id, &place).unwrap_or_default();
        if draft.keys.from.is_some() {
            Origin::Each(endpoint)
        } else {
            Origin::Once(endpoint)
        }
    }

    fn joins(&self, joins: &overrides::Joins, draft: &Draft) -> Option<Joins> {
        let place = draft.place.at("joins");
        let other = self.other_resource(&joins.resource, &place.at("resource"))?;
        let write = self.operation(&joins.operation, &place.at("operation"))?;
        let list = other.read.list.as_deref().or_else(|| {
            place
                .at("resource")
                .mistake("that resource needs a `read.list`");
            None
        });
        let (_, _, listed) = self.reading(list?, &place.at("resource"))?;
        listed.require(
            &joins.field,
            &format!("`{}`", joins.resource),
            &place.at("field"),
        )?;
        if write
            .request_fields()
            .map(|(name, _)| name)
            .ne([&joins.field])
        {
            place.at("operation").mistake(format!(
                "the request must hold `{}` and nothing else",
                joins.field
            ));
        }
        let by_id = |name: &String| (name.clone(), Input::Attribute("id".to_owned()));
        Some(Joins {
            resource: joins.resource.to_shouty_snake_case(),
            field: joins.field.clone(),
            write: Endpoint {
                operation: write.constant(),
                parameters: write
                    .parameters
                    .iter()
                    .map(|parameter| by_id(&parameter.name))
                    .collect(),
                ..Endpoint::default()
            },
            entry: self.call(&joins.entry, Purpose::Derivation, &place.at("entry"))?,
        })
    }

    /// The operation for one key of a map, and the query parameter that takes the key.
    pub fn reveal(&self, draft: &Draft) -> Option<(Endpoint, String)> {
        let place = draft.place.at("reveal");
        let (operation, _, _) = self.reading(draft.keys.reveal.as_ref()?, &place)?;
        let mut operation = operation.clone();
        let Some(key) = operation.parameters.pop_if(|parameter| !parameter.in_path) else {
            place.mistake("this operation needs a query parameter for the key");
            return None;
        };
        Some((self.endpoint(&operation, None, &place), key.name))
    }
}
