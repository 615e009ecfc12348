//! Compares a running API with the OpenAPI document, by GET requests alone.

use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use contract::Contract;
use contract::conformance::{self, Answer, Report};
use reqwest::blocking::Client;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::redirect::Policy;
use url::{Host, Url};

/// At most 80 requests a minute, of the 100 that the API allows.
const PAUSE: Duration = Duration::from_millis(750);

#[derive(clap::Args)]
pub struct Args {
    /// The API's base URL, as in CLOIDER_API_URL. It has no default
    #[arg(long)]
    url: String,
}

pub fn run(args: &Args) -> Result<()> {
    let token = env::var("CLOIDER_TOKEN").unwrap_or_default();
    let report = check(&args.url, &token)?;
    println!("{report}");
    ensure!(
        report.failures == 0,
        "some requests failed; check the URL and the token"
    );
    ensure!(report.passed(), "the API differs from openapi/cloider.yaml");
    Ok(())
}

fn check(url: &str, token: &str) -> Result<Report> {
    let base = base_url(url)?;
    let client = client(&base, token.trim())?;
    Ok(conformance::run(Contract::bundled(), |path| {
        thread::sleep(pause(&base));
        let url = format!("{}{path}", base.as_str().trim_end_matches('/'));
        let response = client.get(url).send()?;
        let content_type = response.headers().get(CONTENT_TYPE);
        reqwest::Result::Ok(Answer {
            status: response.status().as_u16(),
            content_type: content_type
                .and_then(|value| value.to_str().ok())
                .map(String::from),
            body: response.bytes()?.into(),
        })
    }))
}

/// Errors do not quote the text, which may hold a password.
fn base_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).context("--url must be a whole URL, beginning with https://")?;
    ensure!(
        url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url)),
        "--url must use https unless it is on this machine, or the token would travel in the clear"
    );
    ensure!(
        url.username().is_empty() && url.password().or(url.query()).or(url.fragment()).is_none(),
        "--url must have no user, query or fragment; the token comes from CLOIDER_TOKEN"
    );
    Ok(url)
}

fn client(base: &Url, token: &str) -> Result<Client> {
    ensure!(!token.is_empty(), "set CLOIDER_TOKEN to an API token");
    let mut authorization = HeaderValue::from_str(&format!("Bearer {token}"))
        .context("CLOIDER_TOKEN holds a character that no token has")?;
    authorization.set_sensitive(true);
    let builder = Client::builder()
        .user_agent(concat!("cloider-conformance/", env!("CARGO_PKG_VERSION")))
        .default_headers([(AUTHORIZATION, authorization)].into_iter().collect())
        .redirect(Policy::none());
    Ok(if is_loopback(base) {
        builder.no_proxy()
    } else {
        builder
    }
    .build()?)
}

fn pause(base: &Url) -> Duration {
    if is_loopback(base) {
        Duration::ZERO
    } else {
        PAUSE
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

#[cfg(test)]
mod tests {
    use cloider_sandbox::{Config, Fault, Sandbox};
    use serde_json::json;

    use super::*;

    fn walk(sandbox: &Sandbox, token: &str) -> Result<Report> {
        check(&sandbox.spawn()?.api_url(), token)
    }

    #[test]
    fn the_sandbox_conforms_and_gets_only_reads() -> Result<()> {
        let sandbox = Sandbox::new(Config::default());
        let request = json!({"cluster_name": "staging", "cluster_version": "1.34"});
        let (status, cluster) = sandbox.call("POST", "/clusters", request);
        assert!(status < 300, "{cluster}");
        sandbox.clear_requests();
        let report = walk(&sandbox, &sandbox.token())?;
        assert!(report.passed(), "{report}");
        assert!(report.reached.contains("getClusterStatus"), "{report}");
        assert_eq!(sandbox.requests().len(), report.requests);
        assert!(
            sandbox
                .requests()
                .iter()
                .all(|exchange| exchange.method == "GET")
        );
        Ok(())
    }

    #[test]
    fn a_difference_is_reported_without_the_value() -> Result<()> {
        let sandbox = Sandbox::new(Config::default());
        sandbox.inject(Fault::json(200, r#""hunter2""#).on("listClusters"))?;
        let report = walk(&sandbox, &sandbox.token())?;
        assert!(!report.passed());
        let first = report.differences[0].to_string();
        assert!(first.contains("listClusters"), "{first}");
        assert!(!report.to_string().contains("hunter2"));
        Ok(())
    }

    #[test]
    fn a_redirect_is_not_followed() -> Result<()> {
        let [sandbox, elsewhere] = [(); 2].map(|()| Sandbox::new(Config::default()));
        let server = elsewhere.spawn()?;
        sandbox.inject(Fault::redirect(307, &server.api_url()).on_any().always())?;
        assert!(!walk(&sandbox, &sandbox.token())?.passed());
        assert_eq!(elsewhere.connections(), 0);
        Ok(())
    }

    #[test]
    fn a_wrong_or_missing_token_does_not_pass() -> Result<()> {
        let sandbox = Sandbox::new(Config::default());
        assert!(walk(&sandbox, "wrong")?.failures > 0);
        assert!(
            walk(&sandbox, " \n")
                .unwrap_err()
                .to_string()
                .contains("CLOIDER_TOKEN")
        );
        Ok(())
    }

    #[test]
    fn only_loopback_goes_unpaced_or_unencrypted() -> Result<()> {
        for local in [
            "http://127.0.0.1:1/api",
            "http://[::1]/api",
            "http://localhost/",
        ] {
            assert_eq!(pause(&base_url(local)?), Duration::ZERO);
        }
        assert!(pause(&base_url("https://localhost.invalid/api")?) * 100 > Duration::from_secs(60));
        for bad in [
            "",
            "api.invalid",
            "http://api.invalid",
            "https://a:b@api.invalid",
        ] {
            assert!(base_url(bad).is_err(), "{bad}");
        }
        Ok(())
    }
}
