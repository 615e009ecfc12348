//! What stands between a client and the API: latency, the rate limiter, faults and the log.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;
use http::header::{AUTHORIZATION, USER_AGENT};

use crate::limiter::Budget;
use crate::reply::Reply;
use crate::sandbox::State;
use crate::service::{Request, Served};
use crate::{
    AnsweredBy, Document, Exchange, Fault, FaultKind, FaultRule, LogSize, RequestInfo, Sandbox,
    When, s3, storage,
};

/// The connection ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("connection reset")]
pub struct ConnectionReset;

pub type FaultSource = Box<dyn FnMut(&RequestInfo) -> Option<Fault> + Send>;
pub type Observer = Box<dyn FnMut(&Exchange) + Send>;

#[derive(Default)]
pub struct Gateway {
    pub budget: Budget,
    pub refusals: u64,
    pub connections: u64,
    pub rules: Vec<FaultRule>,
    pub fault_source: Option<FaultSource>,
    pub log: VecDeque<Exchange>,
    pub observer: Option<Observer>,
}

impl Sandbox {
    /// Answers a request whose path starts with `/api`, one to a presigned URL, or one signed for S3.
    pub async fn handle(
        &self,
        http: http::Request<Bytes>,
    ) -> Result<http::Response<Bytes>, ConnectionReset> {
        let request = parse(&http, self.state().service.document);
        let (admission, latency) = {
            let mut state = self.state();
            (state.admit(&request), state.service.config.latency)
        };
        let fault = admission.as_ref().ok().cloned().flatten();
        pause(latency / 2, fault.as_ref(), When::Before).await;
        let response = self.state().answer(&request, admission);
        pause(latency / 2, fault.as_ref(), When::After).await;
        if fault.is_some_and(|fault| fault.kind == FaultKind::Hang) {
            std::future::pending::<()>().await;
        }
        response.ok_or(ConnectionReset)
    }
}

fn parse(http: &http::Request<Bytes>, document: Document) -> Request<'_> {
    let whole = http.uri().path();
    let s3_operation = s3::operation(http);
    let relative = whole
        .strip_prefix("/api")
        .filter(|path| path.starts_with('/') && s3_operation.is_none());
    Request {
        method: http.method(),
        route: relative.and_then(|path| document.find(http.method(), path)),
        path: relative.unwrap_or(whole),
        query: http.uri().query().unwrap_or_default(),
        body: http.body(),
        authorization: http
            .headers()
            .get(AUTHORIZATION)
            .map(|value| value.as_bytes()),
        direct: false,
        to_storage: s3_operation.is_some() || whole.starts_with(storage::PREFIX),
        s3_operation,
        uri: http.uri(),
        headers: http.headers(),
    }
}

async fn pause(latency: Duration, fault: Option<&Fault>, now: When) {
    let time = match fault {
        Some(Fault {
            kind: FaultKind::Delay(delay),
            when,
        }) if *when == now => latency.saturating_add(*delay),
        _ => latency,
    };
    if !time.is_zero() {
        tokio::time::sleep(time).await;
    }
}

/// The limiter's refusal, or else the fault that will strike, if any.
type Admission = Result<Option<Fault>, Reply>;

impl State {
    fn admit(&mut self, request: &Request) -> Admission {
        let gateway = &mut self.gateway;
        if let Some(limiter) = &self.service.config.limiter
            && !request.to_storage
        {
            gateway
                .budget
                .admit(limiter, self.service.clock.now())
                .inspect_err(|_| gateway.refusals += 1)?;
        }
        let Request {
            method,
            path,
            query,
            body,
            ..
        } = *request;
        let operation = request.operation();
        let ruled = gateway
            .rules
            .iter_mut()
            .find_map(|rule| rule.strikes(operation).then(|| rule.fault.clone()));
        Ok(ruled.or_else(|| {
            gateway.fault_source.as_mut()?(&RequestInfo {
                operation,
                method,
                path,
                query,
                body,
            })
        }))
    }

    fn answer(&mut self, request: &Request, admission: Admission) -> Option<http::Response<Bytes>> {
        let (answered_by, reply, took_effect, created) = match admission {
            Err(refusal) => (AnsweredBy::Limiter, Some(refusal), false, None),
            Ok(
                None
                | Some(Fault {
                    kind: FaultKind::Delay(_),
                    ..
                }),
            ) => {
                let Served {
                    reply,
                    took_effect,
                    created,
                } = self.service.serve(request);
                (
                    if request.to_storage {
                        AnsweredBy::Storage
                    } else {
                        AnsweredBy::Api
                    },
                    Some(reply),
                    took_effect,
                    created,
                )
            }
            Ok(Some(fault)) if fault.when == When::Before => {
                (AnsweredBy::Fault, fault.distort(None), false, None)
            }
            Ok(Some(fault)) => {
                let Served {
                    reply,
                    took_effect,
                    created,
                } = self.service.serve(request);
                (
                    AnsweredBy::Fault,
                    fault.distort(Some(reply)),
                    took_effect,
                    created,
                )
            }
        };
        let time = self.service.clock.system_time();
        if self.service.config.log != LogSize::Off || self.gateway.observer.is_some() {
            let sent = reply.as_ref();
            // Files can be large.
            let kept = |body: &[u8]| {
                if request.to_storage {
                    String::new()
                } else {
                    lossy(body)
                }
            };
            self.record(Exchange {
                operation: request.operation(),
                method: request.method.clone(),
                path: request.path.to_owned(),
                query: request.query.to_owned(),
                request_body: kept(request.body),
                status: sent.map_or(0, |reply| reply.status),
                content_type: sent
                    .map(|reply| reply.content_type.clone())
                    .unwrap_or_default(),
                response_body: sent.map(|reply| kept(&reply.body)).unwrap_or_default(),
                answered_by,
                took_effect,
                created,
                had_authorization: request.authorization.is_some(),
                user_agent: request.header(USER_AGENT).to_owned(),
                time,
            });
        }
        reply.map(|reply| reply.into_response(httpdate::fmt_http_date(time)))
    }

    fn record(&mut self, exchange: Exchange) {
        if let Some(observer) = &mut self.gateway.observer {
            observer(&exchange);
        }
        let capacity = match self.service.config.log {
            LogSize::All => usize::MAX,
            LogSize::Last(count) => count,
            LogSize::Off => 0,
        };
        let log = &mut self.gateway.log;
        log.push_back(exchange);
        log.drain(..log.len().saturating_sub(capacity));
    }
}

fn lossy(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(
        |_| String::from_utf8_lossy(bytes).into_owned(),
        str::to_owned,
    )
}
