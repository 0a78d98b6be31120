//! OpenAI Chat Completions.

use super::{Dialect, Message, Part, data};
use serde_json::{Value, json};

pub(super) struct Chat;

fn chunk(message: &Message, choices: Value) -> Value {
    let id = format!("chatcmpl-{}", message.id);
    json!({"id": id, "object": "chat.completion.chunk", "created": 0, "model": message.model, "choices": choices})
}

fn choice(message: &Message, delta: Value, finish_reason: Option<&str>) -> String {
    data(&chunk(message, json!([{"index": 0, "delta": delta, "finish_reason": finish_reason}])))
}

impl Dialect for Chat {
    fn open(&self, message: &Message) -> String {
        choice(message, json!({"role": "assistant", "content": ""}), None)
    }

    fn around(&self, message: &Message, part: Part) -> (String, String) {
        if part != Part::ToolCall {
            return Default::default();
        }
        let function = json!({"name": message.tool, "arguments": ""});
        let call = json!({"index": 0, "id": format!("call_{}", message.id), "type": "function", "function": function});
        (choice(message, json!({"tool_calls": [call]}), None), String::new())
    }

    fn delta(&self, message: &Message, part: Part, text: &str) -> String {
        let delta = match part {
            Part::Reasoning => json!({"reasoning_content": text}),
            Part::Answer => json!({"content": text}),
            Part::ToolCall => json!({"tool_calls": [{"index": 0, "function": {"arguments": text}}]}),
        };
        choice(message, delta, None)
    }

    fn close(&self, message: &Message) -> String {
        let mut events = choice(message, json!({}), Some(message.finish_reason(["stop", "length", "tool_calls"])));
        if message.reports_usage {
            let mut last = chunk(message, json!([]));
            last["usage"] = json!({
                "prompt_tokens": message.input_tokens,
                "completion_tokens": message.output_tokens(),
                "total_tokens": message.total_tokens(),
                "prompt_tokens_details": {"cached_tokens": message.cached_tokens},
                "completion_tokens_details": {"reasoning_tokens": message.reasoning_tokens},
            });
            events += &data(&last);
        }
        events + "data: [DONE]\n\n"
    }
}
