use std::future::IntoFuture;
use std::io::{Cursor, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use anyhow::Result;
use axum::Router;
use axum::routing::get;
use harness::tools::{OPENTOFU, TERRAFORM, Toolbox};
use harness::{Cli, Platform, sha256};
use tempfile::{TempDir, tempdir};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A machine without conda, and a local server in place of OpenTofu's releases.
struct Machine {
    toolbox: Toolbox,
    downloads: Arc<AtomicUsize>,
    _held: (TempDir, Runtime),
}

impl Machine {
    /// `sums` makes the checksum file from the archive's digest and name.
    fn new(sums: impl Fn(&str, &str) -> String) -> Result<Self> {
        let platform = Platform::host()?;
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(platform.executable("tofu"), options)?;
        zip.write_all(b"#!/bin/sh\necho OpenTofu v1.11.5\n")?;
        let archive = zip.finish()?.into_inner();
        let name = format!("tofu_1.11.5_{platform}.zip");
        let sums = sums(&sha256(&archive), &name);

        let downloads = Arc::new(AtomicUsize::new(0));
        let counter = downloads.clone();
        let download = move || async move {
            counter.fetch_add(1, Ordering::SeqCst);
            archive
        };
        let files = Router::new()
            .route("/v1.11.5/tofu_1.11.5_SHA256SUMS", get(sums))
            .route(&format!("/v1.11.5/{name}"), get(download));
        let (dir, runtime) = (tempdir()?, Runtime::new()?);
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        let toolbox = Toolbox {
            dir: dir.path().into(),
            conda: None,
            opentofu_releases: format!("http://{}", listener.local_addr()?),
        };
        runtime.spawn(axum::serve(listener, files).into_future());
        Ok(Self {
            toolbox,
            downloads,
            _held: (dir, runtime),
        })
    }

    fn sound() -> Result<Self> {
        Self::new(|digest, name| format!("00  other.zip\n{digest}  {name}\n"))
    }
}

#[test]
fn racing_installs_download_once() -> Result<()> {
    let machine = Machine::sound()?;
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(machine.toolbox.install(OPENTOFU).unwrap().is_file()));
        }
    });
    assert_eq!(machine.downloads.load(Ordering::SeqCst), 1);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let permissions = machine.toolbox.install(OPENTOFU)?.metadata()?.permissions();
        assert_eq!(permissions.mode() & 0o777, 0o755);
    }
    Ok(())
}

#[test]
fn an_interrupted_install_is_done_again() -> Result<()> {
    let machine = Machine::sound()?;
    let bin = machine.toolbox.dir.join("opentofu-1.11.5/bin");
    fs::create_dir_all(&bin)?;
    fs::write(bin.join(Platform::host()?.executable("tofu")), "half")?;
    assert!(fs::read_to_string(machine.toolbox.install(OPENTOFU)?)?.contains("OpenTofu"));
    Ok(())
}

#[test]
fn nothing_is_installed_without_a_matching_checksum() -> Result<()> {
    let wrong = Machine::new(|_, name| format!("{}  {name}\n", sha256(b"something else")))?;
    let unlisted = Machine::new(|digest, _| format!("{digest}  other.zip\n"))?;
    let mut missing = Machine::sound()?;
    missing.toolbox.opentofu_releases += "/nowhere";
    for (machine, cause) in [
        (wrong, "does not match its checksum"),
        (unlisted, "lists no checksum"),
        (missing, "404"),
    ] {
        let error = format!("{:#}", machine.toolbox.install(OPENTOFU).unwrap_err());
        assert!(error.contains(cause), "{error}");
        assert!(!machine.toolbox.dir.join("opentofu-1.11.5").exists());
    }
    Ok(())
}

#[test]
fn errors_say_what_to_do() -> Result<()> {
    let without_conda = format!(
        "{:#}",
        Machine::sound()?.toolbox.install(TERRAFORM).unwrap_err()
    );
    assert!(without_conda.contains("put micromamba"), "{without_conda}");
    let misnamed = format!("{:#}", Cli::named("terraform-0.1").unwrap_err());
    assert!(misnamed.contains("terraform-1.3.9"), "{misnamed}");
    Ok(())
}
