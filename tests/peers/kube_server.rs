//! A Kubernetes control plane without nodes.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::tools::{ETCD, KUBE_APISERVER, KUBE_CONTROLLER_MANAGER};
use harness::{Peers, Running};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use reqwest::blocking::Client;
use reqwest::{Certificate, Identity};
use serde_json::{Value, json};
use tempfile::TempDir;

use harness::servers::{await_success, client, free_ports, serve};

pub struct KubeServer {
    pub kubeconfig: String,
    /// The administrator's, as PEM.
    pub client_key: String,
    url: String,
    client: Client,
    _programs: [Running; 3],
    _dir: TempDir,
}

struct Pem {
    certificate: String,
    key: String,
}

impl KubeServer {
    pub fn start(peers: &Peers) -> Self {
        let [port, etcd_port, etcd_peer_port] = free_ports();
        let url = format!("https://127.0.0.1:{port}");
        let (authority, server, admin) = certificates();
        let kubeconfig = kubeconfig(&url, &authority, &admin);
        let signer = KeyPair::generate().unwrap();
        let dir = TempDir::new().unwrap();
        for (name, text) in [
            ("ca.crt", &authority),
            ("server.crt", &server.certificate),
            ("server.key", &server.key),
            ("accounts.key", &signer.serialize_pem()),
            ("accounts.pub", &signer.public_key_pem()),
            ("kubeconfig", &kubeconfig),
        ] {
            fs::write(dir.path().join(name), text).unwrap();
        }
        let identity = Identity::from_pem((admin.certificate + &admin.key).as_bytes()).unwrap();
        let client = client()
            .tls_certs_only([Certificate::from_pem(authority.as_bytes()).unwrap()])
            .identity(identity)
            .build()
            .unwrap();

        let start = |tool, args: &str| serve(&peers.program(tool), dir.path(), args);
        let [store, peer] =
            [etcd_port, etcd_peer_port].map(|port| format!("http://127.0.0.1:{port}"));
        let mut etcd = start(
            ETCD,
            &format!(
                "--listen-client-urls={store} --advertise-client-urls={store}
                 --listen-peer-urls={peer} --initial-advertise-peer-urls={peer}
                 --initial-cluster=default={peer}"
            ),
        );
        await_success(&mut etcd, || client.get(format!("{store}/health")));
        let mut api = start(
            KUBE_APISERVER,
            &format!(
                "--etcd-servers={store} --bind-address=127.0.0.1 --secure-port={port}
                 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
                 --tls-cert-file=server.crt --tls-private-key-file=server.key
                 --client-ca-file=ca.crt --authorization-mode=RBAC
                 --service-cluster-ip-range=10.0.0.0/24 --service-account-issuer={url}
                 --service-account-key-file=accounts.pub
                 --service-account-signing-key-file=accounts.key"
            ),
        );
        await_success(&mut api, || client.get(format!("{url}/readyz")));
        // Without it a deleted namespace never goes away.
        let controllers = start(
            KUBE_CONTROLLER_MANAGER,
            "--kubeconfig=kubeconfig --controllers=namespace --leader-elect=false --secure-port=0",
        );
        Self {
            kubeconfig,
            client_key: admin.key,
            url,
            client,
            _programs: [controllers, api, etcd],
            _dir: dir,
        }
    }

    /// An object of the core API, or the `Status` that says why there is none.
    pub fn get(&self, path: &str) -> Value {
        let request = self.client.get(format!("{}/api/v1/{path}", self.url));
        request.send().unwrap().json().unwrap()
    }
}

/// The authority's certificate, the server's, and the administrator's.
fn certificates() -> (String, Pem, Pem) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let issue = |name: &str, group: &str| {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        params.distinguished_name.push(DnType::CommonName, name);
        params
            .distinguished_name
            .push(DnType::OrganizationName, group);
        let key = KeyPair::generate().unwrap();
        Pem {
            certificate: params.signed_by(&key, &authority).unwrap().pem(),
            key: key.serialize_pem(),
        }
    };
    (
        authority.pem(),
        issue("127.0.0.1", "servers"),
        issue("admin", "system:masters"),
    )
}

fn kubeconfig(url: &str, authority: &str, admin: &Pem) -> String {
    let [authority, certificate, key] =
        [authority, &admin.certificate, &admin.key].map(|pem| BASE64_STANDARD.encode(pem));
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{ "name": "test", "cluster": { "server": url, "certificate-authority-data": authority } }],
        "users": [{ "name": "admin", "user": { "client-certificate-data": certificate, "client-key-data": key } }],
        "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "admin" } }],
        "current-context": "test",
    });
    serde_saphyr::to_string(&config).unwrap()
}
