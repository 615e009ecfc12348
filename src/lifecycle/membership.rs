//! Adds an object to the lists of others, and takes it out again.

use tfplugin::Value;

use super::Run;
use super::send::Attempts;
use super::watch::Backoff;
use crate::api::Request;
use crate::fault::Fault;
use crate::spec::{Joins, Origin};
use crate::values::inputs::Context;
use crate::values::{request, text, walk};

impl Run<'_> {
    pub(super) async fn join_others(&mut self) -> Result<(), Fault> {
        self.change_memberships(&self.wanted.clone()).await
    }

    pub(super) async fn leave_others(&mut self) -> Result<(), Fault> {
        self.change_memberships(&Value::Null).await
    }

    async fn change_memberships(&mut self, wanted: &Value) -> Result<(), Fault> {
        for attribute in self.resource.attributes {
            let Origin::Joins(joins) = &attribute.origin else {
                continue;
            };
            let (had, wants) = (
                self.prior.get(attribute.name).items(),
                wanted.get(attribute.name).items(),
            );
            let joining = wants
                .iter()
                .filter(|id| !had.contains(id))
                .map(|id| (id, true));
            let leaving = had
                .iter()
                .filter(|id| !wants.contains(id))
                .map(|id| (id, false));
            for (id, is_joining) in joining.chain(leaving) {
                self.set_membership(joins, &text(id), is_joining).await?;
                let others = self
                    .state
                    .get(attribute.name)
                    .items()
                    .iter()
                    .filter(|other| *other != id);
                let members = others.chain(is_joining.then_some(id)).cloned().collect();
                self.state.set(attribute.name, members);
            }
        }
        Ok(())
    }

    /// Each round reads the list first, so nothing is sent that has already landed.
    async fn set_membership(
        &mut self,
        joins: &'static Joins,
        id: &str,
        is_joining: bool,
    ) -> Result<(), Fault> {
        let entry = self
            .reader
            .require(self.context(), |context| context.derive(&joins.entry))
            .await?;
        let (other, stub) = (self.reader.of(joins.resource), joins.resource.stub(id));
        let parameters = other
            .require(Context::of(joins.resource, &stub), |context| {
                request::parameters(&joins.write, context)
            })
            .await?;
        let _turn = self.turn_of(joins.resource, id).await?;
        let (mut attempts, mut backoff) = (Attempts::default(), Backoff::default());
        loop {
            let written = match other.peek(&stub).await {
                Ok(None) if is_joining => {
                    return Err(Fault::Because(format!(
                        "There is no {} with the id {id}.",
                        joins.resource.noun
                    )));
                }
                Ok(None) => return Ok(()),
                Ok(Some(object)) => {
                    let list = walk(&object, joins.field);
                    if list.items().contains(&entry) == is_joining {
                        return Ok(());
                    }
                    let entries = list
                        .items()
                        .iter()
                        .filter(|one| **one != entry)
                        .chain(is_joining.then_some(&entry));
                    let request = Request {
                        parameters: parameters.clone(),
                        body: [(joins.field, entries.cloned().collect())]
                            .into_iter()
                            .collect(),
                    };
                    self.call(joins.resource, joins.write.operation, &request)
                        .await
                }
                Err(fault) => Err(fault),
            };
            match written {
                Err(Fault::Api(error))
                    if error.may_have_run() && attempts.try_again_after(&error) =>
                {
                    self.reader.sleep(backoff.next()).await?
                }
                other => return other.map(drop),
            }
        }
    }
}
