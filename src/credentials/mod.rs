//! Finds the API's URL and the token in the provider block, the environment and the CLI's files.

pub(crate) mod address;
mod environment;
mod profile;
mod storage;
mod token;

use std::cell::LazyCell;
use std::path::PathBuf;

use url::Url;

pub use environment::Environment;
use profile::{Profile, expand_home};
pub(crate) use storage::StorageAddress;
pub use token::{InvalidToken, Token};

use crate::{redact, text};

pub const DEFAULT_API_URL: &str = "https://cloider.com/api";

/// The provider block. An empty string counts as unset.
#[derive(Clone, Default)]
pub struct Arguments {
    pub api_url: Option<String>,
    pub token: Option<String>,
    pub token_file: Option<String>,
    pub profile: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Credentials {
    /// Without credentials or a trailing slash, so fit to show and to append a path to.
    pub api_url: String,
    pub token: Token,
    /// Completes "The token came from ...".
    pub token_source: String,
    /// Whether certificates go unchecked.
    pub insecure: bool,
    pub warnings: Vec<Notice>,
}

/// An error or a warning, with the argument of the provider block that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub summary: String,
    pub detail: String,
    pub argument: Option<&'static str>,
}

impl Notice {
    /// Scrubs the detail, because people put tokens where paths and names belong.
    fn new(summary: &str, detail: String, argument: Option<&'static str>) -> Self {
        Self {
            summary: summary.to_owned(),
            detail: redact::scrub(&detail),
            argument,
        }
    }

    fn no_token(detail: String, argument: Option<&'static str>) -> Self {
        Self::new("No Cloider API token", detail, argument)
    }
}

/// Where a setting came from.
#[derive(Clone)]
enum Source {
    Argument(&'static str),
    Variable(&'static str),
    Profile(String),
    Default,
}

impl Source {
    fn argument(&self) -> Option<&'static str> {
        match self {
            Self::Argument(name) => Some(name),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Argument(name) => format!("the `{name}` argument"),
            Self::Variable(name) => (*name).to_owned(),
            Self::Profile(name) => format!("the CLI profile {name:?}"),
            Self::Default => "the default".to_owned(),
        }
    }
}

enum TokenPlace {
    Text(String),
    File(PathBuf),
}

/// Reads the CLI's files only if the token or the URL is set nowhere else.
pub fn resolve(arguments: &Arguments, environment: &Environment) -> Result<Credentials, Notice> {
    let profile = LazyCell::new(|| Profile::select(arguments, environment));
    let profile = || profile.as_ref().map_err(Notice::clone);

    let (place, token_from) = match explicit_token(arguments, environment) {
        Some(found) => found,
        None => profile_token(profile()?)?,
    };
    let (token, token_source) = load_token(place, &token_from, environment)?;
    let (url, url_from) = match explicit_url(arguments, environment) {
        Some(found) => found,
        None => profile_url(profile()?),
    };
    let url = address::parse(&url).map_err(|problem| {
        let detail = format!(
            "The API URL from {} {problem}. Write it like {DEFAULT_API_URL}.",
            url_from.describe()
        );
        Notice::new("Invalid api_url", detail, url_from.argument())
    })?;
    let insecure = environment.text("CLOIDER_INSECURE").as_deref() == Some("1");
    let warnings = [
        overridden_profile(arguments, &token_from),
        borrowed_url(&url, &url_from, &token_from),
        unprotected_token(&url, &url_from, insecure),
        ignored_password(&url, &url_from),
    ];
    Ok(Credentials {
        api_url: address::base(&url),
        token,
        token_source,
        insecure,
        warnings: warnings.into_iter().flatten().collect(),
    })
}

fn given(value: &Option<String>) -> Option<String> {
    let value = text::bare(value.as_deref()?);
    (!value.is_empty()).then_some(value)
}

/// A token of only spaces counts as set: the next source could belong to another account.
fn explicit_token(
    arguments: &Arguments,
    environment: &Environment,
) -> Option<(TokenPlace, Source)> {
    use {Source::*, TokenPlace::*};
    let set = |value: &Option<String>| value.clone().filter(|value| !value.is_empty());
    let file = |path: PathBuf| {
        File(
            path.to_str()
                .map_or(path.clone(), |path| text::bare(path).into()),
        )
    };
    [
        (set(&arguments.token).map(Text), Argument("token")),
        (
            set(&arguments.token_file).map(PathBuf::from).map(file),
            Argument("token_file"),
        ),
        (
            environment.text("CLOIDER_TOKEN").map(Text),
            Variable("CLOIDER_TOKEN"),
        ),
        (
            environment.path("CLOIDER_TOKEN_FILE").map(file),
            Variable("CLOIDER_TOKEN_FILE"),
        ),
    ]
    .into_iter()
    .find_map(|(place, source)| Some((place?, source)))
}

fn profile_token(profile: &Profile) -> Result<(TokenPlace, Source), Notice> {
    let source = Source::Profile(profile.name.clone());
    let why = match (&profile.token_file, &profile.login_file) {
        (None, None) => "there is no home directory to look in".to_owned(),
        (None, Some(path)) if path.try_exists().is_ok_and(|exists| !exists) => {
            format!("{} does not exist", path.display())
        }
        (Some(path), _) | (None, Some(path)) => {
            return Ok((TokenPlace::File(path.clone()), source));
        }
    };
    let login = match profile.name.as_str() {
        "default" => "cloider login".to_owned(),
        name => format!("cloider login --profile {name}"),
    };
    let detail = format!(
        "There is no API token for {}: {why}. Set `token` or `token_file` in the provider block, \
         set CLOIDER_TOKEN or CLOIDER_TOKEN_FILE, or run `{login}`.",
        source.describe()
    );
    Err(Notice::no_token(detail, None))
}

fn load_token(
    place: TokenPlace,
    source: &Source,
    environment: &Environment,
) -> Result<(Token, String), Notice> {
    let fail = |detail| Notice::no_token(detail, source.argument());
    let (text, origin) = match place {
        TokenPlace::Text(text) => (text, source.describe()),
        TokenPlace::File(path) => {
            let path = expand_home(path, environment);
            let origin = format!("{} (named by {})", path.display(), source.describe());
            let text = text::read(&path).map_err(|error| {
                fail(format!("The provider can't read the token from {origin}: {error}. Check the path and the file."))
            })?;
            (text, origin)
        }
    };
    match Token::new(&text) {
        Ok(token) => Ok((token, origin)),
        Err(problem) => Err(fail(format!(
            "The token from {origin} {problem}. Put the token there on its own, on one line."
        ))),
    }
}

fn explicit_url(arguments: &Arguments, environment: &Environment) -> Option<(String, Source)> {
    let variable = || given(&environment.text("CLOIDER_API_URL"));
    given(&arguments.api_url)
        .map(|url| (url, Source::Argument("api_url")))
        .or_else(|| Some((variable()?, Source::Variable("CLOIDER_API_URL"))))
}

fn profile_url(profile: &Profile) -> (String, Source) {
    match &profile.api_url {
        Some(url) => (url.clone(), Source::Profile(profile.name.clone())),
        None => (DEFAULT_API_URL.to_owned(), Source::Default),
    }
}

fn overridden_profile(arguments: &Arguments, token_from: &Source) -> Option<Notice> {
    let (Some(profile), Source::Variable(variable)) = (given(&arguments.profile), token_from)
    else {
        return None;
    };
    let detail = format!(
        "The provider block names the profile {profile:?}, but the token comes from {variable} and may \
         belong to another account. Unset {variable}, or set `token_file` in the block."
    );
    Some(Notice::new(
        "The environment overrides the profile's token",
        detail,
        Some("profile"),
    ))
}

fn borrowed_url(url: &Url, url_from: &Source, token_from: &Source) -> Option<Notice> {
    let url = address::base(url);
    // The CLI records the default URL in every profile, and that one surprises nobody.
    let borrowed = matches!(url_from, Source::Profile(_))
        && !matches!(token_from, Source::Profile(_))
        && url != DEFAULT_API_URL;
    borrowed.then(|| {
        let detail = format!(
            "The token from {} is sent to {url}, the URL of {}. Set `api_url` or CLOIDER_API_URL to choose where it goes.",
            token_from.describe(),
            url_from.describe()
        );
        Notice::new("The API URL comes from a CLI profile", detail, None)
    })
}

fn unprotected_token(url: &Url, url_from: &Source, insecure: bool) -> Option<Notice> {
    let shown = address::base(url);
    let (detail, argument) = match url.scheme() {
        _ if address::is_loopback(url) => return None,
        "http" => (
            format!(
                "{shown} is not encrypted, so others on the network can read the token. Use an https URL."
            ),
            url_from.argument(),
        ),
        _ if insecure => (
            format!(
                "CLOIDER_INSECURE is 1, so the certificate of {shown} is not checked. Unset it and trust the server's CA instead."
            ),
            None,
        ),
        _ => return None,
    };
    Some(Notice::new(
        "The API token travels unprotected",
        detail,
        argument,
    ))
}

fn ignored_password(url: &Url, url_from: &Source) -> Option<Notice> {
    (!url.username().is_empty() || url.password().is_some()).then(|| {
        let detail = format!(
            "The URL from {} holds a user name or password. Only the token is sent: remove them.",
            url_from.describe()
        );
        Notice::new(
            "Credentials in the API URL are ignored",
            detail,
            url_from.argument(),
        )
    })
}

#[cfg(test)]
mod tests;
