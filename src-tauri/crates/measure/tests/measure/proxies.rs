//! Each kind of proxy. The server's name is only ever passed to the proxy, which knows where the simulator is.

use crate::support::*;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Simulator};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

/// Reads each greeting and gives its answer, then joins the client to the server. Gives the greetings.
async fn tunnel(server: u16, answers: Vec<&'static [u8]>) -> (u16, tokio::sync::oneshot::Receiver<String>) {
    tunnel_at(TcpListener::bind("127.0.0.1:0").await.unwrap(), server, answers)
}

fn tunnel_at(
    listener: TcpListener,
    server: u16,
    answers: Vec<&'static [u8]>,
) -> (u16, tokio::sync::oneshot::Receiver<String>) {
    let (port, (tell, told)) = (listener.local_addr().unwrap().port(), tokio::sync::oneshot::channel());
    tokio::spawn(async move {
        let (mut client, mut heard) = (listener.accept().await.unwrap().0, Vec::with_capacity(4096));
        for answer in answers {
            client.read_buf(&mut heard).await.unwrap();
            client.write_all(answer).await.unwrap();
        }
        tell.send(String::from_utf8_lossy(&heard).into_owned()).unwrap();
        let mut server = TcpStream::connect(("127.0.0.1", server)).await.unwrap();
        tokio::io::copy_bidirectional(&mut client, &mut server).await.ok();
    });
    (port, told)
}

async fn through(proxy: String, url: &str, server: &Simulator) -> Sample {
    let (proxy, ca_pem, key) = (Some(proxy.into()), server.ca_pem().map(Into::into), Some("sk-private".into()));
    let config = EndpointConfig { proxy, ca_pem, key, ..config(url, Protocol::Chat) };
    sample(&ask(&Endpoint::new(config).unwrap(), 60.0).await)
}

#[tokio::test]
async fn a_tunnel_gets_its_login_and_the_server_its_key() {
    let kinds: [(&str, Vec<&[u8]>, &str); 3] = [
        ("http", vec![b"HTTP/1.1 200 OK\r\n\r\n"], "Basic bWU6cEBzcw=="),
        ("socks5h", vec![b"\x05\x02", b"\x01\x00", b"\x05\x00\x00\x01\0\0\0\0\0\0"], "p@ss"),
        ("socks4a", vec![b"\x00\x5a\0\0\0\0\0\0"], ""),
    ];
    for (scheme, answers, login) in kinds {
        let server = Simulator::options().self_signed().record().start(vec![Model::new("m").tokens(2)]).unwrap();
        let (port, told) = tunnel(server.port(), answers).await;
        let sample =
            through(format!("{scheme}://me:p@ss@127.0.0.1:{port}"), "https://models.invalid/v1", &server).await;
        assert!(sample.is_ok() && sample.proxied, "{scheme}: {:?}", sample.error);
        let heard = told.await.unwrap();
        assert!(heard.contains("models.invalid") && heard.contains(login) && !heard.contains("sk-private"), "{heard}");
        let request = &server.generations()[0];
        assert!(request.http2);
        assert_eq!(request.header("authorization"), Some("Bearer sk-private"));
        assert_eq!(request.header("proxy-authorization"), None);
    }
}

#[tokio::test]
async fn a_refused_tunnel_is_the_proxys_failure() {
    let server = Simulator::options().self_signed().start(vec![Model::new("m")]).unwrap();
    let (port, _told) = tunnel(server.port(), vec![b"HTTP/1.1 407 Login\r\n\r\n"]).await;
    let sample = through(format!("http://127.0.0.1:{port}"), "https://models.invalid/v1", &server).await;
    assert_eq!(sample.cause, Some(Cause::Offline));
    says(&sample, "proxy");
}

#[tokio::test]
async fn a_proxy_reached_over_tls_is_sent_the_whole_request() {
    let proxy = Simulator::options().tls().record().start(vec![Model::new("m").tokens(2)]).unwrap();
    let sample = through(proxy.url().replace("//", "//me:pw@"), "http://models.invalid/v1", &proxy).await;
    assert!(sample.is_ok(), "{:?}", sample.error);
    let request = &proxy.generations()[0];
    assert_eq!(
        (request.header("host"), request.header("proxy-authorization")),
        (Some("models.invalid"), Some("Basic bWU6cHc="))
    );
}

#[tokio::test]
async fn a_socks_proxy_without_a_port_is_at_1080() {
    let host = format!("127.{}.{}.1", fastrand::u8(1..), fastrand::u8(..));
    let Ok(listener) = TcpListener::bind((host.as_str(), 1080)).await else {
        return eprintln!("skipped: {host}:1080 cannot be listened on");
    };
    let server = Simulator::options().self_signed().start(vec![Model::new("m").tokens(2)]).unwrap();
    let _told = tunnel_at(listener, server.port(), vec![b"\x05\x00", b"\x05\x00\x00\x01\0\0\0\0\0\0"]);
    let sample = through(format!("socks5h://{host}"), "https://models.invalid/v1", &server).await;
    assert!(sample.is_ok(), "{:?}", sample.error);
}
