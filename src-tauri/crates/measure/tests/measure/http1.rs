//! The ways in which HTTP/1 frames a reply, from a server that writes raw bytes.

use crate::support::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tokenpace_measure::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// Answers each read with these bytes, cut at random. Gives a connection to it, and how often one was accepted.
async fn serve(reply: String, then_closes: bool, seed: u64) -> (Connection, Arc<AtomicUsize>) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, accepted) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(AtomicUsize::new(0)));
    let (count, mut random) = (accepted.clone(), fastrand::Rng::with_seed(seed));
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            count.fetch_add(1, Relaxed);
            socket.set_nodelay(true).unwrap();
            while socket.read(&mut [0; 4096]).await.is_ok_and(|length| length > 0) {
                let mut rest = reply.as_bytes();
                while !rest.is_empty() {
                    let piece = rest.split_off(..random.usize(1..=rest.len().min(reply.len() / 8))).unwrap();
                    socket.write_all(piece).await.ok();
                    tokio::task::yield_now().await;
                }
                if then_closes {
                    break;
                }
            }
        }
    });
    (Connection::new(&endpoint(&url, Protocol::Chat)), accepted)
}

async fn answer(connection: &Connection) -> Exchange {
    send(connection, "m", &Request::new("Hi", 64), 60.0, None).await
}

fn chunk(text: &str) -> String {
    format!("{:x};note=1\r\n{text}\r\n", text.len())
}

#[tokio::test]
async fn every_framing_gives_the_same_reply_however_it_is_cut() {
    let events = [content("草甸 "), content("grows"), finish("stop"), DONE.into()];
    let (body, chunks): (String, String) = (events.concat(), events.iter().map(|event| chunk(event)).collect());
    let chunked = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n";
    let framings = [
        (format!("{chunked}\r\n{chunks}0\r\n\r\n"), 1),
        (format!("HTTP/1.1 103 Early\r\n\r\n{chunked}\r\n{chunks}0\r\nx-trailer: 1\r\n\r\n"), 1),
        (format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()), 1),
        (format!("{chunked}connection: close\r\n\r\n{chunks}0\r\n\r\n"), 2),
        (format!("HTTP/1.0 200 OK\r\n\r\n{body}"), 2),
    ];
    for (reply, connections) in framings {
        let mut fewest = usize::MAX;
        for seed in 0..20 {
            let (connection, accepted) = serve(reply.clone(), connections == 2, seed).await;
            for _ in 0..2 {
                let exchange = answer(&connection).await;
                assert!(exchange.failure.is_none(), "{reply}: {:?}", exchange.failure);
                assert_eq!(exchange.reply.answer, "草甸 grows");
            }
            // On a busy computer we may give up waiting for a body's end, and connect again.
            fewest = fewest.min(accepted.load(Relaxed));
        }
        assert_eq!(fewest, connections, "{reply}");
    }
}

#[tokio::test]
async fn a_broken_framing_is_a_cut_and_other_talk_is_not_http() {
    let opening = format!("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n{}", chunk(&content("Hi")));
    for rest in ["", "40\r\ndata: ", "zz\r\n", &"1".repeat(200_000)] {
        let (connection, _) = serve(opening.clone() + rest, true, 1).await;
        assert_eq!(sample(&answer(&connection).await).status, Status::StreamCut);
    }
    for reply in ["SSH-2.0-OpenSSH_9.2\r\n".to_owned(), format!("HTTP/1.1 200 OK\r\nx: {}", "y".repeat(200_000))] {
        let (connection, _) = serve(reply, false, 1).await;
        assert!(matches!(answer(&connection).await.failure.unwrap().problem, Problem::NoHttp { .. }));
    }
}

#[tokio::test]
async fn a_refusal_is_heard_while_a_long_prompt_is_still_leaving() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let server = tokio::spawn(async move {
        let mut socket = listener.accept().await.unwrap().0;
        socket.read_exact(&mut [0; 100]).await.unwrap();
        socket.write_all(b"HTTP/1.1 413 Too Large\r\ncontent-length: 0\r\n\r\n").await.unwrap();
        socket
    });
    let parts = vec![Part::Shared(Filler::new(100_000).words(0, 100_000)); 60];
    let request = Request { turns: vec![Turn { role: Role::User, parts }], ..Request::new("", 8) };
    let exchange = send(&Connection::new(&endpoint(&url, Protocol::Chat)), "m", &request, 60.0, None).await;
    assert_eq!(sample(&exchange).status, Status::Http(413));
    server.await.unwrap();
}

#[tokio::test]
async fn a_providers_own_framing_headers_do_no_harm() {
    let server = tokenpace_sim::Simulator::start(vec![tokenpace_sim::Model::new("m").tokens(2)]).unwrap();
    for (name, value) in [("Expect", "100-continue"), ("Transfer-Encoding", "chunked"), ("Content-Length", "1")] {
        let headers = vec![(name.into(), value.into())];
        let endpoint = Endpoint::new(EndpointConfig { headers, ..config(&server.url(), Protocol::Chat) }).unwrap();
        let sample = sample(&ask(&endpoint, 60.0).await);
        assert!(sample.is_ok(), "{name}: {:?}", sample.error);
    }
}
