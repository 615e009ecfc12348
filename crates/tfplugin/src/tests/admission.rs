use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair, PKCS_ECDSA_P521_SHA512};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::stub;
use crate::server::answer;
use crate::server::listener::Listener;
use crate::server::tls::Tls;

/// Credentials as Terraform makes them: P-521, self-signed, and an authority.
fn credentials() -> (rcgen::Certificate, KeyPair) {
    let key = KeyPair::generate_for(&PKCS_ECDSA_P521_SHA512).unwrap();
    let mut params = CertificateParams::new(["localhost".to_owned()]).unwrap();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    (params.self_signed(&key).unwrap(), key)
}

struct Server {
    address: String,
    roots: RootCertStore,
}

impl Server {
    async fn launched_by(launcher: &rcgen::Certificate) -> Self {
        let tls = Tls::admitting(launcher.pem().as_bytes()).unwrap();
        let listener = Listener::loopback().await.unwrap();
        let address = listener.address.clone();
        let mut roots = RootCertStore::empty();
        roots.add(tls.certificate).unwrap();
        tokio::spawn(answer(
            listener,
            Some(tls.acceptor),
            stub::service().0,
            Arc::default(),
        ));
        Self { address, roots }
    }

    async fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).await.unwrap()
    }

    async fn admits(&self, client: Option<(&rcgen::Certificate, &KeyPair)>) -> bool {
        let config = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(self.roots.clone());
        let mut config = match client {
            None => config.with_no_client_auth(),
            Some((certificate, key)) => {
                let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
                let key = aws_lc_rs::sign::any_supported_type(&key).unwrap();
                let pair = CertifiedKey::new(vec![certificate.der().clone()], key);
                config.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(pair)))
            }
        };
        config.alpn_protocols = vec![b"h2".to_vec()];
        let connector = TlsConnector::from(Arc::new(config));
        let connecting = connector.connect("localhost".try_into().unwrap(), self.connect().await);
        // In TLS 1.3 the client finishes first, and learns of a refusal when it reads.
        let stream = connecting.await.unwrap();
        assert_eq!(stream.get_ref().1.alpn_protocol(), Some(&b"h2"[..]));
        speaks_http2(stream).await
    }
}

async fn speaks_http2(mut stream: impl AsyncRead + AsyncWrite + Unpin) -> bool {
    const SETTINGS: u8 = 4;
    let mut frame = [0; 9];
    stream
        .write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        .await
        .is_ok()
        && stream.read_exact(&mut frame).await.is_ok()
        && frame[3] == SETTINGS
}

#[tokio::test]
async fn only_the_launcher_is_admitted() {
    let (launcher, launcher_key) = credentials();
    let (stranger, stranger_key) = credentials();
    let server = Server::launched_by(&launcher).await;
    let _silent = server.connect().await;

    assert!(!server.admits(Some((&stranger, &stranger_key))).await);
    assert!(!server.admits(Some((&launcher, &stranger_key))).await);
    assert!(!server.admits(None).await);
    assert!(!speaks_http2(server.connect().await).await);
    assert!(server.admits(Some((&launcher, &launcher_key))).await);
}

#[test]
fn a_malformed_client_certificate_is_an_error() {
    let error = Tls::admitting(b"not PEM").err().unwrap();
    assert!(error.to_string().contains("PLUGIN_CLIENT_CERT"));
}

#[cfg(unix)]
#[tokio::test]
async fn the_socket_is_private_and_removed_whatever_the_temporary_directory() {
    use std::os::unix::fs::PermissionsExt;

    let root = tempfile::tempdir_in("/tmp").unwrap();
    for (name, usable) in [
        ("short", true),
        (&*"long".repeat(40), false),
        ("a|b", false),
    ] {
        let preferred = root.path().join(name);
        std::fs::create_dir(&preferred).unwrap();
        let listener = Listener::socket(&preferred).unwrap();
        let socket = std::path::PathBuf::from(&listener.address);
        let directory = socket.parent().unwrap();
        assert_eq!(socket.starts_with(&preferred), usable);
        assert_eq!(
            directory.metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );
        tokio::net::UnixStream::connect(&socket).await.unwrap();

        drop(listener);
        assert!(!directory.exists());
        assert_eq!(preferred.read_dir().unwrap().count(), 0);
    }
}
