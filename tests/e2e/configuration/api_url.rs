//! Where the token goes.

use cloider_sandbox::Fault;
use harness::Project;
use serde_json::json;

use super::{provider, write_cli_file};
use crate::e2e::lifecycle::support::*;

fn as_proxy(project: &Project) -> String {
    project.api_url().replace("/api", "")
}

#[test]
fn a_token_that_goes_to_a_profiles_url_is_warned_of() {
    let project = project();
    let config = json!({ "profiles": { "default": { "api_url": project.api_url() } } });
    write_cli_file(&project, "config.json", config.to_string());
    // Should the profile be ignored, the proxy keeps the request away from the default URL.
    project
        .env_remove("CLOIDER_API_URL")
        .env("HTTPS_PROXY", as_proxy(&project));
    let plan = project.write(cluster(&[])).plan();
    plan.says("The API URL comes from a CLI profile")
        .says(&project.api_url());
}

#[test]
fn plain_http_beyond_loopback_is_warned_of_and_goes_through_the_proxy() {
    let (project, proxy) = (project(), project());
    // This address leads to the project's own sandbox, but does not count as loopback.
    project.env(
        "CLOIDER_API_URL",
        project.api_url().replace("127.0.0.1", "0.0.0.0"),
    );
    project.env("HTTP_PROXY", as_proxy(&proxy));
    project
        .write(cluster(&[]))
        .plan()
        .says("The API token travels unprotected");
    assert_eq!(
        (
            project.sandbox().count("whoami"),
            proxy.sandbox().count("whoami")
        ),
        (0, 1)
    );

    project
        .env("CLOIDER_API_URL", project.api_url())
        .env("CLOIDER_INSECURE", "1");
    project.plan().never_says("Warning");
    assert_eq!(project.sandbox().count("whoami"), 1);
}

#[test]
fn a_password_in_the_url_is_never_shown() {
    let project = project();
    let url = project.api_url().replace("://", "://me:open-sesame@");
    project.file("url.txt", &url).env("TF_LOG", "TRACE");
    project.inject(
        Fault::redirect(302, &format!("{url}/whoami"))
            .on("whoami")
            .always(),
    );
    let output = project.refuses(provider(&[r#"api_url = file("url.txt")"#]));
    output
        .says("Credentials in the API URL are ignored")
        .says("too many redirects")
        .never_says("open-sesame");
}
