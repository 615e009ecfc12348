//! The real wire, against servers on loopback.

use std::net::SocketAddr;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

use super::*;

const OK: &str = "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n";
/// Set in the copy of the test process that makes a request under other environment variables.
#[cfg(target_os = "linux")]
const CHILD_URL: &str = "TRANSPORT_TEST_URL";

/// Gives `answer` to every request. Reports each head, with the port it came from.
async fn serve(
    answer: &'static str,
    tls: Option<TlsAcceptor>,
) -> (SocketAddr, mpsc::UnboundedReceiver<(u16, String)>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, (report, heads)) = (listener.local_addr().unwrap(), mpsc::unbounded_channel());
    tokio::spawn(async move {
        while let Ok((stream, peer)) = listener.accept().await {
            let report = |head| drop(report.send((peer.port(), head)));
            match &tls {
                Some(tls) => {
                    if let Ok(stream) = tls.accept(stream).await {
                        converse(stream, answer, report).await;
                    }
                }
                None => converse(stream, answer, report).await,
            }
        }
    });
    (address, heads)
}

async fn converse(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    answer: &str,
    report: impl Fn(String),
) {
    let mut head = String::new();
    while let Ok(byte) = stream.read_u8().await {
        head.push(byte.into());
        if head.ends_with("\r\n\r\n") {
            report(std::mem::take(&mut head));
            if stream.write_all(answer.as_bytes()).await.is_err() || answer != OK {
                return;
            }
        }
    }
}

fn online() -> Transport {
    connect(HttpWire::new(false), Limits::default(), Budget::Alone)
}

#[tokio::test]
async fn reuses_its_connection_and_uploads_without_the_token() {
    let (address, mut heads) = serve(OK, None).await;
    let (transport, url) = (online(), format!("http://{address}/object?signature=1"));
    assert_eq!(
        outcome(&transport.exec(request(Method::GET, &url)).await),
        Ok(200)
    );
    let body = Body::wrap_stream(futures::stream::iter(
        ["ab", "c"].map(Ok::<_, std::io::Error>),
    ));
    transport.upload(&url, "text/plain", 3, body).await.unwrap();
    let (read, upload) = (heads.recv().await.unwrap(), heads.recv().await.unwrap());
    assert_eq!(read.0, upload.0);
    assert!(read.1.contains(TOKEN) && !upload.1.contains("authorization"));
    assert!(
        upload.1.starts_with("PUT /object?signature=1 ")
            && upload.1.contains("content-length: 3\r\n")
    );
    assert!(!upload.1.contains("chunked"));
}

#[tokio::test]
async fn a_write_goes_out_once_whatever_comes_back() {
    for (answer, kind) in [
        ("", FailureKind::Broken),
        (
            "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{",
            FailureKind::Broken,
        ),
        (
            "HTTP/1.1 200 OK\r\ncontent-length: 67108865\r\n\r\n",
            FailureKind::TooLarge,
        ),
        (
            "HTTP/1.1 302 Found\r\nlocation: /moved\r\n\r\n",
            FailureKind::Rejected,
        ),
    ] {
        let (address, heads) = serve(answer, None).await;
        let response = online()
            .exec(request(Method::POST, &format!("http://{address}/")))
            .await;
        assert_eq!((outcome(&response), heads.len()), (Err(kind), 1));
    }
}

#[tokio::test]
async fn a_refused_connection_was_never_made() {
    let deaf = TcpSocket::new_v4().unwrap();
    deaf.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://me:pw1@{}/object?sig1", deaf.local_addr().unwrap());
    let failure = online()
        .upload(&url, "text/plain", 0, "".into())
        .await
        .unwrap_err();
    assert_eq!(failure.kind, FailureKind::NotSent);
    assert!(!failure.message.contains("pw1") && !failure.message.contains("sig1"));
}

/// Variables belong to a process, so each case runs this test again in a new one.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn honours_ca_and_proxy_variables() {
    if let Ok(url) = std::env::var(CHILD_URL) {
        let wire = HttpWire::new(std::env::var_os("CLOIDER_INSECURE").is_some());
        let result = wire.send(request(Method::GET, &url)).await;
        return println!("result: {:?}", result.map(|response| response.status()));
    }
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let stranger = rcgen::generate_simple_self_signed(["stranger".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(issued.signing_key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![issued.cert.der().clone()], key);
    let (secure, _heads) = serve(OK, Some(Arc::new(config.unwrap()).into())).await;
    let (plain, _heads) = serve(OK, None).await;
    let (proxy, _heads) = serve("HTTP/1.1 202 Accepted\r\n\r\n", None).await;
    // This address leads to the same server, but does not count as loopback.
    let remote = format!("http://0.0.0.0:{}", plain.port());
    for (url, trusted, variable, expected) in [
        (
            format!("https://{secure}"),
            issued.cert.pem(),
            None,
            "Ok(200)",
        ),
        (
            format!("https://{secure}"),
            stranger.cert.pem(),
            None,
            "Err(NeverConnected",
        ),
        (
            format!("https://{secure}"),
            String::new(),
            Some(("CLOIDER_INSECURE", "1")),
            "Ok(200)",
        ),
        (format!("http://{plain}"), String::new(), None, "Ok(200)"),
        (remote.clone(), String::new(), None, "Ok(202)"),
        (
            remote,
            String::new(),
            Some(("NO_PROXY", "0.0.0.0")),
            "Ok(200)",
        ),
    ] {
        let authorities = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&authorities, trusted).unwrap();
        let child = tokio::process::Command::new(std::env::current_exe().unwrap())
            .args(["honours_ca_and_proxy_variables", "--nocapture"])
            .env_clear()
            .env(CHILD_URL, &url)
            .env("SSL_CERT_FILE", authorities.path())
            .env("HTTP_PROXY", format!("http://{proxy}"))
            .envs(variable)
            .output();
        let printed = String::from_utf8(child.await.unwrap().stdout).unwrap();
        assert!(
            printed.contains(&format!("result: {expected}")),
            "{url}: {printed}"
        );
    }
}
