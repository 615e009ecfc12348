//! SeaweedFS as an S3 server with one key.

use std::fs;
use std::path::Path;

use cloider_sandbox::S3Credentials;
use reqwest::blocking::Client;
use serde_json::json;
use tempfile::{TempDir, TempPath};

use crate::Running;
use crate::servers::{await_success, client, free_ports, serve};

pub struct S3Server {
    pub endpoint: String,
    pub credentials: S3Credentials,
    /// The bucket in the server's own file API, which needs no signature.
    files: String,
    client: Client,
    _program: Running,
    _dir: TempDir,
    /// No flag moves these, and the killed server leaves them behind.
    _sockets: Vec<TempPath>,
}

impl S3Server {
    /// `program` is that of [`SEAWEEDFS`](crate::tools::SEAWEEDFS).
    pub fn start(program: &Path, bucket: &str) -> Self {
        let credentials = S3Credentials {
            access_key: "CLDRTESTACCESSKEY001".into(),
            secret_key: "a-secret-for-this-test-only".into(),
        };
        let identity = json!({
            "name": "test",
            "credentials": [{ "accessKey": credentials.access_key, "secretKey": credentials.secret_key }],
            "actions": ["Read", "Write", "List"],
        });
        let dir = TempDir::new().unwrap();
        fs::write(
            dir.path().join("keys.json"),
            json!({ "identities": [identity] }).to_string(),
        )
        .unwrap();

        let ports: [u16; 8] = free_ports();
        let (mut port_flags, mut sockets) = (String::new(), Vec::new());
        for (part, &[http, grpc]) in ["s3", "filer", "master", "volume"]
            .iter()
            .zip(ports.as_chunks().0)
        {
            port_flags += &format!(" -{part}.port={http} -{part}.port.grpc={grpc}");
            let socket = format!("/tmp/seaweedfs-{part}-grpc-{grpc}.sock");
            sockets.push(TempPath::try_from_path(socket).unwrap());
        }
        let args = format!(
            "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false
             -master.volumeSizeLimitMB=64 -volume.max=100 -volume.minFreeSpace=0
             -s3 -s3.config=keys.json -s3.port.iceberg=0
             -s3.localSocket=s3.sock -filer.localSocket=filer.sock {port_flags}"
        );
        let mut program = serve(program, dir.path(), &args);

        let client = client().build().unwrap();
        let endpoint = format!("http://127.0.0.1:{}", ports[0]);
        let files = format!("http://127.0.0.1:{}/buckets/{bucket}", ports[2]);
        // The first write makes the bucket, and succeeds once there is a volume to hold it.
        await_success(&mut program, || {
            client.put(format!("{files}/ready")).body("yes")
        });
        await_success(&mut program, || client.get(format!("{endpoint}/status")));
        Self {
            endpoint,
            credentials,
            files,
            client,
            _program: program,
            _dir: dir,
            _sockets: sockets,
        }
    }

    /// Makes an empty bucket beside the first.
    pub fn add_bucket(&self, name: &str) {
        let (buckets, _) = self.files.rsplit_once('/').expect("a path");
        // The first write makes the bucket and its volumes.
        let first = format!("{buckets}/{name}/ready");
        for request in [
            self.client.put(&first).body("yes"),
            self.client.delete(&first),
        ] {
            request.send().unwrap().error_for_status().unwrap();
        }
    }

    pub fn object(&self, key: &str) -> Option<String> {
        let answer = self
            .client
            .get(format!("{}/{key}", self.files))
            .send()
            .unwrap();
        (answer.status() != 404).then(|| answer.error_for_status().unwrap().text().unwrap())
    }
}
