//! Bucket policies: which documents are accepted, and how they bind the API itself.

use std::slice;

use serde_json::{Value, json};

use super::{Bucket, change, ready};
use crate::api::Call;
use crate::api::patterns::wildcard;
use crate::reply::{Outcome, Reply, ok, refuse_if};
use crate::status::Status;

const FOR_EVERYONE: &str =
    "GetObject GetObjectVersion ListBucket ListBucketVersions GetBucketLocation";
const FOR_KEYS: &str = "GetObjectTagging GetObjectAttributes ListBucketMultipartUploads ListMultipartUploadParts \
    PutObject CreateMultipartUpload UploadPart CompleteMultipartUpload AbortMultipartUpload PutObjectTagging \
    DeleteObject DeleteObjectVersion DeleteObjectTagging";
const DENY_ONLY: &str = "DeleteBucket GetBucketVersioning PutBucketVersioning GetLifecycleConfiguration \
    PutLifecycleConfiguration GetBucketCors PutBucketCors DeleteBucketCors GetBucketPolicy GetBucketAcl PutBucketAcl \
    GetObjectAcl PutObjectAcl GetBucketTagging PutBucketTagging";
const NEVER: &str = "PutBucketPolicy DeleteBucketPolicy";
const CONDITION_KEYS: &str = "aws:CurrentTime aws:Referer aws:UserAgent aws:SourceIp s3:prefix s3:delimiter s3:max-keys s3:authType";
const PLAIN_OPERATORS: &str = "StringEquals StringNotEquals StringLike StringNotLike StringEqualsIgnoreCase \
    StringNotEqualsIgnoreCase Bool Null IpAddress NotIpAddress";
const COMPARISONS: &str = "Equals NotEquals LessThan LessThanEquals GreaterThan GreaterThanEquals";

type Verdict = Result<(), String>;

fn has(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// The actions among `words` that a pattern such as `s3:Get*` covers.
fn covered(pattern: &str, words: &'static str) -> impl Iterator<Item = &'static str> {
    let matches = wildcard(&pattern.to_lowercase());
    words
        .split(' ')
        .filter(move |action| matches(&format!("s3:{}", action.to_lowercase())))
}

/// One value, or a list of them.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => slice::from_ref(one),
    }
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    items(value)
        .iter()
        .map(|item| item.as_str().unwrap_or_default())
}

fn principals(statement: &Value) -> impl Iterator<Item = &str> {
    strings(
        statement["Principal"]
            .get("AWS")
            .unwrap_or(&statement["Principal"]),
    )
}

fn any_for_everyone(bucket: &Bucket, effect: &str, test: impl Fn(&Value) -> bool) -> bool {
    let document: Value = bucket
        .shown
        .policy
        .as_ref()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    let applies = |statement: &&Value| {
        statement["Effect"] == effect && principals(statement).any(|who| who == "*")
    };
    items(&document["Statement"])
        .iter()
        .filter(applies)
        .any(test)
}

pub fn allows_everyone(bucket: &Bucket) -> bool {
    any_for_everyone(bucket, "Allow", |_| true)
}

/// A Deny for everyone binds the API too. Conditions are not evaluated, so one that has any does not.
pub fn permit(bucket: &Bucket, action: &'static str) -> Outcome<()> {
    let denied = any_for_everyone(bucket, "Deny", |statement| {
        statement["Condition"].is_null()
            && strings(&statement["Action"])
                .any(|pattern| covered(pattern, action).next().is_some())
    });
    refuse_if(
        denied,
        "The bucket's policy denies this, change the policy first.",
    )
}

pub fn set(call: &mut Call) -> Outcome {
    let bucket = ready(call, "change its policy")?;
    let text: String = call.field("policy")?;
    let document =
        parse(call, bucket, &text).map_err(|fault| Reply::error(400, "policy", fault))?;
    let text = if call.config.readings.respell_policy {
        respell(document)
    } else {
        text
    };
    change(call)?.shown.policy = Some(text.clone());
    ok(json!({ "policy": text }))
}

pub fn delete(call: &mut Call) -> Outcome {
    ready(call, "change its policy")?;
    change(call)?.shown.policy = None;
    ok(json!({ "policy": null }))
}

fn parse(call: &Call, bucket: &Bucket, text: &str) -> Result<Value, String> {
    if text.trim().is_empty() {
        return Err("The policy is empty".to_owned());
    }
    if text.len() > 16 << 10 {
        return Err("The policy is over 16 KB".to_owned());
    }
    let document: Value = serde_json::from_str(text)
        .map_err(|error| format!("invalid JSON on line {}: {error}", error.line()))?;
    only_fields(&document, &["Version", "Id", "Statement"])?;
    if text.contains("${") {
        return Err("\"${...}\" isn't supported".to_owned());
    }
    if document["Version"] != "2012-10-17" {
        return Err("Version must be \"2012-10-17\"".to_owned());
    }
    let statements = items(&document["Statement"]);
    if statements.is_empty() {
        return Err("The policy has no statements".to_owned());
    }
    for (statement, number) in statements.iter().zip(1..) {
        check_statement(call, bucket, statement)
            .map_err(|fault| format!("Statement {number}: {fault}"))?;
    }
    Ok(document)
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn only_fields(value: &Value, known: &[&str]) -> Verdict {
    if let Some(name) = ["Id", "Sid"]
        .iter()
        .find(|name| value.get(name).is_some_and(|id| !id.is_string()))
    {
        return Err(format!("\"{name}\" must be a string"));
    }
    match fields(value).find(|(name, _)| !known.contains(&name.as_str())) {
        Some((name, _)) => Err(format!("\"{name}\" isn't supported")),
        None => Ok(()),
    }
}

fn check_statement(call: &Call, bucket: &Bucket, statement: &Value) -> Verdict {
    only_fields(
        statement,
        &[
            "Sid",
            "Effect",
            "Principal",
            "Action",
            "Resource",
            "Condition",
        ],
    )?;
    let allow = statement["Effect"] == "Allow";
    if !allow && statement["Effect"] != "Deny" {
        return Err("Effect must be \"Allow\" or \"Deny\"".to_owned());
    }
    if let Some(missing) = ["Principal", "Action", "Resource"]
        .iter()
        .find(|name| items(&statement[name]).is_empty())
    {
        return Err(format!("{missing} is required"));
    }
    match &statement["Principal"] {
        everyone if everyone == "*" => {}
        named @ Value::Object(_) => only_fields(named, &["AWS"])?,
        other => {
            return Err(format!(
                "Principal {other} isn't an access key id, list those under \"AWS\""
            ));
        }
    }
    principals(statement).try_for_each(|who| check_principal(call, who))?;
    let everyone = principals(statement).any(|who| who == "*");
    if allow && everyone && !bucket.shown.public {
        return Err("allowing everyone (\"*\") needs Public Read Access, turn it on in Settings or name access keys".to_owned());
    }
    strings(&statement["Action"]).try_for_each(|action| {
        if allow {
            check_allowed(action, everyone)
        } else {
            check_denied(action)
        }
    })?;
    let arn = format!("arn:aws:s3:::{}", bucket.shown.bucket_name);
    for resource in strings(&statement["Resource"]) {
        if !resource
            .strip_prefix(&arn)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        {
            return Err(format!(
                "Resource \"{resource}\" isn't in this bucket, start it with {arn}"
            ));
        }
    }
    fields(&statement["Condition"])
        .try_for_each(|(operator, tests)| check_condition(operator, tests))
}

fn check_principal(call: &Call, who: &str) -> Verdict {
    if who == "*"
        || call
            .account
            .bucket_keys
            .iter()
            .any(|key| key.shown.access_key == who && key.shown.status == Status::Ready)
    {
        Ok(())
    } else if who.starts_with("CLDR") {
        Err(format!("no ready access key {who} in this account"))
    } else {
        Err(format!(
            "Principal \"{who}\" isn't an access key id, use \"*\" or the ids of access keys"
        ))
    }
}

fn check_allowed(action: &str, everyone: bool) -> Verdict {
    if action.contains(['*', '?']) {
        return Err(format!(
            "Action \"{action}\": Allow takes exact actions, wildcards are only for Deny"
        ));
    }
    let among = |words| covered(action, words).next().is_some();
    match (among(FOR_EVERYONE), among(FOR_KEYS)) {
        (false, false) => Err(format!(
            "Action \"{action}\" can't be allowed by a policy, only object actions can"
        )),
        (false, true) if everyone => Err(format!(
            "Action \"{action}\" can't be allowed to everyone (\"*\"), only reads can"
        )),
        _ => Ok(()),
    }
}

fn check_denied(action: &str) -> Verdict {
    if let Some(protected) = covered(action, NEVER).next() {
        return Err(format!(
            "Action \"{action}\" also covers s3:{protected}, which can't be denied"
        ));
    }
    first_covered(action)
        .map(drop)
        .ok_or_else(|| format!("Action \"{action}\" matches no action"))
}

fn first_covered(pattern: &str) -> Option<&'static str> {
    [FOR_EVERYONE, FOR_KEYS, DENY_ONLY]
        .into_iter()
        .find_map(|words| covered(pattern, words).next())
}

fn check_condition(operator: &str, tests: &Value) -> Verdict {
    let comparison = operator
        .strip_prefix("Numeric")
        .or_else(|| operator.strip_prefix("Date"));
    if !comparison.map_or(has(PLAIN_OPERATORS, operator), |comparison| {
        has(COMPARISONS, comparison)
    }) {
        return Err(format!("Condition operator \"{operator}\" isn't supported"));
    }
    for (key, values) in fields(tests) {
        let known = has(CONDITION_KEYS, key) || key.starts_with("s3:x-amz-");
        if !known || operator.ends_with("IpAddress") != key.eq_ignore_ascii_case("aws:SourceIp") {
            return Err(format!(
                "Condition key \"{key}\" isn't supported with {operator}"
            ));
        }
        if (items(values).iter())
            .any(|value| value.is_null() || value.is_array() || value.is_object())
        {
            return Err(format!(
                "Condition values of \"{key}\" are strings, numbers or booleans"
            ));
        }
        if strings(values).any(|value| value.contains(' ')) {
            return Err(format!("Condition values of \"{key}\" can't have spaces"));
        }
    }
    Ok(())
}

fn respell(mut document: Value) -> String {
    fn items_mut(value: &mut Value) -> &mut [Value] {
        match value {
            Value::Array(items) => items,
            one => slice::from_mut(one),
        }
    }
    for statement in items_mut(&mut document["Statement"]) {
        for action in items_mut(&mut statement["Action"]) {
            if let Some(canonical) = action
                .as_str()
                .filter(|name| !name.contains(['*', '?']))
                .and_then(first_covered)
            {
                *action = json!(format!("s3:{canonical}"));
            }
        }
    }
    document.sort_all_objects();
    format!("{document:#}")
}
