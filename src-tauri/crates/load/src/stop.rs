//! Why a model's sweep ended before its last level.

use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, text};
use tokenpace_measure::Problem;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    /// No request can succeed, as with a wrong key.
    Refused(Problem),
    ErrorsInARow(u32, Problem),
    /// With the commonest failure.
    MostFailed(Problem),
    SpendingCap,
    /// The spending cap covers only so many streams at once, of those that the next level has.
    StreamsFunded(u32, u32),
    /// An agent's task outgrows the server's context.
    TaskTooLong,
    /// As 0.1.0 stored it.
    #[serde(untagged)]
    Said(Text),
}

impl Stop {
    /// Whether a lighter load would fare no better.
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::ErrorsInARow(..))
    }

    pub fn sentence(&self) -> Text {
        match self {
            Self::Refused(problem) => problem.sentence(),
            Self::ErrorsInARow(errors, last) => {
                text!("Stopped after {errors} errors in a row.", "连续出错 {errors} 次，已停止。").then(last.sentence())
            }
            Self::MostFailed(problem) => {
                text!("Most requests failed, so higher levels were left out.", "多数请求失败，因此未测试更高的档位。")
                    .then(problem.sentence())
            }
            Self::SpendingCap => text!(
                "Stopped before the spending cap could be passed; raise the cap to go further.",
                "已在可能超出花费上限之前停止；如需继续，请提高上限。"
            ),
            Self::StreamsFunded(funded, wanted) => text!(
                "The spending cap covers {funded} of {wanted} streams at once, as each sets aside its worst cost; raise it, or lower the cap on output tokens.",
                "每路并发都要预留最高费用，花费上限只够 {wanted} 路中的 {funded} 路同时进行；请提高花费上限，或降低输出 token 上限。"
            ),
            Self::TaskTooLong => text!(
                "A task outgrows the server's context; raise its context size, or give the agents a smaller context or fewer steps.",
                "任务超出了服务器的上下文长度；请增大其上下文长度，或减小智能体的上下文或步数。"
            ),
            Self::Said(sentence) => sentence.clone(),
        }
    }
}
