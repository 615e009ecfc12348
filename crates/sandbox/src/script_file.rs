//! The file of `--script`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use cloider_sandbox::{Sandbox, Script, parse_duration};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    exec: Vec<Entry>,
    runs: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    matching: String,
    always: bool,
    stdout: String,
    stderr: String,
    takes: Option<String>,
    exit_code: Option<i64>,
    error: Option<String>,
    dropped: bool,
}

impl Entry {
    fn script(self) -> Result<Script> {
        let mut script = match (self.exit_code, self.error, self.dropped) {
            (code, None, false) => Script::exit(code.unwrap_or_default()),
            (None, Some(message), false) => Script::error(&message),
            (None, None, true) => Script::dropped(),
            _ => bail!("give an entry only one of `exit_code`, `error` and `dropped`"),
        };
        if let Some(time) = self.takes {
            script = script.taking(parse_duration(&time).map_err(|cause| anyhow!(cause))?);
        }
        if self.always {
            script = script.always();
        }
        Ok(script
            .matching(&self.matching)
            .stdout(self.stdout)
            .stderr(self.stderr))
    }
}

pub fn load(path: &Path, sandbox: &Sandbox) -> Result<()> {
    let read = || -> Result<()> {
        let bytes = std::fs::read(path)?;
        let file: File = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)?;
        for entry in file.exec {
            sandbox.script_exec(entry.script()?);
        }
        for entry in file.runs {
            sandbox.script_run(entry.script()?);
        }
        Ok(())
    };
    read().with_context(|| format!("cannot use --script {}", path.display()))
}
