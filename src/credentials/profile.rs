//! The profiles of the Cloider CLI.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Arguments, Environment, Notice, given};
use crate::text;

const DEFAULT: &str = "default";

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
struct Config {
    current_profile: Option<String>,
    profiles: Option<HashMap<String, Option<Entry>>>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
struct Entry {
    api_url: Option<String>,
    token_file: Option<String>,
}

pub(super) struct Profile {
    pub name: String,
    pub api_url: Option<String>,
    /// The file that `config.json` names.
    pub token_file: Option<PathBuf>,
    /// The file that the CLI's login writes. Without a home directory there is none.
    pub login_file: Option<PathBuf>,
}

impl Profile {
    pub fn select(arguments: &Arguments, environment: &Environment) -> Result<Self, Notice> {
        let directory = environment
            .path("CLOIDER_CONFIG_DIR")
            .map(|directory| expand_home(directory, environment))
            .or_else(|| Some(environment.home()?.join(".cloider")));
        let config = match &directory {
            Some(directory) => read_config(&directory.join("config.json"))?,
            None => Config::default(),
        };
        let argument = given(&arguments.profile);
        let name = argument
            .clone()
            .or_else(|| given(&environment.text("CLOIDER_PROFILE")))
            .or_else(|| given(&config.current_profile))
            .unwrap_or_else(|| DEFAULT.to_owned());
        if !is_valid_name(&name) {
            return Err(Notice::no_token(
                format!(
                    "invalid profile name {name:?}: use up to 64 letters, digits, dots, underscores and hyphens."
                ),
                argument.map(|_| "profile"),
            ));
        }
        let entry = config
            .profiles
            .unwrap_or_default()
            .remove(&name)
            .flatten()
            .unwrap_or_default();
        Ok(Self {
            api_url: given(&entry.api_url),
            token_file: given(&entry.token_file).map(PathBuf::from),
            login_file: directory.map(|directory| match name.as_str() {
                DEFAULT => directory.join("token"),
                other => directory.join("tokens").join(other),
            }),
            name,
        })
    }
}

pub(super) fn expand_home(path: PathBuf, environment: &Environment) -> PathBuf {
    match (path.strip_prefix("~"), environment.home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= 64
        && !matches!(name, "." | "..")
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

fn read_config(path: &Path) -> Result<Config, Notice> {
    let fail = |problem: String| {
        let remedy =
            "Repair or delete it, or set both the token and the API URL so that it is not needed.";
        Notice::no_token(format!("{} {problem}. {remedy}", path.display()), None)
    };
    match text::read(path) {
        Ok(json) if json.trim().is_empty() => Ok(Config::default()),
        Ok(json) => {
            serde_json::from_str(&json).map_err(|error| fail(format!("is not valid json: {error}")))
        }
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Config::default())
        }
        Err(error) => Err(fail(format!("can't be read: {error}"))),
    }
}
