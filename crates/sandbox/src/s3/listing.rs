//! One page of a bucket's keys.

use std::ops::Bound;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use s3s::dto::{CommonPrefix, ETag, ListObjectsV2Input, ListObjectsV2Output, Object};
use s3s::{S3Result, s3_error};

use crate::api::buckets::Bucket;
use crate::clock::system_time;

const PAGE: i32 = 1000;

/// The page, and its last name if more follow.
pub fn page(
    bucket: &Bucket,
    input: &ListObjectsV2Input,
) -> S3Result<(ListObjectsV2Output, Option<String>)> {
    let max_keys = input.max_keys.unwrap_or(PAGE).min(PAGE);
    let room = usize::try_from(max_keys)
        .map_err(|_| s3_error!(InvalidArgument, "max-keys is negative"))?;
    let after = match &input.continuation_token {
        Some(token) => (BASE64_URL_SAFE_NO_PAD.decode(token).ok())
            .and_then(|bytes| String::from_utf8(bytes).ok())
            .ok_or_else(|| s3_error!(InvalidArgument, "The continuation token is not valid"))?,
        None => input.start_after.clone().unwrap_or_default(),
    };
    let prefix = input.prefix.as_deref().unwrap_or_default();
    let delimiter = input.delimiter.as_deref().filter(|text| !text.is_empty());
    // As on Amazon's S3, a space becomes `+`.
    let spelled = |name: &str| match input.encoding_type {
        Some(_) => String::from_iter(url::form_urlencoded::byte_serialize(name.as_bytes()))
            .replace("%2F", "/"),
        None => name.to_owned(),
    };

    let (mut contents, mut folders) = (Vec::new(), Vec::new());
    let (mut last, mut is_truncated) = (after.as_str(), false);
    let from = (Bound::Included(prefix.max(last)), Bound::Unbounded);
    let entries = bucket.objects.range::<str, _>(from);
    for (key, file) in entries.take_while(|(key, _)| key.starts_with(prefix)) {
        let folder = delimiter.and_then(|delimiter| {
            let at = key[prefix.len()..].find(delimiter)?;
            Some(&key[..prefix.len() + at + delimiter.len()])
        });
        let name = folder.unwrap_or(key);
        if name <= last {
            continue;
        }
        if contents.len() + folders.len() == room {
            is_truncated = room > 0;
            break;
        }
        last = name;
        match folder {
            Some(folder) => folders.push(CommonPrefix {
                prefix: Some(spelled(folder)),
            }),
            None => contents.push(Object {
                key: Some(spelled(key)),
                size: file.content.bytes.len().try_into().ok(),
                e_tag: Some(ETag::Strong(file.etag().to_owned())),
                last_modified: Some(system_time(file.content.last_modified).into()),
                storage_class: Some("STANDARD".to_owned().into()),
                ..Object::default()
            }),
        }
    }
    let output = ListObjectsV2Output {
        name: Some(input.bucket.clone()),
        prefix: Some(spelled(prefix)),
        delimiter: delimiter.map(spelled),
        start_after: input.start_after.as_deref().map(spelled),
        encoding_type: input.encoding_type.clone(),
        max_keys: Some(max_keys),
        key_count: (contents.len() + folders.len()).try_into().ok(),
        is_truncated: Some(is_truncated),
        continuation_token: input.continuation_token.clone(),
        next_continuation_token: is_truncated.then(|| BASE64_URL_SAFE_NO_PAD.encode(last)),
        contents: Some(contents),
        common_prefixes: Some(folders),
        request_charged: None,
    };
    Ok((output, is_truncated.then(|| spelled(last))))
}
