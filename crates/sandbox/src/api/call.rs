//! What an operation works with.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Config;
use crate::account::Account;
use crate::ids::Ids;
use crate::reply::{Outcome, refusal};
use crate::scenario::Scenario;
use crate::service::Request;

pub type Handler = fn(&mut Call) -> Outcome;

pub struct Call<'a> {
    pub account: &'a mut Account,
    /// The account that competes for globally unique names.
    pub other: &'a mut Account,
    pub lagging: Option<&'a Account>,
    pub ids: &'a mut Ids,
    pub config: &'a Config,
    pub scenario: &'a mut Scenario,
    pub now: Timestamp,
    pub read_only: bool,
    pub request: &'a Request<'a>,
    pub parameters: &'a [String],
    pub created: Option<String>,
    /// The call has changed the account, although it answers with an error.
    pub refusal_took_effect: bool,
}

impl<'a> Call<'a> {
    /// The first path parameter.
    pub fn id(&self) -> &'a str {
        self.parameter(0)
    }

    pub fn parameter(&self, index: usize) -> &'a str {
        self.parameters.get(index).map_or("", String::as_str)
    }

    /// Empty when absent.
    pub fn query(&self, name: &str) -> String {
        let mut pairs = url::form_urlencoded::parse(self.request.query.as_bytes());
        pairs
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.into_owned())
            .unwrap_or_default()
    }

    /// The body, in which an omitted or null field has its zero value.
    pub fn body<T: DeserializeOwned>(&self) -> Outcome<T> {
        self.json()
            .and_then(|body| serde_json::from_value(body).map_err(|_| unreadable()))
    }

    /// One field of the body.
    pub fn field<T: DeserializeOwned + Default>(&self, name: &str) -> Outcome<T> {
        match self.json()?.get_mut(name) {
            Some(value) => serde_json::from_value(value.take()).map_err(|_| unreadable()),
            None => Ok(T::default()),
        }
    }

    fn json(&self) -> Outcome<Value> {
        if self.request.body.is_empty() {
            return Ok(json!({}));
        }
        let mut body = serde_json::from_slice(self.request.body)
            .ok()
            .filter(Value::is_object)
            .ok_or_else(unreadable)?;
        drop_nulls(&mut body);
        Ok(body)
    }

    /// The account as lists show it.
    pub fn listed(&self) -> &Account {
        self.lagging.unwrap_or(self.account)
    }

    /// The id of the object that this call creates.
    pub fn new_id(&mut self) -> String {
        self.created.insert(self.ids.hashed_id()).clone()
    }

    /// A list whose order the API does not promise to keep.
    pub fn reordered<T>(&self, mut items: Vec<T>) -> Vec<T> {
        if self.config.readings.reverse_order {
            items.reverse();
        }
        items
    }
}

fn unreadable() -> crate::reply::Reply {
    refusal("400 Bad Request")
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
