use crate::*;
use std::io::Read;
use tokenpace_sim::{Failure, Model, Script};

#[test]
fn a_key_and_a_rate_limit_are_enforced() {
    let simulator = Simulator::options()
        .key("k")
        .rate_limit(1, std::time::Duration::from_secs(60))
        .start(vec![Model::new("m")])
        .unwrap();
    let send = |key| {
        let url = simulator.url() + "/v1/chat/completions";
        client().post(url).bearer_auth(key).json(&chat_body("m", "one word")).send().unwrap()
    };
    assert_eq!(send("wrong").status(), 401);
    assert_eq!(send("k").headers()["x-ratelimit-remaining-requests"], "0");
    let refused = send("k");
    assert_eq!(refused.status(), 429);
    assert!(refused.headers().contains_key("retry-after"));
}

#[test]
fn stopping_breaks_open_streams_and_a_restart_keeps_the_port() {
    let mut simulator = Simulator::start(vec![Model::new("m").fail_every(1, Failure::Hang)]).unwrap();
    let (url, hanging) = (simulator.url(), chat(&simulator, "m", "Go"));
    simulator.stop();
    assert!(!hanging.text().unwrap_err().is_timeout());

    simulator.set_model(Model::new("m"));
    simulator.restart().unwrap();
    assert_eq!(simulator.url(), url);
    assert_eq!(answer(chat(&simulator, "m", "one word")), "Ready");
}

#[test]
fn scripts_send_their_bytes_and_ending() {
    let model = Model::new("m").script(|number, _| match number {
        1 => Some(Script::status(418).send(0, "tea").abort()),
        2 => Some(Script::sse().repeat(0, "ab")),
        _ => None,
    });
    let simulator = Simulator::start(vec![model]).unwrap();
    let (mut aborted, mut received) = (chat(&simulator, "m", "Go"), Vec::new());
    assert_eq!(aborted.status(), 418);
    assert!(aborted.read_to_end(&mut received).is_err());
    assert_eq!(received, b"tea");

    let mut endless = [0; 10_000];
    chat(&simulator, "m", "Go").read_exact(&mut endless).unwrap();
    assert!(endless.ends_with(b"abab"));
    assert_eq!(answer(chat(&simulator, "m", "one word")), "Ready");
}
