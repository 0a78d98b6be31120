//! Why a task was not finished.

use crate::Fault;
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, text};
use tokenpace_measure::{Problem, PromptCut, Sample, Status};

/// `said` holds the server's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Ending {
    ToolsRefused {
        said: String,
    },
    ToolResultRefused {
        said: String,
    },
    PromptRefused {
        sent: u32,
        said: String,
    },
    PromptCut {
        cut: PromptCut,
    },
    /// No refusal: it may work another time.
    Failed {
        problem: Problem,
    },
    SpendingCap,
}

impl Ending {
    pub fn fault(&self) -> Option<Fault> {
        match self {
            Self::ToolsRefused { .. } => Some(Fault::ToolsRefused),
            Self::ToolResultRefused { .. } => Some(Fault::ToolResultRefused),
            Self::PromptRefused { .. } | Self::PromptCut { .. } => Some(Fault::ContextTooSmall),
            Self::Failed { .. } | Self::SpendingCap => None,
        }
    }

    pub fn sentence(&self) -> Text {
        match self {
            Self::ToolsRefused { said } => text!("It refuses tools ({said}).", "它拒绝带工具的请求（{said}）。"),
            Self::ToolResultRefused { said } => text!(
                "It refuses tool results, so an agent cannot get past its first call ({said}).",
                "它拒绝工具结果，智能体无法在调用工具后继续（{said}）。"
            ),
            Self::PromptRefused { sent, said } => text!(
                "It refused a prompt of about {sent} tokens ({said}). Raise its context size, or race with a smaller context.",
                "它拒绝了约 {sent} 个 token 的提示词（{said}）。请增大其上下文长度，或用更小的上下文测试。"
            ),
            Self::PromptCut { cut: PromptCut { sent, counted } } => text!(
                "It cut a prompt of about {sent} tokens to {counted}, without a word. Raise its context size, or race with a smaller context.",
                "它把约 {sent} 个 token 的提示词悄悄截断为 {counted} 个。请增大其上下文长度，或用更小的上下文测试。"
            ),
            Self::Failed { problem } => problem.sentence(),
            Self::SpendingCap => {
                text!("Its next step could have passed the spending cap.", "它的下一步可能超出花费上限。")
            }
        }
    }
}

/// The server's words, where it turned the request itself down. An outage or a rate limit is no refusal.
pub(crate) fn refusal(sample: &Sample) -> Option<&str> {
    match sample.problem.as_deref()? {
        Problem::Refused { .. } if matches!(sample.status, Status::Http(408 | 409 | 425 | 499)) => None,
        Problem::Refused { said } | Problem::PromptTooLong { said } => Some(said),
        // OpenRouter answers 404 where none of a model's hosts takes tools.
        Problem::MissingModel { said, .. } | Problem::NoApi { said, .. } if mentions(said, &["tool use"]) => Some(said),
        _ => None,
    }
}

pub(crate) fn mentions(said: &str, words: &[&str]) -> bool {
    let said = said.to_lowercase();
    words.iter().any(|word| said.contains(word))
}
