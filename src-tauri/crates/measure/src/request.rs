//! What to ask a model, in no protocol's form.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub system: Option<String>,
    pub turns: Vec<Turn>,
    pub tools: Vec<Tool>,
    /// The most tokens that the model may generate.
    pub cap: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Turn {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON schema.
    pub parameters: Value,
}

impl Request {
    pub fn new(prompt: impl Into<String>, cap: u32) -> Self {
        Self { system: None, turns: vec![Turn { role: Role::User, content: prompt.into() }], tools: Vec::new(), cap }
    }

    /// Puts a fresh nonce first: at the end it would defeat response caches, but not prefix caches.
    pub fn with_nonce(mut self) -> Self {
        if let Some(opening) = self.system.as_mut().or(self.turns.first_mut().map(|turn| &mut turn.content)) {
            opening.insert_str(0, &format!("[{:08x}] ", fastrand::u32(..)));
        }
        self
    }
}

/// The optional request fields that a model has turned out to need changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quirks {
    /// `max_completion_tokens` in place of `max_tokens`.
    pub completion_cap: bool,
    pub no_stream_options: bool,
    pub no_temperature: bool,
}

impl Quirks {
    /// The quirks to try after a refusal with this message, if it names a field that can be changed.
    pub fn adapted_to(self, refusal: &str) -> Option<Self> {
        let refusal = refusal.to_lowercase();
        let about_size = ["too large", "exceed", "context", "at most", "less than"].iter().any(|w| refusal.contains(w));
        let cap_field = if self.completion_cap { "max_completion_tokens" } else { "max_tokens" };
        let adapted = Self {
            completion_cap: self.completion_cap ^ (refusal.contains(cap_field) && !about_size),
            no_stream_options: self.no_stream_options
                || refusal.contains("stream_options")
                || refusal.contains("include_usage"),
            no_temperature: self.no_temperature || refusal.contains("temperature"),
        };
        (adapted != self).then_some(adapted)
    }
}
