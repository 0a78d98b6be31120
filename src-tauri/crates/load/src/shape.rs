//! The rules for a plan's trace, its ranges of lengths and its timed levels.

use crate::limits::{LONGEST_LEVEL_S, within};
use crate::{LoadPlan, Sweep, trace::opened::none_chosen};
use std::time::Duration;
use tokenpace_base::{Error, Result, text};
use tokenpace_measure::PING_CAP;

impl LoadPlan {
    pub(crate) fn check_shape(&self, levels: &[f64]) -> Result<()> {
        if self.sweep == Sweep::Trace {
            self.trace.as_ref().ok_or_else(none_chosen)?.check(levels, self.search)?;
        }
        within(
            self.duration_s.unwrap_or(1.0),
            0.1,
            LONGEST_LEVEL_S,
            text!("A level's time in seconds", "每档时长（秒）"),
        )?;
        if let Some(least) = self.least_output_tokens {
            within(least, 1.0, self.max_tokens, text!("The shortest reply", "最短回复长度"))?;
        }
        if let Some((least, most)) = self.least_input_tokens.zip(self.input_tokens) {
            within(least, 1.0, most, text!("The shortest prompt", "最短提示词长度"))?;
        }
        let has_range = self.least_input_tokens.or(self.least_output_tokens).is_some();
        let is_steady = matches!(self.sweep, Sweep::Concurrency | Sweep::Rate | Sweep::Context);
        let sets_requests = self.requests.or(self.input_tokens).is_some() || !self.prompts.is_empty();
        let problem = if self.trace.is_some() && (self.sweep != Sweep::Trace || sets_requests || has_range) {
            text!("A trace sets its requests and their lengths itself.", "流量记录自带请求及其长度，不能另行指定。")
        } else if self.duration_s.is_some() && !is_steady {
            text!(
                "Only levels of streams, request rate or prompt length can last a given time.",
                "只有并发数、请求速率或提示词长度的档位可以指定时长。"
            )
        } else if (has_range || self.fixed_replies) && !is_steady && self.sweep != Sweep::Conversation {
            text!("This sweep sets its lengths itself.", "这种扫描会自行设定长度。")
        } else if self.least_input_tokens.is_some() && self.input_tokens.is_none() {
            text!("A range of prompt lengths needs its longest too.", "提示词长度范围还需要指定最大值。")
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem))
    }

    /// How long streams go on starting requests. At a rate, the time sets the number of requests instead.
    pub(crate) fn streams_last(&self) -> Option<Duration> {
        self.duration_s.filter(|_| !self.sweep.is_paced()).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }

    /// Whether the server is asked to write each reply to its full length.
    pub(crate) fn fixes_replies(&self) -> bool {
        self.fixed_replies || self.trace.is_some()
    }

    /// One short request, which shows whether the server takes the fields that fix a reply's length.
    pub(crate) fn trial(&self) -> Option<Self> {
        let trial = || Self { requests: Some(1), max_tokens: PING_CAP, fixed_replies: true, ..Self::default() };
        (self.warm_up && self.fixes_replies()).then(trial)
    }

    pub(crate) fn varies_prompts(&self) -> bool {
        self.least_input_tokens.is_some() || self.trace.is_some() || self.prompts.len() > 1
    }

    /// Whether another plan draws the same lengths, or replays the same requests.
    pub fn has_lengths_of(&self, other: &Self) -> bool {
        let lengths = |plan: &Self| {
            let least = [plan.least_input_tokens, plan.least_output_tokens];
            let seed = least.iter().any(Option::is_some).then_some(plan.seed);
            (least, seed, plan.fixed_replies, plan.trace.as_ref().map(|trace| trace.fingerprint.clone()))
        };
        lengths(self) == lengths(other)
    }
}
