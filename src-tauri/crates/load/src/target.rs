//! A service target, such as "95 % start within 1 s and stream 20 tokens/s".

use crate::limits::within;
use serde::{Deserialize, Serialize};
use tokenpace_base::{Error, Result, Text, Unit, text};
use tokenpace_measure::{Flag, Sample};
use ts_rs::TS;

/// So few tokens can come in a moment, which leaves no speed to judge. Traces have many such replies.
const FEW_TOKENS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "LoadTarget")]
pub struct Target {
    /// The share of requests, in percent, that must meet every condition.
    pub percent: f64,
    pub ttft_ms: Option<f64>,
    pub tokens_per_s: Option<f64>,
    pub latency_ms: Option<f64>,
}

impl Target {
    pub(crate) fn check(&self) -> Result<()> {
        within(self.percent, 1.0, 100, text!("The target's share in percent", "目标的百分比"))?;
        let mut conditions = [self.ttft_ms, self.tokens_per_s, self.latency_ms].into_iter().flatten().peekable();
        if conditions.peek().is_none() {
            return Err(Error::invalid(text!(
                "The target has no condition; give a first-token time, a speed or a latency.",
                "目标没有任何条件；请指定首 token 时间、速度或总延迟。"
            )));
        }
        conditions.try_for_each(|limit| within(limit, 0.001, 1e9, text!("A target's limit", "目标的限值")))
    }

    /// Time in our own queue and time to connect count, since a user would have waited through them.
    pub fn is_met_by(&self, sample: &Sample, queue_ms: f64) -> bool {
        let before_ms = queue_ms + sample.connect_ms.unwrap_or(0.0);
        let in_time = |limit: Option<f64>, took: Option<f64>| {
            limit.is_none_or(|limit| took.is_some_and(|took| before_ms + took <= limit))
        };
        let is_brief = !sample.has(Flag::Buffered) && sample.output_tokens.is_some_and(|tokens| tokens <= FEW_TOKENS);
        let speed = sample.decode_tokens_per_s.or(is_brief.then_some(f64::INFINITY)).or(sample.tokens_per_s);
        sample.is_ok()
            && in_time(self.ttft_ms, sample.ttft_ms)
            && in_time(self.latency_ms, sample.latency_ms)
            && self.tokens_per_s.is_none_or(|least| speed.is_some_and(|speed| speed >= least))
    }

    pub fn describe(&self) -> Text {
        let conditions = [
            self.ttft_ms
                .map(|ms| Unit::Milliseconds.format(ms))
                .map(|Text { en, zh }| text!("start within {en}", "在 {zh} 内开始")),
            self.tokens_per_s.map(|speed| text!("stream {speed} tokens/s", "速度达到 {speed} token/秒")),
            self.latency_ms
                .map(|ms| Unit::Milliseconds.format(ms))
                .map(|Text { en, zh }| text!("end within {en}", "在 {zh} 内结束")),
        ];
        let Text { en, zh } = Text::join(&conditions.into_iter().flatten().collect::<Vec<_>>(), &text!(" and ", "且"));
        text!("{}% {en}", "{}% 的请求{zh}", self.percent)
    }
}
