//! An agent's loop against the simulator: calls, what goes back, the cache and the bill.

use crate::support::*;
use serde_json::{Value, json};
use tokenpace_measure::*;
use tokenpace_sim::{Cache, Miscall, Model, Oddity, Simulator};

const NOTES: &str = "The parser keeps each line with its number, so that an error can point at it. ";
const STEP: &str = "Next, call save_note with about 60 tokens.";

fn task(nonce: &str) -> Request {
    let tool = |name: &str| Tool {
        name: name.into(),
        description: format!("{nonce} Does what its name says."),
        parameters: json!({"type": "object", "required": ["path", "content"],
            "properties": {"path": {"type": "string"}, "content": {"type": "string"}}}),
    };
    Request {
        system: Some(format!("{nonce} {}", NOTES.repeat(150))),
        tools: vec![tool("read_file"), tool("save_note")],
        continues: true,
        cache_key: Some(nonce.into()),
        ..Request::new(format!("Do not use read_file. {STEP}"), 1000)
    }
}

fn model(id: &str) -> Model {
    Model::new(id).first_token_ms(0).interval_ms(0).prefix_cache().price(3.0, 0.3, 15.0)
}

fn serve(model: Model) -> Simulator {
    Simulator::options().record().start(vec![model]).unwrap()
}

async fn steps(server: &Simulator, protocol: Protocol, id: &str, mut request: Request, count: usize) -> Vec<Exchange> {
    let connection = Connection::new(&endpoint(&server.url(), protocol));
    let mut exchanges = Vec::new();
    for _ in 0..count {
        let exchange = send(&connection, id, &request, 60.0, None).await;
        let (turn, material) = (exchange.turn(), NOTES.repeat(10) + STEP);
        let next = if exchange.reply.tool_calls.is_empty() {
            Turn::user(material)
        } else {
            turn.results(|_| material.clone())
        };
        request.turns.extend([turn, next]);
        exchanges.push(exchange);
    }
    exchanges
}

#[track_caller]
fn assert_sound_call(exchange: &Exchange, case: &str) {
    let ([call], None) = (&exchange.reply.tool_calls[..], &exchange.failure) else {
        panic!("{case}: {:?} {:?}", exchange.failure, exchange.reply.tool_calls)
    };
    let arguments: Value = serde_json::from_str(&call.arguments).unwrap();
    assert!(call.name == "save_note" && arguments["path"].is_string(), "{case}: {call:?}");
    assert!((45..75).contains(&count_tokens(&call.arguments)), "{case}: {call:?}");
}

fn dollars(usage: Usage) -> f64 {
    let [input, read, written, output] =
        [usage.input, usage.cached, usage.cache_write, usage.output].map(|count| f64::from(count.unwrap_or(0)));
    ((input - read - written) * 3.0 + read * 0.3 + written * 3.75 + output * 15.0) / 1e6
}

#[tokio::test]
async fn every_vendor_takes_its_reply_back_caches_the_rest_and_bills_what_was_read() {
    for protocol in Protocol::ALL {
        for id in ["m", "claude", "gemini"].into_iter().filter(|id| protocol == Protocol::Chat || *id == "m") {
            for thinker in [model(id), model(id).reasoning(9), model(id).hidden_reasoning(9)] {
                let (server, case) = (serve(thinker), format!("{protocol} {id}"));
                let exchanges = steps(&server, protocol, id, task("a1"), 4).await;
                exchanges.iter().for_each(|exchange| assert_sound_call(exchange, &case));
                near(Some(exchanges.iter().map(|exchange| dollars(exchange.usage)).sum()), server.bill(id));
                for pair in exchanges.windows(2).filter(|_| protocol != Protocol::Ollama) {
                    let missed = pair[0].usage.input.unwrap() - pair[1].usage.cached.unwrap();
                    assert!(missed < 128, "{case}: {missed} tokens of the last prompt were not cached");
                }
                let is_written = exchanges[0].usage.cache_write == exchanges[0].usage.input;
                assert_eq!(is_written, protocol == Protocol::Anthropic || id == "claude", "{case}");
                assert_eq!(steps(&server, protocol, id, task("b2"), 1).await[0].usage.cached.unwrap_or(0), 0, "{case}");
            }
        }
    }
}

#[tokio::test]
async fn a_conversation_only_grows_but_for_its_marks() {
    for (protocol, id) in Protocol::ALL.map(|protocol| (protocol, "m")).into_iter().chain([(Protocol::Chat, "claude")])
    {
        let server = serve(model(id).reasoning(3));
        steps(&server, protocol, id, task("a1"), 4).await;
        let unmarked = |turn: &Value| turn.to_string().replace(r#","cache_control":{"type":"ephemeral"}"#, "");
        for pair in server.generations().windows(2) {
            let [earlier, later] =
                [0, 1].map(|at| turns_in(&pair[at].body).as_array().unwrap().iter().map(unmarked).collect::<Vec<_>>());
            assert!(later.starts_with(&earlier), "{protocol} {id}");
            assert_eq!(pair[1].marks.len(), if protocol == Protocol::Anthropic || id == "claude" { 3 } else { 0 });
            assert_eq!(pair[1].body["prompt_cache_key"] == "a1", protocol == Protocol::Responses);
        }
    }
    for refusal in ["Unknown parameter: 'prompt_cache_key'", "cache_control: Extra inputs are not permitted"] {
        assert!(Quirks::default().adapted_to(refusal).unwrap().no_cache_hints);
    }
}

#[tokio::test]
async fn claude_caches_nothing_unasked() {
    for protocol in [Protocol::Anthropic, Protocol::Chat] {
        let unasked = Request { cache_key: None, ..task("a1") };
        let last = steps(&serve(model("claude")), protocol, "claude", unasked, 2).await[1].usage;
        assert_eq!((last.cached, last.cache_write.unwrap_or(0)), (Some(0), 0));
    }
}

#[tokio::test]
async fn each_kind_of_cache_shows_in_the_counts_and_the_servers_time() {
    let kinds = [
        (Cache::None, Some(false), false),
        (Cache::Honest, Some(true), true),
        (Cache::NoQuicker, Some(true), false),
        (Cache::BilledInFull, Some(false), true),
        (Cache::Unreported, None, true),
        (Cache::NeverRead, Some(false), false),
    ];
    for (cache, is_read, is_quicker) in kinds {
        let server = serve(model("m").cache(cache).prefill_ms(0.001));
        let warm = steps(&server, Protocol::Anthropic, "m", task("a1"), 2).await[1].usage;
        assert_eq!(warm.cached.map(|tokens| tokens > 0), is_read, "{cache:?}");
        assert_eq!(warm.cache_write == warm.input, cache == Cache::NeverRead, "{cache:?}");
        let local = steps(&server, Protocol::Ollama, "m", task("b2"), 2).await;
        let [cold_ms, warm_ms] = [0, 1].map(|at| local[at].server_timing.unwrap().prompt_ms.unwrap());
        assert_eq!((local[1].usage.cached, warm_ms < cold_ms / 2.0), (None, is_quicker), "{cache:?}");
    }
}

#[tokio::test]
async fn oddities_change_neither_the_call_nor_the_cost() {
    use Oddity::*;
    for oddities in [
        &[StopFinish][..],
        &[NoFinish],
        &[NoIndex],
        &[IndexFromOne],
        &[NewIdEachPiece],
        &[NoIndex, NewIdEachPiece],
        &[WholeArguments],
        &[CountedTwice],
    ] {
        for protocol in Protocol::ALL {
            let server = serve(oddities.iter().fold(model("m"), |model, oddity| model.oddity(*oddity)));
            let exchanges = steps(&server, protocol, "m", task("a1"), 3).await;
            for (exchange, record) in exchanges.iter().zip(server.generations()) {
                assert_sound_call(exchange, &format!("{protocol} {oddities:?}"));
                near(Some(dollars(exchange.usage)), record.dollars);
                assert!(!sample(exchange).has(Flag::Buffered), "{protocol} {oddities:?}");
            }
        }
    }
}

#[tokio::test]
async fn padded_counts_are_not_taken_for_a_cache_counted_twice() {
    for protocol in Protocol::ALL {
        let servers = [serve(model("m")), serve(model("m").padded(2.0))];
        steps(&servers[0], protocol, "m", task("a1"), 3).await;
        let padded = steps(&servers[1], protocol, "m", task("a1"), 3).await;
        near(Some(padded.iter().map(|exchange| dollars(exchange.usage)).sum()), 2.0 * servers[0].bill("m"));
    }
}

#[tokio::test]
async fn a_task_goes_on_after_any_miss() {
    let misses = [Miscall::UnknownTool, Miscall::BrokenJson, Miscall::WrongArguments, Miscall::NoCall];
    for (protocol, miss) in Protocol::ALL.into_iter().flat_map(|protocol| misses.map(|miss| (protocol, miss))) {
        let exchanges =
            steps(&serve(model("m").reasoning(3).miscall_every(2, miss)), protocol, "m", task("a1"), 3).await;
        assert_sound_call(&exchanges[2], &format!("{protocol} {miss:?}"));
        let call = exchanges[1].reply.tool_calls.first();
        let seen = match call.map(|call| (&call.name, serde_json::from_str::<Value>(&call.arguments))) {
            None if exchanges[1].botched_call() => Miscall::BrokenJson,
            None => Miscall::NoCall,
            Some((_, Err(_))) => Miscall::BrokenJson,
            Some((_, Ok(arguments))) if !arguments["path"].is_string() => Miscall::WrongArguments,
            Some((name, _)) if name != "save_note" => Miscall::UnknownTool,
            Some(_) => panic!("{protocol} {miss:?} made a sound call"),
        };
        assert_eq!(seen, miss, "{protocol}");
    }
    for protocol in Protocol::ALL {
        let exchanges = steps(&serve(model("m").oddity(Oddity::FinishWithoutCall)), protocol, "m", task("a1"), 2).await;
        assert!(exchanges.iter().all(|exchange| sample(exchange).status == Status::Empty), "{protocol}");
        let terse = steps(&serve(model("m").terse(0.2)), protocol, "m", task("a1"), 1).await;
        assert!(count_tokens(&terse[0].reply.tool_calls[0].arguments) < 30);
    }
}

#[tokio::test]
async fn refusals_and_cuts_are_told_apart() {
    for protocol in Protocol::ALL {
        let statuses = async |model: Model| {
            let exchanges = steps(&serve(model), protocol, "m", task("a1"), 2).await;
            exchanges.iter().map(|exchange| sample(exchange).status).collect::<Vec<_>>()
        };
        assert_eq!(statuses(model("m").refuses_tools()).await, [Status::Http(400); 2]);
        assert_eq!(statuses(model("m").refuses_tool_results()).await, [Status::Ok, Status::Http(400)]);
        let refused = steps(&serve(model("m").context(1000)), protocol, "m", task("a1"), 1).await.remove(0).failure;
        assert!(matches!(refused.unwrap().problem, Problem::PromptTooLong { .. }), "{protocol}");
        let cut = steps(&serve(model("m").cuts_at(1000)), protocol, "m", task("a1"), 1).await.remove(0);
        assert_sound_call(&cut, protocol.name());
        assert_eq!(task("a1").cut(cut.usage.input).map(|cut| cut.counted), Some(1000), "{protocol}");
    }
}

/// Each case spoils one thing in a second request that the simulator took.
#[tokio::test]
async fn the_simulator_refuses_what_each_vendor_refuses() {
    use Protocol::*;
    let mark = json!({"type": "text", "text": "x", "cache_control": {"type": "ephemeral"}});
    let cases = [
        (Chat, "m", "/2/reasoning_content", Value::Null, "reasoning_content"),
        (Chat, "m", "/3/tool_call_id", json!("other"), "preceding message"),
        (Chat, "m", "/3/role", json!("user"), "must be followed"),
        (Chat, "m", "/2/tool_calls/0/function/arguments", json!("{"), "valid JSON"),
        (Chat, "claude", "/2/reasoning_details/0/text", json!("other"), "thinking"),
        (Chat, "gemini", "/2/tool_calls/0/extra_content", Value::Null, "thought_signature"),
        (Responses, "m", "/1", json!({"role": "user", "content": "x"}), "required 'reasoning' item"),
        (Responses, "m", "/1/encrypted_content", json!("other"), "verified"),
        (Responses, "m", "/3/call_id", json!("other"), "No tool call"),
        (Anthropic, "m", "/1/content/0/thinking", json!("other"), "signature"),
        (Anthropic, "m", "/1/content/0", json!({"type": "text", "text": "x"}), "Expected `thinking`"),
        (Anthropic, "m", "/2/content/0/tool_use_id", json!("other"), "tool_use_id"),
        (Anthropic, "m", "/0/content", json!([mark, mark, mark]), "maximum of 4"),
        (Gemini, "m", "/1/parts/0/thoughtSignature", Value::Null, "thought_signature"),
        (Gemini, "m", "/1/parts/0/thoughtSignature", json!("other"), "Corrupted"),
        (Gemini, "m", "/2/parts/0", json!({"text": "x"}), "number of function response"),
        (Ollama, "m", "/2/tool_calls/0/function/arguments", json!("{}"), "unmarshal"),
    ];
    for (protocol, id, pointer, spoilt, words) in cases {
        let server = serve(model(id).reasoning(3));
        steps(&server, protocol, id, task("a1"), 2).await;
        let taken = server.generations().pop().unwrap();
        let field = TURN_FIELDS.into_iter().find(|field| taken.body.get(field).is_some()).unwrap();
        let mut turns = taken.body[field].clone();
        *turns.pointer_mut(pointer).unwrap() = spoilt;
        let mut config = config(&server.url(), protocol);
        config.extra_fields.insert(field.into(), turns);
        let connection = Connection::new(&Endpoint::new(config).unwrap());
        let said = send(&connection, id, &task("a1"), 60.0, None).await.failure.map(|failure| failure.said);
        assert!(
            taken.status == 200 && said.as_ref().is_some_and(|said| said.contains(words)),
            "{protocol} {pointer}: {said:?}"
        );
    }
}

#[tokio::test]
async fn a_call_can_be_forced_and_a_schema_asked_for() {
    let schema = json!({"type": "object", "required": ["size", "tags"], "additionalProperties": false, "properties": {
        "size": {"type": "integer", "minimum": 3}, "tags": {"type": "array", "items": {"enum": ["red", "blue"]}}}});
    let server = serve(model("m"));
    for protocol in Protocol::ALL {
        for offered in [1, 2] {
            let mut forced =
                Request { must_call: Some("read_file".into()), turns: vec![Turn::user("Hello.")], ..task("a1") };
            forced.tools.truncate(offered);
            let calls = steps(&server, protocol, "m", forced, 1).await.remove(0).reply.tool_calls;
            assert_eq!(calls.first().map(|call| &*call.name), (protocol != Protocol::Ollama).then_some("read_file"));
        }
        let shaped = Request { schema: Some(schema.clone()), ..Request::new("Hello.", 100) };
        assert_eq!(steps(&server, protocol, "m", shaped, 1).await[0].reply.answer, r#"{"size":3,"tags":["red"]}"#);
    }
}
