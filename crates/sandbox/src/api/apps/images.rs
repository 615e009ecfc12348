//! Apps that run a container image.
//!
//! No registry is asked. Every image and tag exists, apart from a few names that stand for failures.

use serde::Deserialize;
use serde_json::json;

use super::staging::{self, Staged};
use super::{App, DEPLOYING, Source, app, builds, change};
use crate::account::Account;
use crate::api::Call;
use crate::api::names::consists_of;
use crate::ids::fingerprint;
use crate::reply::{Outcome, ok, refuse_if, reject_if};
use crate::status::live;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Pull {
    image: String,
    tag: String,
    username: String,
    password: Option<String>,
}

impl Account {
    pub fn image_digest(&self, image: &str, tag: &str) -> String {
        let pushed = live(&self.projects).find_map(|project| {
            let repository = image.strip_prefix(&project.shown.url)?.strip_prefix('/')?;
            project.artifacts.iter().find(|artifact| {
                artifact.repository == repository && artifact.tags.iter().any(|own| own == tag)
            })
        });
        let name = format!("{image}:{tag}");
        let known = pushed
            .map(|artifact| &artifact.digest)
            .or_else(|| self.moved_tags.get(&name));
        known
            .cloned()
            .unwrap_or_else(|| format!("sha256:{}", fingerprint(&name)))
    }

    pub(super) fn image_reference(&self, image: &str, tag: &str) -> String {
        format!("{image}@{}", self.image_digest(image, tag))
    }
}

impl Pull {
    /// The app's image under `tag`, or under its own if that is empty.
    pub(super) fn of(app: &App, tag: String) -> Outcome<Self> {
        let source = app.shown.source.clone();
        let pull = Self {
            image: source.image,
            tag: if tag.is_empty() {
                source.image_tag
            } else {
                tag
            },
            username: source.image_username,
            password: Some(app.registry_password.clone()),
        };
        pull.checked()
    }

    /// Settles the tag, and fails as the image's registry would.
    fn checked(mut self) -> Outcome<Self> {
        reject_if(
            self.image.trim().is_empty(),
            "image",
            "Enter the image to deploy.",
        )?;
        reject_if(
            self.image.contains('@'),
            "image",
            "Enter the image with a tag, not a digest.",
        )?;
        let (image, inner) = self
            .image
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'))
            .unwrap_or((&self.image, "latest"));
        if self.tag.is_empty() {
            self.tag = inner.to_owned();
        }
        self.image = image.to_owned();

        let Self {
            image,
            tag,
            username,
            password,
        } = &self;
        let password = password.as_deref().unwrap_or_default();
        reject_if(
            username.is_empty() && !password.is_empty(),
            "username",
            "Enter the username this token belongs to.",
        )?;
        reject_if(
            !username.is_empty() && password.is_empty(),
            "password",
            "Enter the token or password for this login.",
        )?;
        let host = image.split(['/', ':']).next().unwrap_or_default();
        let local = host == "localhost"
            || host
                .parse::<std::net::Ipv4Addr>()
                .is_ok_and(|ip| ip.is_private() || ip.is_loopback());
        reject_if(
            local,
            "image",
            "This registry is not on a public address, apps can only pull from public registries.",
        )?;
        reject_if(
            password == "wrong",
            "password",
            format!(
                "The registry refused this login, check the username and the token, and that it can pull {image}."
            ),
        )?;
        let hidden = image
            .split('/')
            .any(|part| part == "missing" || (part == "private" && username.is_empty()));
        reject_if(
            hidden || !consists_of(image, "._-/:"),
            "image",
            format!(
                "{image} does not exist or is private. If it is private, add a login for its registry."
            ),
        )?;
        reject_if(
            tag == "missing" || tag.is_empty() || !consists_of(tag, "._-"),
            "tag",
            format!("{image} has no tag {tag}."),
        )?;
        Ok(self)
    }

    fn source(&self) -> Source {
        Source {
            image: self.image.clone(),
            image_tag: self.tag.clone(),
            image_username: self.username.clone(),
            ..Source::default()
        }
    }

    pub(super) fn is_running(&self, call: &Call, app: &App) -> bool {
        app.shown
            .image_ref
            .ends_with(&call.account.image_digest(&self.image, &self.tag))
    }

    pub(super) fn store(self, app: &mut App) {
        app.shown.source = self.source();
        app.registry_password = self.password.unwrap_or_default();
    }
}

pub fn stage(call: &mut Call) -> Outcome {
    let pull = call.body::<Pull>()?.checked()?;
    let digest = call.account.image_digest(&pull.image, &pull.tag);
    let details = json!({
        "app_name": suggested_name(&pull.image),
        "port": 0,
        "image": { "image": pull.image, "tag": pull.tag, "digest": digest, "username": pull.username },
    });
    let token = call.stage(Staged {
        source: pull.source(),
        password: pull.password.unwrap_or_default(),
        details,
        ..Staged::default()
    });
    let mut body = staging::view(call, &token)?;
    body["token"] = json!(token);
    ok(body)
}

fn suggested_name(image: &str) -> String {
    let letters: String = image
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .chars()
        .filter(char::is_ascii_lowercase)
        .take(50)
        .collect();
    if letters.len() < 2 {
        "app".to_owned()
    } else {
        letters
    }
}

pub(super) fn image_app<'a>(call: &'a Call) -> Outcome<&'a App> {
    let app = app(call)?;
    refuse_if(
        !app.shown.source.is_image(),
        "This app was not created from an image.",
    )?;
    Ok(app)
}

/// The new tag stays stored even if its build fails.
pub fn set(call: &mut Call) -> Outcome {
    let app = image_app(call)?;
    let mut pull: Pull = call.body()?;
    if pull.username == app.shown.source.image_username {
        pull.password
            .get_or_insert_with(|| app.registry_password.clone());
    }
    let pull = pull.checked()?;
    let unchanged = pull.is_running(call, app) && !app.is_building();
    if !unchanged {
        app.check_deployable(DEPLOYING)?;
    }
    pull.store(change(call)?);
    ok(if unchanged {
        json!({ "applied": "none" })
    } else {
        json!({ "applied": "build", "build": builds::deploy(call)? })
    })
}

pub fn deploy(call: &mut Call) -> Outcome {
    let app = image_app(call)?;
    app.check_deployable(DEPLOYING)?;
    let pull = Pull::of(app, call.field("tag")?)?;
    refuse_if(
        pull.is_running(call, app),
        format!(
            "The app is already running the image {}:{} points at. Push a new image to the tag, or deploy another tag.",
            pull.image, pull.tag
        ),
    )?;
    pull.store(change(call)?);
    ok(builds::deploy(call)?)
}
