//! Puts the provider where Terraform and OpenTofu find it without a registry.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use crate::credentials::Environment;
use crate::text;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Configurations written from the first release's guide pin exactly this version.
const PINNED_VERSION: &str = "0.1.0";
/// What each CLI expands the source `cloider/cloider` to.
const DEFAULT_HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("can't tell where Terraform looks for providers: set {0} to your own directory")]
    NoHome(&'static str),
    #[error("can't read {}: {cause}. Build or download the provider again", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("can't write {}: {cause}. Check the permissions and the free space, and that no run is using the provider", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// What to do if this version is installed already. Lock files hold the checksum of what is there.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

/// What became of one version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The version is this build.
    Installed,
    ReplacedOtherBuild,
    KeptOtherBuild,
}

/// What was done. `Display` tells the user, and says what to run next.
#[derive(Debug)]
pub struct Installed {
    pub mirror: PathBuf,
    pub own_version: Outcome,
    pub pinned_version: Outcome,
    /// CLI configuration files that turn off the search of the mirror.
    pub hidden_by: Vec<PathBuf>,
}

/// Installs into the user's mirror that both CLIs search by default.
pub fn install(
    environment: &Environment,
    executable: &Path,
    existing: Existing,
) -> Result<Installed, Error> {
    let mirror = implied_mirror(environment)?;
    let program = fs::read(executable).map_err(|cause| Error::Read {
        path: executable.to_owned(),
        cause,
    })?;
    let own_version = offer(&program, VERSION, &mirror, existing)?;
    let pinned_version = offer(&program, PINNED_VERSION, &mirror, Existing::Keep)?;
    let mut hidden_by = cli_configurations(environment);
    hidden_by
        .retain(|file| text::read(file).is_ok_and(|configuration| hides(&configuration, &mirror)));
    Ok(Installed {
        mirror,
        own_version,
        pinned_version,
        hidden_by,
    })
}

/// Puts the program in a filesystem mirror as this version, in the unpacked layout.
fn offer(
    program: &[u8],
    version: &str,
    mirror: &Path,
    existing: Existing,
) -> Result<Outcome, Error> {
    let platform = platform(OS, ARCH);
    let mut outcome = Outcome::Installed;
    for host in DEFAULT_HOSTS {
        let versions = mirror.join(host).join("cloider").join("cloider");
        let folder = versions.join(version).join(&platform);
        let path = folder.join(format!("terraform-provider-cloider_v{version}{EXE_SUFFIX}"));
        // The packed layout's form of the version, which an unpacked one would hide.
        let zip = versions.join(format!(
            "terraform-provider-cloider_{version}_{platform}.zip"
        ));
        let is_taken =
            zip.exists() || fs::read_dir(&folder).is_ok_and(|mut files| files.next().is_some());
        if is_taken && !fs::read(&path).is_ok_and(|earlier| earlier == program) {
            if existing == Existing::Keep {
                outcome = Outcome::KeptOtherBuild;
                continue;
            }
            outcome = Outcome::ReplacedOtherBuild;
        }
        if !is_taken || existing == Existing::Replace {
            place(program, &path, mirror).map_err(|cause| Error::Write { path, cause })?;
        }
    }
    Ok(outcome)
}

/// Stages the file outside its directory, whose checksum a leftover would change.
fn place(program: &[u8], path: &Path, mirror: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(mirror))?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    let mut staged = builder.prefix(".cloider-").tempfile_in(mirror)?;
    io::Write::write_all(&mut staged, program)?;
    staged.as_file().sync_all()?;
    staged.persist(path)?;
    Ok(())
}

/// The platform as Go names it.
fn platform(os: &str, arch: &str) -> String {
    let os = if os == "macos" { "darwin" } else { os };
    let arch = match arch {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        "loongarch64" => "loong64",
        "powerpc64" if cfg!(target_endian = "little") => "ppc64le",
        "powerpc64" => "ppc64",
        same => same,
    };
    format!("{os}_{arch}")
}

/// The directory that holds the CLIs' own files, and how their names start there.
fn settings_home(environment: &Environment) -> Result<(PathBuf, &'static str), Error> {
    if cfg!(windows) {
        Ok((
            environment
                .path("APPDATA")
                .ok_or(Error::NoHome("APPDATA"))?,
            "",
        ))
    } else {
        Ok((
            environment.home().ok_or(Error::NoHome("HOME"))?.to_owned(),
            ".",
        ))
    }
}

fn implied_mirror(environment: &Environment) -> Result<PathBuf, Error> {
    let (home, dot) = settings_home(environment)?;
    let classic = home.join(format!("{dot}terraform.d"));
    // OpenTofu stops reading its XDG directory, credentials included, once the classic one exists.
    if cfg!(windows)
        || classic.exists()
        || !tofu_directory(environment).is_some_and(|directory| directory.exists())
    {
        return Ok(classic.join("plugins"));
    }
    Ok(if cfg!(target_os = "macos") {
        home.join("Library/Application Support/io.terraform/plugins")
    } else {
        let data = environment
            .path("XDG_DATA_HOME")
            .unwrap_or_else(|| home.join(".local/share"));
        data.join("terraform/plugins")
    })
}

fn tofu_directory(environment: &Environment) -> Option<PathBuf> {
    Some(environment.path("XDG_CONFIG_HOME")?.join("opentofu"))
}

/// The files that either CLI may read its configuration from.
fn cli_configurations(environment: &Environment) -> Vec<PathBuf> {
    if let Some(file) = environment
        .path("TF_CLI_CONFIG_FILE")
        .or_else(|| environment.path("TERRAFORM_CONFIG"))
    {
        return vec![file];
    }
    let Ok((home, dot)) = settings_home(environment) else {
        return Vec::new();
    };
    let names = if cfg!(windows) {
        ["terraform.rc", "tofu.rc"]
    } else {
        [".terraformrc", ".tofurc"]
    };
    let tofu = tofu_directory(environment);
    let fragments = [Some(home.join(format!("{dot}terraform.d"))), tofu.clone()]
        .into_iter()
        .filter_map(|directory| fs::read_dir(directory?).ok())
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|file| {
            [".tfrc", ".tfrc.json"]
                .iter()
                .any(|end| file.to_string_lossy().ends_with(end))
        });
    let main = names.into_iter().map(|name| home.join(name));
    main.chain(tofu.map(|directory| directory.join("tofurc")))
        .chain(fragments)
        .collect()
}

/// Any `provider_installation` block replaces the default search, so it has to name the mirror.
fn hides(configuration: &str, mirror: &Path) -> bool {
    let pieces = regex_lite::Regex::new(r#"("(?:[^"\\\n]|\\.)*")|#.*|//.*|(?s:/\*.*?\*/)"#);
    let code = pieces.map_or(configuration.into(), |pieces| {
        pieces.replace_all(configuration, "$1")
    });
    code.contains("provider_installation") && !code.replace(r"\\", "/").contains(&hcl_path(mirror))
}

fn hcl_path(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl fmt::Display for Installed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mirror = self.mirror.display();
        if self.own_version == Outcome::KeptOtherBuild {
            writeln!(
                out,
                "Not installed: another build of cloider/cloider {VERSION} is in {mirror}.\n\
                 It was left alone, because lock files hold its checksum. To use this build in its\n\
                 place, run `install --replace`."
            )?;
        } else {
            writeln!(
                out,
                "Installed cloider/cloider {VERSION} for Terraform and OpenTofu in {mirror}."
            )?;
        }
        if self.pinned_version == Outcome::KeptOtherBuild {
            writeln!(
                out,
                "\nThe {PINNED_VERSION} that was there is left alone, and configurations that are locked to it keep it.\n\
                 To upgrade one, set the version below and run `init -upgrade`."
            )?;
        } else {
            writeln!(
                out,
                "\nThis build is also offered as {PINNED_VERSION}, for configurations that pin that version."
            )?;
        }
        for file in &self.hidden_by {
            writeln!(
                out,
                "\n{} has a provider_installation block, which hides this directory. Add this to the block,\n\
                 and `exclude = [\"cloider/cloider\"]` to its `direct` block if it has one:\n\n  \
                 filesystem_mirror {{\n    path    = \"{}\"\n    include = [\"cloider/cloider\"]\n  }}",
                file.display(),
                hcl_path(&self.mirror)
            )?;
        }
        if self.own_version == Outcome::ReplacedOtherBuild {
            writeln!(
                out,
                "\nThis replaced an earlier build with another checksum. Where you have used that build,\n\
                 delete the cloider/cloider block from .terraform.lock.hcl before the next step."
            )?;
        }
        write!(
            out,
            "\nNext, run `terraform init` or `tofu init` in a configuration that has:\n\n  \
             terraform {{\n    required_providers {{\n      \
             cloider = {{ source = \"cloider/cloider\", version = \"~> {}.{}\" }}\n    }}\n  }}",
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR")
        )
    }
}

#[cfg(test)]
mod tests;
