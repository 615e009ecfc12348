//! A provider's binary, and the layout in which a CLI finds it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::{Platform, VERSION};

/// The hosts that Terraform and OpenTofu assume in a source address that has none.
pub const REGISTRY_HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

#[derive(Clone, Debug)]
pub struct Plugin {
    pub name: String,
    /// `namespace/name`.
    pub source: String,
    pub version: String,
    pub binary: PathBuf,
}

impl Plugin {
    pub fn new(namespace: &str, name: &str, version: &str, binary: impl Into<PathBuf>) -> Self {
        Self {
            name: name.into(),
            source: format!("{namespace}/{name}"),
            version: version.into(),
            binary: binary.into(),
        }
    }

    pub fn cloider(binary: impl Into<PathBuf>) -> Self {
        Self::new("cloider", "cloider", VERSION, binary)
    }

    /// Adds the binary to an unpacked mirror, and returns its folder there.
    pub(crate) fn link_into(&self, mirror: &Path, host: &str) -> Result<PathBuf> {
        let Self {
            name,
            source,
            version,
            binary,
        } = self;
        let platform = Platform::host()?;
        let dir = mirror.join(format!("{host}/{source}/{version}/{platform}"));
        fs::create_dir_all(&dir)?;
        let file = platform.executable(&format!("terraform-provider-{name}_v{version}"));
        (binary.canonicalize())
            .and_then(|binary| link(&binary, &dir.join(file)))
            .with_context(|| format!("cannot link the provider {}", binary.display()))?;
        Ok(dir)
    }
}

/// A hard link comes first because it outlives a rebuild, but it cannot cross file systems.
fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(not(unix))]
    use std::fs::copy as fall_back;
    #[cfg(unix)]
    use std::os::unix::fs::symlink as fall_back;

    fs::hard_link(original, link).or_else(|_| fall_back(original, link).map(drop))
}
