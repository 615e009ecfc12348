//! Where S3 requests go.

use url::Url;

use super::{Environment, address};

const VARIABLE: &str = "CLOIDER_S3_ENDPOINT";

#[derive(Default)]
pub struct StorageAddress {
    /// Takes the place of what the API shows.
    preferred: Option<String>,
    /// The API is a local stand-in, whose buckets name hosts of the real service.
    is_api_local: bool,
}

impl StorageAddress {
    pub fn new(environment: &Environment, api_url: &str) -> Self {
        Self {
            preferred: environment.text(VARIABLE),
            is_api_local: Url::parse(api_url).is_ok_and(|url| address::is_loopback(&url)),
        }
    }

    /// The endpoint for a bucket that shows this one, or the reason why there is none.
    pub fn endpoint(&self, shown: &str) -> Result<Url, String> {
        if let Some(preferred) = &self.preferred {
            return address::parse(&crate::text::bare(preferred))
                .map_err(|fault| format!("{VARIABLE} {fault}. Correct it or unset it."));
        }
        let url = address::parse(shown).map_err(|fault| {
            format!(
                "The storage endpoint that the API shows {fault}. Set {VARIABLE} to the right one."
            )
        })?;
        if self.is_api_local && !address::is_loopback(&url) {
            return Err(format!(
                "The API is on this machine, but the storage at {} is not, so nothing was sent there. \
                 Set {VARIABLE} to the storage to use; the sandbox prints its own.",
                address::base(&url)
            ));
        }
        Ok(url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_api_never_leads_to_remote_storage_unless_the_user_names_it() {
        let (local, remote) = ("http://127.0.0.1:1/", "https://s3.example/");
        for (api, preferred, shown, expected) in [
            ("https://api.example", "", remote, Ok(remote)),
            ("https://api.example", local, remote, Ok(local)),
            ("http://localhost:2", "", local, Ok(local)),
            ("http://localhost:2", remote, local, Ok(remote)),
            ("http://localhost:2", "", remote, Err("on this machine")),
            ("http://[::1]:2", "", remote, Err("on this machine")),
            (
                local,
                "",
                "http://localhost.example",
                Err("on this machine"),
            ),
            (
                local,
                "s3.example",
                local,
                Err("CLOIDER_S3_ENDPOINT is not"),
            ),
            (local, "", "", Err("that the API shows is not")),
        ] {
            let environment = Environment::default().with(VARIABLE, preferred);
            match (
                StorageAddress::new(&environment, api).endpoint(shown),
                expected,
            ) {
                (Ok(url), Ok(expected)) => assert_eq!(url.as_str(), expected),
                (Err(said), Err(part)) => assert!(said.contains(part), "{said}"),
                (found, _) => panic!("{api} {preferred} {shown}: {found:?}"),
            }
        }
    }
}
