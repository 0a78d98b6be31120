//! Our second request, held against those of other clients: recorded ones, and the real OpenClaw's.

use crate::support::*;
use fancy_regex::Regex;
use serde_json::{Map, Value, json};
use std::fs;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::Home;

/// Turns without what a protocol lets clients write in several ways. `is_given` says whether the server gave an id.
fn essence(value: &Value, is_given: &dyn Fn(&str) -> bool) -> Value {
    let field = |(name, inner): (&String, &Value)| {
        let inner = match (name.as_str(), inner) {
            ("index" | "status" | "format" | "cache_control", _) => return None,
            ("id" | "tool_call_id", Value::String(id)) if !is_given(id) => return None,
            ("arguments", Value::String(text)) => serde_json::from_str(text).unwrap(),
            ("response", Value::Object(result)) => result.values().next()?.clone(),
            ("thoughtSignature", Value::String(seal)) => seal.replace('-', "+").replace('_', "/").into(),
            ("content", Value::Array(blocks)) if blocks.len() == 1 && blocks[0]["type"] == "text" => {
                blocks[0]["text"].clone()
            }
            _ => essence(inner, is_given),
        };
        (![Value::Null, json!(false), json!(""), json!([])].contains(&inner)).then(|| (name.clone(), inner))
    };
    match value {
        // Gemini's summaries of its thoughts need not go back.
        Value::Array(items) => {
            items.iter().filter(|item| item["thought"] != true).map(|item| essence(item, is_given)).collect()
        }
        Value::Object(fields) => fields.iter().filter_map(field).collect::<Map<_, _>>().into(),
        _ => value.clone(),
    }
}

/// The texts of the tools' results, in order.
fn results_in(value: &Value) -> Vec<String> {
    let is_result = value["role"] == "tool" || value["type"] == "tool_result";
    let found = [value.get("output"), value.get("response"), value.get("content").filter(|_| is_result)];
    match (found.into_iter().flatten().find_map(Value::as_str), value) {
        (Some(text), _) => vec![text.into()],
        (None, Value::Array(items)) => items.iter().flat_map(results_in).collect(),
        (None, Value::Object(fields)) => fields.values().flat_map(results_in).collect(),
        _ => Vec::new(),
    }
}

#[tokio::test]
async fn we_send_back_what_the_recorded_clients_did() {
    let Some(folder) = tokenpace_testkit::shared("recordings/two-step") else { return };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut protocols = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        let recording: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let protocol: Protocol = recording["protocol"].as_str().unwrap().parse().unwrap();
        let reply = recording["first_reply"].as_str().unwrap();
        // Ollama needs no ids, and an item's own matters only to pair it with encrypted reasoning.
        let is_needed = |id: &str| !id.starts_with("fc_") || reply.contains("\"encrypted_content\":\"");
        let is_given = |id: &str| protocol != Protocol::Ollama && reply.contains(id) && is_needed(id);
        let theirs = essence(&recording["added_turns"], &is_given);
        let (turn, mut results) = (replay(protocol, &[(1.0, reply)]).turn(), results_in(&theirs).into_iter());
        let turns = vec![Turn::user("Go."), turn.clone(), turn.results(|_| results.next().unwrap())];
        let body = body_of(protocol, turns).await;
        let ours = essence(&json!(turns_in(&body).as_array().unwrap()[1..]), &is_given);
        assert!(ours == theirs, "{}:\n{ours}\n{theirs}", path.display());
        protocols.push(protocol);
    }
    assert!(Protocol::ALL.iter().all(|protocol| protocols.contains(protocol)));
}

/// The last request's turns from the model's call to its result, with the id of the reply that made it blanked.
fn handed_back(server: &Simulator) -> Value {
    let record = server.generations().pop().unwrap();
    let is_models =
        |turn: &&Value| turn["role"] == "assistant" || turn["role"] == "model" || turn["type"] == "reasoning";
    let turns = turns_in(&record.body).as_array().unwrap().iter().skip_while(|turn| !is_models(turn));
    let text = json!(turns.filter(|turn| !turn.to_string().contains("OPENCLAW_INTERNAL")).collect::<Vec<_>>());
    let text = Regex::new("_?[0-9a-f]{24}").unwrap().replace_all(&text.to_string(), "ID").into_owned();
    essence(&serde_json::from_str(&text).unwrap(), &|id| id.ends_with("ID"))
}

/// Whether `ours` has all of `theirs`, in the same places.
fn holds(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| holds(a, b))
        }
        (_, Value::Object(theirs)) => theirs.iter().all(|(name, value)| holds(&ours[name], value)),
        _ => ours == theirs,
    }
}

async fn runs_as_openclaw_does(protocol: Protocol, api: &str, base: &str) {
    let mut home = Home::new();
    let Some(()) = home.install_openclaw() else { return };
    let reply = |request: &tokenpace_sim::Request| match request.has_tool_result {
        false => tokenpace_sim::Reply::ToolCall { name: "read".into(), arguments: json!({"path": "note.txt"}) },
        true => "It is dry.".into(),
    };
    let model = Model::new("smol").reasoning(5).prefix_cache().price(3.0, 0.3, 15.0).reply(reply);
    let server = Simulator::options().record().start(vec![model]).unwrap();
    let path = home.configure_openclaw(&(server.url() + base));
    let terms = "reasoning: true, cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 }, contextWindow: 200000, maxTokens: 32000";
    let config = fs::read_to_string(&path).unwrap().replace("openai-completions", api);
    fs::write(path, config.replace("contextWindow: 2048, maxTokens: 64", terms)).unwrap();
    home.write("note.txt", "Dry all week.");

    let outcome = home.openclaw_json(&["agent", "exec", "What does note.txt say?", "--code-mode", "direct"]);
    assert_eq!((&outcome["final"], &outcome["toolSummary"]["calls"]), (&json!("It is dry."), &json!(1)), "{outcome}");
    let (theirs, their_last) = (handed_back(&server), server.generations().pop().unwrap());
    // OpenClaw prices the counts by itself, except those of Ollama, which it takes to be free.
    if protocol != Protocol::Ollama {
        near(outcome["costUsd"].as_f64(), server.bill("smol"));
    }

    let tool = |tool: &tokenpace_sim::Tool| Tool {
        name: tool.name.clone(),
        description: tool.description.clone(),
        parameters: tool.parameters.clone(),
    };
    let mut request = Request {
        system: Some(format!("[ours] {}", their_last.system)),
        tools: their_last.tools.iter().map(tool).collect(),
        continues: true,
        cache_key: Some("ours".into()),
        ..Request::new("What does note.txt say?", 1000)
    };
    let connection = Connection::new(&endpoint(&server.url(), protocol));
    let turn = send(&connection, "smol", &request, 60.0, None).await.turn();
    request.turns.extend([turn.clone(), turn.results(|_| results_in(&theirs).remove(0))]);
    assert_eq!(send(&connection, "smol", &request, 60.0, None).await.reply.answer, "It is dry.");
    let (ours, our_last) = (handed_back(&server), server.generations().pop().unwrap());
    assert!(holds(&ours, &theirs), "{protocol}:\n{ours}\n{theirs}");
    let fresh = |record: &tokenpace_sim::Record| {
        (record.input_tokens - record.cached_tokens) as f64 / record.input_tokens as f64
    };
    assert!(fresh(&our_last) < fresh(&their_last) + 0.02, "{protocol}: OpenClaw gets more from the cache");
}

#[tokio::test]
async fn we_hand_back_what_openclaw_does_over_chat() {
    runs_as_openclaw_does(Protocol::Chat, "openai-completions", "/v1").await;
}

#[tokio::test]
async fn we_hand_back_what_openclaw_does_over_responses() {
    runs_as_openclaw_does(Protocol::Responses, "openai-responses", "/v1").await;
}

#[tokio::test]
async fn we_hand_back_what_openclaw_does_over_anthropic() {
    runs_as_openclaw_does(Protocol::Anthropic, "anthropic-messages", "").await;
}

#[tokio::test]
async fn we_hand_back_what_openclaw_does_over_gemini() {
    runs_as_openclaw_does(Protocol::Gemini, "google-generative-ai", "/v1beta").await;
}

#[tokio::test]
async fn we_hand_back_what_openclaw_does_over_ollama() {
    runs_as_openclaw_does(Protocol::Ollama, "ollama", "").await;
}
