//! Installs OpenTofu from its own release files.

use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::blocking::Client;
use zip::ZipArchive;

use super::Tool;
use crate::{Platform, sha256};

pub fn install(base_url: &str, tool: Tool, prefix: &Path) -> Result<()> {
    let Tool {
        program, version, ..
    } = tool;
    let client = Client::builder()
        .timeout(Duration::from_secs(600))
        .build()?;
    let download = |file: &str| {
        let url = format!("{base_url}/v{version}/{file}");
        let body = client
            .get(&url)
            .send()
            .and_then(|answer| answer.error_for_status()?.bytes());
        body.with_context(|| {
            format!("cannot download {url}; put terraform or tofu on PATH instead")
        })
    };

    let name = format!("{program}_{version}_{}.zip", Platform::host()?);
    let sums = download(&format!("{program}_{version}_SHA256SUMS"))?;
    let sums = String::from_utf8_lossy(&sums);
    let (expected, _) = (sums.lines())
        .filter_map(|line| line.split_once(' '))
        .find(|(_, file)| file.trim() == name)
        .with_context(|| format!("the release lists no checksum for {name}"))?;
    let archive = download(&name)?;
    ensure!(
        sha256(&archive) == expected,
        "{name} does not match its checksum, so it was not installed; try again"
    );
    Ok(ZipArchive::new(Cursor::new(archive))?.extract(prefix.join("bin"))?)
}
