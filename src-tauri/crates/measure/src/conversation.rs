//! The turns of a conversation and their parts, in no protocol's form.

use crate::{SharedText, ToolCall};
use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub role: Role,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    User,
    Assistant,
    /// The results of all the calls in the turn before.
    Tool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Shared(SharedText),
    Image(Image),
    ToolCall(CallPart),
    ToolResult(ToolResult),
    Reasoning(Reasoning),
    /// Asks that all before it be cached, of the servers that cache only when asked.
    CacheMark,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    pub bytes: Bytes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CallPart {
    /// Empty where the protocol needs none and the server gave none.
    pub id: String,
    pub call: ToolCall,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    pub call_id: String,
    /// The tool's.
    pub name: String,
    pub content: String,
}

/// Reasoning as its server wants it back. Only a reply makes one, and other protocols leave it out.
#[derive(Clone, Debug, PartialEq)]
pub struct Reasoning {
    pub(crate) protocol: &'static str,
    pub(crate) text: String,
    /// The field of a message that the text came in.
    pub(crate) field: Option<&'static str>,
    /// The vendor's signature or encrypted form, as JSON; empty if there was none.
    pub(crate) seal: String,
}

impl Turn {
    pub fn user(text: impl Into<String>) -> Self {
        Self { role: Role::User, parts: vec![Part::Text(text.into())] }
    }

    pub fn assistant(text: impl Into<String>) -> Self {
        Self { role: Role::Assistant, ..Self::user(text) }
    }

    /// The turn that answers each of this one's calls.
    pub fn results(&self, mut run: impl FnMut(&ToolCall) -> String) -> Self {
        let result = |CallPart { id, call }: &CallPart| {
            Part::ToolResult(ToolResult { call_id: id.clone(), name: call.name.clone(), content: run(call) })
        };
        let calls =
            self.parts.iter().filter_map(|part| if let Part::ToolCall(call) = part { Some(call) } else { None });
        Self { role: Role::Tool, parts: calls.map(result).collect() }
    }

    /// Its text parts, joined.
    pub fn text(&self) -> String {
        self.parts.iter().filter(|part| matches!(part, Part::Text(_) | Part::Shared(_))).map(Part::words).collect()
    }

    /// The turn as one string, where a string can hold all of it.
    pub(crate) fn plain(&self) -> Option<String> {
        self.parts.iter().all(|part| matches!(part, Part::Text(_))).then(|| self.text())
    }
}

impl Part {
    /// What a model surely reads of it as text. Servers drop earlier reasoning as they see fit.
    pub fn words(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Shared(text) => text.as_str(),
            Self::ToolCall(part) => &part.call.arguments,
            Self::ToolResult(result) => &result.content,
            Self::Image(_) | Self::Reasoning(_) | Self::CacheMark => "",
        }
    }
}

impl Image {
    /// From `data:image/png;base64,…`.
    pub fn from_data_url(url: &str) -> Option<Self> {
        let (media_type, data) = url.strip_prefix("data:")?.split_once(";base64,")?;
        let bytes = BASE64_STANDARD.decode(data.replace(['\n', '\r'], "")).ok()?.into();
        media_type.starts_with("image/").then(|| Self { media_type: media_type.into(), bytes })
    }

    pub(crate) fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64())
    }
}

impl Reasoning {
    /// Null where there is none.
    pub(crate) fn seal(&self) -> serde_json::Value {
        serde_json::from_str(&self.seal).unwrap_or_default()
    }
}
