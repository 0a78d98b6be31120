//! Anthropic's Messages protocol.

use super::json::{self, Field, count, items, string};
use super::{Asked, Dialect, Event, Finish, Listing, Sink, Usage, caching, chat};
use crate::calls::CallPiece;
use crate::{Part, Role, Turn};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const DIALECT: Dialect = Dialect {
    name: "anthropic",
    usual_base: "/v1",
    path: |_| "messages".into(),
    query: None,
    key_header: "x-api-key",
    headers: &[("anthropic-version", "2023-06-01")],
    body,
    decode,
    listing: Listing {
        query: Some(("limit", "1000")),
        next_page: |page| chat::next_page(page).map(|(_, last)| ("after_id".into(), last)),
        ..chat::LISTING
    },
};

fn body(asked: &Asked) -> Value {
    let Asked { model, effort, request, .. } = asked;
    let mut body = json!({"model": model, "messages": null, "stream": true, "max_tokens": request.cap});
    body["messages"] = messages(asked).into();
    if let Some(system) = &request.system {
        body["system"] = json!(system);
        if asked.cache_key().is_some() {
            caching::as_blocks(&mut body["system"], true);
        }
    }
    if !request.tools.is_empty() {
        let tools = request.tools.iter();
        body["tools"] = tools
            .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}))
            .collect();
    }
    match effort.map(|effort| (effort, effort.parse::<u32>())) {
        None => {}
        Some(("none", _)) => body["thinking"] = json!({"type": "disabled"}),
        Some((_, Ok(budget))) => {
            body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
            // The cap must be larger than the budget.
            body["max_tokens"] = json!(request.cap.saturating_add(budget));
        }
        Some((level, _)) => {
            body["thinking"] = json!({"type": "adaptive"});
            body["output_config"] = json!({"effort": level});
        }
    }
    if let Some(name) = request.must_call.as_ref().filter(|_| effort.is_none_or(|effort| effort == "none")) {
        body["tool_choice"] = json!({"type": "tool", "name": name});
    }
    if let Some(schema) = &request.schema {
        body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
    }
    body
}

fn messages(asked: &Asked) -> Vec<Value> {
    let turns = &asked.request.turns;
    let growing = asked.cache_key().map(|_| asked.marked_turns());
    let marks = turns.iter().flat_map(|turn| &turn.parts).filter(|part| **part == Part::CacheMark).count();
    let room = if growing.is_some() || asked.quirks.no_cache_hints { 0 } else { caching::MOST_MARKS };
    let mut surplus_marks = marks.saturating_sub(room);
    let message = |(at, turn): (usize, &Turn)| {
        let mut message = json!({"role": if turn.role == Role::Assistant { "assistant" } else { "user" }});
        message["content"] = turn.plain().map_or_else(|| blocks(turn, &mut surplus_marks).into(), Value::from);
        if let Some(marked) = &growing {
            caching::as_blocks(&mut message["content"], marked.contains(&at));
        }
        message
    };
    turns.iter().enumerate().map(message).collect()
}

fn blocks(turn: &Turn, surplus_marks: &mut usize) -> Vec<Value> {
    let mut blocks: Vec<Value> = Vec::new();
    for part in &turn.parts {
        match part {
            Part::Text(text) => blocks.push(json!({"type": "text", "text": text})),
            Part::Image(image) => {
                let source = json!({"type": "base64", "media_type": image.media_type, "data": image.base64()});
                blocks.push(json!({"type": "image", "source": source}));
            }
            Part::ToolCall(part) => {
                let input = json::arguments_object(&part.call);
                blocks.push(json!({"type": "tool_use", "id": part.id, "name": part.call.name, "input": input}));
            }
            Part::ToolResult(result) => {
                blocks.push(json!({"type": "tool_result", "tool_use_id": result.call_id, "content": result.content}));
            }
            Part::Reasoning(reasoning) if reasoning.protocol == DIALECT.name => match reasoning.seal() {
                // Only imitations leave thinking unsigned, and they want it back all the same.
                Value::Null => {
                    blocks.insert(0, json!({"type": "thinking", "thinking": reasoning.text, "signature": ""}))
                }
                Value::String(signature) => {
                    blocks.push(json!({"type": "thinking", "thinking": reasoning.text, "signature": signature}));
                }
                redacted => blocks.push(redacted),
            },
            Part::Reasoning(_) | Part::Shared(_) => {}
            Part::CacheMark if *surplus_marks > 0 => *surplus_marks -= 1,
            Part::CacheMark => {
                if let Some(block) = blocks.last_mut() {
                    block["cache_control"] = caching::mark();
                }
            }
        }
    }
    blocks
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Update<'a> {
    #[serde(rename = "type")]
    kind: Field<'a>,
    index: Field<'a>,
    delta: Option<Delta<'a>>,
    content_block: Field<'a>,
    message: Field<'a>,
    usage: Field<'a>,
    error: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Delta<'a> {
    text: Field<'a>,
    thinking: Field<'a>,
    signature: Field<'a>,
    partial_json: Field<'a>,
    stop_reason: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    id: Field<'a>,
    model: Field<'a>,
    content: Field<'a>,
    stop_reason: Field<'a>,
    usage: Field<'a>,
}

fn decode(data: &str, sink: &mut dyn Sink) -> serde_json::Result<bool> {
    let update: Update = serde_json::from_str(data)?;
    let delta = update.delta.unwrap_or_default();
    let index = || update.index.value().as_u64();
    match &*update.kind.text() {
        "content_block_delta" if delta.partial_json.is_set() => {
            sink.put(Event::ToolCall(CallPiece {
                index: index(),
                id: "",
                name: "",
                arguments: &delta.partial_json.text(),
            }));
        }
        "content_block_delta" if delta.thinking.is_set() => sink.put(Event::Reasoning(&delta.thinking.text())),
        "content_block_delta" if delta.signature.is_set() => sink.put(Event::Seal(&json!(delta.signature.text()))),
        "content_block_delta" => sink.put(Event::Answer(&delta.text.text())),
        "content_block_start" => read_block(&update.content_block.value(), index(), sink),
        "message_start" if update.message.is_set() => {
            let message: Message = serde_json::from_str(update.message.raw())?;
            sink.put(Event::Identity { id: message.id, model: message.model, upstream: Field::default() });
            // The first output count is a placeholder.
            sink.put(Event::Usage(Usage { output: None, ..usage(message.usage) }));
        }
        "message_delta" => read_end(update.usage, delta.stop_reason, sink),
        "message_stop" => sink.put(Event::End),
        "message" => {
            let message: Message = serde_json::from_str(data)?;
            sink.put(Event::Identity { id: message.id, model: message.model, upstream: Field::default() });
            items(&message.content.value()).iter().for_each(|block| read_block(block, None, sink));
            read_end(message.usage, message.stop_reason, sink);
            sink.put(Event::End);
        }
        _ => return Ok(update.error.report_error(sink)),
    }
    Ok(true)
}

fn read_block(block: &Value, index: Option<u64>, sink: &mut dyn Sink) {
    if string(&block["type"]).ends_with("thinking") {
        sink.put(Event::Thinking);
    }
    sink.put(Event::Reasoning(string(&block["thinking"])));
    if block["type"] == "redacted_thinking" {
        sink.put(Event::Seal(block));
    } else if !string(&block["signature"]).is_empty() {
        sink.put(Event::Seal(&block["signature"]));
    }
    sink.put(Event::Answer(string(&block["text"])));
    if block["type"] == "tool_use" {
        // A streamed call starts with an empty input, which its deltas replace.
        let streamed = index.is_some() && block["input"] == json!({});
        let arguments = if streamed { "".into() } else { json::arguments(&block["input"]) };
        sink.put(Event::ToolCall(CallPiece {
            index,
            id: string(&block["id"]),
            name: string(&block["name"]),
            arguments: &arguments,
        }));
    }
}

fn read_end(reported: Field, stop_reason: Field, sink: &mut dyn Sink) {
    match &*stop_reason.text() {
        "" => {}
        "max_tokens" | "model_context_window_exceeded" => sink.put(Event::Finish(Finish::Capped)),
        "refusal" => sink.put(Event::Finish(Finish::Failed("refusal".into()))),
        _ => sink.put(Event::Finish(Finish::Complete)),
    }
    sink.put(Event::Usage(usage(reported)));
}

fn usage(reported: Field) -> Usage {
    let usage = reported.value();
    let (fresh, cached) = (&usage["input_tokens"], &usage["cache_read_input_tokens"]);
    Usage {
        input: count(fresh).and(json::total(&[fresh, cached, &usage["cache_creation_input_tokens"]])),
        cached: count(cached),
        cache_write: count(&usage["cache_creation_input_tokens"]),
        output: count(&usage["output_tokens"]),
        reasoning: count(&usage["output_tokens_details"]["thinking_tokens"]),
        cost: json::cost(&usage),
    }
}
