//! The operations that the endpoint serves. Any other answers `NotImplemented`.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, HeaderName, HeaderValue};
use s3s::crypto::{Checksum, Md5};
use s3s::dto::{
    CreateBucketInput, CreateBucketOutput, DeleteBucketInput, DeleteBucketOutput,
    DeleteObjectInput, DeleteObjectOutput, DeleteObjectsInput, DeleteObjectsOutput, DeletedObject,
    ETag, GetObjectInput, GetObjectOutput, HeadBucketInput, HeadBucketOutput, HeadObjectInput,
    HeadObjectOutput, ListObjectsInput, ListObjectsOutput, ListObjectsV2Input, ListObjectsV2Output,
    PutObjectInput, PutObjectOutput,
};
use s3s::{Body, S3, S3Request, S3Response, S3Result, s3_error};

use super::access::Signer;
use super::{Storage, listing, whole};
use crate::StoredObject;
use crate::api::buckets::Bucket;
use crate::api::buckets::objects::File;
use crate::clock::system_time;

type Answer<T> = S3Result<S3Response<T>>;

const MOST_DELETES: usize = 1000;

#[async_trait::async_trait]
impl S3 for Storage {
    async fn put_object(&self, mut request: S3Request<PutObjectInput>) -> Answer<PutObjectOutput> {
        Signer::of(&request).bucket(&mut self.accounts(), &request.input.bucket)?;
        if has_crc(&request.headers) {
            return Err(s3_error!(InvalidRequest, "CRC checksums are not supported"));
        }
        let bytes = whole(
            request
                .input
                .body
                .take()
                .map(Body::from)
                .unwrap_or_default(),
        )
        .await?;
        let input = &request.input;
        if (input.content_md5.as_ref())
            .is_some_and(|given| *given != BASE64_STANDARD.encode(Md5::checksum(&bytes)))
        {
            return Err(s3_error!(BadDigest, "The body does not match Content-MD5"));
        }
        let mut file = File::from(StoredObject {
            bytes,
            content_type: input
                .content_type
                .as_deref()
                .unwrap_or("application/octet-stream")
                .to_owned(),
            last_modified: self.now,
        });
        let stored = request
            .headers
            .iter()
            .filter(|(name, value)| is_stored(name, value));
        file.headers = stored
            .map(|(name, value)| {
                (
                    name.to_string(),
                    String::from_utf8_lossy(value.as_bytes()).into(),
                )
            })
            .collect();
        let e_tag = Some(ETag::Strong(file.etag().to_owned()));
        let mut accounts = self.accounts();
        let bucket = Signer::of(&request).bucket(&mut accounts, &input.bucket)?;
        bucket.put(input.key.clone(), file);
        Ok(S3Response::new(PutObjectOutput {
            e_tag,
            version_id: bucket.latest_version_id(&input.key),
            ..PutObjectOutput::default()
        }))
    }

    async fn get_object(&self, request: S3Request<GetObjectInput>) -> Answer<GetObjectOutput> {
        let (input, mut accounts) = (&request.input, self.accounts());
        let bucket = Signer::of(&request).bucket(&mut accounts, &input.bucket)?;
        let (file, headers) = find(bucket, &input.key, input.version_id.as_deref())?;
        let (mut bytes, mut content_range) = (file.content.bytes, None);
        if let Some(range) = &input.range {
            let part = range.check(bytes.len() as u64)?;
            content_range = Some(format!(
                "bytes {}-{}/{}",
                part.start,
                part.end - 1,
                bytes.len()
            ));
            bytes = bytes.slice(part.start as usize..part.end as usize);
        }
        let output = GetObjectOutput {
            content_length: bytes.len().try_into().ok(),
            content_range,
            body: Some(Body::from(bytes).into()),
            ..GetObjectOutput::default()
        };
        Ok(S3Response::with_headers(output, headers))
    }

    async fn head_object(&self, request: S3Request<HeadObjectInput>) -> Answer<HeadObjectOutput> {
        let (input, mut accounts) = (&request.input, self.accounts());
        let bucket = Signer::of(&request).bucket(&mut accounts, &input.bucket)?;
        let (file, headers) = find(bucket, &input.key, input.version_id.as_deref())?;
        let output = HeadObjectOutput {
            content_length: file.content.bytes.len().try_into().ok(),
            ..HeadObjectOutput::default()
        };
        Ok(S3Response::with_headers(output, headers))
    }

    async fn delete_object(
        &self,
        request: S3Request<DeleteObjectInput>,
    ) -> Answer<DeleteObjectOutput> {
        let (input, mut accounts) = (&request.input, self.accounts());
        let bucket = Signer::of(&request).bucket(&mut accounts, &input.bucket)?;
        let deleted = delete(bucket, &input.key, input.version_id.as_ref(), self.now);
        Ok(S3Response::new(DeleteObjectOutput {
            delete_marker: deleted.delete_marker,
            version_id: deleted.version_id.or(deleted.delete_marker_version_id),
            request_charged: None,
        }))
    }

    async fn delete_objects(
        &self,
        request: S3Request<DeleteObjectsInput>,
    ) -> Answer<DeleteObjectsOutput> {
        let (input, mut accounts) = (&request.input, self.accounts());
        let bucket = Signer::of(&request).bucket(&mut accounts, &input.bucket)?;
        if !(1..=MOST_DELETES).contains(&input.delete.objects.len()) {
            return Err(s3_error!(
                MalformedXML,
                "Name 1 to {} objects",
                MOST_DELETES
            ));
        }
        let deleted: Vec<_> = (input.delete.objects.iter())
            .map(|named| delete(bucket, &named.key, named.version_id.as_ref(), self.now))
            .collect();
        Ok(S3Response::new(DeleteObjectsOutput {
            deleted: (input.delete.quiet != Some(true)).then_some(deleted),
            ..DeleteObjectsOutput::default()
        }))
    }

    async fn list_objects_v2(
        &self,
        request: S3Request<ListObjectsV2Input>,
    ) -> Answer<ListObjectsV2Output> {
        let mut accounts = self.accounts();
        let bucket = Signer::of(&request).bucket(&mut accounts, &request.input.bucket)?;
        Ok(S3Response::new(listing::page(bucket, &request.input)?.0))
    }

    async fn list_objects(
        &self,
        request: S3Request<ListObjectsInput>,
    ) -> Answer<ListObjectsOutput> {
        let mut accounts = self.accounts();
        let bucket = Signer::of(&request).bucket(&mut accounts, &request.input.bucket)?;
        let (page, next_marker) = listing::page(bucket, &request.input.into())?;
        Ok(S3Response::new(ListObjectsOutput {
            name: page.name,
            prefix: page.prefix,
            delimiter: page.delimiter,
            marker: page.start_after,
            encoding_type: page.encoding_type,
            max_keys: page.max_keys,
            is_truncated: page.is_truncated,
            contents: page.contents,
            common_prefixes: page.common_prefixes,
            next_marker,
            request_charged: None,
        }))
    }

    async fn head_bucket(&self, request: S3Request<HeadBucketInput>) -> Answer<HeadBucketOutput> {
        Signer::of(&request).bucket(&mut self.accounts(), &request.input.bucket)?;
        Ok(S3Response::new(HeadBucketOutput::default()))
    }

    async fn create_bucket(&self, _: S3Request<CreateBucketInput>) -> Answer<CreateBucketOutput> {
        Err(s3_error!(AccessDenied, "A key cannot create buckets"))
    }

    async fn delete_bucket(&self, _: S3Request<DeleteBucketInput>) -> Answer<DeleteBucketOutput> {
        Err(s3_error!(AccessDenied, "A key cannot delete buckets"))
    }
}

/// Whether an upload has a CRC checksum, or announces one for its trailer.
fn has_crc(headers: &HeaderMap) -> bool {
    headers.iter().any(|(name, value)| match name.as_str() {
        "x-amz-trailer" | "x-amz-sdk-checksum-algorithm" => value
            .to_str()
            .is_ok_and(|text| text.to_lowercase().contains("crc")),
        name => name.starts_with("x-amz-checksum-crc"),
    })
}

fn is_stored(name: &HeaderName, value: &HeaderValue) -> bool {
    match name.as_str() {
        "cache-control" | "content-disposition" => true,
        "content-encoding" => value != "aws-chunked",
        name => name.starts_with("x-amz-meta-"),
    }
}

/// A version of a file, and the headers that describe it.
fn find(bucket: &Bucket, key: &str, version: Option<&str>) -> S3Result<(File, HeaderMap)> {
    let file = (bucket.version(key, version.unwrap_or_default()))
        .ok_or_else(|| s3_error!(NoSuchKey, "The file does not exist"))?;
    let modified = system_time(file.content.last_modified);
    let version = version
        .map(str::to_owned)
        .or_else(|| bucket.latest_version_id(key));
    let own = [
        ("content-type", file.content.content_type.clone()),
        ("etag", format!("\"{}\"", file.etag())),
        ("last-modified", httpdate::fmt_http_date(modified)),
        ("x-amz-version-id", version.unwrap_or_default()),
    ];
    let stored = (file.headers.iter()).map(|(name, value)| (name.as_str(), value.clone()));
    let headers = (own.into_iter().chain(stored))
        .filter_map(|(name, value)| {
            Some((
                name.parse::<HeaderName>().ok()?,
                HeaderValue::try_from(value).ok()?,
            ))
        })
        .collect();
    Ok((file, headers))
}

fn delete(
    bucket: &mut Bucket,
    key: &str,
    version: Option<&String>,
    now: jiff::Timestamp,
) -> DeletedObject {
    match version {
        Some(id) => bucket.remove_versions(key.to_owned(), std::slice::from_ref(id), now),
        None => bucket.set_current(key.to_owned(), None, now),
    }
    let marker = bucket.latest_version_id(key).filter(|_| version.is_none());
    DeletedObject {
        key: Some(key.to_owned()),
        version_id: version.cloned(),
        delete_marker: marker.is_some().then_some(true),
        delete_marker_version_id: marker,
    }
}
