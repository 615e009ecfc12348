//! Turns the generated client's results into answers and errors. No message quotes a body that
//! failed to decode, since it may hold a secret.

use bytes::Bytes;
use futures::TryStreamExt;
use http::header::CONTENT_TYPE;
use progenitor_client::{ByteStream, Error, ResponseValue};

use super::ApiError;
use crate::transport::{Failure, FailureKind};

const MAX_DEPTH: usize = 128;

/// Decoded, each costs far more memory than its bytes, so the size limit alone is no bound.
const MAX_CONTAINERS: usize = 200_000;
const MAX_VALUES: usize = 2_000_000;

type Answer<T> = Result<ResponseValue<T>, Error>;

pub async fn json<T>(answer: Answer<T>) -> Result<T, ApiError> {
    Ok(success(answer).await?.into_inner())
}

pub async fn text(answer: Answer<ByteStream>) -> Result<String, ApiError> {
    let answer = success(answer).await?;
    let media_type = answer.headers().get(CONTENT_TYPE);
    let claims_html =
        media_type.is_some_and(|media_type| media_type.as_bytes().starts_with(b"text/html"));
    let chunks: Vec<Bytes> = answer
        .into_inner()
        .into_inner()
        .try_collect()
        .await
        .map_err(broke_off)?;
    match String::from_utf8(chunks.concat()) {
        Ok(text) if claims_html && text.trim_start().starts_with('<') => {
            Err(ApiError::malformed("is a web page"))
        }
        Ok(text) => Ok(text),
        Err(_) => Err(ApiError::malformed("is not text")),
    }
}

fn broke_off(_: reqwest::Error) -> ApiError {
    ApiError::malformed("broke off")
}

async fn success<T>(answer: Answer<T>) -> Result<ResponseValue<T>, ApiError> {
    match answer {
        Ok(answer) => Ok(answer),
        Err(error) => Err(failure(error).await),
    }
}

async fn failure(error: Error) -> ApiError {
    match error {
        Error::UnexpectedResponse(response) => {
            if let Some(failure) = Failure::of(&response) {
                return failure.clone().into();
            }
            let status = response.status();
            response
                .bytes()
                .await
                .map_or_else(broke_off, |body| ApiError::from_answer(status, &body))
        }
        Error::InvalidResponsePayload(body, _) if body.is_empty() => {
            ApiError::malformed("is empty")
        }
        Error::InvalidResponsePayload(_, cause) => {
            let what = if cause.is_data() {
                "does not have the documented form"
            } else {
                "is not valid JSON"
            };
            ApiError::malformed(format!(
                "{what} (line {}, column {})",
                cause.line(),
                cause.column()
            ))
        }
        Error::InvalidRequest(_) | Error::CommunicationError(_) => {
            ApiError::invalid("The request could not be built; check `api_url`.")
        }
        _ => ApiError::malformed("could not be read"),
    }
}

/// Replaces JSON that would exhaust the stack or the memory when decoded. A refusal of any
/// operation may be JSON. The transport limits the size of every answer.
pub async fn bounded(
    mut response: reqwest::Response,
    expects_json: bool,
) -> reqwest::Result<reqwest::Response> {
    if Failure::of(&response).is_some() || response.status().is_success() && !expects_json {
        return Ok(response);
    }
    let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
    let body = response.bytes().await?;
    if let Some(excess) = excess(crate::text::decode(&body).as_bytes()) {
        let failure = Failure {
            kind: FailureKind::TooLarge,
            message: ApiError::malformed(excess).to_string(),
        };
        return Ok(failure.into_response());
    }
    let mut rebuilt = http::Response::new(body);
    (*rebuilt.status_mut(), *rebuilt.headers_mut()) = (status, headers);
    Ok(rebuilt.into())
}

fn excess(body: &[u8]) -> Option<String> {
    body.trim_ascii_start()
        .first()
        .filter(|first| b"[{".contains(first))?;
    let (mut depth, mut containers, mut values) = (0_usize, 0, 0);
    let (mut in_string, mut escaped) = (false, false);
    for byte in body {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => (depth, containers) = (depth + 1, containers + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Some(format!(
                "is nested too deeply, more than {MAX_DEPTH} levels"
            ));
        }
    }
    (containers > MAX_CONTAINERS || values > MAX_VALUES).then(|| {
        format!("is too large: it has more than {MAX_CONTAINERS} objects or {MAX_VALUES} values")
    })
}
