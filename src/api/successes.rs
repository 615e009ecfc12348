//! The successes that an operation has beside the one that progenitor's client is made for.

use progenitor_client::{ByteStream, Error, ResponseValue};
use serde::de::DeserializeOwned;

type Answer<T> = Result<ResponseValue<T>, Error>;

/// An answer with one of the `decoded` statuses has the usual form, and one of the `empty` does not.
pub async fn json<T: DeserializeOwned + Default>(
    answer: Answer<T>,
    decoded: &[&str],
    empty: &[&str],
) -> Answer<T> {
    match answer {
        Err(Error::UnexpectedResponse(response)) if has(&response, decoded) => {
            ResponseValue::from_response(response).await
        }
        Err(Error::UnexpectedResponse(response)) if has(&response, empty) => {
            let (status, headers) = (response.status(), response.headers().clone());
            Ok(ResponseValue::new(T::default(), status, headers))
        }
        other => other,
    }
}

pub async fn text(
    answer: Answer<ByteStream>,
    decoded: &[&str],
    empty: &[&str],
) -> Answer<ByteStream> {
    match answer {
        Err(Error::UnexpectedResponse(response))
            if has(&response, decoded) || has(&response, empty) =>
        {
            Ok(ResponseValue::stream(response))
        }
        other => other,
    }
}

fn has(response: &reqwest::Response, statuses: &[&str]) -> bool {
    let status = response.status();
    (statuses.iter()).any(|one| *one == status.as_str() || *one == "2XX" && status.is_success())
}
