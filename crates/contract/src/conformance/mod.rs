//! Reads an account through every GET operation and compares the answers with the document.

mod report;
mod sources;

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

pub use report::{Report, Unreached};

use crate::operation::{Operation, Parameter, Place};
use crate::{Contract, Exchange};
use sources::Source;

/// Reading the repositories of a revoked git connection deletes the connection.
const WITH_SIDE_EFFECTS: [&str; 1] = ["listGitRepositories"];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// The answer to a GET. It has no `Debug`, because bodies hold secrets.
pub struct Answer {
    pub status: u16,
    pub content_type: Option<String>,
    pub body: Vec<u8>,
}

/// Calls each GET operation on up to two objects of each collection that the lists reveal.
///
/// `get` takes a path and query relative to the API's base, and must keep to the rate limit.
/// Its errors are counted but not kept, since they tend to quote the URL.
pub fn run<E>(contract: &Contract, mut get: impl FnMut(&str) -> Result<Answer, E>) -> Report {
    let mut walk = Walk {
        contract,
        get: &mut |path| get(path).ok(),
        visited: BTreeMap::new(),
        report: Report::default(),
    };
    for operation in gets(contract) {
        walk.visit(operation);
    }
    walk.report
}

fn gets(contract: &Contract) -> impl Iterator<Item = &Operation> {
    contract
        .operations
        .iter()
        .filter(|operation| operation.method == "GET")
}

/// Values by parameter name.
type Arguments = BTreeMap<String, String>;

/// A successful call. What its answer lists lives under the same arguments.
#[derive(Clone)]
struct Read {
    arguments: Arguments,
    answer: Value,
}

struct Walk<'a> {
    contract: &'a Contract,
    get: &'a mut dyn FnMut(&str) -> Option<Answer>,
    visited: BTreeMap<&'a str, Vec<Read>>,
    report: Report,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, operation: &'a Operation) -> Vec<Read> {
        if let Some(reads) = self.visited.get(operation.id.as_str()) {
            return reads.clone();
        }
        // Marked first, so that a list that needs its own answer ends the recursion.
        self.visited.insert(&operation.id, Vec::new());
        let mut reads = Vec::new();
        let mut obstacle = None;
        match self.calls(operation) {
            Err(reason) => obstacle = Some(reason),
            Ok(calls) => {
                for arguments in calls {
                    match self.call(operation, arguments) {
                        Ok(read) => reads.push(read),
                        Err(reason) => obstacle = Some(reason),
                    }
                }
            }
        }
        if let Some(reason) = obstacle.filter(|_| reads.is_empty()) {
            self.report.unreached.insert(operation.id.clone(), reason);
        } else {
            self.report.reached.insert(operation.id.clone());
        }
        self.visited.insert(&operation.id, reads.clone());
        reads
    }

    /// The arguments of each call to make. The list behind the last parameter was itself read
    /// with the earlier ones, so an object is only ever asked of its own parent.
    fn calls(&mut self, operation: &'a Operation) -> Result<Vec<Arguments>, Unreached> {
        if WITH_SIDE_EFFECTS.contains(&operation.id.as_str()) {
            return Err(Unreached::SideEffects);
        }
        let mut answers = operation.responses.values();
        if answers.any(|body| body.content.contains_key("text/event-stream")) {
            return Err(Unreached::Stream);
        }
        let Some(last) = required(operation).last() else {
            return Ok(vec![Arguments::new()]);
        };
        let listed = last.schema.allowed.iter().filter_map(sources::argument);
        let mut calls: Vec<Arguments> = listed
            .map(|value| [(last.name.clone(), value)].into())
            .collect();
        if let Some(source) = Source::of(self.contract, operation, last) {
            for read in self.visit(source.list) {
                for value in source.sample(&read.answer) {
                    let mut arguments = read.arguments.clone();
                    // The two operations may have different names for the same part of the path.
                    if last.place == Place::Path {
                        for (own, listed) in required(operation).zip(required(source.list)) {
                            let value = read.arguments.get(&listed.name).cloned();
                            arguments.extend(value.map(|value| (own.name.clone(), value)));
                        }
                    }
                    arguments.insert(last.name.clone(), value);
                    calls.push(arguments);
                }
            }
        }
        if calls.is_empty() {
            return Err(no_value(last));
        }
        Ok(calls)
    }

    fn call(&mut self, operation: &Operation, arguments: Arguments) -> Result<Read, Unreached> {
        let path_and_query = &address(operation, &arguments)?;
        self.report.requests += 1;
        let Some(answer) = (self.get)(path_and_query) else {
            self.report.failures += 1;
            return Err(Unreached::NoAnswer);
        };
        let exchange = Exchange {
            method: "GET",
            path_and_query,
            request_body: &[],
            status: answer.status,
            content_type: answer.content_type.as_deref(),
            response_body: &answer.body,
        };
        for difference in self.contract.check(&exchange) {
            if !self.report.differences.contains(&difference) {
                self.report.differences.push(difference);
            }
        }
        if !exchange.succeeded() {
            // An object may refuse for reasons of its own, such as being paused.
            self.report.failures += usize::from(arguments.is_empty() || answer.status == 429);
            return Err(Unreached::Refused {
                status: answer.status,
            });
        }
        let answer = serde_json::from_slice(&answer.body).unwrap_or_default();
        Ok(Read { arguments, answer })
    }
}

/// In the order of the path, and then those of the query.
fn required(operation: &Operation) -> impl Iterator<Item = &Parameter> {
    let all = operation.parameters.iter();
    let mut required: Vec<_> = all.filter(|parameter| parameter.required).collect();
    let position = |one: &Parameter| operation.path.find(&format!("{{{}}}", one.name));
    required.sort_by_key(|parameter| position(parameter).unwrap_or(usize::MAX));
    required.into_iter()
}

fn no_value(parameter: &Parameter) -> Unreached {
    Unreached::NoValue {
        parameter: parameter.name.clone(),
    }
}

fn address(operation: &Operation, arguments: &Arguments) -> Result<String, Unreached> {
    let mut address = operation.path.clone();
    for parameter in required(operation) {
        let name = &parameter.name;
        let value = arguments.get(name).ok_or_else(|| no_value(parameter))?;
        let value = utf8_percent_encode(value, RESERVED).to_string();
        address = match parameter.place {
            Place::Path => address.replace(&format!("{{{name}}}"), &value),
            Place::Query if address.contains('?') => format!("{address}&{name}={value}"),
            Place::Query => format!("{address}?{name}={value}"),
        };
    }
    Ok(address)
}
