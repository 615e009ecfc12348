//! Where the token goes.

use cloider_sandbox::Fault;
use harness::Project;
use serde_json::json;

use super::{provider, write_cli_file};
use crate::e2e::support::*;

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
fn plain_http_on_loopback_gets_no_warning_and_no_proxy() {
    let (project, proxy) = (project(), project());
    project
        .env("HTTP_PROXY", as_proxy(&proxy))
        .env("CLOIDER_INSECURE", "1");
    project.write(cluster(&[]));
    project.plan().never_says("Warning");
    assert_eq!(project.sandbox().count("whoami"), 1);
    assert_eq!(proxy.sandbox().count("whoami"), 0);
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
