//! OpenAI's Chat Completions, and the many servers that imitate it.

use super::json::{self, Field, First, count, items, scaled, string};
use super::{Asked, Dialect, Event, Finish, Listing, Protocol, Sink, Usage, messages};
use crate::calls::CallPiece;
use crate::{ListedModel, Price, ServerTiming};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const DIALECT: Dialect = Dialect {
    name: "chat",
    usual_base: "/v1",
    path: |_| "chat/completions".into(),
    query: None,
    key_header: "authorization",
    headers: &[],
    body,
    decode,
    listing: LISTING,
};

pub(super) const LISTING: Listing = Listing { path: "models", query: None, models, next_page };

fn body(asked: &Asked) -> Value {
    let mut body = messages::body(Protocol::Chat, asked);
    body[if asked.quirks.completion_cap { "max_completion_tokens" } else { "max_tokens" }] = asked.request.cap.into();
    if asked.request.fills_cap {
        body["ignore_eos"] = true.into();
        // Without this, vLLM and SGLang go on with end tokens, which have no text to time.
        body["min_tokens"] = asked.request.cap.into();
    }
    if !asked.quirks.no_stream_options {
        body["stream_options"] = json!({"include_usage": true});
    }
    if let Some(effort) = asked.effort {
        body["reasoning_effort"] = effort.into();
    }
    if let Some(key) = asked.chat_cache_key() {
        body["prompt_cache_key"] = key.into();
    }
    if let Some(name) = &asked.request.must_call {
        // llama.cpp and LM Studio take only a word here.
        let is_alone = asked.request.tools.len() == 1;
        body["tool_choice"] =
            if is_alone { json!("required") } else { json!({"type": "function", "function": {"name": name}}) };
    }
    if let Some(schema) = &asked.request.schema {
        body["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
    }
    body
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chunk<'a> {
    id: Field<'a>,
    model: Field<'a>,
    provider: Field<'a>,
    choices: Option<First<Choice<'a>>>,
    usage: Field<'a>,
    x_groq: Field<'a>,
    timings: Field<'a>,
    time_info: Field<'a>,
    latency_checkpoint: Field<'a>,
    error: Field<'a>,
    base_resp: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Choice<'a> {
    delta: Option<Message<'a>>,
    message: Option<Message<'a>>,
    text: Field<'a>,
    finish_reason: Field<'a>,
    usage: Field<'a>,
    error: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Message<'a> {
    content: Field<'a>,
    refusal: Field<'a>,
    reasoning_content: Field<'a>,
    reasoning: Field<'a>,
    thinking: Field<'a>,
    reasoning_details: Field<'a>,
    tool_calls: Field<'a>,
}

fn decode(data: &str, sink: &mut dyn Sink) -> serde_json::Result<bool> {
    let chunk: Chunk = serde_json::from_str(data)?;
    sink.put(Event::Identity { id: chunk.id, model: chunk.model, upstream: chunk.provider });
    let choice = chunk.choices.as_ref().and_then(|choices| choices.0.as_ref());
    if let Some(choice) = choice {
        match &choice.delta {
            Some(delta) => delta.read(sink),
            None if choice.message.is_none() => sink.put(Event::Answer(&choice.text.text())),
            None => {}
        }
        // Beside a delta, the message is a running copy until the finish.
        let is_last = choice.delta.is_none() || !choice.finish_reason.text().is_empty();
        let whole = choice.message.as_ref().filter(|_| is_last && !sink.has_text());
        if let Some(message) = whole {
            message.read(sink);
        }
        match finish(&choice.finish_reason.text()) {
            Some(finish) => sink.put(Event::Finish(finish)),
            None if choice.delta.is_none() && whole.is_some() => sink.put(Event::Finish(Finish::Complete)),
            None => {}
        }
        choice.error.report_error(sink);
    }
    read_accounts(&chunk, choice.map(|choice| choice.usage).unwrap_or_default(), sink);
    // MiniMax reports failures here, under HTTP 200.
    let refused = count(&chunk.base_resp.value()["status_code"]).is_some_and(|code| code != 0);
    let failed = if refused { chunk.base_resp } else { chunk.error }.report_error(sink);
    Ok(chunk.choices.is_some() || failed)
}

impl Message<'_> {
    pub(super) fn read(&self, sink: &mut dyn Sink) {
        // OpenRouter sends the same reasoning in two fields, so only the first one counts.
        let fields =
            [("reasoning_content", self.reasoning_content), ("reasoning", self.reasoning), ("thinking", self.thinking)];
        match fields.iter().map(|(name, field)| (name, field.text())).find(|(_, text)| !text.is_empty()) {
            Some((name, reasoning)) => {
                sink.put(Event::Reasoning(&reasoning));
                sink.put(Event::ReasoningField(name));
            }
            None => {
                for detail in items(&self.reasoning_details.value()) {
                    sink.put(Event::Reasoning(detail["text"].as_str().unwrap_or(string(&detail["summary"]))));
                }
            }
        }
        if self.reasoning_details.is_set() {
            read_seals(self.reasoning_details, sink);
        }
        if self.content.raw().starts_with('[') {
            for part in items(&self.content.value()) {
                for thought in items(&part["thinking"]) {
                    sink.put(Event::Reasoning(string(&thought["text"])));
                }
                sink.put(Event::Answer(string(&part["text"])));
            }
        } else if self.content.raw().starts_with(|first| matches!(first, '0'..='9' | '-' | 't' | 'f')) {
            // Cloudflare leaves the quotes off a token that is JSON by itself.
            sink.put(Event::Answer(self.content.raw()));
        } else {
            sink.put(Event::Answer(&self.content.text()));
        }
        if self.refusal.is_set() {
            sink.put(Event::Answer(&self.refusal.text()));
        }
        for call in items(&self.tool_calls.value()) {
            if let Some(extra) = call.get("extra_content").filter(|extra| extra.is_object()) {
                sink.put(Event::Seal(&json!({"extra_content": extra})));
            }
            let function = &call["function"];
            let arguments = json::arguments(&function["arguments"]);
            sink.put(Event::ToolCall(CallPiece {
                index: call["index"].as_u64(),
                id: string(&call["id"]),
                name: string(&function["name"]),
                arguments: &arguments,
            }));
        }
    }
}

/// Most details repeat a token's text, and are not worth parsing.
fn read_seals(details: Field, sink: &mut dyn Sink) {
    const SEALS: [(&str, &str); 2] = [("signature", "\"signature\""), ("data", "\"data\"")];
    if SEALS.iter().any(|(_, quoted)| details.raw().contains(quoted)) {
        for detail in items(&details.value()) {
            if SEALS.iter().any(|(field, _)| !string(&detail[field]).is_empty()) {
                sink.put(Event::Seal(detail));
            }
        }
    }
}

pub(super) fn finish(reason: &str) -> Option<Finish> {
    match reason {
        "" | "null" => None,
        "length" | "model_length" | "max_tokens" => Some(Finish::Capped),
        "content_filter" | "sensitive" | "error" | "abort" | "network_error" | "insufficient_system_resource" => {
            Some(Finish::Failed(reason.into()))
        }
        _ => Some(Finish::Complete),
    }
}

/// Token counts and the server's own timing, wherever this server puts them.
fn read_accounts(chunk: &Chunk, choice_usage: Field, sink: &mut dyn Sink) {
    if chunk.timings.is_set() {
        let timings = chunk.timings.value();
        let output = count(&timings["predicted_n"]);
        if !chunk.usage.is_set() {
            let input = json::total(&[&timings["prompt_n"], &timings["cache_n"]]);
            sink.put(Event::Usage(Usage { input, cached: count(&timings["cache_n"]), output, ..Usage::default() }));
        }
        // llama.cpp's clock starts after the first token, which its own rate overlooks.
        let timed_tokens = output.map(|tokens| tokens.saturating_sub(1));
        let timing = ServerTiming::decoding(timed_tokens, timings["predicted_ms"].as_f64());
        sink.put(Event::Timing(ServerTiming { prompt_ms: timings["prompt_ms"].as_f64(), ..timing }));
    }
    if chunk.latency_checkpoint.is_set() {
        let checkpoint = chunk.latency_checkpoint.value();
        let (first, last) = (checkpoint["service_ttft_ms"].as_f64(), checkpoint["service_ttlt_ms"].as_f64());
        let decode_ms = last.zip(first).map(|(last, first)| last - first);
        sink.put(Event::Timing(ServerTiming { prompt_ms: first, decode_ms, ..ServerTiming::default() }));
    }
    let reported = match [chunk.usage, choice_usage].into_iter().find(|field| field.is_set()) {
        Some(field) => field.value(),
        None if chunk.x_groq.is_set() => chunk.x_groq.value()["usage"].clone(),
        None => return,
    };
    let usage = usage(&reported);
    sink.put(Event::Usage(usage));
    let seconds = if chunk.time_info.is_set() { &chunk.time_info.value() } else { &reported };
    if let Some(decode_ms) = scaled(&seconds["completion_time"], 1e3) {
        sink.put(Event::Timing(ServerTiming {
            queue_ms: scaled(&seconds["queue_time"], 1e3),
            prompt_ms: scaled(&seconds["prompt_time"], 1e3),
            ..ServerTiming::decoding(usage.output, Some(decode_ms))
        }));
    }
}

fn usage(reported: &Value) -> Usage {
    let input = count(&reported["prompt_tokens"]).or(count(&reported["input_tokens"]));
    let reasoning =
        count(&reported["completion_tokens_details"]["reasoning_tokens"]).or(count(&reported["reasoning_tokens"]));
    let output = count(&reported["completion_tokens"]).or(count(&reported["output_tokens"])).map(|completion| {
        let reasoning = reasoning.unwrap_or(0);
        let with_reasoning = completion.saturating_add(reasoning);
        let total_adds_it = count(&reported["total_tokens"]) == Some(with_reasoning.saturating_add(input.unwrap_or(0)));
        // A slight excess is recounting noise; a large one means that the count leaves reasoning out.
        let cannot_hold_it = f64::from(reasoning) > f64::from(completion) * 1.1 + 2.0;
        if total_adds_it || cannot_hold_it { with_reasoning } else { completion }
    });
    let cached = count(&reported["prompt_tokens_details"]["cached_tokens"])
        .or(count(&reported["prompt_cache_hit_tokens"]))
        .or(count(&reported["cached_tokens"]))
        .or(count(&reported["cache_read_input_tokens"]));
    let cost = json::cost(reported);
    let cache_write = count(&reported["prompt_tokens_details"]["cache_write_tokens"])
        .or(count(&reported["cache_creation_input_tokens"]));
    Usage { input, cached, cache_write, output, reasoning, cost }
}

fn models(page: &Value) -> Option<Vec<ListedModel>> {
    let entries = page["data"].as_array().or(page.as_array())?;
    Some(entries.iter().filter_map(listed_model).collect())
}

fn listed_model(entry: &Value) -> Option<ListedModel> {
    let modalities = entry["output_modalities"].as_array().or(entry["architecture"]["output_modalities"].as_array());
    let declared_chat = entry["capabilities"]["completion_chat"]
        .as_bool()
        .or(modalities.map(|modalities| modalities.iter().all(|modality| modality == "text")))
        .or(entry["type"].as_str().filter(|kind| *kind != "model").map(|kind| matches!(kind, "chat" | "llm" | "vlm")));
    let context_fields =
        ["context_length", "context_window", "max_context_length", "max_model_len", "max_input_tokens"];
    Some(ListedModel {
        price: price(&entry["pricing"]),
        long_input: long_input(&entry["pricing"]),
        context_tokens: context_fields.iter().find_map(|field| count(&entry[field])),
        ..ListedModel::new(entry["id"].as_str()?, declared_chat)
    })
}

/// OpenRouter and Groq give strings in dollars a token, Together numbers in dollars a million.
fn price(pricing: &Value) -> Option<Price> {
    let per_million = |per_token: &str, plain: &str| {
        let dollars = string(&pricing[per_token]).parse().ok().map(|dollars: f64| dollars * 1e6);
        dollars.or(pricing[plain].as_f64()).filter(|dollars| dollars.is_finite() && *dollars >= 0.0)
    };
    Some(Price {
        input: per_million("prompt", "input")?,
        output: per_million("completion", "output")?,
        cached_input: per_million("input_cache_read", "cached_input"),
    })
}

fn long_input(pricing: &Value) -> Vec<(u32, Price)> {
    let overrides = items(&pricing["overrides"]).iter();
    let mut tiers: Vec<_> = overrides.filter_map(|tier| count(&tier["min_prompt_tokens"]).zip(price(tier))).collect();
    tiers.sort_by_key(|(above, _)| *above);
    tiers
}

pub(super) fn next_page(page: &Value) -> Option<(String, String)> {
    // Only the link's paging is taken, never its address: the key must not follow it elsewhere.
    if let Some((_, query)) = page["links"]["next"].as_str().and_then(|link| link.split_once('?')) {
        return url::form_urlencoded::parse(query.as_bytes()).into_owned().find(|(name, _)| name != "limit");
    }
    let last = page["last_id"].as_str().or(items(&page["data"]).last().and_then(|entry| entry["id"].as_str()))?;
    (page["has_more"] == true).then(|| ("after".into(), last.into()))
}
