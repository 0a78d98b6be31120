//! Shared text reaches a server exactly as a copy of it would.

use crate::support::*;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Simulator};

#[tokio::test]
async fn shared_text_and_its_neighbours_make_one_string() {
    let mut random = fastrand::Rng::with_seed(17);
    let scraps = ["a", " ", "\"", "\\", "\n", "草", "0", "<", "\u{1}", "😀"];
    for protocol in Protocol::ALL {
        for _ in 0..8 {
            let (mut shared, mut copied) = (Vec::new(), Vec::new());
            for role in [Role::User, Role::Assistant, Role::User] {
                let mut text = || (0..random.usize(..6)).map(|_| scraps[random.usize(..scraps.len())]).collect();
                let texts: [String; 4] = [text(), text() + "x", text(), text()];
                let part = |(at, text): (usize, &String)| match at == 1 || random.bool() {
                    true => Part::Shared(SharedText::new(text.clone())),
                    false => Part::Text(text.clone()),
                };
                let parts = texts.iter().enumerate().map(part).chain([Part::CacheMark]);
                shared.push(Turn { role, parts: parts.collect() });
                copied.push(Turn { role, parts: vec![Part::Text(texts.concat()), Part::CacheMark] });
            }
            assert_eq!(body_of(protocol, shared).await, body_of(protocol, copied).await, "{protocol}");
        }
    }
}

#[tokio::test]
async fn uploads_that_a_server_does_not_read_hold_up_no_other() {
    let deaf = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = Simulator::start(vec![Model::new("m").tokens(2)]).unwrap();
    let words = Part::Shared(Filler::new(100_000).words(0, 100_000));
    let upload = async |url: &str, copies| {
        let turn = Turn { role: Role::User, parts: vec![words.clone(); copies] };
        let request = Request { turns: vec![turn], ..Request::new("", 16) };
        send(&Connection::new(&endpoint(url, Protocol::Chat)), "m", &request, 600.0, None).await
    };
    let deaf_url = format!("http://{}", deaf.local_addr().unwrap());
    let stuck = || upload(&deaf_url, 60);
    let later = async {
        let _held = (deaf.accept().await, deaf.accept().await, deaf.accept().await);
        upload(&server.url(), 1).await
    };
    tokio::select! {
        _ = async { tokio::join!(stuck(), stuck(), stuck()) } => panic!("nobody read those"),
        exchange = later => assert_eq!(exchange.usage.input, Some(100_000)),
    }
}

#[tokio::test]
async fn a_long_filler_arrives_whole_with_a_token_for_each_word() {
    let filler = Filler::new(120_000);
    assert_eq!(count_tokens(filler.words(7, 3000).as_str()), 3000);
    for options in [Simulator::options(), Simulator::options().tls()] {
        let server = options.record().start(vec![Model::new("m").tokens(2)]).unwrap();
        let config =
            EndpointConfig { ca_pem: server.ca_pem().map(Into::into), ..config(&server.url(), Protocol::Chat) };
        let words = filler.words(20_000, 100_000);
        let turn = Turn { role: Role::User, parts: vec![Part::Shared(words.clone())] };
        let request = Request { turns: vec![turn], ..Request::new("", 16) };
        let connection = Connection::new(&Endpoint::new(config).unwrap());
        let exchange = send(&connection, "m", &request, 60.0, None).await;
        assert_eq!((exchange.usage.input, request.estimated_tokens()), (Some(100_000), 100_000));
        assert!(server.generations()[0].prompt == words.as_str());
    }
}
