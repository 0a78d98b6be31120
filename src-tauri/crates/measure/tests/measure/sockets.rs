//! When reading stops, over real connections.

use crate::support::*;
use serde_json::json;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Script, Simulator};

/// A test that waited for this limit would show it as a timeout, or as truncated.
const NEVER: f64 = 600.0;

#[tokio::test]
async fn an_open_socket_is_not_waited_for() {
    let counted = finish("stop") + &usage(json!({"completion_tokens": 1}));
    let endings = [DONE.to_owned(), counted, finish("stop")];
    let asks = endings.map(|ending| {
        tokio::spawn(ask_script(Script::sse().send(0, content("Hi") + &ending).repeat(100, ": alive\n\n"), NEVER))
    });
    for ask in asks {
        let sample = tokio::time::timeout(std::time::Duration::from_secs(60), ask).await.unwrap().unwrap();
        assert_eq!((sample.status, sample.has(Flag::Truncated)), (Status::Ok, false));
        assert_eq!(sample.latency_ms, sample.ttft_ms);
    }
}

#[tokio::test]
async fn late_usage_is_read_and_adds_no_time() {
    let script = Script::sse()
        .send(0, content("Hi") + &finish("stop"))
        .send(1000, usage(json!({"completion_tokens": 7})) + DONE);
    let sample = ask_script(script, NEVER).await;
    assert_eq!((sample.output_tokens, sample.latency_ms), (Some(7), sample.ttft_ms));
}

#[tokio::test]
async fn a_broken_connection_is_a_cut_unless_the_reply_had_ended() {
    let cut = ask_script(Script::sse().send(0, content("Hi")).send(200, "data: {\"cho").abort(), NEVER).await;
    assert_eq!((cut.status, cut.answer_chars), (Status::StreamCut, Some(2)));
    let ended = ask_script(Script::sse().send(0, content("Hi") + &finish("stop")).send(200, "\n").abort(), NEVER).await;
    assert_eq!(ended.status, Status::Ok);
}

#[tokio::test]
async fn time_runs_out_on_silence_but_only_truncates_a_flowing_answer() {
    let (silent, stalled, thinking, flowing) = tokio::join!(
        ask_script(Script::silence(), 4.0),
        ask_script(Script::sse().send(0, content("a")).send(10, content("b")).hang(), 4.0),
        ask_script(Script::sse().repeat(50, delta(json!({"reasoning": "hm"}))), 4.0),
        ask_script(Script::sse().repeat(50, content(" word")), 4.0),
    );
    assert_eq!([silent.status, stalled.status, thinking.status], [Status::Timeout; 3]);
    assert_eq!(
        (flowing.status, flowing.has(Flag::Truncated), flowing.token_source),
        (Status::Ok, true, Some(TokenSource::Tokenizer))
    );
}

#[tokio::test]
async fn a_server_that_ignores_the_cap_is_hung_up_on() {
    let sample = ask_script(Script::sse().repeat(1, content("word").repeat(100)), NEVER).await;
    assert_eq!((sample.status, sample.has(Flag::Truncated)), (Status::Ok, true));
    assert!((4 * 16 * 512..4 * 17 * 512).contains(&sample.answer_chars.unwrap()));
}

#[tokio::test]
async fn a_cache_header_makes_a_cache_hit() {
    let script = Script::sse().header("x-portkey-cache-status", "SEMANTIC HIT").send(0, content("Hi") + DONE);
    let sample = ask_script(script, NEVER).await;
    assert_eq!((sample.status, sample.is_scored()), (Status::CacheHit, false));
}

#[tokio::test]
async fn connecting_is_timed_apart_and_only_once() {
    let server = Simulator::options().tls().record().start(vec![Model::new("m").tokens(5)]).unwrap();
    let untrusted = Endpoint::new(config(&server.url(), Protocol::Chat)).unwrap();
    says(&sample(&ask(&untrusted, NEVER).await), "add its CA");

    let trusted = EndpointConfig { ca_pem: server.ca_pem().map(Into::into), ..config(&server.url(), Protocol::Chat) };
    let connection = Connection::new(&Endpoint::new(trusted).unwrap());
    let request = Request::new("Hi", 16);
    let (first, second) =
        (send(&connection, "m", &request, NEVER, None).await, send(&connection, "m", &request, NEVER, None).await);
    assert!(first.connect_ms.unwrap() > 0.0);
    assert_eq!((second.connect_ms, sample(&second).status), (Some(0.0), Status::Ok));
    assert!(server.generations().iter().all(|record| record.http2));
}

#[tokio::test]
async fn our_own_lateness_is_flagged() {
    let server = Simulator::start(vec![Model::new("m")]).unwrap();
    let connection = Connection::new(&endpoint(&server.url(), Protocol::Chat));
    let mut stall = Some(std::time::Duration::from_millis(200));
    let mut slow_reader = |_: LiveText<'_>| stall.take().into_iter().for_each(std::thread::sleep);
    let exchange = send(&connection, "m", &Request::new("Hi", 64), NEVER, Some(&mut slow_reader)).await;
    assert!(sample(&exchange).has(Flag::ClientLag));
}

#[tokio::test]
async fn a_proxy_carries_remote_requests_and_no_local_ones() {
    let proxy = Simulator::options().record().start(vec![Model::new("m")]).unwrap();
    let local = Simulator::start(vec![Model::new("m")]).unwrap();
    let through = |url: &str| {
        Endpoint::new(EndpointConfig { proxy: Some(proxy.url().into()), ..config(url, Protocol::Chat) }).unwrap()
    };
    let direct = sample(&ask(&through(&local.url()), NEVER).await);
    assert!(direct.is_ok() && !direct.proxied);
    assert!(proxy.requests().is_empty());
    // The name is only ever passed to the proxy, which answers itself.
    let proxied = sample(&ask(&through("http://models.invalid/v1"), NEVER).await);
    assert!(proxied.is_ok() && Summary::of("m", &[proxied]).caveats.contains(&Caveat::Proxied));
    assert_eq!(proxy.requests()[0].header("host"), Some("models.invalid"));
}

#[tokio::test]
async fn a_finish_reason_on_every_event_hides_no_freeze() {
    let word = event(serde_json::json!({"choices": [{"delta": {"content": " word"}, "finish_reason": "stop"}]}));
    let server = scripted(Script::sse().send(0, word.repeat(2)).send(3000, word + DONE));
    let sample = sample(&ask(&endpoint(&server.url(), Protocol::Chat), 60.0).await);
    assert_eq!((sample.status, sample.answer_chars), (Status::Ok, Some(15)));
    assert_eq!(server.generations()[0].header("accept-encoding"), Some("identity"));
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_burst_that_we_read_slowly_is_still_buffered() {
    let server = Simulator::start(vec![Model::new("m").buffered().tokens(300)]).unwrap();
    let connection = Connection::new(&endpoint(&server.url(), Protocol::Chat));
    let mut slow_reader = |_: LiveText<'_>| std::thread::sleep(std::time::Duration::from_millis(30));
    let sample =
        sample(&send(&connection, "m", &Request::new("Write prose.", 512), NEVER, Some(&mut slow_reader)).await);
    assert_eq!((sample.has(Flag::Buffered), sample.decode_tokens_per_s), (true, None));
}
