//! All objects of a type, for list resources, plural data sources and the `imports` command.

use futures::future::join_all;
use tfplugin::{Diagnostic, Diagnostics, Value};

use super::Reader;
use crate::fault::Fault;
use crate::session::{Freshness, Pages};
use crate::spec::{ID, Resource};
use crate::values::inputs::Context;
use crate::values::{self, request, response, text, walk};

/// An object that the user made.
pub struct Listed {
    pub values: Value,
    /// What people call it, after its parent's name if it has one.
    pub name: String,
}

impl Resource {
    pub fn is_platform_owned(&'static self, values: &Value) -> bool {
        self.platform
            .as_ref()
            .is_some_and(|platform| Context::of(self, values).affirms(&platform.owns))
    }
}

impl Reader<'_> {
    /// Searches the parent that `filter` names, or else every parent.
    pub async fn list_all(
        &self,
        filter: &Value,
        warnings: &mut Diagnostics,
    ) -> Result<Vec<Listed>, Fault> {
        let resource = self.resource;
        let Some(parent) = &resource.parent else {
            return self.list_own(&Value::Null, None).await;
        };
        if let Some(id) = values::parent_id(resource, filter).filter(|id| !id.is_empty()) {
            return self.list_own(&resource.under(&id), Some(&id)).await;
        }
        let parents = self
            .of(parent.resource)
            .list_own(&Value::Null, None)
            .await?;
        let scopes: Vec<_> = parents
            .iter()
            .map(|parent| resource.under(&text(parent.values.get(ID))))
            .collect();
        let mut lists = Vec::new();
        for (parent, scope) in parents.iter().zip(&scopes) {
            lists.push(self.list_own(scope, Some(&parent.name)));
        }
        let mut all = Vec::new();
        for (listed, holder) in join_all(lists).await.into_iter().zip(&parents) {
            match listed {
                Ok(listed) => all.extend(listed),
                Err(Fault::Api(error)) if error.is_objection() => {
                    let summary = format!(
                        "Can't list each {} of {}",
                        resource.noun,
                        parent.resource.mention(&holder.values)
                    );
                    warnings.push(Diagnostic::warning(summary, error.to_string()));
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(all)
    }

    async fn list_own(
        &self,
        scope: &Value,
        parent_name: Option<&str>,
    ) -> Result<Vec<Listed>, Fault> {
        let resource = self.resource;
        let mut listed = self.members(scope).await?;
        listed.retain(|values| !resource.is_platform_owned(values));
        let named = listed.into_iter().map(|values| {
            let own = (!resource.is_setting()).then(|| {
                resource
                    .known_name(&values)
                    .unwrap_or_else(|| text(values.get(ID)))
            });
            let name = parent_name
                .map(str::to_owned)
                .into_iter()
                .chain(own)
                .collect::<Vec<_>>()
                .join("/");
            Listed { values, name }
        });
        Ok(named.collect())
    }

    /// What the list shows of every object in `scope` that is not being deleted.
    pub async fn members(&self, scope: &Value) -> Result<Vec<Value>, Fault> {
        let resource = self.resource;
        let objects = if resource.is_setting() {
            self.look(scope, Freshness::Current)
                .await?
                .object?
                .into_iter()
                .collect()
        } else {
            self.objects(scope).await?
        };
        let live = objects
            .iter()
            .filter(|object| resource.exists(object) && !resource.is_deleting(object));
        Ok(live
            .map(|object| response::from_object(resource, object, scope))
            .collect())
    }

    /// The elements of the list, and of the lists of all its folders.
    pub async fn objects(&self, scope: &Value) -> Result<Vec<Value>, Fault> {
        let Some(list) = &self.resource.list else {
            return Ok(Vec::new());
        };
        let root = self
            .require(Context::of(self.resource, scope), |context| {
                request::parameters(list, context)
            })
            .await?;
        let (mut pending, mut objects) = (vec![root], Vec::new());
        while let Some(parameters) = pending.pop() {
            let reading = self
                .read(list, parameters.clone(), Pages::All, Freshness::Current)
                .await?;
            objects.extend_from_slice(reading.items(list.path)?);
            let Some(folders) = self.resource.folders else {
                continue;
            };
            let parameter = folders.rsplit('.').next().unwrap_or(folders);
            let depth = parameters.get(parameter).map_or(0, String::len);
            for folder in walk(reading.value()?, folders)
                .items()
                .iter()
                .map(text)
                .filter(|folder| folder.len() > depth)
            {
                pending.push(
                    parameters
                        .clone()
                        .into_iter()
                        .chain([(parameter, folder)])
                        .collect(),
                );
            }
        }
        Ok(objects)
    }
}

impl Resource {
    /// The values that address this type's objects under one parent.
    pub fn under(&self, parent_id: &str) -> Value {
        match &self.parent {
            Some(_) if self.is_setting() => self.stub(parent_id),
            Some(parent) => [(parent.attribute, parent_id.into())].into_iter().collect(),
            None => Value::Null,
        }
    }
}
