//! Deletes whose request names its object in a list. Those that come together go as one request.

use std::time::Duration;

use futures::future::BoxFuture;
use tfplugin::Value;
use tokio::sync::oneshot;

use super::{Change, write};
use crate::api::{ApiError, Parameters, raw};
use crate::fault::Fault;
use crate::generated::client::Client;
use crate::session::Passenger;
use crate::spec::{ID, Receipt, Request, Step};
use crate::wait::Waiter;

/// As long as a request of its own would take of the rate limit's second.
const PATIENCE: Duration = Duration::from_millis(100);

/// The field that lists the object, if the request could take others there.
pub fn list_field(change: &Change, step: &Step, request: &dyn Request) -> Option<String> {
    if change.operation != "delete" || step.follow.is_some() || step.restarts {
        return None;
    }
    let (body, own) = (request.api_form(), [change.wanted.get(ID).clone()]);
    let found = body.entries().find(|(_, value)| value.items() == own);
    found.map(|(field, _)| field.clone())
}

/// Gives the answer that the request would have had alone.
pub async fn send(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    step: &Step,
    request: &dyn Request,
    field: &str,
) -> Result<Receipt, Fault> {
    let (reader, id) = (&change.reader, change.wanted.get(ID));
    let mut rest = request.api_form();
    rest.set(field, Value::Null);
    let (operation, parameters) = (step.write.id(), request.parameters());
    let topic = format!("{operation} {parameters:?} {}", rest.to_json());
    let (answer, answered) = oneshot::channel();
    let passenger = Passenger {
        id: id.clone(),
        answer,
    };
    let shared = match reader.session.deletes.join(topic, passenger) {
        Some(host) => {
            let others = reader.bounded(host.gather(PATIENCE, || false)).await?;
            carry(change, waiter, request, field, others).await
        }
        // Not bounded, since a write in flight is awaited even after an interrupt.
        None => answered.await.ok().map(|(answer, sent_at)| {
            waiter.note_write(reader.session.reads.tick(), sent_at);
            answer
        }),
    };
    match shared {
        Some(answer) => answer,
        None => write::call(reader, waiter, request).await,
    }
}

/// Sends the request for all, and gives each its part of the answer. `None` leaves each to go alone.
async fn carry(
    change: &Change<'_>,
    waiter: &mut Waiter<'_>,
    request: &dyn Request,
    field: &str,
    others: Vec<Passenger>,
) -> Option<Result<Receipt, Fault>> {
    others.first()?;
    let own = change.wanted.get(ID);
    let ids = [own].into_iter().chain(others.iter().map(|one| &one.id));
    let widened = Widened {
        request,
        field,
        ids: ids.cloned().collect(),
    };
    let answer = write::call(&change.reader, waiter, &widened).await;
    // A refusal did nothing, and may be about any one of them.
    if (answer.as_ref()).is_err_and(|fault| !fault.api().is_some_and(ApiError::may_have_run)) {
        return None;
    }
    let all = widened.ids.items();
    let part = |id: &Value| answer.clone().map(|whole| part_for(id, all, whole));
    for Passenger { id, answer } in others {
        // One that has gone away needs no answer.
        drop(answer.send((part(&id), waiter.sent_at())));
    }
    Some(part(own))
}

/// Without the failures that name another of the objects.
fn part_for(id: &Value, all: &[Value], mut answer: Receipt) -> Receipt {
    for (_, failure) in &mut answer.failures {
        if let Value::List(failed) = failure {
            failed.retain(|one| one == id || !all.contains(one));
        }
    }
    answer
}

struct Widened<'a> {
    request: &'a dyn Request,
    field: &'a str,
    ids: Value,
}

impl Request for Widened<'_> {
    fn send<'a>(&'a self, client: &'a Client) -> BoxFuture<'a, Result<Receipt, ApiError>> {
        let call = self.request.send(client);
        Box::pin(raw::replacing(self.field, self.ids.to_json(), call))
    }

    fn parameters(&self) -> &Parameters {
        self.request.parameters()
    }

    fn api_form(&self) -> Value {
        let mut body = self.request.api_form();
        body.set(self.field, self.ids.clone());
        body
    }
}
