//! Operating systems and processors, as Terraform names them.

use std::env::consts;
use std::fmt;

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    os: &'static str,
    arch: &'static str,
}

impl Platform {
    pub fn host() -> Result<Self> {
        Self::of_target(&format!("{}-{}", consts::ARCH, consts::OS))
    }

    /// The platform of a Rust target triple.
    pub fn of_target(triple: &str) -> Result<Self> {
        let known = |names: &[(&str, &'static str)]| {
            let is_in_triple = |name| triple.split('-').any(|part| part == name);
            let found = names.iter().find(|(rust, _)| is_in_triple(*rust));
            found.map(|(_, terraform)| *terraform).with_context(|| {
                format!("{triple} is not a Linux, macOS or Windows target on x86_64 or aarch64")
            })
        };
        Ok(Self {
            os: known(&[
                ("linux", "linux"),
                ("darwin", "darwin"),
                ("macos", "darwin"),
                ("windows", "windows"),
            ])?,
            arch: known(&[("x86_64", "amd64"), ("aarch64", "arm64")])?,
        })
    }

    /// The file name of a program on this platform.
    pub fn executable(self, name: &str) -> String {
        let suffix = if self.os == "windows" { ".exe" } else { "" };
        format!("{name}{suffix}")
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", self.os, self.arch)
    }
}
