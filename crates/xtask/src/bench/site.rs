//! A large site on SeaweedFS, beside `rclone sync --checksum` on the same folder and server.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use harness::tools::{RCLONE, SEAWEEDFS};
use harness::{Plugin, Project, Running, S3Server};
use serde_json::json;

use super::median;
use super::meter::Metered;
use super::rows::Measured;

const FILES: usize = 10_000;
const FILES_PER_FOLDER: usize = 20;
const PLANS: usize = 5;
const MOST_MEMORY: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub struct Synced {
    /// The provider's time, then rclone's.
    first: [Duration; 2],
    unchanged: [Duration; 2],
    memory: u64,
}

pub fn measure(provider: &Plugin) -> Result<Synced> {
    let server = S3Server::start(&SEAWEEDFS.path()?, "ours");
    server.add_bucket("theirs");
    let metered = Metered::new(provider)?;
    let project = &metered.project;
    declare(project, &server)?;
    let names = write_files(project);
    let program = RCLONE.path()?;
    let rclone = || {
        let mut command = project.command(&program);
        command
            .args(["sync", "--checksum", "site", ":s3:theirs"])
            .envs([
                ("RCLONE_S3_PROVIDER", "SeaweedFS"),
                ("RCLONE_S3_NO_CHECK_BUCKET", "true"),
                ("RCLONE_S3_ENDPOINT", &server.endpoint),
                ("RCLONE_S3_ACCESS_KEY_ID", &server.credentials.access_key),
                (
                    "RCLONE_S3_SECRET_ACCESS_KEY",
                    &server.credentials.secret_key,
                ),
            ]);
        let start = Instant::now();
        Running::start(&mut command).wait().succeeds();
        start.elapsed()
    };

    // The provider goes first, so it is the one that meets a cold server.
    let (applied, mut usage) = metered.measure(|project| _ = project.apply().succeeds())?;
    let first = [applied, rclone()];
    for name in names.iter().step_by(97) {
        let local = std::fs::read_to_string(project.dir().join("site").join(name))?;
        ensure!(server.object(name) == Some(local), "{name} was not stored");
    }
    let mut times = Vec::new();
    for _ in 0..PLANS {
        let (planned, used) = metered.measure(|project| _ = project.assert_empty_plan())?;
        usage.memory = usage.memory.max(used.memory);
        times.push([planned, rclone()]);
    }
    Ok(Synced {
        first,
        unchanged: [0, 1].map(|tool| median(times.iter().map(|pair| pair[tool]))),
        memory: usage.memory,
    })
}

fn declare(project: &Project, server: &S3Server) -> Result<()> {
    let (_, made) = (project.sandbox()).call("POST", "/buckets", json!({ "bucket_name": "ours" }));
    let site = json!({
        "bucket_id": made["hashed_id"].as_str().context("the sandbox made no bucket")?,
        "source_dir": "site",
        "access_key": server.credentials.access_key,
        "secret_key": server.credentials.secret_key,
        "cache_control": { "*": "max-age=31536000", "*.html": "no-cache" },
    });
    let configuration = json!({ "resource": { "cloider_bucket_directory": { "site": site } } });
    project
        .file("main.tf.json", configuration.to_string())
        .env("CLOIDER_S3_ENDPOINT", &server.endpoint);
    Ok(())
}

/// Files of 1 to 16 kB, a quarter of them pages.
fn write_files(project: &Project) -> Vec<String> {
    let write = |number: usize| {
        let extension = ["html", "css", "js", "svg"][number % 4];
        let name = format!(
            "section-{}/file-{number}.{extension}",
            number / FILES_PER_FOLDER
        );
        let content = format!("{number:>9}\n").repeat(100 * (1 + number % 16));
        project.file(format!("site/{name}"), content);
        name
    };
    (0..FILES).map(write).collect()
}

impl Synced {
    pub fn speed(self) -> Measured {
        let [[applied, synced], [planned, checked]] =
            [self.first, self.unchanged].map(|pair| pair.map(|time| time.as_secs_f64()));
        Measured::new(
            format!("{applied:.1} s against {synced:.1} s; {planned:.2} s against {checked:.2} s"),
            applied <= synced && planned <= 1.5 * checked,
        )
    }

    pub fn memory(self) -> Measured {
        let mebibytes = self.memory as f64 / f64::from(1 << 20);
        Measured::new(format!("{mebibytes:.0} MiB"), self.memory <= MOST_MEMORY)
    }
}
