//! Which bucket key may do what.

use s3s::auth::{Credentials, S3Auth, SecretKey};
use s3s::region::Region;
use s3s::{S3Request, S3Result, s3_error};

use super::Storage;
use crate::account::Account;
use crate::api::buckets::keys::BucketKey;
use crate::api::buckets::{Bucket, REGION};
use crate::status::{Resource, Status};

#[async_trait::async_trait]
impl S3Auth for Storage {
    async fn get_secret_key(&self, access_key: &str) -> S3Result<SecretKey> {
        let accounts = self.accounts();
        let mut keys = accounts
            .iter()
            .flat_map(|account| working(account, access_key));
        let key = keys
            .next()
            .ok_or_else(|| s3_error!(InvalidAccessKeyId, "The access key does not exist"))?;
        Ok(key.secret_key.as_str().into())
    }
}

/// There are several when the sandbox hands out the same credentials with every key.
fn working<'a>(account: &'a Account, access_key: &'a str) -> impl Iterator<Item = &'a BucketKey> {
    account.bucket_keys.iter().filter(move |key| {
        key.shown.access_key == access_key
            && key.shown.status == Status::Ready
            && !key.secret_key.is_empty()
    })
}

/// Who signed a request, and what for.
pub struct Signer<'a> {
    credentials: Option<&'a Credentials>,
    region: Option<&'a Region>,
    writes: bool,
}

impl<'a> Signer<'a> {
    pub fn of<T>(request: &'a S3Request<T>) -> Self {
        Self {
            credentials: request.credentials.as_ref(),
            region: request.region.as_ref(),
            writes: !request.method.is_safe(),
        }
    }

    /// The bucket of this name, if the signer's key reaches it.
    pub fn bucket<'b>(
        &self,
        accounts: &'b mut [Account; 2],
        name: &str,
    ) -> S3Result<&'b mut Bucket> {
        if self.region.map(Region::as_str) != Some(REGION) {
            return Err(s3_error!(
                AuthorizationHeaderMalformed,
                "The region is wrong; expecting '{}'",
                REGION
            ));
        }
        let is_named = |bucket: &Bucket| {
            bucket.shown.bucket_name == name && bucket.shown.status == Status::Ready
        };
        let (index, account) = accounts
            .iter_mut()
            .find_map(|account| Some((account.buckets.iter().position(is_named)?, account)))
            .ok_or_else(|| s3_error!(NoSuchBucket, "The bucket does not exist"))?;
        let access_key = self.credentials.map_or("", |given| &given.access_key);
        let id = account.buckets[index].id();
        if working(account, access_key).any(|key| key.shown.scope.permits(id, self.writes)) {
            Ok(&mut account.buckets[index])
        } else {
            Err(s3_error!(AccessDenied, "Access Denied"))
        }
    }
}
