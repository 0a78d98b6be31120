//! What to ask a model, in no protocol's form.

use crate::tokens::roughly_count;
use crate::{Part, Sampling, SharedText, Turn, count_tokens};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokenpace_base::{Text, text};
use ts_rs::TS;

/// No tokenizer needs a smaller share of o200k's count for a long text.
const LEAST_COUNTED_SHARE: f64 = 0.7;
/// No context is smaller, so a lower count is a placeholder or leaves out what was cached.
const SMALLEST_CONTEXT: u32 = 250;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub system: Option<String>,
    /// The rest of the system prompt.
    pub shared_system: Option<SharedText>,
    pub turns: Vec<Turn>,
    pub tools: Vec<Tool>,
    /// The most tokens that the model may generate.
    pub cap: u32,
    /// Asks that it generate all of them. Only self-hosted servers can, and only over chat.
    pub fills_cap: bool,
    pub sampling: Sampling,
    /// The reply will become a turn, so its encrypted reasoning is asked for.
    pub continues: bool,
    /// Names a conversation that only grows, which is then cached as an agent's is.
    pub cache_key: Option<String>,
    /// The tool that the model must call. Ollama cannot force one, nor Anthropic while it thinks.
    pub must_call: Option<String>,
    /// The JSON schema that the answer must fit.
    pub schema: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON schema.
    pub parameters: Value,
}

impl Request {
    pub fn new(prompt: impl Into<String>, cap: u32) -> Self {
        Self {
            system: None,
            shared_system: None,
            turns: vec![Turn::user(prompt)],
            tools: Vec::new(),
            cap,
            fills_cap: false,
            sampling: Sampling::Usual,
            continues: false,
            cache_key: None,
            must_call: None,
            schema: None,
        }
    }

    /// Puts a fresh nonce first: at the end it would defeat response caches, but not prefix caches.
    pub fn with_nonce(mut self) -> Self {
        self.prefix(&format!("[{:08x}] ", fastrand::u32(..)));
        self
    }

    /// Puts `words` before all other text.
    pub fn prefix(&mut self, words: &str) {
        if let Some(system) = &mut self.system {
            system.insert_str(0, words);
        } else if let Some(turn) = self.turns.first_mut() {
            match turn.parts.first_mut() {
                Some(Part::Text(text)) => text.insert_str(0, words),
                _ => turn.parts.insert(0, Part::Text(words.into())),
            }
        }
    }

    /// A quick, generous guess at the tokens of its text, without tools and images.
    pub fn estimated_tokens(&self) -> u32 {
        self.count(roughly_count, |shared| shared.rough_tokens)
    }

    /// The tokens of its text in the o200k vocabulary. Blocks on the tokenizer.
    pub fn counted_tokens(&self) -> u32 {
        self.count(count_tokens, |shared| count_tokens(shared.as_str()))
    }

    /// Whether the server read only a part of this request, by its count of input tokens. May block on the tokenizer.
    pub fn cut(&self, counted: Option<u32>) -> Option<PromptCut> {
        let suspected = PromptCut::of(self.estimated_tokens(), counted?)?;
        PromptCut::of(self.counted_tokens(), suspected.counted)
    }

    /// A guess at all that a server counts, or `None` with an image.
    pub(crate) fn estimated_input(&self) -> Option<u32> {
        let tools = self.tools.iter().map(|tool| roughly_count(&format!("{} {}", tool.description, tool.parameters)));
        let has_image = self.turns.iter().flat_map(|turn| &turn.parts).any(|part| matches!(part, Part::Image(_)));
        (!has_image).then(|| tools.fold(self.estimated_tokens(), u32::saturating_add))
    }

    fn count(&self, tokens: fn(&str) -> u32, in_shared: fn(&SharedText) -> u32) -> u32 {
        let in_part = |part: &Part| if let Part::Shared(text) = part { in_shared(text) } else { tokens(part.words()) };
        let turns = self.turns.iter().flat_map(|turn| &turn.parts).map(in_part);
        let system = self.system.as_deref().map(tokens).into_iter().chain(self.shared_system.as_ref().map(in_shared));
        system.chain(turns).fold(0, u32::saturating_add)
    }
}

/// A prompt of which the server dropped a part without a word, in tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PromptCut {
    pub sent: u32,
    pub counted: u32,
}

impl PromptCut {
    /// `None` where another tokenizer could explain the difference.
    pub fn of(sent: u32, counted: u32) -> Option<Self> {
        let is_cut = counted >= SMALLEST_CONTEXT && f64::from(counted) < LEAST_COUNTED_SHARE * f64::from(sent);
        is_cut.then_some(Self { sent, counted })
    }

    pub fn sentence(self) -> Text {
        let Self { sent, counted } = self;
        text!(
            "The server read only {counted} of the prompt's {sent} or so tokens; raise its context size, or shorten the prompt.",
            "提示词约有 {sent} 个 token，服务器只读取了 {counted} 个；请增大其上下文长度，或缩短提示词。"
        )
    }
}

/// The optional request fields that a model has turned out to need changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quirks {
    /// `max_completion_tokens` in place of `max_tokens`.
    pub completion_cap: bool,
    pub no_stream_options: bool,
    /// A level of effort goes as a number of tokens.
    pub effort_as_budget: bool,
    pub no_temperature: bool,
    pub no_encrypted_reasoning: bool,
    /// Neither `cache_control` nor `prompt_cache_key`.
    pub no_cache_hints: bool,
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
            effort_as_budget: self.effort_as_budget
                || refusal.contains("adaptive thinking is not supported")
                || refusal.contains("not support the effort parameter"),
            no_temperature: self.no_temperature || refusal.contains("temperature"),
            no_encrypted_reasoning: self.no_encrypted_reasoning
                || refusal.contains("encrypted content is not supported"),
            no_cache_hints: self.no_cache_hints
                || refusal.contains("cache_control")
                || refusal.contains("prompt_cache_key"),
        };
        (adapted != self).then_some(adapted)
    }
}
