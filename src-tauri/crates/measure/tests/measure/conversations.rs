use crate::support::*;
use serde_json::{Value, json};
use tokenpace_measure::*;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::{LlamaServer, Ollama};

const CITY: &str = r#"{"city":"Oslo"}"#;

fn with_tool(prompt: &str, cap: u32) -> Request {
    let parameters = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let tool = Tool { name: "weather".into(), description: "Looks it up".into(), parameters };
    Request { tools: vec![tool], continues: true, ..Request::new(prompt, cap) }
}

async fn handed_back(protocol: Protocol, events: &[Value]) -> Value {
    let body: String = events.iter().cloned().map(event).collect();
    turns_in(&body_of(protocol, vec![Turn::user("Rain?"), replay(protocol, &[(5.0, body)]).turn()]).await).clone()
}

#[tokio::test]
async fn plain_text_is_sent_in_each_protocols_plainest_form() {
    let messages =
        r#"[{"role":"user","content":"A"},{"role":"assistant","content":"B"},{"role":"user","content":"C"}]"#;
    let contents = r#"[{"role":"user","parts":[{"text":"A"}]},{"role":"model","parts":[{"text":"B"}]},{"role":"user","parts":[{"text":"C"}]}]"#;
    for protocol in Protocol::ALL {
        let body = body_of(protocol, vec![Turn::user("A"), Turn::assistant("B"), Turn::user("C")]).await;
        let expected = match protocol {
            Protocol::Gemini => contents.into(),
            Protocol::Responses => {
                messages.replace(r#"{"role":"assistant""#, r#"{"type":"message","role":"assistant""#)
            }
            _ => messages.into(),
        };
        assert_eq!(turns_in(&body).to_string(), expected);
    }
    assert_eq!(
        body_of(Protocol::Responses, vec![Turn::user("A")]).await.to_string(),
        r#"{"model":"m","input":"A","stream":true,"store":false,"max_output_tokens":16}"#
    );
}

#[tokio::test]
async fn a_tool_call_and_its_result_make_the_round_trip_on_all_five() {
    let reply = |request: &tokenpace_sim::Request| match request.earlier.is_empty() {
        true => tokenpace_sim::Reply::ToolCall { name: "weather".into(), arguments: json!({"city": "Oslo"}) },
        false => format!("It is {}.", request.prompt).into(),
    };
    let server = Simulator::options().record().start(vec![Model::new("m").reasoning(3).reply(reply)]).unwrap();
    for protocol in Protocol::ALL {
        let connection = Connection::new(&endpoint(&server.url(), protocol));
        let mut request = with_tool("Rain?", 64);
        let first = send(&connection, "m", &request, 60.0, None).await;
        let calling = first.turn();
        let results = calling.results(|call| format!("dry, says {}", call.name));
        request.turns.extend([calling, results]);
        let second = send(&connection, "m", &request, 60.0, None).await;
        assert_eq!(second.reply.answer, "It is dry, says weather.", "{protocol}");

        let body = server.generations().pop().unwrap().body.clone();
        let sent = turns_in(&body);
        let (thought, result, city) = (&first.reply.reasoning, "dry, says weather", json!({"city": "Oslo"}));
        // The simulator names a reply's calls and signatures after the reply.
        let serial = first.response_id.as_deref().unwrap_or_default();
        let serial = ["chatcmpl-", "resp_", "msg_"].iter().fold(serial, |id, prefix| id.trim_start_matches(prefix));
        let expected = match protocol {
            Protocol::Chat => json!([
                {"role": "assistant", "content": "", "reasoning_content": thought, "tool_calls": [
                    {"id": format!("call_{serial}"), "type": "function", "function": {"name": "weather", "arguments": CITY}}]},
                {"role": "tool", "tool_call_id": format!("call_{serial}"), "content": result},
            ]),
            Protocol::Responses => json!([
                {"id": format!("rs_{serial}"), "type": "reasoning", "summary": [],
                    "content": [{"type": "reasoning_text", "text": thought}], "encrypted_content": format!("seal{serial}")},
                {"type": "function_call", "id": format!("fc_{serial}"), "call_id": format!("call_{serial}"),
                    "name": "weather", "arguments": CITY},
                {"type": "function_call_output", "call_id": format!("call_{serial}"), "output": result},
            ]),
            Protocol::Anthropic => json!([
                {"role": "assistant", "content": [
                    {"type": "thinking", "thinking": thought, "signature": format!("seal{serial}")},
                    {"type": "tool_use", "id": format!("toolu_{serial}"), "name": "weather", "input": city}]},
                {"role": "user", "content": [
                    {"type": "tool_result", "tool_use_id": format!("toolu_{serial}"), "content": result}]},
            ]),
            Protocol::Gemini => json!([
                {"role": "model", "parts": [
                    {"functionCall": {"name": "weather", "args": city}, "thoughtSignature": format!("seal{serial}")}]},
                {"role": "user", "parts": [{"functionResponse": {"name": "weather", "response": {"output": result}}}]},
            ]),
            Protocol::Ollama => {
                let id = &sent[1]["tool_calls"][0]["id"];
                json!([
                    {"role": "assistant", "content": "", "thinking": thought, "tool_calls": [
                        {"id": id, "type": "function", "function": {"name": "weather", "arguments": city}}]},
                    {"role": "tool", "tool_call_id": id, "content": result, "tool_name": "weather"},
                ])
            }
        };
        assert_eq!(json!(sent.as_array().unwrap()[1..]), expected, "{protocol}");
        assert_eq!(body["include"][0] == "reasoning.encrypted_content", protocol == Protocol::Responses);
    }
}

#[tokio::test]
async fn anthropics_blocks_go_back_unchanged_and_in_order() {
    let start =
        |index: u32, block: &Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |delta: Value| json!({"type": "content_block_delta", "delta": delta});
    let redacted = json!({"type": "redacted_thinking", "data": "xyz"});
    let call = json!({"type": "tool_use", "id": "t1", "name": "clock", "input": {}});
    let events = [
        delta(json!({"thinking": "Hm."})),
        delta(json!({"signature": "one"})),
        delta(json!({"text": "Looking."})),
        start(2, &redacted),
        delta(json!({"signature": "two"})),
        start(4, &call),
    ];
    let signed = |thinking, signature| json!({"type": "thinking", "thinking": thinking, "signature": signature});
    assert_eq!(
        handed_back(Protocol::Anthropic, &events).await[1]["content"],
        json!([signed("Hm.", "one"), {"type": "text", "text": "Looking."}, redacted, signed("", "two"), call])
    );
}

#[tokio::test]
async fn gateways_get_their_signatures_back_over_chat() {
    let extra = json!({"google": {"thought_signature": "gem"}});
    let function = json!({"name": "weather", "arguments": "{broken"});
    let deltas = [
        json!({"reasoning": "Hm.", "reasoning_details": [{"type": "reasoning.text", "text": "Hm.", "signature": ""}]}),
        json!({"reasoning_details": [{"type": "reasoning.text", "signature": "sig", "index": 0}]}),
        json!({"tool_calls": [{"index": 0, "id": "a", "function": function, "extra_content": extra}]}),
        json!({"tool_calls": [{"index": 1, "id": "b", "function": function}]}),
    ];
    let events = deltas.map(|delta| json!({"choices": [{"delta": delta}]}));
    let message = &handed_back(Protocol::Chat, &events).await[1];
    let details = json!([{"type": "reasoning.text", "signature": "sig", "index": 0, "text": "Hm."}]);
    assert_eq!((&message["reasoning_details"], message.get("reasoning_content")), (&details, None));
    let calls = &message["tool_calls"];
    assert_eq!((&calls[0]["extra_content"], calls[1].get("extra_content")), (&extra, None));
    assert_eq!((&calls[1]["id"], &calls[1]["function"]["arguments"]), (&json!("b"), &json!("{}")));
}

#[tokio::test]
async fn once_deepseek_has_reasoned_each_later_step_has_the_field() {
    let thinking = replay(Protocol::Chat, &[(5.0, delta(json!({"reasoning_content": "Hm.", "content": "B"})))]).turn();
    let turns = vec![Turn::assistant("A"), thinking, Turn::user("Go on."), Turn::assistant("C")];
    let body = body_of(Protocol::Chat, turns).await;
    assert_eq!(
        [0, 1, 2, 3].map(|at| body["messages"][at]["reasoning_content"].as_str()),
        [None, Some("Hm."), None, Some("")]
    );
}

#[tokio::test]
async fn only_reasoning_that_a_server_can_read_again_goes_back() {
    let done = |item: &Value| json!({"type": "response.output_item.done", "item": item});
    let encrypted = json!({"type": "reasoning", "id": "rs_2", "summary": [], "encrypted_content": "abc"});
    let events = [
        done(&json!({"type": "reasoning", "id": "rs_1", "summary": []})),
        done(&encrypted),
        json!({"type": "response.output_item.added", "item": {"type": "message", "phase": "final_answer"}}),
        json!({"type": "response.output_text.delta", "delta": "No."}),
    ];
    let sent = handed_back(Protocol::Responses, &events).await;
    assert_eq!(
        sent.as_array().unwrap()[1..],
        [encrypted, json!({"type": "message", "role": "assistant", "content": "No.", "phase": "final_answer"})]
    );

    let turn = replay(Protocol::Responses, &[(5.0, events.map(event).concat())]).turn();
    for other in Protocol::ALL.into_iter().filter(|protocol| *protocol != Protocol::Responses) {
        let sent = body_of(other, vec![Turn::user("Rain?"), turn.clone()]).await.to_string();
        assert!(sent.contains("No.") && !sent.contains("abc") && !sent.contains("final_answer"), "{sent}");
    }
    let refusal = "Encrypted content is not supported with this model.";
    assert!(Quirks::default().adapted_to(refusal).unwrap().no_encrypted_reasoning);
}

#[tokio::test]
async fn an_image_has_each_protocols_form() {
    let image = Part::Image(Image { media_type: "image/png".into(), bytes: "png".into() });
    let turn = Turn { role: Role::User, parts: vec![Part::Text("What?".into()), image] };
    let url = "data:image/png;base64,cG5n";
    let forms = [
        ("/content/1", json!({"type": "image_url", "image_url": {"url": url}})),
        ("/content/1", json!({"type": "input_image", "image_url": url, "detail": "auto"})),
        ("/content/1/source", json!({"type": "base64", "media_type": "image/png", "data": "cG5n"})),
        ("/parts/1", json!({"inlineData": {"mimeType": "image/png", "data": "cG5n"}})),
        ("", json!({"role": "user", "content": "What?", "images": ["cG5n"]})),
    ];
    for (protocol, (pointer, form)) in Protocol::ALL.into_iter().zip(forms) {
        assert_eq!(turns_in(&body_of(protocol, vec![turn.clone()]).await)[0].pointer(pointer), Some(&form));
    }
}

#[tokio::test]
async fn the_last_four_cache_marks_reach_anthropic_and_none_the_others() {
    let parts = ["a", "b", "c", "d", "e"].into_iter().flat_map(|text| [Part::Text(text.into()), Part::CacheMark]);
    let turn = Turn { role: Role::User, parts: parts.collect() };
    let body = body_of(Protocol::Anthropic, vec![turn.clone()]).await;
    let blocks = body["messages"][0]["content"].as_array().unwrap();
    let marked: Vec<bool> = blocks.iter().map(|block| block["cache_control"]["type"] == "ephemeral").collect();
    assert_eq!(marked, [false, true, true, true, true]);
    for protocol in [Protocol::Chat, Protocol::Responses, Protocol::Ollama] {
        assert_eq!(turns_in(&body_of(protocol, vec![turn.clone()]).await)[0]["content"], "abcde");
    }
}

/// The small model calls no tool, so the call is written for it; its own reply is then the next turn.
async fn takes_a_conversation(config: EndpointConfig, model: &str) {
    let protocol = config.protocol;
    let connection = Connection::new(&Endpoint::new(config).unwrap());
    let call = CallPart { id: "call12345".into(), call: ToolCall { name: "weather".into(), arguments: CITY.into() } };
    let calling = Turn { role: Role::Assistant, parts: vec![Part::Text("I will look.".into()), Part::ToolCall(call)] };
    let mut request = with_tool("Is it raining in Oslo?", 6);
    // Ollama refuses a list of tools for a model whose template has no place for them.
    request.tools.retain(|_| protocol != Protocol::Ollama);
    request.turns.extend([calling.clone(), calling.results(|_| "It is dry and sunny. ".repeat(8))]);
    let first = send(&connection, model, &request, 120.0, None).await;
    assert!(
        first.failure.is_none() && first.usage.input > Some(40),
        "{protocol}: {:?} {:?}",
        first.failure,
        first.usage
    );
    request.turns.extend([first.turn(), Turn::user("Thanks.")]);
    let second = send(&connection, model, &request, 120.0, None).await;
    assert!(second.usage.input > first.usage.input, "{protocol}: {:?}", second.failure);
}

/// The small model follows no instruction, so only the server's grammar can give this shape.
async fn keeps_to_a_schema(config: EndpointConfig, model: &str) {
    let connection = Connection::new(&Endpoint::new(config).unwrap());
    let schema = json!({"type": "object", "properties": {"city": {"enum": ["Oslo"]}}, "required": ["city"], "additionalProperties": false});
    let shaped = Request { schema: Some(schema), ..Request::new("Name a city.", 64) };
    let answer = send(&connection, model, &shaped, 120.0, None).await.reply.answer;
    assert_eq!(serde_json::from_str(&answer).ok(), Some(json!({"city": "Oslo"})), "{answer}");
}

#[tokio::test]
async fn llama_server_takes_a_tools_result_over_its_three_protocols_and_a_schema() {
    let Some(llama) = LlamaServer::start_with(None, 1) else { return };
    for protocol in [Protocol::Chat, Protocol::Anthropic, Protocol::Responses] {
        takes_a_conversation(config(&llama.url(), protocol), LlamaServer::MODEL).await;
    }
    keeps_to_a_schema(config(&llama.url(), Protocol::Chat), LlamaServer::MODEL).await;
}

#[tokio::test]
async fn llama_servers_own_call_goes_back_to_it_and_the_rest_is_cached() {
    let Some(llama) = LlamaServer::start_with_tools() else { return };
    let example = Turn::assistant(r#"<tool_call>{"name": "weather", "arguments": {"city": "Oslo"}}</tool_call>"#);
    for protocol in [Protocol::Chat, Protocol::Anthropic, Protocol::Responses] {
        let connection = Connection::new(&endpoint(&llama.url(), protocol));
        let mut request = Request {
            must_call: Some("weather".into()),
            cache_key: Some("key".into()),
            ..with_tool("Call weather.", 60)
        };
        request.tools[0].parameters =
            json!({"type": "object", "properties": {"city": {"enum": ["Oslo"]}}, "required": ["city"]});
        request.turns.extend([
            example.clone(),
            Turn::user("Call weather."),
            example.clone(),
            Turn::user("Call weather."),
        ]);
        let first = send(&connection, LlamaServer::MODEL, &request, 300.0, None).await;
        let calls: Vec<_> =
            first.reply.tool_calls.iter().map(|call| (&*call.name, call.arguments.replace(' ', ""))).collect();
        assert_eq!(calls, [("weather", CITY.into())], "{protocol}: {:?} {}", first.failure, first.reply.answer);

        request.turns.extend([first.turn(), first.turn().results(|_| "Dry.".into())]);
        let second =
            send(&connection, LlamaServer::MODEL, &Request { cap: 1, must_call: None, ..request }, 300.0, None).await;
        assert!(
            second.usage.input > first.usage.input && second.usage.cached >= first.usage.input,
            "{protocol}: {second:?}"
        );
    }
}

#[tokio::test]
async fn ollama_takes_a_tools_result_and_a_schema() {
    let Some(ollama) = Ollama::start() else { return };
    takes_a_conversation(config(&ollama.origin(), Protocol::Ollama), Ollama::MODEL).await;
    keeps_to_a_schema(config(&ollama.origin(), Protocol::Ollama), Ollama::MODEL).await;
}

#[test]
fn a_cut_prompt_is_told_from_a_thrifty_tokenizer() {
    for text in ["the quick brown foxes jumped ".repeat(1600), "夏日的草地上开满了野花。".repeat(800)] {
        let (sent, request) = (count_tokens(&text), Request::new(text, 16));
        assert_eq!(request.cut(Some(2050)), Some(PromptCut { sent, counted: 2050 }));
        for honest in [None, Some(0), Some(4), Some(sent / 4 * 3), Some(sent * 2)] {
            assert_eq!(request.cut(honest), None, "{honest:?} of {sent}");
        }
    }
}
