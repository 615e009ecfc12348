//! Installs from conda-forge, and keeps the installer's own files out of the user's home.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::Tool;

pub fn install(conda: &Path, tool: Tool, prefix: &Path, tools_dir: &Path) -> Result<()> {
    let (home, root) = (tools_dir.join(".home"), tools_dir.join(".conda"));
    fs::create_dir_all(&home)?;
    let mut command = Command::new(conda);
    command
        .args([
            "create",
            "--quiet",
            "--yes",
            "-c",
            "conda-forge",
            "--override-channels",
        ])
        .arg("--prefix")
        .arg(prefix)
        // A provider's package would bring a Terraform of its own.
        .args(tool.provider().map(|_| "--no-deps"))
        .arg(format!("{}={}", tool.package, tool.version))
        .envs(["HOME", "USERPROFILE", "XDG_CACHE_HOME"].map(|name| (name, &home)))
        .env("MAMBA_ROOT_PREFIX", &root)
        .env("CONDA_PKGS_DIRS", root.join("pkgs"));
    // The user's proxy and certificate settings still apply.
    let settings = env::home_dir().map(|home| home.join(".condarc"));
    if let Some(settings) = settings.filter(|f| f.is_file() && env::var_os("CONDARC").is_none()) {
        command.env("CONDARC", settings);
    }
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", conda.display()))?;
    ensure!(
        output.status.success(),
        "{} failed:\n{}{}",
        conda.display(),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
