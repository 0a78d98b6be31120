use crate::support::*;
use serde_json::json;
use std::time::Duration;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Script, Simulator};

const PATIENCE: Duration = Duration::from_secs(60);

#[tokio::test]
async fn all_five_give_the_same_reply() {
    let server = Simulator::options().key("the-key").start(vec![Model::new("m").reasoning(10).tokens(30)]).unwrap();
    let mut answers = Vec::new();
    for protocol in Protocol::ALL {
        let endpoint =
            Endpoint::new(EndpointConfig { key: Some("the-key".into()), ..config(&server.url(), protocol) }).unwrap();
        let exchange = ask(&endpoint, 60.0).await;
        let sample = sample(&exchange);
        assert_eq!(
            (sample.status, sample.output_tokens, sample.served_model.as_deref()),
            (Status::Ok, Some(40), Some("m")),
            "{protocol}"
        );
        assert!(
            sample.input_tokens > Some(0) && !exchange.reply.reasoning.is_empty() && !exchange.capped,
            "{protocol}"
        );
        answers.push(exchange.reply.answer);
        let capped = send(&Connection::new(&endpoint), "m", &Request::new("Write prose.", 16), 60.0, None).await;
        assert!(capped.capped && capped.reasoned_to_the_cap(), "{protocol}");
    }
    assert!(answers.iter().all(|answer| *answer == answers[0]));
}

#[tokio::test]
async fn all_five_carry_a_system_prompt_and_tool_calls() {
    let call = |request: &tokenpace_sim::Request| tokenpace_sim::Reply::ToolCall {
        name: request.tools[0].name.clone(),
        arguments: json!({"city": request.system}),
    };
    let server = Simulator::start(vec![Model::new("m").reply(call)]).unwrap();
    let tool =
        Tool { name: "weather".into(), description: "Looks it up".into(), parameters: json!({"type": "object"}) };
    let request = Request { system: Some("Oslo".into()), tools: vec![tool], ..Request::new("Rain?", 64) };
    for protocol in Protocol::ALL {
        let exchange = send(&Connection::new(&endpoint(&server.url(), protocol)), "m", &request, 60.0, None).await;
        let expected = ToolCall { name: "weather".into(), arguments: r#"{"city":"Oslo"}"#.into() };
        assert_eq!(exchange.reply.tool_calls, [expected], "{protocol}");
        assert!(sample(&exchange).is_ok() && sample(&exchange).ttfa_ms.is_some(), "{protocol}");
    }
}

#[test]
fn a_reply_that_was_not_streamed_is_read_in_every_protocol() {
    let bodies = [
        (Protocol::Chat, json!({"choices": [{"message": {"content": "Hello"}}]})),
        (
            Protocol::Responses,
            json!({"object": "response", "status": "completed", "output": [{"type": "message", "content": [{"text": "Hello"}]}]}),
        ),
        (
            Protocol::Anthropic,
            json!({"type": "message", "content": [{"type": "text", "text": "Hello"}], "stop_reason": "end_turn"}),
        ),
        (
            Protocol::Gemini,
            json!({"candidates": [{"content": {"parts": [{"text": "Hello"}]}, "finishReason": "STOP"}]}),
        ),
        (Protocol::Ollama, json!({"message": {"content": "Hello"}, "done": true})),
    ];
    for (protocol, body) in bodies {
        let sample = sample(&replay(protocol, &[(40.0, body.to_string())]));
        assert_eq!(
            (sample.status, sample.answer_chars, sample.flags),
            (Status::Ok, Some(5), vec![Flag::Buffered]),
            "{protocol}"
        );
    }
}

#[test]
fn errors_in_mid_stream_are_read_in_every_protocol() {
    let bodies = [
        (Protocol::Responses, event(json!({"type": "error", "message": "Overloaded"}))),
        (
            Protocol::Anthropic,
            event(json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}})),
        ),
        (Protocol::Gemini, event(json!({"promptFeedback": {"blockReason": "Overloaded"}}))),
        (Protocol::Ollama, json!({"error": "Overloaded"}).to_string()),
    ];
    for (protocol, body) in bodies {
        let sample = sample(&replay(protocol, &[(40.0, body)]));
        assert_eq!(sample.status, Status::ApiError, "{protocol}");
        says(&sample, "Overloaded");
    }
}

#[test]
fn the_servers_own_timing_and_upstream_are_kept() {
    let last = json!({"provider": "Baseten", "choices": [], "timings": {"prompt_ms": 30.0, "predicted_n": 8, "predicted_ms": 70.0}});
    let sample = sample(&replay(Protocol::Chat, &[(1.0, content("Hi") + &event(last) + DONE)]));
    assert_eq!(sample.upstream.as_deref(), Some("Baseten"));
    near(sample.server_timing.unwrap().decode_tokens_per_s, 100.0);
}

#[tokio::test]
async fn listings_are_paged_and_tell_chat_models() {
    let models = ["a", "b", "c", "d"].map(Model::new).into_iter().chain([Model::new("text-embedding").embedding()]);
    let server = Simulator::options().page_size(2).start(models.collect()).unwrap();
    for protocol in Protocol::ALL {
        let listed = endpoint(&server.url(), protocol).list_models(PATIENCE).await.unwrap();
        let chat: Vec<&str> = listed.iter().filter(|model| model.chat).map(|model| model.id.as_str()).collect();
        assert_eq!(chat, ["a", "b", "c", "d"], "{protocol}");
    }
}

#[tokio::test]
async fn a_listing_may_be_a_bare_array_with_types_prices_and_duplicates() {
    let listing = json!([
        {"id": "image-reader", "type": "chat", "pricing": {"input": 0.2, "output": 0.6}, "context_length": 8192},
        {"id": "painter", "architecture": {"output_modalities": ["image"]}},
        {"id": "router", "pricing": {"prompt": "-1", "completion": "-1"}},
        {"id": "router"},
        {"id": "small", "pricing": {"prompt": "0.000001", "completion": "0.000002"}},
    ]);
    let server = Simulator::options().other_paths(move |_| Script::json(200, &listing)).start(vec![]).unwrap();
    let listed = endpoint(&format!("{}/together", server.url()), Protocol::Chat).list_models(PATIENCE).await.unwrap();
    let found: Vec<_> =
        listed.iter().map(|model| (model.chat, model.price.map(|price| price.output), model.context_tokens)).collect();
    assert_eq!(
        found,
        [(true, Some(0.6), Some(8192)), (false, None, None), (true, None, None), (true, Some(2.0), None)]
    );
}

#[tokio::test]
async fn effort_and_extra_fields_reach_the_body() {
    let server = Simulator::options().record().start(vec![Model::new("m").tokens(1)]).unwrap();
    let pointers = [
        "/reasoning_effort",
        "/reasoning/effort",
        "/output_config/effort",
        "/generationConfig/thinkingConfig/thinkingLevel",
        "/think",
    ];
    for (protocol, pointer) in Protocol::ALL.into_iter().zip(pointers) {
        let extra = json!({"options": {"seed": 7}, "stream_options": null});
        let config =
            EndpointConfig { extra_fields: extra.as_object().unwrap().clone(), ..config(&server.url(), protocol) };
        let call = Call {
            model: "m",
            effort: Some("low"),
            request: &Request::new("Hi", 16),
            quirks: Quirks::default(),
            timeout: PATIENCE,
            capture: Capture::Off,
            stop: &CancellationToken::new(),
            lag: &LagWatch::start(),
        };
        Connection::new(&Endpoint::new(config).unwrap()).send(&call, None).await;
        let sent = server.generations().pop().unwrap();
        assert_eq!(sent.body.pointer(pointer), Some(&json!("low")), "{protocol}");
        assert_eq!(
            (&sent.body["options"]["seed"], sent.body.get("stream_options"), sent.cap),
            (&json!(7), None, Some(16)),
            "{protocol}"
        );
    }
}

#[test]
fn geminis_array_reads_like_its_events_however_it_is_laid_out() {
    let texts = ["A \"quoted\" } brace, ", "a backslash \\", " and 想 {"];
    let mut updates = texts.map(|text| json!({"candidates": [{"content": {"parts": [{"text": text}]}}]}));
    updates[2]["candidates"][0]["finishReason"] = "STOP".into();
    let timed = |pieces: Vec<String>| {
        let bytes = pieces.iter().zip([300.0, 800.0, 1300.0, 4000.0]);
        let reads: Vec<_> = bytes.flat_map(|(piece, at_ms)| piece.bytes().map(move |byte| (at_ms, [byte]))).collect();
        let exchange = replay(Protocol::Gemini, &reads);
        (sample(&exchange), exchange.reply)
    };
    let as_events = timed(updates.iter().cloned().map(event).collect());
    assert_eq!((as_events.0.status, &as_events.1.answer), (Status::Ok, &texts.concat()));
    for (opening, comma, is_indented) in [("[", "\n,\r\n", true), ("[", "\n,\n", false), ("\n[\n", ",", false)] {
        let written = updates.iter().map(|update| if is_indented { format!("{update:#}") } else { update.to_string() });
        let pieces = written.zip([opening, comma, comma]).map(|(update, before)| format!("{before}{update}"));
        assert_eq!(timed(pieces.chain(["\n]".into()]).collect()), as_events, "{comma:?}");
    }
    assert_eq!(timed(vec![format!("[{}", updates[0])]).0.status, Status::StreamCut);
}
