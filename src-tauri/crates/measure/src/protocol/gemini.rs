//! Google's Gemini protocol.

use super::json::{self, Field, First, count, items, string};
use super::{Asked, Dialect, Event, Finish, Listing, Sink, Usage};
use crate::calls::CallPiece;
use crate::{ListedModel, Part, Role, Turn};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const DIALECT: Dialect = Dialect {
    name: "gemini",
    usual_base: "/v1beta",
    path: |model| format!("models/{}:streamGenerateContent", model.trim_start_matches("models/")),
    query: Some(("alt", "sse")),
    key_header: "x-goog-api-key",
    headers: &[],
    body,
    decode,
    listing: Listing {
        path: "models",
        query: Some(("pageSize", "1000")),
        models,
        next_page: |page| {
            page["nextPageToken"]
                .as_str()
                .filter(|token| !token.is_empty())
                .map(|token| ("pageToken".into(), token.into()))
        },
    },
};

fn body(Asked { model, effort, request, .. }: &Asked) -> Value {
    let contents = request.turns.iter().map(content);
    let mut body = json!({"contents": null, "generationConfig": {"maxOutputTokens": request.cap}});
    body["contents"] = contents.collect();
    if let Some(system) = &request.system {
        body["systemInstruction"] = json!({"parts": [{"text": system}]});
    }
    if !request.tools.is_empty() {
        let declarations = request.tools.iter().map(
            |tool| json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}),
        );
        body["tools"] = json!([{"functionDeclarations": declarations.collect::<Value>()}]);
    }
    if let Some(effort) = effort {
        body["generationConfig"]["thinkingConfig"] = thinking(model, effort);
    }
    if let Some(name) = &request.must_call {
        body["toolConfig"] = json!({"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": [name]}});
    }
    if let Some(schema) = &request.schema {
        body["generationConfig"]["responseMimeType"] = json!("application/json");
        body["generationConfig"]["responseJsonSchema"] = schema.clone();
    }
    body
}

fn content(turn: &Turn) -> Value {
    let mut parts: Vec<Value> = Vec::new();
    let mut signature = None;
    for part in &turn.parts {
        let mut sent = match part {
            Part::Text(text) => json!({"text": text}),
            Part::Image(image) => json!({"inlineData": {"mimeType": image.media_type, "data": image.base64()}}),
            Part::ToolCall(part) => {
                let call = json!({"name": part.call.name, "args": json::arguments_object(&part.call)});
                json!({"functionCall": with_id(call, &part.id)})
            }
            Part::ToolResult(result) => {
                let response = json!({"name": result.name, "response": {"output": result.content}});
                json!({"functionResponse": with_id(response, &result.call_id)})
            }
            Part::Reasoning(reasoning) if reasoning.protocol == DIALECT.name && !reasoning.seal.is_empty() => {
                signature = Some(reasoning.seal());
                continue;
            }
            Part::Reasoning(_) | Part::Shared(_) | Part::CacheMark => continue,
        };
        if let Some(signature) = signature.take() {
            sent["thoughtSignature"] = signature;
        }
        parts.push(sent);
    }
    // A stream of text ends with its signature, on an empty part.
    parts.extend(signature.map(|signature| json!({"text": "", "thoughtSignature": signature})));
    json!({"role": if turn.role == Role::Assistant { "model" } else { "user" }, "parts": parts})
}

fn with_id(mut object: Value, id: &str) -> Value {
    if !id.is_empty() {
        object["id"] = id.into();
    }
    object
}

/// Gemini 2.5 takes a budget of tokens, later models a level.
fn thinking(model: &str, effort: &str) -> Value {
    let budget = match (effort, model.contains("gemini-2")) {
        ("none", _) => Some(0),
        ("minimal" | "low", true) => Some(1024),
        ("medium", true) => Some(8192),
        ("high", true) => Some(24576),
        _ => effort.parse::<u32>().ok(),
    };
    budget.map_or(json!({"thinkingLevel": effort}), |budget| json!({"thinkingBudget": budget}))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Update<'a> {
    response_id: Field<'a>,
    model_version: Field<'a>,
    candidates: Option<First<Candidate<'a>>>,
    usage_metadata: Option<Counts<'a>>,
    prompt_feedback: Field<'a>,
    error: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Candidate<'a> {
    content: Option<Content<'a>>,
    finish_reason: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Content<'a> {
    parts: Option<Vec<Field<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Piece<'a> {
    text: Field<'a>,
    thought: Field<'a>,
    thought_signature: Field<'a>,
    function_call: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Counts<'a> {
    prompt_token_count: Field<'a>,
    cached_content_token_count: Field<'a>,
    candidates_token_count: Field<'a>,
    thoughts_token_count: Field<'a>,
}

fn decode(data: &str, sink: &mut dyn Sink) -> serde_json::Result<bool> {
    let update: Update = serde_json::from_str(data)?;
    sink.put(Event::Identity { id: update.response_id, model: update.model_version, upstream: Field::default() });
    if let Some(candidate) = update.candidates.as_ref().and_then(|candidates| candidates.0.as_ref()) {
        for part in candidate.content.iter().flat_map(|content| content.parts.iter().flatten()) {
            let part: Piece = serde_json::from_str(part.raw()).unwrap_or_default();
            if part.thought_signature.is_set() {
                sink.put(Event::Seal(&part.thought_signature.value()));
            }
            let text = part.text.text();
            sink.put(if part.thought.raw() == "true" { Event::Reasoning(&text) } else { Event::Answer(&text) });
            if part.function_call.is_set() {
                let call = part.function_call.value();
                let arguments = if call["args"].is_null() { "{}".into() } else { json::arguments(&call["args"]) };
                let (id, name) = (string(&call["id"]), string(&call["name"]));
                sink.put(Event::ToolCall(CallPiece { index: None, id, name, arguments: &arguments }));
            }
        }
        match &*candidate.finish_reason.text() {
            "" | "FINISH_REASON_UNSPECIFIED" => {}
            "MAX_TOKENS" => sink.put(Event::Finish(Finish::Capped)),
            reason if FAILURES.iter().any(|failure| reason.contains(failure)) => {
                sink.put(Event::Finish(Finish::Failed(reason.into())));
            }
            _ => sink.put(Event::Finish(Finish::Complete)),
        }
    }
    if let Some(reason) = update.prompt_feedback.value()["blockReason"].as_str() {
        sink.put(Event::Finish(Finish::Failed(reason.into())));
    }
    if let Some(counts) = &update.usage_metadata {
        sink.put(Event::Usage(Usage {
            input: count(&counts.prompt_token_count.value()),
            cached: count(&counts.cached_content_token_count.value()),
            output: json::total(&[&counts.candidates_token_count.value(), &counts.thoughts_token_count.value()]),
            reasoning: count(&counts.thoughts_token_count.value()),
            ..Usage::default()
        }));
    }
    Ok(update.error.report_error(sink) || update.candidates.is_some() || update.prompt_feedback.is_set())
}

const FAILURES: [&str; 8] =
    ["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED", "SPII", "MALFORMED", "LANGUAGE", "OTHER"];

fn models(page: &Value) -> Option<Vec<ListedModel>> {
    let models = page["models"].as_array()?.iter().filter_map(|entry| {
        let generates = items(&entry["supportedGenerationMethods"]).iter().any(|method| method == "generateContent");
        // Speech, image and music models generate content too, so the name has the last word.
        let model =
            ListedModel::new(entry["name"].as_str()?.trim_start_matches("models/"), (!generates).then_some(false));
        Some(ListedModel { context_tokens: count(&entry["inputTokenLimit"]), ..model })
    });
    Some(models.collect())
}
