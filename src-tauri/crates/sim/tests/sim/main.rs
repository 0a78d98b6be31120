//! The simulator, seen through a plain HTTP client.

mod faults;
mod protocols;
mod timing;

use reqwest::blocking::{Client, ClientBuilder, Response};
use serde_json::{Value, json};
use tokenpace_sim::Simulator;

#[expect(deprecated, reason = "loopback needs no post-quantum key exchange")]
fn builder() -> ClientBuilder {
    rustls::crypto::ring::default_provider().install_default().ok();
    Client::builder().no_proxy().tls_certs_only([])
}

fn client() -> Client {
    builder().build().unwrap()
}

fn chat_body(model: &str, prompt: &str) -> Value {
    json!({"model": model, "messages": [{"role": "user", "content": prompt}], "stream": true})
}

fn chat(simulator: &Simulator, model: &str, prompt: &str) -> Response {
    client().post(simulator.url() + "/v1/chat/completions").json(&chat_body(model, prompt)).send().unwrap()
}

/// The JSON events of a reply, whether server-sent or one a line.
fn events(response: Response) -> Vec<Value> {
    let body = response.text().unwrap();
    body.lines().filter_map(|line| serde_json::from_str(line.trim_start_matches("data: ")).ok()).collect()
}

fn joined(events: &[Value], pointer: &str) -> String {
    events.iter().filter_map(|event| event.pointer(pointer)?.as_str()).collect()
}

fn answer(response: Response) -> String {
    joined(&events(response), "/choices/0/delta/content")
}
