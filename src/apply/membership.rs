//! Adds an object to the lists of others, and takes it out again.

use tfplugin::Value;

use super::{Change, Journal, write};
use crate::fault::Fault;
use crate::reading::{Reader, find};
use crate::retry::{self, Freely, WaitOut, Write};
use crate::spec::{Context, Joins, Origin, Receipt};
use crate::values::{text, walk};
use crate::wait::Waiter;

/// Goes from the prior memberships to those in `wanted`. Null leaves every list.
pub async fn set(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    journal: &mut Journal,
    wanted: &Value,
) -> Result<(), Fault> {
    for attribute in change.resource.attributes {
        let (name, Origin::Joins(joins)) = (attribute.name, &attribute.origin) else {
            continue;
        };
        let (had, wants) = (change.prior.get(name).items(), wanted.get(name).items());
        let mut edits = Vec::new();
        edits.extend(wants.iter().filter(|id| !had.contains(id)));
        edits.extend(had.iter().filter(|id| !wants.contains(id)));
        for id in edits {
            let is_joining = wants.contains(id);
            set_one(change, waiter, joins, &text(id), is_joining).await?;
            let members = edited(journal.state().get(name).items(), id, is_joining);
            journal.set(name, members);
        }
    }
    Ok(())
}

async fn set_one(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    joins: &'static Joins,
    id: &str,
    is_joining: bool,
) -> Result<(), Fault> {
    let entry = change.reader.require(change.context(), joins.entry).await?;
    let reader = change.reader.of(joins.resource);
    let _turn = write::turn_of(&reader, joins.resource, id).await?;
    let edit = ListEdit {
        reader,
        joins,
        id,
        entry,
        is_joining,
    };
    retry::send(Patiently(&edit), Freely::backing_off(), waiter)
        .await
        .map(drop)
}

/// Waits out the refusals that the other resource's own update would.
struct Patiently<'e, 'a>(&'e ListEdit<'a>);

impl Write for Patiently<'_, '_> {
    async fn send(&mut self, waiter: &mut Waiter<'_>) -> Result<Receipt, Fault> {
        let Joins {
            resource, write, ..
        } = self.0.joins;
        let mut steps = resource.update.iter();
        match steps.find(|step| step.write.id() == write.id()) {
            Some(step) => retry::send(self.0, WaitOut::new(step), waiter).await,
            None => self.0.send(waiter).await,
        }
    }
}

/// One attempt reads the other object's list first, so nothing is sent that has already landed.
struct ListEdit<'a> {
    reader: Reader<'a>,
    joins: &'static Joins,
    id: &'a str,
    entry: Value,
    is_joining: bool,
}

impl Write for &ListEdit<'_> {
    async fn send(&mut self, waiter: &mut Waiter<'_>) -> Result<Receipt, Fault> {
        let (joins, id) = (self.joins, self.id);
        let mut other = joins.resource.stub(id);
        let list = match find::current(&self.reader, &other).await? {
            Some(object) => walk(&object.fields.api_form(), joins.field)
                .items()
                .to_vec(),
            None if self.is_joining => {
                let noun = joins.resource.noun;
                return Err(Fault::Because(format!(
                    "There is no {noun} with the id {id}."
                )));
            }
            None => return Ok(Receipt::default()),
        };
        if list.contains(&self.entry) == self.is_joining {
            return Ok(Receipt::default());
        }
        let entries = edited(&list, &self.entry, self.is_joining);
        other.set("joined", Value::from_iter([("entries", entries)]));
        let context = Context::of(joins.resource, &other);
        let request = self
            .reader
            .require(context, |context| joins.write.build(context));
        write::call(&self.reader, waiter, &*request.await?).await
    }
}

/// The list with or without an entry.
fn edited(list: &[Value], entry: &Value, has_it: bool) -> Value {
    let others = list.iter().filter(|other| *other != entry);
    others.chain(has_it.then_some(entry)).cloned().collect()
}
