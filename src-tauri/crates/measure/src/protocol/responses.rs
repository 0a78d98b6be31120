//! OpenAI's Responses protocol.

use super::json::{Field, count, items, string};
use super::{Asked, Dialect, Event, Finish, Sink, Usage, chat};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const DIALECT: Dialect = Dialect {
    name: "responses",
    usual_base: "/v1",
    path: |_| "responses".into(),
    query: None,
    key_header: "authorization",
    headers: &[],
    body,
    decode,
    listing: chat::LISTING,
};

/// OpenAI refuses a smaller one.
const SMALLEST_CAP: u32 = 16;

fn body(Asked { model, effort, request, .. }: &Asked) -> Value {
    let input = match request.turns.as_slice() {
        [only] => json!(only.content),
        turns => json!(turns),
    };
    let cap = request.cap.max(SMALLEST_CAP);
    let mut body = json!({"model": model, "input": input, "stream": true, "store": false, "max_output_tokens": cap});
    if let Some(system) = &request.system {
        body["instructions"] = json!(system);
    }
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| {
            json!({"type": "function", "name": tool.name, "description": tool.description,
                   "parameters": tool.parameters, "strict": false})
        });
        body["tools"] = tools.collect();
    }
    if let Some(effort) = effort {
        body["reasoning"] = json!({"effort": effort});
    }
    body
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Update<'a> {
    #[serde(rename = "type")]
    kind: Field<'a>,
    object: Field<'a>,
    delta: Field<'a>,
    item: Field<'a>,
    output_index: Field<'a>,
    response: Option<Response<'a>>,
    error: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Response<'a> {
    id: Field<'a>,
    model: Field<'a>,
    status: Field<'a>,
    output: Field<'a>,
    usage: Field<'a>,
    incomplete_details: Field<'a>,
    error: Field<'a>,
}

fn decode(data: &str, sink: &mut dyn Sink) -> serde_json::Result<bool> {
    let update: Update = serde_json::from_str(data)?;
    let kind = update.kind.text();
    let index = || update.output_index.value().as_u64();
    match (&*kind, &update.response) {
        ("response.output_text.delta" | "response.refusal.delta", _) => sink.put(Event::Answer(&update.delta.text())),
        ("response.reasoning_text.delta" | "response.reasoning.delta" | "response.reasoning_summary_text.delta", _) => {
            sink.put(Event::Reasoning(&update.delta.text()));
        }
        ("response.output_item.added", _) => read_tool_call(&update.item.value(), index(), sink),
        ("response.function_call_arguments.delta", _) => {
            sink.put(Event::ToolCall { index: index(), name: "", arguments: &update.delta.text() });
        }
        ("response.completed" | "response.incomplete" | "response.failed" | "response.done", Some(response)) => {
            response.read_end(sink);
        }
        (_, Some(response)) => response.read_identity(sink),
        ("error", _) if !update.error.is_set() => sink.put(Event::Error(Field::whole(data).value())),
        _ if update.object.text() == "response" => serde_json::from_str::<Response>(data)?.read_end(sink),
        _ => return Ok(update.error.report_error(sink) || kind.starts_with("response.")),
    }
    Ok(true)
}

fn read_tool_call(item: &Value, index: Option<u64>, sink: &mut dyn Sink) {
    if item["type"] == "function_call" {
        sink.put(Event::ToolCall { index, name: string(&item["name"]), arguments: string(&item["arguments"]) });
    }
}

impl Response<'_> {
    fn read_identity(&self, sink: &mut dyn Sink) {
        sink.put(Event::Identity { id: self.id, model: self.model, upstream: Field::default() });
    }

    fn read_end(&self, sink: &mut dyn Sink) {
        self.read_identity(sink);
        if !sink.has_text() {
            for item in items(&self.output.value()) {
                read_tool_call(item, None, sink);
                for part in items(&item["summary"]).iter().chain(items(&item["content"])) {
                    let text = string(&part["text"]);
                    sink.put(if item["type"] == "reasoning" { Event::Reasoning(text) } else { Event::Answer(text) });
                }
            }
        }
        let usage = self.usage.value();
        sink.put(Event::Usage(Usage {
            input: count(&usage["input_tokens"]),
            cached: count(&usage["input_tokens_details"]["cached_tokens"]),
            output: count(&usage["output_tokens"]),
            reasoning: count(&usage["output_tokens_details"]["reasoning_tokens"]),
            cost: usage["cost"].as_f64(),
        }));
        self.error.report_error(sink);
        sink.put(Event::Finish(match (&*self.status.text(), string(&self.incomplete_details.value()["reason"])) {
            (status @ ("failed" | "cancelled"), _) => Finish::Failed(status.into()),
            (_, "") => Finish::Complete,
            (_, "max_output_tokens" | "max_tokens" | "length") => Finish::Capped,
            (_, reason) => Finish::Failed(reason.into()),
        }));
        sink.put(Event::End);
    }
}
