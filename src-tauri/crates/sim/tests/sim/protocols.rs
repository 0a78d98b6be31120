use crate::*;
use tokenpace_sim::{Model, Reply};

/// Path, body with a cap of 5, and where the text and the output count are.
fn requests() -> [(&'static str, Value, &'static str, &'static str); 5] {
    let messages = json!([{"role": "user", "content": "Go"}]);
    let capped = json!({"model": "m", "messages": messages, "max_tokens": 5});
    [
        ("/v1/chat/completions", capped.clone(), "/choices/0/delta/content", "/usage/completion_tokens"),
        (
            "/v1/responses",
            json!({"model": "m", "input": "Go", "max_output_tokens": 5}),
            "/delta",
            "/response/usage/output_tokens",
        ),
        ("/v1/messages", capped, "/delta/text", "/usage/output_tokens"),
        (
            "/v1beta/models/m:streamGenerateContent?alt=sse",
            json!({"contents": [{"parts": [{"text": "Go"}]}], "generationConfig": {"maxOutputTokens": 5}}),
            "/candidates/0/content/parts/0/text",
            "/usageMetadata/candidatesTokenCount",
        ),
        (
            "/api/chat",
            json!({"model": "m", "messages": messages, "options": {"num_predict": 5}}),
            "/message/content",
            "/eval_count",
        ),
    ]
}

#[test]
fn every_protocol_honours_the_cap_and_reports_usage() {
    let simulator = Simulator::options().record().start(vec![Model::new("m")]).unwrap();
    for (path, body, text, count) in requests() {
        let events = events(client().post(simulator.url() + path).json(&body).send().unwrap());
        assert_eq!(joined(&events, text), "By the middle of June", "{path}");
        assert_eq!(events.iter().rev().find_map(|event| event.pointer(count)), Some(&json!(5)), "{path}");
    }
    assert!(simulator.generations().iter().all(|record| record.prompt == "Go" && record.tokens == 5));
}

#[test]
fn every_protocol_carries_a_tool_call() {
    let model = Model::new("m").reply(|_| Reply::ToolCall { name: "weather".into(), arguments: json!({}) });
    let simulator = Simulator::start(vec![model]).unwrap();
    for (path, body, ..) in requests() {
        let reply = client().post(simulator.url() + path).json(&body).send().unwrap().text().unwrap();
        assert!(reply.contains(r#""name":"weather""#), "{path}: {reply}");
    }
}

#[test]
fn the_default_reply_answers_the_probes() {
    let simulator = Simulator::start(vec![Model::new("m")]).unwrap();
    assert_eq!(answer(chat(&simulator, "m", "Say one word")), "Ready");
    assert!(answer(chat(&simulator, "m", "End with Summary:")).contains("\n5. Review"));
    assert!(answer(chat(&simulator, "m", "写一段话")).starts_with("六月"));
    assert_eq!(chat(&simulator, "other", "Go").status(), 404);
}

#[test]
fn any_reply_arrives_whole() {
    let simulator = Simulator::start(vec![Model::new("m").first_token_ms(0).reply(|r| r.prompt.clone())]).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "ab1 \n\t\"\\.草，é🙂".chars().collect();
    for length in 0..40 {
        let text: String = (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        assert_eq!(answer(chat(&simulator, "m", &text)), text);
    }
}

#[test]
fn listings_page() {
    let simulator = Simulator::options().page_size(2).start(["a", "b", "c"].map(Model::new).into()).unwrap();
    let get = |path: &str| -> Value {
        client().get(simulator.url() + path).header("anthropic-version", "1").send().unwrap().json().unwrap()
    };
    assert_eq!(get("/v1/models?limit=1000")["has_more"], true);
    assert_eq!(get("/v1/models?after_id=b")["data"][0]["id"], "c");
    assert_eq!(get("/v1beta/models")["nextPageToken"], "2");
    assert_eq!(get("/v1beta/models?pageToken=2")["models"][0]["name"], "models/c");
    assert_eq!(get("/api/tags")["models"][2]["name"], "c");
}

#[test]
fn tls_offers_http2() {
    let simulator = Simulator::options().tls().record().start(vec![Model::new("m")]).unwrap();
    let authority = reqwest::Certificate::from_pem(simulator.ca_pem().unwrap().as_bytes()).unwrap();
    let client = builder().tls_certs_only([authority]).build().unwrap();
    let response = client.post(simulator.url() + "/v1/chat/completions").json(&chat_body("m", "one word")).send();
    assert_eq!(answer(response.unwrap()), "Ready");
    assert!(simulator.requests()[0].http2);
}
