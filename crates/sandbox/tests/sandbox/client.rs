//! A client that holds every exchange against the OpenAPI document.

use std::time::Duration;

use bytes::Bytes;
use cloider_sandbox::{Config, Readings, Sandbox};
use contract::{Contract, Difference};
use serde_json::{Value, json};

/// Long enough that nothing finishes unless a test moves the clock.
pub const PROVISIONING: Duration = Duration::from_secs(3600);
pub const NONE: Value = Value::Null;

pub struct Client {
    pub sandbox: Sandbox,
    pub token: String,
    pub contract: &'static Contract,
}

pub struct Answer {
    pub status: u16,
    /// Text as a JSON string.
    pub body: Value,
    pub differences: Vec<Difference>,
}

pub fn string(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
        .to_owned()
}

/// One field of each item of a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

/// `base` with the fields of `changes`.
pub fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    base
}

/// `line` is a method and a path, such as `GET /clusters`.
pub fn request(token: &str, line: &str, body: &Value) -> http::Request<Bytes> {
    let (method, path) = line.split_once(' ').unwrap();
    let body = if body.is_null() {
        String::new()
    } else {
        body.to_string()
    };
    let builder = http::Request::builder()
        .method(method)
        .uri(format!("/api{path}"));
    builder
        .header("authorization", format!("Bearer {token}"))
        .body(body.into())
        .unwrap()
}

impl Client {
    pub fn new() -> Self {
        Self::of(Sandbox::new(Config {
            provisioning_time: PROVISIONING,
            ..Config::default()
        }))
    }

    pub fn of(sandbox: Sandbox) -> Self {
        Self {
            token: sandbox.token(),
            sandbox,
            contract: Contract::bundled(),
        }
    }

    pub fn reading(name: &str) -> Self {
        assert!(Readings::names().any(|known| known == name));
        let client = Self::new();
        client
            .sandbox
            .configure(|config| config.readings = Readings::choose(|known| known == name));
        client
    }

    pub fn stranger(&self) -> Self {
        Self {
            sandbox: self.sandbox.clone(),
            token: self.sandbox.other_account_token(),
            contract: self.contract,
        }
    }

    pub fn raw(&self, request: http::Request<Bytes>) -> http::Response<Bytes> {
        futures::executor::block_on(self.sandbox.handle(request)).unwrap()
    }

    pub fn exchange(&self, line: &str, body: &Value) -> Answer {
        let request = request(&self.token, line, body);
        let sent = request.body().clone();
        let response = self.raw(request);
        let (method, path_and_query) = line.split_once(' ').unwrap();
        let content_type = response
            .headers()
            .get("content-type")
            .map(|value| value.to_str().unwrap());
        let (status, received) = (response.status().as_u16(), response.body());
        let exchange = contract::Exchange {
            method,
            path_and_query,
            request_body: &sent,
            status,
            content_type,
            response_body: received,
        };
        let body = match content_type {
            Some("application/json") => serde_json::from_slice(received).unwrap(),
            _ => json!(str::from_utf8(received).unwrap()),
        };
        Answer {
            status,
            body,
            differences: self.contract.check(&exchange),
        }
    }

    #[track_caller]
    pub fn expect(&self, line: &str, body: &Value, status: u16) -> Value {
        let answer = self.exchange(line, body);
        assert_eq!(answer.status, status, "{line} {body}: {}", answer.body);
        assert_eq!(answer.differences, [], "{line}");
        answer.body
    }

    #[track_caller]
    pub fn ok(&self, line: &str, body: Value) -> Value {
        self.expect(line, &body, 200)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), NONE)
    }

    /// Expects a refusal whose body has `text`.
    #[track_caller]
    pub fn refused(&self, line: &str, body: Value, status: u16, text: &str) -> Value {
        let answer = self.expect(line, &body, status);
        assert!(answer.to_string().contains(text), "{line} {body}: {answer}");
        answer
    }

    /// Creates an object, lets it become ready, and returns its id.
    #[track_caller]
    pub fn ready(&self, path: &str, body: Value) -> String {
        let id = string(&self.ok(&format!("POST {path}"), body)["hashed_id"]);
        self.sandbox.settle();
        id
    }
}
