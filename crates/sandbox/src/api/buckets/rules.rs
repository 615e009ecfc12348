//! A bucket's lifecycle and CORS rules.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{change, policy, ready};
use crate::api::Call;
use crate::api::names::consists_of;
use crate::reply::{Outcome, Problems, Reply, ok};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LifecycleRule {
    id: String,
    prefix: String,
    enabled: bool,
    expire_days: i64,
    noncurrent_days: i64,
    abort_multipart_days: i64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CorsRule {
    id: String,
    allowed_origins: Vec<String>,
    allowed_methods: Vec<String>,
    allowed_headers: Vec<String>,
    expose_headers: Vec<String>,
    max_age_seconds: i64,
}

trait Rule: serde::de::DeserializeOwned {
    const MAX: usize;
    const KIND: &str;
    fn id(&self) -> &str;
    /// The first thing that is wrong with it.
    fn check(&self) -> Result<(), String>;
}

fn require(holds: bool, message: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.into()) }
}

impl Rule for LifecycleRule {
    const MAX: usize = 100;
    const KIND: &str = "lifecycle";

    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<(), String> {
        let Self { id, prefix, .. } = self;
        let days = [
            self.expire_days,
            self.noncurrent_days,
            self.abort_multipart_days,
        ];
        require(
            (1..=255).contains(&id.len()) && consists_of(id, "._-"),
            "the ID is 1 to 255 letters, digits, '.', '_' or '-'",
        )?;
        require(days != [0; 3], "set at least one of the day counts")?;
        require(
            days.iter().all(|count| (0..=36500).contains(count)),
            "day counts are 1 to 36500",
        )?;
        require(
            !prefix.starts_with('/'),
            "the prefix starts inside the bucket, without a leading /",
        )?;
        require(
            prefix.chars().count() <= 1024 && !prefix.contains(char::is_control),
            "the prefix is up to 1024 printable characters",
        )
    }
}

impl Rule for CorsRule {
    const MAX: usize = 99;
    const KIND: &str = "CORS";

    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<(), String> {
        require(
            self.id.len() <= 255 && self.id != "CloiderDashboard",
            "the ID is too long or reserved",
        )?;
        require(
            !self.allowed_origins.is_empty(),
            "add at least one allowed origin",
        )?;
        require(
            !self.allowed_methods.is_empty(),
            "allow at least one method",
        )?;
        self.allowed_origins.iter().try_for_each(|origin| {
            check_origin(origin).map_err(|fault| format!("the origin \"{origin}\" {fault}"))
        })?;
        for method in &self.allowed_methods {
            let known = ["GET", "PUT", "POST", "DELETE", "HEAD"].contains(&&*method.to_uppercase());
            require(
                known,
                format!("the method \"{method}\" isn't one of GET, PUT, POST, DELETE, HEAD"),
            )?;
        }
        for header in &self.allowed_headers {
            let valid = !header.is_empty()
                && !header
                    .strip_suffix('*')
                    .unwrap_or(header)
                    .contains([' ', '*']);
            require(
                valid,
                format!(
                    "the allowed header \"{header}\" isn't a header name, a * only goes at its end, like x-amz-*"
                ),
            )?;
        }
        require(
            (0..=86400).contains(&self.max_age_seconds),
            "the max age is 0 to 86400 seconds",
        )
    }
}

fn check_origin(origin: &str) -> Result<(), String> {
    const MALFORMED: &str = "isn't an origin like https://app.example.com";
    if origin == "*" {
        return Ok(());
    }
    let (scheme, host) = origin.split_once("://").ok_or(MALFORMED)?;
    require(
        !host.contains('/'),
        "has a path, an origin ends after its host and port",
    )?;
    let named = host.strip_prefix('*').unwrap_or(host);
    require(
        !named.contains('*'),
        "can only have a * right after the scheme, like https://*.example.com",
    )?;
    require(
        !scheme.is_empty()
            && !host.is_empty()
            && consists_of(scheme, "+.-")
            && consists_of(named, ".-:[]"),
        MALFORMED,
    )
}

fn checked<R: Rule>(call: &Call) -> Outcome<Vec<R>> {
    let rules: Vec<R> = call
        .field("rules")
        .map_err(|_| Reply::error(400, "rules", "The rules couldn't be read"))?;
    let mut problems = Problems::default();
    problems.add_if(
        rules.len() > R::MAX,
        "rules",
        format!("A bucket can have up to {} {} rules", R::MAX, R::KIND),
    );
    for (index, rule) in rules.iter().enumerate().take(R::MAX) {
        let id = rule.id();
        let unique = id.is_empty() || rules[..index].iter().all(|earlier| earlier.id() != id);
        if let Err(fault) = rule.check().and(require(
            unique,
            format!("another rule already has the ID \"{id}\""),
        )) {
            problems.add("rules", format!("Rule {}: {fault}", index + 1));
        }
    }
    problems.finish().map(|()| rules)
}

pub fn lifecycle(call: &mut Call) -> Outcome {
    let bucket = ready(call, "read its settings")?;
    ok(json!({ "rules": bucket.lifecycle, "unsupported_rules": bucket.unsupported_rules }))
}

pub fn set_lifecycle(call: &mut Call) -> Outcome {
    policy::permit(
        ready(call, "change its settings")?,
        "PutLifecycleConfiguration",
    )?;
    let rules = call.reordered(checked(call)?);
    let bucket = change(call)?;
    bucket.lifecycle = rules;
    bucket.unsupported_rules = 0;
    lifecycle(call)
}

pub fn cors(call: &mut Call) -> Outcome {
    let bucket = ready(call, "read its settings")?;
    policy::permit(bucket, "GetBucketCors")?;
    ok(json!({ "rules": bucket.cors }))
}

/// The order of CORS rules has a meaning, so no reading changes it.
pub fn set_cors(call: &mut Call) -> Outcome {
    let bucket = ready(call, "change its settings")?;
    let mut rules: Vec<CorsRule> = checked(call)?;
    policy::permit(
        bucket,
        if rules.is_empty() {
            "DeleteBucketCors"
        } else {
            "PutBucketCors"
        },
    )?;
    for rule in &mut rules {
        rule.allowed_origins
            .iter_mut()
            .for_each(|origin| origin.make_ascii_lowercase());
        rule.allowed_methods
            .iter_mut()
            .for_each(|method| method.make_ascii_uppercase());
    }
    let bucket = change(call)?;
    bucket.cors = rules;
    ok(json!({ "rules": bucket.cors }))
}
