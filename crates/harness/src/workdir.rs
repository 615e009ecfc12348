//! A temporary place to run a CLI, cut off from the user's home, settings and account.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use cloider_sandbox::Server;
use serde_json::json;
use tempfile::TempDir;

use crate::{Plugin, REGISTRY_HOSTS};

/// All that programs get of the real environment.
const INHERITED: [&str; 4] = ["PATH", "SystemRoot", "SSL_CERT_FILE", "SSL_CERT_DIR"];

pub struct Workdir {
    root: TempDir,
    env: BTreeMap<String, OsString>,
}

impl Workdir {
    /// As [`new`](Self::new), with the provider pointed at a sandbox's API and its storage.
    pub fn on(server: &Server, token: &str) -> Result<Self> {
        let mut this = Self::new(&server.api_url(), token)?;
        this.set("CLOIDER_S3_ENDPOINT", server.s3_endpoint());
        Ok(this)
    }

    /// An empty configuration folder and an empty home, with the provider pointed at an API.
    pub fn new(api_url: &str, token: &str) -> Result<Self> {
        let root = tempfile::Builder::new().prefix("cloider").tempdir()?;
        let mut this = Self {
            root,
            env: BTreeMap::new(),
        };
        let (home, temp) = (this.home(), this.scratch());
        for dir in [&home, &temp, &this.dir()] {
            fs::create_dir(dir)?;
        }
        for name in INHERITED {
            if let Some(value) = env::var_os(name) {
                this.set(name, value);
            }
        }
        for name in ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"] {
            this.set(name, &home);
        }
        for name in ["TMPDIR", "TMP", "TEMP"] {
            this.set(name, &temp);
        }
        for (name, value) in [
            ("CHECKPOINT_DISABLE", "1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("TF_INPUT", "0"),
            ("TF_IN_AUTOMATION", "1"),
            ("CLOIDER_API_URL", api_url),
            ("CLOIDER_TOKEN", token),
        ] {
            this.set(name, value);
        }
        Ok(this)
    }

    /// The folder of the configuration, where commands run.
    pub fn dir(&self) -> PathBuf {
        self.root.path().join("work")
    }

    /// The home of every command, and so the parent of its cache folder.
    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// For files that belong in neither the configuration nor the home.
    pub fn scratch(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.insert(name.into(), value.as_ref().into());
    }

    pub fn unset(&mut self, name: &str) {
        self.env.remove(name);
    }

    /// Makes `init` install these providers, and ask no registry for any other.
    pub fn mirror(&mut self, plugins: &[Plugin]) -> Result<()> {
        self.configure_cli(plugins, false)
    }

    /// As [`mirror`](Self::mirror), but commands need no `init` and do not hash the binaries.
    pub fn dev_overrides(&mut self, plugins: &[Plugin]) -> Result<()> {
        self.configure_cli(plugins, true)
    }

    fn configure_cli(&mut self, plugins: &[Plugin], overridden: bool) -> Result<()> {
        let mirror = self.root.path().join("mirror");
        fs::create_dir(&mirror)?;
        let mut overrides = String::new();
        for plugin in plugins {
            for host in REGISTRY_HOSTS {
                let dir = plugin.link_into(&mirror, host)?;
                if overridden {
                    overrides += &format!("    \"{host}/{}\" = {}\n", plugin.source, json!(dir));
                }
            }
        }
        let mirror = json!(mirror);
        let settings = format!(
            "provider_installation {{\n  dev_overrides {{\n{overrides}  }}\n  \
             filesystem_mirror {{\n    path = {mirror}\n  }}\n}}\n"
        );
        let file = self.root.path().join("cli.tfrc");
        fs::write(&file, settings)?;
        self.set("TF_CLI_CONFIG_FILE", file);
        Ok(())
    }

    /// A command that runs here and sees only this environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.dir()).env_clear().envs(&self.env);
        command
    }
}
