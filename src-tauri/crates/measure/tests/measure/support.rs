use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Script, Simulator};

pub const DONE: &str = "data: [DONE]\n\n";
pub const TURN_FIELDS: [&str; 3] = ["messages", "input", "contents"];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

pub fn config(url: &str, protocol: Protocol) -> EndpointConfig {
    EndpointConfig::new(Address::parse(url, Some(protocol)).unwrap().base, protocol)
}

pub fn endpoint(url: &str, protocol: Protocol) -> Arc<Endpoint> {
    Endpoint::new(config(url, protocol)).unwrap()
}

pub fn event(value: Value) -> String {
    format!("data: {value}\n\n")
}

pub fn delta(delta: Value) -> String {
    event(json!({"choices": [{"delta": delta}]}))
}

pub fn content(text: &str) -> String {
    delta(json!({"content": text}))
}

pub fn finish(reason: &str) -> String {
    event(json!({"choices": [{"delta": {}, "finish_reason": reason}]}))
}

pub fn usage(usage: Value) -> String {
    event(json!({"choices": [], "usage": usage}))
}

/// Reads that arrive at exactly these times; no socket is opened.
pub fn replay(protocol: Protocol, reads: &[(f64, impl AsRef<[u8]>)]) -> Exchange {
    Exchange::replay(&endpoint("http://127.0.0.1", protocol), reads.iter().map(|(at, bytes)| (*at, bytes.as_ref())))
}

pub fn sample(exchange: &Exchange) -> Sample {
    exchange.sample(Probe::Stream, 1)
}

pub fn scripted(script: Script) -> Simulator {
    Simulator::options().record().start(vec![Model::new("m").script(move |_, _| script.clone())]).unwrap()
}

pub async fn send(
    connection: &Connection,
    model: &str,
    request: &Request,
    seconds: f64,
    on_text: OnText<'_>,
) -> Exchange {
    let call = Call {
        model,
        effort: None,
        request,
        quirks: Quirks::default(),
        timeout: Duration::from_secs_f64(seconds),
        capture: Capture::Ends,
        stop: &CancellationToken::new(),
        lag: &LagWatch::start(),
    };
    connection.send(&call, on_text).await
}

pub async fn ask(endpoint: &Arc<Endpoint>, seconds: f64) -> Exchange {
    send(&Connection::new(endpoint), "m", &Request::new("Write prose.", 512), seconds, None).await
}

pub async fn ask_script(script: Script, seconds: f64) -> Sample {
    let server = scripted(script);
    sample(&ask(&endpoint(&server.url(), Protocol::Chat), seconds).await)
}

/// The body that a server gets for these turns.
pub async fn body_of(protocol: Protocol, turns: Vec<Turn>) -> Value {
    let server = Simulator::options().record().start(vec![Model::new("m").tokens(1)]).unwrap();
    let request = Request { turns, ..Request::new("", 16) };
    send(&Connection::new(&endpoint(&server.url(), protocol)), "m", &request, 60.0, None).await;
    server.generations().pop().unwrap().body.clone()
}

pub fn turns_in(body: &Value) -> &Value {
    TURN_FIELDS.iter().find_map(|field| body.get(field)).unwrap()
}

#[track_caller]
pub fn near(actual: Option<f64>, expected: f64) {
    assert!(actual.is_some_and(|actual| (actual / expected - 1.0).abs() < 0.01), "{actual:?} is not {expected}");
}

#[track_caller]
pub fn says(sample: &Sample, words: &str) {
    assert!(sample.error.as_ref().is_some_and(|error| error.en.contains(words)), "{:?} lacks {words}", sample.error);
}
