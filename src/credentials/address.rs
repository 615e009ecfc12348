//! The API's URL.

use url::{Host, Url};

/// The error completes a sentence. It never quotes `text`, where a password may hide.
pub(super) fn parse(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| format!("is not an http or https URL ({error})"))?;
    if !matches!(url.scheme(), "http" | "https") {
        Err("is not an http or https URL".to_owned())
    } else if url.query().is_some() || url.fragment().is_some() || url.path().contains('@') {
        Err("has a `?`, `#` or `@` after the host name".to_owned())
    } else {
        Ok(url)
    }
}

/// `url` without credentials, query and trailing slashes.
pub(crate) fn base(url: &Url) -> String {
    format!(
        "{}{}",
        url.origin().ascii_serialization(),
        url.path().trim_end_matches('/')
    )
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}
